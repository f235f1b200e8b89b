// Package result declares result.json. Package metrics fills it and exports its types; it lives
// here so that a scenario's expectations can be checked against its fields before a run.
package result

// The verdicts.
const (
	Passed      = "passed"
	Failed      = "failed"
	Invalid     = "invalid"
	Interrupted = "interrupted"
)

// The states of a cluster, beside Failed.
const (
	Converged = "converged"
	Stalled   = "stalled"
)

// The severities of a finding.
const (
	Error   = "error"
	Warning = "warning"
)

// Result is the judgement of one run. Times are simulated seconds unless their name says otherwise.
type Result struct {
	FormatVersion    int     `json:"formatVersion" doc:"Version of this format."`
	Scenario         string  `json:"scenario" doc:"The scenario's name."`
	Seed             int64   `json:"seed" doc:"The seed of every random draw."`
	Hub              string  `json:"hub" doc:"embedded, fake or external."`
	Release          string  `json:"release" doc:"The ACM release modelled."`
	Speed            string  `json:"speed" doc:"max, or a multiple of the wall clock."`
	Verdict          string  `json:"verdict" doc:"passed, failed, invalid or interrupted."`
	Reason           string  `json:"reason,omitempty" doc:"Why the run is invalid or interrupted."`
	EndedEarly       string  `json:"endedEarly,omitempty" doc:"Why the run did not wait for its deadline, although some clusters had not settled."`
	SimulatedSeconds float64 `json:"simulatedSeconds" doc:"From the first arrival to the end."`
	WallSeconds      float64 `json:"wallSeconds" doc:"How long the run really took."`

	Clusters     Clusters                `json:"clusters" doc:"How many clusters came how far."`
	FailureRates FailureRates            `json:"failureRates" doc:"Shares of the whole fleet, 0 to 1, lost at each stage."`
	Phases       Phases                  `json:"phases" doc:"Seconds that each phase took, over the clusters that finished it."`
	Lag          Lag                     `json:"lag" doc:"Seconds that a change of status took over each hop."`
	Reboots      *Reboots                `json:"reboots" doc:"The reboots that configuration cost; null for a run that did not record them."`
	Upgrades     []Upgrade               `json:"upgrades" doc:"Your own CGUs and group upgrades, in the order of their making; null for a run that did not record them."`
	Policies     map[string]PolicyResult `json:"policies" doc:"Each policy at the end, by <namespace>.<name>."`
	API          API                     `json:"api" doc:"Requests that the API servers saw."`
	Largest      []ObjectSize            `json:"largest" doc:"The largest object of each kind."`
	Queues       []Queue                 `json:"queues" doc:"The work queue of each built-in hub controller."`
	Stored       *Stored                 `json:"stored,omitempty" doc:"What the hub holds for each cluster, with the full footprint."`
	Plan         *Plan                   `json:"plan,omitempty" doc:"What the change did, in a run of snosim plan."`
	Load         *Load                   `json:"load,omitempty" doc:"Wall-clock figures of a paced run."`

	Findings     []Finding     `json:"findings" doc:"Why clusters are stuck, causes first, then warnings."`
	Assumptions  []Assumption  `json:"assumptions" doc:"What snosim supplied or assumed by itself; null for a run that did not record it."`
	Expectations []Expectation `json:"expectations" doc:"Each expectation, and whether it was met."`
	Outcomes     []Outcome     `json:"outcomes" doc:"Every cluster."`
}

// Clusters counts the fleet. Converged, Failed and Stalled add up to Total.
type Clusters struct {
	Total     int `json:"total" doc:"The whole fleet."`
	Installed int `json:"installed" doc:"Finished their install, or needed none."`
	Managed   int `json:"managed" doc:"Turned Available at some time; for a pool, were served."`
	Converged int `json:"converged" doc:"Compliant at every hop, and stayed so."`
	Failed    int `json:"failed" doc:"A terminal condition says that they failed."`
	Stalled   int `json:"stalled" doc:"Neither converged nor failed."`
}

// FailureRates divide by the whole fleet, so the three stages add up to Overall.
type FailureRates struct {
	Install float64 `json:"install" doc:"Never installed."`
	Join    float64 `json:"join" doc:"Installed, and never Available."`
	Policy  float64 `json:"policy" doc:"Available, and not converged."`
	Overall float64 `json:"overall" doc:"Not converged."`
}

// Phases are the stages of one cluster's rollout.
type Phases struct {
	Install Stats `json:"install" doc:"Install object created to completed."`
	Join    Stats `json:"join" doc:"Installed to Available."`
	Policy  Stats `json:"policy" doc:"The automatic ClusterGroupUpgrade started to completed; in a run where none completes, your own."`
	Total   Stats `json:"total" doc:"Arrival to converged."`
}

// Lag has the hops of a status, each named after where it arrives.
type Lag struct {
	Config  Stats `json:"config" doc:"A change on the SNO to its ConfigurationPolicy."`
	Spoke   Stats `json:"spoke" doc:"ConfigurationPolicy to the SNO's Policy."`
	Replica Stats `json:"replica" doc:"The SNO's Policy to the hub's replica."`
	Root    Stats `json:"root" doc:"Replica to the root's entry."`
	CGU     Stats `json:"cgu" doc:"The root's entry to TALM moving on."`
}

// Reboots counts those that a node's daemons asked for. A fault's loss of power is none.
type Reboots struct {
	Total  int           `json:"total" doc:"Over the whole fleet."`
	Max    int           `json:"max" doc:"The most on one cluster."`
	Causes []RebootCause `json:"causes" doc:"Your objects that caused them, the widest first. Several may share a reboot."`
}

