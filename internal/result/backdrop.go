package result

import "regexp"

// Backdrop is what reports know of a run, and the judge does not.
type Backdrop struct {
	Description string
	// Marks are the scenario's faults, and then its steps.
	Marks []Mark
	// Sources holds, by path, those of the files named by findings and assumptions that can be opened.
	Sources map[string]SourceFile
	// InSuite: the folder above is a suite's, and lists this run.
	InSuite bool
}

// SourceFile has the Text of a file that snosim ships, or the Path of a user's from the run folder.
// Users' files are not copied, because they may hold secrets.
type SourceFile struct{ Text, Path string }

// The kinds of Mark.
const (
	Fault = "fault"
	Step  = "step"
)

// Mark is a fault or a step of the scenario.
type Mark struct {
	Kind string
	// Name is a fault's type or what a step does, and Detail the rest of what the scenario says of it.
	Name, Detail string
	// Spells is empty for a fault that hit nothing, and a step that was not taken. Those of one place are together.
	Spells []Spell
	// Planned: the run did not record it, so Spells has only what the scenario asks for, with no cluster.
	Planned bool
}

// Spell is the time of a Mark at one place. A step has one for each repetition, which lasts only for a removal.
type Spell struct {
	// Cluster is empty for the hub.
	Cluster string  `json:"cluster,omitempty"`
	Start   float64 `json:"start"`
	// End is Never for a fault that outlasted the run.
	End float64 `json:"end"`
	// Repeats counts the further repetitions that it stands for, where a step had too many to keep apart.
	Repeats int `json:"repeats,omitempty"`
}

// OnHub reports whether the spell is of no one cluster.
func (s Spell) OnHub() bool { return s.Cluster == "" }

var sourceLine = regexp.MustCompile(`^(.*):(\d+)$`)

// SplitSource takes apart the Source of a finding or an assumption. line is empty for a whole file.
func SplitSource(source string) (path, line string) {
	if parts := sourceLine.FindStringSubmatch(source); parts != nil {
		return parts[1], parts[2]
	}
	return source, ""
}
