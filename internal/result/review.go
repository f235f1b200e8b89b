package result

import "time"

// Review is a Result with the detail that reports show and result.json leaves out.
type Review struct {
	*Result
	Epoch time.Time
	// Damage says why the history ends early, or is empty.
	Damage string
	// Batch and Every say how the fleet arrived.
	Batch int
	Every time.Duration
	Fleet []Story
	// Monitor has a row for each minute, and one for the end.
	Monitor []Sample
	// Upgraded has an entry for each of Upgrades.
	Upgraded []UpgradeStory
	// LongestWaits are in the order of HopsOf. One at which no change waited has no cluster.
	LongestWaits [5]Wait
	Backdrop     Backdrop
}

// Never is the time, in seconds, of something that did not happen.
const Never = -1

// Story is one cluster's run. Times are seconds, or Never.
type Story struct {
	Outcome
	Install string
	Course  Course
	// Timeline is in order of time; <cluster> stands for its name.
	Timeline []Event
	Policies []PolicyRow
	// Differences are the fields that differ from what its policies want.
	Differences []string

	Arrived, InstallBegan, Booted, Installed, Joined float64
	Gone                                             float64
	InstallReason                                    string
	// Instance holds when the ClusterInstance was created, and when each of its five conditions turned True.
	Instance                                     [6]float64
	UpgradeCreated, UpgradeStarted, UpgradeEnded float64
	UpgradeState                                 string
}

// Event is one line of a cluster's timeline. A minor one is about a hop that reports leave out.
type Event struct {
	At    float64
	Text  string
	Minor bool
}

// PolicyRow is one line of `oc get policy` in the cluster's namespace, with the other hops beside it.
type PolicyRow struct {
	Name, Remediation string
	// States are those of the ConfigurationPolicy, the SNO's Policy, the replica and the root's entry.
	States [4]string
	Age    float64
}

// Sample counts the fleet at one moment. Counts follow MonitorColumns.
type Sample struct {
	At     float64
	Counts [len(MonitorColumns)]int
}

// MonitorColumns are those of the lab's monitor_data.csv, after the date.
var MonitorColumns = [...]string{
	"cluster_applied", "cluster_init", "cluster_notstarted", "node_booted", "node_discovered", "cluster_installing",
	"cluster_install_failed", "cluster_install_completed", "managed", "policy_init", "policy_notstarted", "policy_applying",
	"policy_timedout", "policy_compliant", "playbook_notstarted", "playbook_running", "playbook_completed",
}

// Count returns one column of the sample.
func (s Sample) Count(column string) int {
	for i, name := range MonitorColumns {
		if name == column {
			return s.Counts[i]
		}
	}
	panic("no column " + column)
}
