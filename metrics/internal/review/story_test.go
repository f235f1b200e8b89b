package review

import (
	"testing"

	"github.com/snosim/snosim/internal/result"
)

func TestAStoryHasTheFirstTimeOfEachMilestone(t *testing.T) {
	t.Parallel()
	r := reviewOf(t,
		`"t":1000,"type":"arrival","state":"applied"`,
		`"t":2000,"type":"instance","state":"created"`,
		`"t":3000,"type":"instance","state":"False","reason":"ClusterInstanceValidated"`,
		`"t":3000,"type":"instance","state":"True","reason":"Unheard"`,
		`"t":4000,"type":"instance","state":"True","reason":"ClusterInstanceValidated"`,
		`"t":5000,"type":"instance","state":"True","reason":"RenderedTemplates"`,
		`"t":6000,"type":"instance","state":"True","reason":"RenderedTemplatesValidated"`,
		`"t":7000,"type":"instance","state":"True","reason":"RenderedTemplatesApplied"`,
		`"t":8000,"type":"install","state":"created"`,
		`"t":9000,"type":"install","state":"running","reason":"InstallationInProgress"`,
		`"t":10000,"type":"install","state":"running","reason":"InstallationInProgress"`,
		`"t":11000,"type":"install","state":"complete","reason":"InstallationCompleted"`,
		`"t":12000,"type":"instance","state":"True","reason":"Provisioned"`,
		`"t":13000,"type":"available","state":"True"`,
		`"t":14000,"type":"upgrade","object":{"name":"mine"},"state":"complete"`,
		`"t":15000,`+ownCGU+`,"state":"created"`,
		`"t":16000,`+ownCGU+`,"state":"running"`,
		`"t":17000,`+ownCGU+`,"state":"complete"`)
	same(t, "the last line", result.Event{At: 17, Text: "ClusterGroupUpgrade <cluster>: complete"}, r.Fleet[0].Timeline[17])
	r.Fleet[0].Timeline = nil
	const never = result.Never
	none := result.NotBegun
	same(t, "stories", []result.Story{{
		Outcome: result.Outcome{Cluster: "sno1", State: "stalled"}, Install: "assisted", InstallReason: "InstallationCompleted",
		Arrived: 1, Instance: [6]float64{2, 4, 5, 6, 7, 12}, InstallBegan: 8, Booted: 9, Installed: 11, Joined: 13, Gone: never,
		UpgradeCreated: 15, UpgradeStarted: 16, UpgradeEnded: 17, UpgradeState: "complete",
		Course: result.Course{{Start: 8, End: 11}, {Start: 11, End: 13}, {Start: 16, End: 17}, none, {Start: 1, End: never}},
	}, {
		Outcome: result.Outcome{Cluster: "sno2", State: "stalled"}, Install: "pool",
		Arrived: never, Instance: [6]float64{never, never, never, never, never, never}, InstallBegan: never, Booted: never, Installed: never, Joined: never, Gone: never,
		UpgradeCreated: never, UpgradeStarted: never, UpgradeEnded: never,
		Course: result.Course{none, none, none, none, none},
	}}, r.Fleet)
}

func TestAStoryListsReplicasAndDifferencesByName(t *testing.T) {
	t.Parallel()
	story := reviewOf(t,
		`"type":"root","policy":"n.bound","definition":{},"cluster":""`,
		`"type":"bound","policy":"n.bound","state":"created"`,
		`"t":1000,"type":"state","policy":"n.copy","hop":2`,
		`"t":1000,"type":"state","policy":"n.unknown","hop":2`,
		`"t":3000,"type":"state","policy":"n.a","hop":2,"state":"Pending"`,
		`"t":4000,"type":"state","policy":"n.a","state":"Compliant"`,
		`"t":4000,"type":"state","policy":"n.a","hop":3,"state":"NonCompliant"`,
		`"t":10000,"type":"probe","policy":"n.bound","mismatches":[{"problem":"missing","object":{"kind":"Pod"}}]`,
		`"t":10000,"type":"probe","policy":"n.a","mismatches":[{"problem":"forbidden","object":{"kind":"Node","name":"x"}}]`,
	).Fleet[0]
	same(t, "policies", []result.PolicyRow{
		{Name: "n.a", Remediation: "inform", States: [4]string{"Compliant", "", "Pending", "NonCompliant"}, Age: 7},
		{Name: "n.copy", Remediation: "enforce", Age: 9},
	}, story.Policies)
	same(t, "differences", []string{"n.a: Node x exists, and must not", "n.bound: there is no Pod"}, story.Differences)
}

