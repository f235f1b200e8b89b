package result

// What TALM reports of an upgrade.
const (
	UpgradeSucceeded = "succeeded"
	UpgradeTimedOut  = "timedOut"
	UpgradeInvalid   = "invalid"
	UpgradeBlocked   = "blocked"
	UpgradeDisabled  = "disabled"
	UpgradeRunning   = "running"
)

// All the words that an Upgrade's fields can hold.
var (
	UpgradeStates = []string{UpgradeSucceeded, UpgradeTimedOut, UpgradeInvalid, UpgradeBlocked, UpgradeDisabled, UpgradeRunning}
	UpgradeKinds  = []string{"ClusterGroupUpgrade", "ImageBasedGroupUpgrade"}
)

// Upgrade is one of a user's ClusterGroupUpgrades or ImageBasedGroupUpgrades.
type Upgrade struct {
	Name      string          `json:"name" doc:"As <namespace>/<name>."`
	Kind      string          `json:"kind" doc:"ClusterGroupUpgrade or ImageBasedGroupUpgrade."`
	State     string          `json:"state" doc:"What TALM reports: succeeded, timedOut, invalid, blocked, disabled or running."`
	StartedAt float64         `json:"startedAt" doc:"When TALM began to roll it out, which is after pre-caching; 0 if it never did."`
	Seconds   float64         `json:"seconds" doc:"From then to its end, or to that of the run."`
	Clusters  UpgradeClusters `json:"clusters" doc:"What really happened."`
	Batches   []Batch         `json:"batches" doc:"Its plan, canaries first. A group upgrade has one for each step."`
}

// UpgradeClusters counts an upgrade's clusters. The last three add up to Selected.
type UpgradeClusters struct {
	Selected   int `json:"selected" doc:"Named by it, or taken by its selectors."`
	Completed  int `json:"completed" doc:"Got all that it was for, or had that already."`
	Failed     int `json:"failed" doc:"Began and did not get through, were dropped, or were passed with something undone."`
	NotReached int `json:"notReached" doc:"Their turn never came."`
}

// Fate is what became of one cluster in an upgrade.
type Fate int

// The fates.
const (
	NotReached Fate = iota
	NotThrough
	Through
)

// Count adds a cluster.
func (c *UpgradeClusters) Count(fate Fate) {
	c.Selected++
	switch fate {
	case NotReached:
		c.NotReached++
	case NotThrough:
		c.Failed++
	case Through:
		c.Completed++
	}
}

// Batch is some clusters that TALM takes together.
type Batch struct {
	Step      string   `json:"step,omitempty" doc:"The actions of a group upgrade's step."`
	Number    int      `json:"number" doc:"Its place in the plan, or in the step, from 1."`
	Canary    bool     `json:"canary" doc:"It is a canary."`
	Names     []string `json:"names" doc:"Its clusters."`
	Completed int      `json:"completed" doc:"How many of them got through."`
	Began     bool     `json:"began" doc:"Its turn came."`
	StartedAt float64  `json:"startedAt" doc:"When; 0 if it did not."`
	Seconds   float64  `json:"seconds" doc:"Until TALM was through with its last cluster, or gave that up."`
}

// UpgradeStory is an Upgrade with what the lab measures of it.
type UpgradeStory struct {
	Upgrade
	Made float64
	// Seed is a group upgrade's version. Platform and Operators tell whether a CGU's policies are about those.
	Seed                string
	Platform, Operators bool
	Turns               []Turn
}

// Turn is one cluster's part in an upgrade.
type Turn struct {
	Cluster string
	// Batch counts from 0, and is that of a CGU.
	Batch int
	// Away: it was not Available at the end.
	Away                                         bool
	Platform, Operators, Prep, Upgrade, Rollback Stretch
}
