package history

// Assert is a look of an assert step that did not find what was wanted, or could not be taken.
type Assert struct {
	// Line is the step's, in the file that the Advice names.
	Line int `json:"line,omitempty"`
	// Obstacle is empty if the look was taken. Error is what the server answered, if that was the obstacle.
	Obstacle Obstacle `json:"obstacle,omitempty"`
	Error    string   `json:"error,omitempty"`
	// Mismatches are those of the first few objects that differ. More counts the other objects that do.
	Mismatches []Mismatch `json:"mismatches,omitempty"`
	More       int        `json:"more,omitempty"`
}

// Obstacle is what kept an assert from looking.
type Obstacle string

// The obstacles.
const (
	NoCluster    Obstacle = "no-cluster"
	NoSNO        Obstacle = "no-sno"
	NotInstalled Obstacle = "not-installed"
	Down         Obstacle = "down"
	Unanswered   Obstacle = "unanswered"
	RunEnded     Obstacle = "run-ended"
)
