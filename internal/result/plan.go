package result

import "fmt"

// OwnPolicies names the revision that a scenario has by itself.
const OwnPolicies = "the scenario's policies"

// Plan is what a change of the policies did to a fleet that had settled on the old ones.
type Plan struct {
	From string `json:"from" doc:"The old revision."`
	To   string `json:"to" doc:"The new revision."`

	Changed     int `json:"changed" doc:"Clusters on which an object changed, or that rebooted."`
	Unchanged   int `json:"unchanged" doc:"Clusters that stayed as they were, and meet the new revision."`
	Stalled     int `json:"stalled" doc:"Clusters that had converged on the old revision, and did not on the new one."`
	StuckBefore int `json:"stuckBefore" doc:"Clusters that did not converge on the old revision."`

	Reboots      int           `json:"reboots" doc:"The most on one cluster during the change."`
	RebootCauses []RebootCause `json:"rebootCauses" doc:"As reboots.causes, during the change."`

	StartedAt float64 `json:"startedAt" doc:"When the hub got the new revision."`
	Seconds   float64 `json:"seconds" doc:"From then until the last cluster was through or, after a stall, until the run ended."`
	Window    float64 `json:"window,omitempty" doc:"What --window allows."`

	Changes    []Change     `json:"changes" doc:"What changed on the SNOs, the widest first."`
	Groups     []LikeChange `json:"groups" doc:"The changed clusters, grouped by which fields changed and whether they rebooted."`
	Left       []LeftBehind `json:"left" doc:"What no policy asks for any more, and stays on the SNOs."`
	Policies   []PolicyMove `json:"policies" doc:"The policies that clusters gained or lost."`
	HubObjects []string     `json:"hubObjects" doc:"The objects on the hub in which the revisions differ."`

	Findings    []Finding `json:"findings" doc:"The findings that the old revision alone does not have, or has on fewer clusters."`
	Blockers    []Finding `json:"blockers" doc:"The errors of the old revision alone, if it did not converge."`
	Assumptions []string  `json:"assumptions" doc:"How the change was rolled out, and then what the models assumed only for the new revision."`
	Unrehearsed []string  `json:"unrehearsed" doc:"The parts of the change that were left out."`
}

// Change is one field that changed alike on some clusters.
type Change struct {
	Object   string `json:"object" doc:"Its kind and name. Where several clusters share the change, <cluster> stands for each one's name."`
	Field    string `json:"field" doc:"The field's path; empty for the object as a whole."`
	From     string `json:"from" doc:"The old value: text as it is, anything else as JSON, or (absent)."`
	To       string `json:"to" doc:"The new value."`
	Clusters int    `json:"clusters" doc:"On how many clusters."`
	Reboot   bool   `json:"reboot" doc:"Whether they rebooted for the object."`
	Cluster  string `json:"cluster" doc:"The first of them."`
	Created  bool   `json:"created,omitempty" doc:"The object is new."`
}

// LikeChange is some clusters on which the same fields changed.
type LikeChange struct {
	Names         []string `json:"names" doc:"The clusters."`
	Reboots       int      `json:"reboots" doc:"The most reboots of one of them."`
	FewestReboots int      `json:"fewestReboots" doc:"The fewest."`
	Changes       []Change `json:"changes" doc:"Each field, with the values of the first cluster, and how many of the group share those."`
}

// LeftBehind is an object, or a field of one, that has left the policies.
type LeftBehind struct {
	Object   string `json:"object" doc:"Its kind and name."`
	Field    string `json:"field" doc:"The field's path; empty for the object as a whole."`
	Clusters int    `json:"clusters" doc:"On how many clusters it stays."`
}

// What becomes of a policy on a cluster.
const (
	Gained  = "gained"
	Lost    = "lost"
	Waiting = "waiting"
)

// PolicyMove is a policy that came to some clusters, or left them.
type PolicyMove struct {
	Policy string   `json:"policy" doc:"The policy, as <namespace>.<name>."`
	Move   string   `json:"move" doc:"gained, lost, or waiting: it is new or changed, and still awaits a CGU."`
	Names  []string `json:"names" doc:"The clusters."`
}

// PlanExpectations are what every plan is judged by. A window of zero seconds is none.
func PlanExpectations(window float64) []string {
	expectations := []string{"plan.stuckBefore == 0", "plan.stalled == 0", `!plan.findings.exists(f, f.severity == "error")`}
	if window > 0 {
		expectations = append(expectations, fmt.Sprintf("plan.seconds <= %.1f", window))
	}
	return expectations
}