// RebootCause is an object for which nodes rebooted.
type RebootCause struct {
	Object   string `json:"object" doc:"Its kind and name. <cluster> stands for each cluster's name."`
	Clusters int    `json:"clusters" doc:"How many clusters rebooted for it."`
}

// PolicyResult is one root Policy.
type PolicyResult struct {
	Bound    int    `json:"bound" doc:"Clusters that it is bound to."`
	Replicas States `json:"replicas" doc:"Those clusters, by their replica's state."`
	Root     States `json:"root" doc:"Those clusters, by their entry in the root's status."`
	Lag      Lag    `json:"lag" doc:"As lag, for this policy."`
}

// States counts clusters by compliance.
type States struct {
	Compliant    int `json:"compliant" doc:"Compliant."`
	NonCompliant int `json:"noncompliant" doc:"NonCompliant."`
	Pending      int `json:"pending" doc:"Waiting for a dependency."`
	Blank        int `json:"blank" doc:"No state, or no object."`
}

// API counts requests. A write is a create, update or delete that was accepted.
type API struct {
	HubWrites     int          `json:"hubWrites" doc:"Writes that the hub accepted."`
	HubRejected   int          `json:"hubRejected" doc:"Requests that the hub refused, conflicts included."`
	SpokeWrites   int          `json:"spokeWrites" doc:"Writes that SNOs accepted."`
	SpokeRejected int          `json:"spokeRejected" doc:"Requests that SNOs refused."`
	Writes        []WriteCount `json:"writes" doc:"The hub's writes by writer and kind, most first."`
}

// WriteCount is what one writer did to one kind.
type WriteCount struct {
	Writer string `json:"writer" doc:"The agent."`
	Kind   string `json:"kind" doc:"The kind written."`
	Count  int    `json:"count" doc:"Accepted writes."`
}

// ObjectSize is an object at its largest.
type ObjectSize struct {
	Kind   string `json:"kind" doc:"Its kind."`
	Object string `json:"object" doc:"Its namespace and name."`
	Part   string `json:"part" doc:"object, or annotations where those are nearer their limit."`
	Bytes  int    `json:"bytes" doc:"The size of that part."`
	Limit  int    `json:"limit" doc:"The server's limit on that part."`
}

// Queue is the work of one hub controller.
type Queue struct {
	Controller string  `json:"controller" doc:"The controller."`
	Reconciles int     `json:"reconciles" doc:"Passes made."`
	MaxWait    float64 `json:"maxWait" doc:"The longest wait for a worker, in seconds."`
	MaxDepth   int     `json:"maxDepth" doc:"The most keys queued."`
}

// Finding is one cause, with all the clusters that it holds up.
type Finding struct {
	Class     string   `json:"class" doc:"The kind of diagnosis; see findings.md."`
	Severity  string   `json:"severity" doc:"error or warning."`
	Clusters  int      `json:"clusters" doc:"How many clusters it concerns."`
	Message   string   `json:"message" doc:"The cause. <cluster> stands for each cluster's name."`
	Evidence  []string `json:"evidence" doc:"What was seen, on the first of the clusters."`
	Names     []string `json:"names" doc:"The clusters."`
	Policy    string   `json:"policy,omitempty" doc:"The policy, as <namespace>.<name>."`
	Object    string   `json:"object,omitempty" doc:"The object at fault."`
	Field     string   `json:"field,omitempty" doc:"The field at fault."`
	Wanted    string   `json:"wanted,omitempty" doc:"Its wanted value."`
	Actual    string   `json:"actual,omitempty" doc:"Its value on the cluster."`
	FirstSeen float64  `json:"firstSeen" doc:"When it first showed."`
	Source    string   `json:"source,omitempty" doc:"Your file and line."`
	Try       string   `json:"try,omitempty" doc:"What to try."`
	Effects   []Effect `json:"effects" doc:"What follows from it."`
}

// Effect is a symptom that a finding explains.
type Effect struct {
	Class    string `json:"class" doc:"As for a finding."`
	Clusters int    `json:"clusters" doc:"How many clusters show it."`
	Message  string `json:"message" doc:"The symptom."`
}

// Assumption is something that the verdict rests on, and that the input does not say.
type Assumption struct {
	Message string `json:"message" doc:"What was assumed."`
	Source  string `json:"source,omitempty" doc:"Your file and line, where one called for it."`
}

// Expectation is one line of `expect`, judged.
type Expectation struct {
	Expression string `json:"expression" doc:"As written."`
	Met        bool   `json:"met" doc:"Whether it held."`
	Measured   string `json:"measured" doc:"The figures that it read, or why it could not be judged."`
}

// Outcome is how one cluster ended.
type Outcome struct {
	Cluster     string  `json:"cluster" doc:"Its name."`
	State       string  `json:"state" doc:"converged, failed or stalled."`
	ConvergedAt float64 `json:"convergedAt" doc:"The start of its unbroken compliance; 0 if it did not converge."`
	Reboots     *int    `json:"reboots,omitempty" doc:"How often its node rebooted; absent for a run that did not record it."`
	Version     string  `json:"version,omitempty" doc:"The newest OpenShift that it has fully reached; absent if it was not installed, or is a pool's."`
	Removed     bool    `json:"removed,omitempty" doc:"It was deleted, and its deletion ended."`
}
