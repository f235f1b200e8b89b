package plan

import (
	"slices"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/kube"
)

// FaultType is what goes wrong. Beside these, each reconcile.Trouble is one.
type FaultType string

// The faults that the orchestrator itself brings about.
const (
	PowerLoss  FaultType = "power-loss"
	Partition  FaultType = "partition"
	ClockSkew  FaultType = "clock-skew"
	Restart    FaultType = "restart"
	WatchLate  FaultType = "watch-late"
	WatchLost  FaultType = "watch-lost"
	WriteError FaultType = "write-error"
	HubOutage  FaultType = "hub-outage"
)

// FaultInfo describes a type of fault.
type FaultInfo struct {
	Meaning string
	// Needs and May list its own fields.
	Needs, May []string
}

// FaultTypes describes every type of fault.
var FaultTypes = map[string]FaultInfo{
	string(reconcile.InstallFailed):    {Meaning: "an install that would have ended fails; an image-based one times out"},
	string(reconcile.InstallHung):      {Meaning: "an install does not end"},
	string(reconcile.BMCError):         {Meaning: "the host's BMC does not answer"},
	string(reconcile.CatalogDead):      {Meaning: "every CatalogSource of the SNO is unreachable"},
	string(reconcile.InstallPlanStuck): {Meaning: "approved InstallPlans stay Installing"},
	string(PowerLoss):                  {Meaning: "the SNO and all its agents stop"},
	string(Partition):                  {Meaning: "the SNO runs on, cut off from the hub"},
	string(HubOutage):                  {Meaning: "the hub's API server and controllers stop"},
	string(ClockSkew):                  {"the SNO's clock is off", []string{"delay"}, []string{"ahead"}},
	string(Restart):                    {"an agent stops, and starts afresh", []string{"agent"}, []string{"midReconcile"}},
	string(WatchLate):                  {"an agent hears of changes late", []string{"agent", "delay"}, nil},
	string(WatchLost):                  {"an agent hears of no change, then lists again", []string{"agent"}, nil},
	string(WriteError):                 {"writes are answered with an error", nil, []string{"agent", "kind", "verb", "code", "times"}},
}

// Values implements yamlfile.Enum.
func (FaultType) Values() []string { return kube.Keys(FaultTypes) }

// The agents, by the names that scenarios use. A test holds these lists to the agents that run.
var (
	HubAgents = []string{
		"siteconfig", "baremetal", "assisted-service", "image-based-install", "hive", "hive-pool", "hive-claim",
		"registration", "cluster-import", "addon-manager", "placement", "propagator", "talm", "garbage-collector",
	}
	SNOAgents = []string{
		"klusterlet", "policy-framework", "config-policy", "olm", "operators",
		"machine-config-controller", "machine-config-daemon", "garbage-collector",
	}
)

// HubWide reports whether the fault strikes the hub as a whole, and so no cluster in particular.
func (f *Fault) HubWide() bool {
	onAgent := f.Type == Restart || f.Type == WatchLate || f.Type == WatchLost
	return f.Type == HubOutage || onAgent && slices.Contains(HubAgents, f.Agent) && (f.Clusters == nil || !slices.Contains(SNOAgents, f.Agent))
}
