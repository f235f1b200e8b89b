// Package plan holds the scenario format, and the Plan that loading makes of a scenario: every
// file read, every cluster named, every selection made. The doc tags are the format's reference.
package plan

import (
	"github.com/snosim/snosim/internal/input/admission"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// The limits on a scenario.
const (
	MaxClusters = 20_000
	MaxRepeats  = 10_000
)

// APIVersion is the version of the scenario format.
const APIVersion = "snosim/v1"

type (
	position = yamlfile.Position
	duration = yamlfile.Duration
)

// Spec is a scenario file.
type Spec struct {
	At            position              `json:"-"`
	APIVersion    string                `json:"apiVersion" doc:"Always snosim/v1."`
	Kind          string                `json:"kind" doc:"Always Scenario."`
	Name          string                `json:"name" doc:"The scenario's name in reports."`
	Description   string                `json:"description,omitempty" doc:"One or two sentences."`
	Extends       string                `json:"extends,omitempty" doc:"A built-in scenario's name, or a path. Maps merge; lists replace."`
	Seed          *int64                `json:"seed,omitempty" doc:"The seed of every random draw. Default: 1."`
	Release       Release               `json:"release,omitempty" doc:"The ACM release to model. Default: acm-2.16."`
	Hub           Hub                   `json:"hub,omitempty" doc:"The hub to run on. Default: embedded."`
	Speed         Speed                 `json:"speed,omitempty" doc:"max skips idle time; a number paces the clock at that multiple of wall time. Default: max."`
	Footprint     Footprint             `json:"footprint,omitempty" doc:"policy is what a rollout needs; full adds all that a real hub stores and hears for a cluster. Default: policy."`
	Fleet         []Group               `json:"fleet,omitempty" doc:"The clusters, in groups. They arrive in this order."`
	Arrival       Arrival               `json:"arrival,omitzero" doc:"How clusters arrive. Default: all at once."`
	Policies      []Path                `json:"policies,omitempty" doc:"Files, folders, kustomizations or built-in profiles to apply to the hub."`
	Namespace     string                `json:"namespace,omitempty" doc:"Where objects under policies go that have no namespace, as Argo CD's destination says. Default: default."`
	SourceCRs     []Path                `json:"sourceCRs,omitempty" doc:"Where generators find source-crs that the repository lacks: a folder, oci://IMAGE or git+URL#REF:PATH."`
	CRDs          []Path                `json:"crds,omitempty" doc:"Real CRDs, used in place of the built-in ones."`
	Catalogs      []Catalog             `json:"catalogs,omitempty" doc:"What index images hold. Without one, a catalog is assumed to offer what is asked of it."`
	PolicyWebhook *bool                 `json:"policyWebhook,omitempty" doc:"Whether the hub runs the policy webhook. Default: as the release does."`
	Operators     []operators.Operator  `json:"operators,omitempty" doc:"Operators beyond the shipped ones."`
	Admission     []admission.Check     `json:"admission,omitempty" doc:"Rules that writes to an SNO must meet, beyond the shipped ones."`
	Timings       map[Hop]Timing        `json:"timings,omitempty" doc:"How long steps take: one duration, or percentiles."`
	Controllers   map[string]Controller `json:"controllers,omitempty" doc:"Tunes, switches off or replaces hub controllers, by name."`
	RealSpokes    *RealSpokes           `json:"realSpokes,omitempty" doc:"SNOs backed by a real API server."`
	Load          Load                  `json:"load,omitzero" doc:"Settings of a paced run."`
	Defects       []Defect              `json:"defects,omitempty" doc:"Bugs that real controllers once had."`
	Faults        []Fault               `json:"faults,omitempty" doc:"Things that go wrong."`
	Timeline      []Step                `json:"timeline,omitempty" doc:"Things that people do."`
	Deadline      duration              `json:"deadline,omitempty" doc:"When the run ends at the latest. Default: once the last CGU could have timed out."`
	Assumptions   []string              `json:"assumptions,omitempty" doc:"Sentences on what the scenario leaves out or takes for granted. Reports list them with snosim's own."`
	Expect        []Expression          `json:"expect,omitempty" doc:"CEL over result.json. Default: all converged, and no finding of severity error."`
}

// Group is some clusters that are alike.
type Group struct {
	At         position          `json:"-"`
	Name       string            `json:"name" doc:"The clusters' names are this and five digits: sno00001. Sites keep their own."`
	Count      int               `json:"count,omitempty" doc:"How many. Required unless names or sites is given, or install is hub."`
	Names      []string          `json:"names,omitempty" doc:"The clusters' own names, in place of count, for policies that know them by name."`
	Install    Install           `json:"install,omitempty" doc:"How they are installed. Default: as the pattern says, else assisted."`
	Labels     map[string]string `json:"labels,omitempty" doc:"Labels of their ManagedClusters. ${cluster} stands for the name."`
	Pattern    Path              `json:"pattern,omitzero" doc:"A site that each cluster is a renamed copy of: a file, or a folder with only."`
	Sites      Path              `json:"sites,omitzero" doc:"A file or folder of ClusterInstances or SiteConfigs, each site of which is one cluster. A kustomization is built."`
	Only       []string          `json:"only,omitempty" doc:"Of what sites or pattern holds, the clusters to take, by name. Default: all."`
	Except     []string          `json:"except,omitempty" doc:"Of what sites or pattern holds, the clusters to leave out, by name."`
	Version    string            `json:"version,omitempty" doc:"OpenShift's version at install, such as 4.20.8. Default: that of the site's image set, else the stock SNO's."`
	Objects    []Path            `json:"objects,omitempty" doc:"Files or folders of more objects that each starts with, as oc get -o yaml prints them."`
	Inspection *bool             `json:"inspection,omitempty" doc:"False sets ironicInspect: disabled on their hosts."`
	Pool       Pool              `json:"pool,omitzero" doc:"For install: pool. The group's clusters are then claims on this pool."`
	NodeImages Range             `json:"nodeImages,omitzero" doc:"How many images each Node lists, which makes Nodes differ in size. Default: none."`
}

// Catalog is what an index image holds.
type Catalog struct {
	At    position `json:"-"`
	Image string   `json:"image,omitempty" doc:"The spec.image of the CatalogSources that serve it; * and ? are wildcards. Default: *."`
	Path  Path     `json:"path" doc:"A file or folder of opm render output, or of PackageManifests."`
}

// Pool is a Hive ClusterPool.
type Pool struct {
	Size     int      `json:"size,omitempty" doc:"Unclaimed clusters to keep. Default: the group's count."`
	Running  int      `json:"running,omitempty" doc:"How many of those stay awake. Default: 0."`
	Lifetime duration `json:"lifetime,omitempty" doc:"Each claim's lifetime. Default: none."`
}

// Range is a uniform draw.
type Range struct {
	Min int `json:"min,omitempty" doc:"The least."`
	Max int `json:"max" doc:"The most."`
}

// Arrival cuts the fleet into batches.
type Arrival struct {
	Batch int      `json:"batch,omitempty" doc:"Clusters in each batch."`
	Every duration `json:"every,omitempty" doc:"Time between batches."`
}

// Controller is what becomes of one built-in controller.
type Controller struct {
	At      position          `json:"-"`
	Workers int               `json:"workers,omitempty" doc:"Its number of workers."`
	Cost    duration          `json:"cost,omitempty" doc:"The simulated time that one pass keeps a worker."`
	Off     bool              `json:"off,omitempty" doc:"True switches it off."`
	Command []string          `json:"command,omitempty" doc:"A program and its arguments, run in its place with --allow-exec. May use ${kubeconfig}, ${port} and, on a spoke, ${cluster} and ${hubKubeconfig}."`
	Env     map[string]string `json:"env,omitempty" doc:"The program's environment, beside KUBECONFIG, PATH and HOME."`
	Ready   string            `json:"ready,omitempty" doc:"A path, such as /readyz, that answers 200 on ${port} once it is ready. Default: its first request."`
}

// Modelled reports whether the built-in model runs.
func (c Controller) Modelled() bool { return !c.Off && c.Command == nil }

// LeftToOthers reports whether it is switched off, with nothing named in its place.
func (c Controller) LeftToOthers() bool { return c.Off && c.Command == nil }

// RealSpokes are the few SNOs on which real add-ons can run.
type RealSpokes struct {
	At          position              `json:"-"`
	Clusters    Selection             `json:"clusters" doc:"Which SNOs. At most 8."`
	Controllers map[string]Controller `json:"controllers,omitempty" doc:"Switches off or replaces their agents, by name."`
}

// Load holds the settings of a paced run.
type Load struct {
	NetworkDelay        duration `json:"networkDelay,omitempty" doc:"Wall time added to each request of an SNO."`
	QPS                 float64  `json:"qps,omitempty" doc:"Each SNO's hub requests a simulated second. Default: 5, in bursts of twice that."`
	PriorityAndFairness bool     `json:"priorityAndFairness,omitempty" doc:"Turns on the embedded server's API Priority and Fairness."`
	Fsync               bool     `json:"fsync,omitempty" doc:"Makes the embedded etcd sync to disk."`
	EtcdQuota           Bytes    `json:"etcdQuota,omitempty" doc:"The embedded etcd's quota, such as 2Gi. Default: 8Gi."`
	RunFor              duration `json:"runFor,omitempty" doc:"Keeps the run going at least this long, converged or not."`
}

// Selection picks clusters. Names and labels narrow the fleet; count or rate then draws from what is left.
type Selection struct {
	At     position          `json:"-"`
	Names  []string          `json:"names,omitempty" doc:"Clusters by name; * and ? are wildcards."`
	Labels map[string]string `json:"labels,omitempty" doc:"Clusters that have all these labels."`
	Count  int               `json:"count,omitempty" doc:"So many, drawn by the seed."`
	Rate   *Rate             `json:"rate,omitempty" doc:"Each with this chance: 2% or 0.02."`
}

// Fault is something that goes wrong.
type Fault struct {
	At           position   `json:"-"`
	Type         FaultType  `json:"type" doc:"What goes wrong."`
	Clusters     *Selection `json:"clusters,omitempty" doc:"Whom it hits: all, a name, or a selection. Default: all."`
	Time         duration   `json:"at,omitempty" doc:"When it begins: after the start, or after the phase. Default: at once."`
	Phase        Phase      `json:"phase,omitempty" doc:"Counts from each cluster reaching this phase."`
	For          duration   `json:"for,omitempty" doc:"How long it lasts. Default: for good; for a restart, 10s."`
	Agent        string     `json:"agent,omitempty" doc:"The agent that restarts, whose watches fail, or whose writes fail."`
	MidReconcile bool       `json:"midReconcile,omitempty" doc:"restart: the agent dies right after its next write."`
	Kind         string     `json:"kind,omitempty" doc:"write-error: only writes of this kind."`
	Verb         Verb       `json:"verb,omitempty" doc:"write-error: only this verb."`
	Code         Code       `json:"code,omitempty" doc:"write-error: the answer. Default: 500."`
	Times        int        `json:"times,omitempty" doc:"write-error: only so many writes for each cluster."`
	Delay        duration   `json:"delay,omitempty" doc:"watch-late: how late. clock-skew: how far behind."`
	Ahead        bool       `json:"ahead,omitempty" doc:"clock-skew: the clock is ahead instead."`
}

// Step is something that a person or a pipeline does. It has exactly one action.
type Step struct {
	At       position       `json:"-"`
	Time     duration       `json:"at" doc:"When, after the start."`
	Every    duration       `json:"every,omitempty" doc:"Repeats it at this interval. ${n} in its objects counts from 1."`
	Times    int            `json:"times,omitempty" doc:"How often in all. Required with every."`
	Clusters *Selection     `json:"clusters,omitempty" doc:"The clusters that it is done to. ${cluster} in its objects stands for each."`
	Target   Target         `json:"target,omitempty" doc:"Where the objects are. Default: sno if clusters is given, else hub."`
	Apply    *yamlfile.Node `json:"apply,omitempty" doc:"Objects to create or merge: an object, a path, or a list of them."`
	Patch    *yamlfile.Node `json:"patch,omitempty" doc:"Merge patches, each with apiVersion, kind and name; null removes a field."`
	Delete   *yamlfile.Node `json:"delete,omitempty" doc:"Objects to delete, likewise."`
	Assert   *yamlfile.Node `json:"assert,omitempty" doc:"Objects that must be there, matched as musthave does. One that is not is an error finding."`
	Policies []Path         `json:"policies,omitempty" doc:"Switches to this revision of the policies, deleting what it drops."`
	Remove   bool           `json:"remove,omitempty" doc:"Deletes the clusters."`
	Claim    bool           `json:"claim,omitempty" doc:"Makes the claims of these pool clusters now, not on arrival."`
}
