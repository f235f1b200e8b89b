package history

import (
	"time"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
)

// Start is the first record.
type Start struct {
	Seen
	Header *Header `json:"header,omitempty"`
}

// End is the last record.
type End struct {
	Seen
	Footer *Footer `json:"footer,omitempty"`
}

// Header opens a history. It says nothing of defects or faults, which the judge must not know.
type Header struct {
	FormatVersion int       `json:"formatVersion"`
	Scenario      string    `json:"scenario"`
	Seed          int64     `json:"seed"`
	Hub           string    `json:"hub"`
	Release       string    `json:"release"`
	Speed         string    `json:"speed"`
	Epoch         time.Time `json:"epoch"`
	// Edition is CurrentEdition as it was at the time of the run.
	Edition int `json:"edition,omitempty"`
	// RunID, Shard and Shards are set where several processes share a fleet.
	RunID  string `json:"runId,omitempty"`
	Shard  int    `json:"shard,omitempty"`
	Shards int    `json:"shards,omitempty"`
	// Inputs tells whether shards ran the same scenario. Older histories lack it.
	Inputs Fingerprint `json:"inputs,omitempty"`

	Fleet  []Member `json:"fleet"`
	Batch  int      `json:"batch,omitempty"`
	Every  Time     `json:"every,omitempty"`
	Expect []string `json:"expect,omitempty"`
	// WholeFleet counts the clusters of all shards, if Fleet holds only some.
	WholeFleet int `json:"wholeFleet,omitempty"`
	// StatusKinds lists the kinds on an SNO whose status an agent or an operator rule writes.
	StatusKinds []string `json:"statusKinds,omitempty"`
	// NoTALM: nothing makes ClusterGroupUpgrades, so none is due.
	NoTALM bool `json:"noTalm,omitempty"`
	// Dump names the clusters whose objects are to be saved beside the history.
	Dump []string `json:"dump,omitempty"`
	// Sources tells where users wrote things, by SourceKey.
	Sources map[string]yamlfile.Position `json:"sources,omitempty"`
	// Remarks are what loading found wrong with the input, and did not refuse.
	Remarks []Remark `json:"remarks,omitempty"`
	// Supplied is nil, not empty, in a history that does not record assumptions.
	Supplied []Supplied `json:"supplied,omitzero"`
}

// Remark is about the input alone, and becomes a finding of its class.
type Remark struct {
	Class   string            `json:"class"`
	Error   bool              `json:"error,omitempty"`
	Message string            `json:"message"`
	Try     string            `json:"try,omitempty"`
	Object  string            `json:"object,omitempty"`
	Field   string            `json:"field,omitempty"`
	At      yamlfile.Position `json:"at,omitzero"`
}

// Supplied is a sentence on something that the input lacks, and snosim supplied or assumed.
type Supplied struct {
	Message string            `json:"message"`
	At      yamlfile.Position `json:"at,omitzero"`
}

// SourceKey names an object on the hub or, with a policy, one that the policy wants.
func SourceKey(policy string, object Ref) string { return policy + "|" + object.String() }

// The ways in which a cluster is installed.
const (
	Assisted     = "assisted"
	ImageBased   = "image-based"
	Pool         = "pool"
	Preinstalled = "preinstalled"
	// SelfManaged is the hub itself, which nobody installs.
	SelfManaged = "hub"
)

// Member is one cluster of the fleet.
type Member struct {
	Name    string `json:"name"`
	Install string `json:"install"`
	// Version is that of OpenShift once it is installed.
	Version string `json:"version,omitempty"`
}

// Footer closes a history. A run that was killed has none.
type Footer struct {
	// Verdict, with Reason, is set when the run ended as invalid or interrupted.
	Verdict string `json:"verdict,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// EndedEarly, if set, says why the run did not wait for its deadline, although some clusters had not settled.
	EndedEarly  string              `json:"endedEarly,omitempty"`
	WallSeconds float64             `json:"wallSeconds"`
	API         result.API          `json:"api"`
	Largest     []result.ObjectSize `json:"largest,omitempty"`
	Queues      []result.Queue      `json:"queues,omitempty"`
	Load        *result.Load        `json:"load,omitempty"`
	// Histograms are those behind a shard's latencies, as package latency encodes them.
	Histograms map[string][]byte `json:"histograms,omitempty"`
	// UnmetInShards is what the shards of a merged run failed by.
	UnmetInShards []ShardExpectation `json:"unmetInShards,omitempty"`
}

// Progress is how a run stands. Converged counts the clusters that are good now, held or not.
type Progress struct {
	Now                                                     Time
	Total, Installed, Managed, Converged, Failed, Unsettled int
	// HoldsUntil is when every cluster that is converged or failed has been so for long enough.
	HoldsUntil Time
	// LongestInterval is the longest evaluation interval of any policy.
	LongestInterval Time
	// Deadlocked counts the clusters on which policies have rewritten an object Endless times, and go on.
	Deadlocked int
}

// Snapshot is what can be told of a run at any moment. Result is nil until it is judged, and SoFar may stand in until then.
type Snapshot struct {
	Progress
	API           result.API
	RefusedByCode map[int]int
	Result, SoFar *result.Result
}
