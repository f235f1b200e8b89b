package plan

import (
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
)

// Plan is a scenario, ready to run. Runs share it and never change it.
type Plan struct {
	Spec
	Behaviour *release.Behaviour
	Table     timing.Table
	Rules     *operators.Set
	// Members is the fleet in the order of arrival.
	Members []Member
	// Manifests are applied to the hub, in order, before the first cluster arrives.
	Manifests []manifest.Manifest
	// OnceSettled are the group upgrades of a change's old revision, which are applied when the run would otherwise end.
	OnceSettled []manifest.Manifest
	// HubCRDs are the user's CRDs and those of assumed kinds. SNOSeed is the like for every SNO,
	// with the namespaces of assumed kinds.
	HubCRDs, SNOSeed []*kube.Object
	// Assumed are the kinds that nothing provides.
	Assumed []Assumed
	// Actions are the timeline's steps, and Victims each fault's clusters.
	Actions []Action
	Victims []Names
	// Change is nil unless the run rehearses one.
	Change *Change
	// HubByDefault: the scenario names no hub.
	HubByDefault bool
	// Real names the real spokes.
	Real Names
	// Expectations are the expressions to judge by.
	Expectations []string
	// Warnings are about input that is legal and probably not meant.
	Warnings yamlfile.Problems
	// Remarks become findings, and Supplied the run's assumptions.
	Remarks  []Remark
	Supplied []Supplied
	// Scrub removes the input's Secret values from a message. A run adds what its templates make of them.
	Scrub *secret.Input
	// Resolved is the scenario as one file, less those values.
	Resolved string
}

// What loading tells the judge.
type (
	// Remark is something wrong with the input that is not refused.
	Remark = history.Remark
	// Supplied is something that the input lacks, and snosim supplies or assumes.
	Supplied = history.Supplied
)

// Names is a sorted set of clusters.
type Names []string

// Has reports whether the set holds a cluster.
func (n Names) Has(cluster string) bool {
	_, found := slices.BinarySearch(n, cluster)
	return found
}

// Member is one cluster.
type Member struct {
	Name    string
	Group   *Group
	Install string
	Labels  map[string]string
	// Arrives is when, after the start, its manifests are applied.
	Arrives time.Duration
	// Instance is the ClusterInstance of a cluster that is installed on bare metal.
	Instance *kube.Object
	// Needs are the objects of the input that go to the hub with the Instance: its namespace,
	// and the Secrets, manifest ConfigMaps and image set that it names.
	Needs []manifest.Manifest
	// Shape is what the cluster is when it has been installed.
	Shape *stock.Shape
	// NodeImages is how many images its Node lists.
	NodeImages int
}

// Action is a step with its files read and its clusters chosen.
type Action struct {
	*Step
	Chosen Names
	// Objects are the trees to apply, patch with or delete; Revision the policies to switch to.
	Objects  []map[string]any
	Revision []manifest.Manifest
}

// Last returns when the step's last repetition is due.
func (s *Step) Last() time.Duration { return s.Time.D() + time.Duration(max(0, s.Times-1))*s.Every.D() }

// Assumed is a kind that is served only because a policy uses it.
type Assumed struct {
	Kind *kube.Kind
	// Policy is its first user, or empty for an object on the hub.
	Policy string
}

// Sealed hides a Plan inside the public scenarios.Scenario.
type Sealed struct{ plan *Plan }

// Seal wraps a Plan.
func Seal(p *Plan) Sealed { return Sealed{p} }

// Open unwraps it.
func Open(s Sealed) *Plan { return s.plan }