func TestEachRecordsLineInTheTimeline(t *testing.T) {
	t.Parallel()
	const major, minor = false, true
	for _, c := range []struct {
		record, text string
		minor        bool
	}{
		{`"type":"arrival","state":"removing"`, "cluster: removing", major},
		{`"type":"instance","object":{"kind":"ClusterInstance"},"state":"True","reason":"Provisioned"`, "ClusterInstance: True, Provisioned", minor},
		{`"type":"instance","object":{"kind":"ClusterInstance"},"state":"False","reason":"RenderedTemplates"`, "ClusterInstance: False, RenderedTemplates", major},
		{`"type":"install","object":{"kind":"AgentClusterInstall"},"state":"failed","reason":"InstallationFailed"`, "AgentClusterInstall: failed, InstallationFailed", major},
		{`"type":"host","object":{"kind":"BareMetalHost"},"state":"registering","reason":"registration error"`, "BareMetalHost: registering, registration error", major},
		{`"type":"claim","object":{"kind":"ClusterClaim"},"state":"created","reason":"NoClusters"`, "ClusterClaim: created, NoClusters", major},
		{`"type":"discovery","object":{"kind":"Agent"},"state":"created"`, "Agent: created", minor},
		{`"type":"available","state":"Unknown"`, "ManagedCluster: Available is Unknown", major},
		{`"type":"clock","state":"False"`, "ManagedCluster: ClockSynced is False", major},
		{`"type":"clock"`, "ManagedCluster: ClockSynced is True", major},
		{`"type":"done","state":"created"`, "ManagedCluster: ztp-done set", major},
		{`"type":"done"`, "ManagedCluster: ztp-done removed", major},
		{ownCGU + `,"state":"timedout","policy":"n.a","reason":"TimedOut"`, "ClusterGroupUpgrade <cluster>: timedout, n.a, TimedOut", major},

		{`"type":"bound","policy":"n.a","state":"created"`, "n.a: bound", minor},
		{`"type":"bound","policy":"n.a","state":"gone"`, "n.a: no longer bound", major},
		{`"type":"bound","policy":"n.copy","state":"gone"`, "n.copy: no longer bound", minor},
		{`"type":"state","policy":"n.a","hop":2,"state":"Compliant"`, "n.a: Compliant in the hub's replica", major},
		{`"type":"state","policy":"n.a","hop":2`, "n.a: blank in the hub's replica", minor},
		{`"type":"state","policy":"n.a","hop":3,"state":"Compliant"`, "n.a: Compliant in the root's entry", minor},
		{`"type":"state","policy":"n.copy","hop":2,"state":"Compliant"`, "n.copy: Compliant in the hub's replica", minor},

		{`"type":"health","object":{"kind":"Node","name":"sno1"},"reason":"Degraded"`, "Node <cluster>: Degraded", major},
		{`"type":"health","object":{"kind":"InstallPlan","name":"i"}`, "InstallPlan i: in order", minor},
		{`"type":"growth","object":{"kind":"Node","name":"n"},"field":"status","count":9,"limit":10`, "status of Node n: 9 bytes", minor},
	} {
		same(t, c.record, []result.Event{{At: 1.5, Text: c.text, Minor: c.minor}}, reviewOf(t, `"t":1500,`+c.record).Fleet[0].Timeline)
	}
	same(t, "records that tell no story", nil, reviewOf(t, `"type":"lease"`, `"type":"updates"`, `"type":"undone"`, `"type":"note"`).Fleet[0].Timeline)
}

func TestALapsedLeaseHasItsLastRenewalInPlace(t *testing.T) {
	t.Parallel()
	const lost = `"t":400000,"type":"available","state":"Unknown"`
	unknown := result.Event{At: 400, Text: "ManagedCluster: Available is Unknown"}
	lapsed := reviewOf(t, lost, `"t":900000,"type":"lease","since":100000`)
	same(t, "lapsed", []result.Event{{At: 100, Text: "Lease: renewed for the last time"}, unknown}, lapsed.Fleet[0].Timeline)
	renewed := reviewOf(t, lost, `"t":900000,"type":"lease","since":890000`)
	same(t, "renewed", []result.Event{unknown}, renewed.Fleet[0].Timeline)
}
