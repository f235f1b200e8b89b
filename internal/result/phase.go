package result

// Phase is a stage of one cluster's run.
type Phase int

// The phases. All but InUpgrade are those of Phases.
const (
	InInstall Phase = iota
	InJoin
	InPolicy
	// InUpgrade is a turn in one of the user's upgrades, unless those are what InPolicy stands for.
	InUpgrade
	InTotal
)

// PhaseNames are by Phase.
var PhaseNames = [...]string{"install", "join", "policy", "upgrade", "total"}

func (p Phase) String() string { return PhaseNames[p] }

// Course has a cluster's time in each Phase. Of several turns it has one that was left unfinished, or else the longest.
type Course [len(PhaseNames)]Stretch

// Stretch has seconds, or Never for a start or a successful end that did not come.
type Stretch struct{ Start, End float64 }

// NotBegun is the stretch of what did not happen.
var NotBegun = Stretch{Never, Never}

// Finished reports whether it both began and ended.
func (s Stretch) Finished() bool { return s.Start != Never && s.End != Never }

// Unfinished reports whether it began, and did not end.
func (s Stretch) Unfinished() bool { return s.Start != Never && s.End == Never }

// Seconds is the length of one that is Finished.
func (s Stretch) Seconds() float64 { return s.End - s.Start }

// Wait is the time that one change of status took over one hop.
type Wait struct {
	Stretch
	Cluster, Policy string
}
