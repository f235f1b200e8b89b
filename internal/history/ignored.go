package history

// Why tells what keeps an object's settings from the node.
type Why string

// The reasons.
const (
	// Elsewhere: a Tuned is outside the operator's namespace.
	Elsewhere Why = "elsewhere"
	// Unmatched: none of a Tuned's recommendations is for the node.
	Unmatched Why = "unmatched"
	// Unnamed: nothing recommends or includes a profile of a Tuned.
	Unnamed Why = "unnamed"
	// Outranked: a Tuned's priority is behind that of By or, without By, of OpenShift's own profile.
	Outranked Why = "outranked"
	// Tied: it has the same priority, and the other's name comes first.
	Tied Why = "tied"
	// ChosenByNode: a Tuned wins by match, so its kernel arguments make no MachineConfig.
	ChosenByNode Why = "chosenByNode"
	// Displaced: the Tuned By wins, and does not include the profile of a PerformanceProfile.
	Displaced Why = "displaced"
	// Duplicated: the Tuned By defines Profiles too, with other contents.
	Duplicated Why = "duplicated"
	// Replaced: By writes kubelet.conf later, and without Fields.
	Replaced Why = "replaced"
	// Premature: the cluster's release does not read a nodeDisruptionPolicy yet.
	Premature Why = "premature"
)

// Ignored is a user's object whose settings, or some of them, the node does not get, although nothing reports a failure.
// It is seen at the closing look.
type Ignored struct {
	Seen
	Object Ref `json:"object,omitzero"`
	Why    Why `json:"state,omitempty"`
	// Since is when it, or By, was last edited; zero for what the SNO came with.
	Since Time `json:"since,omitempty"`
	// By is the user's object that takes its place.
	By Ref `json:"by,omitzero"`
	// Pools are those that an Unmatched Tuned is for.
	Pools  []string `json:"pools,omitempty"`
	Fields []string `json:"fields,omitempty"`
	// Profiles are TuneD's, which the node lacks for that. Makes are the MachineConfigs that its pool lacks.
	Profiles []string `json:"profiles,omitempty"`
	Makes    []Ref    `json:"makes,omitempty"`
}
