package plan

import (
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/kube"
)

// FaultType is what goes wrong.
type FaultType string

// FaultTypes describes every type of fault. The list in faults.go fills it.
var FaultTypes = map[string]FaultInfo{}

// Troubles lists the faults that agents ask their World for.
var Troubles []reconcile.Trouble

// Values implements yamlfile.Enum.
func (FaultType) Values() []string { return kube.Keys(FaultTypes) }

// FaultInfo is all that there is to a type of fault. Its functions say what it does while it lasts, and each may be nil.
type FaultInfo struct {
	Meaning string
	// Needs and May list its own fields.
	Needs, May []string
	Strikes    Reach
	// Lasts is the default of a fault's "for". Zero is for good.
	Lasts time.Duration

	// Health returns what becomes of the health of an agent where it strikes. Requests follow
	// from that: an agent that is Down sends none, and one that is DeafToHub none to the hub.
	Health func(f *Fault, agent string, h reconcile.Health) reconcile.Health
	// CutsOffFleet is for a fault of the hub: no SNO hears or reaches it.
	CutsOffFleet bool
	// Answer returns the error that a write gets in place of the server's answer, or nil.
	Answer func(f *Fault, write kube.Request) error
	// Skew returns how far the SNO's clock is ahead.
	Skew func(f *Fault) time.Duration

	// wakes names the agents that a trouble makes look again.
	wakes []string
}

// Reach is where a type of fault strikes.
type Reach int

// The reaches.
const (
	// ChosenClusters are those that the fault selects.
	ChosenClusters Reach = iota
	// WholeHub is the hub, and no cluster in particular.
	WholeHub
	// AgentsHome is the hub for one of the hub's agents, and otherwise the chosen clusters.
	// An agent that runs on both is the hub's unless the fault selects clusters.
	AgentsHome
	// Everywhere is the chosen clusters and, with no selection and no phase, what belongs to no cluster.
	Everywhere
)

// define adds a fault that the orchestrator brings about.
func define(name FaultType, info FaultInfo) FaultType {
	FaultTypes[string(name)] = info
	return name
}

// trouble adds a fault that does nothing by itself: agents ask their World for it. Those
// that do not poll are named, and look at everything again when it begins and ends.
func trouble(name reconcile.Trouble, meaning string, wakes ...string) reconcile.Trouble {
	define(FaultType(name), FaultInfo{Meaning: meaning, wakes: wakes, Health: func(_ *Fault, agent string, h reconcile.Health) reconcile.Health {
		if slices.Contains(wakes, agent) {
			h.Troubles++
		}
		return h
	}})
	Troubles = append(Troubles, name)
	return name
}

// FaultFields returns the fields of a fault that only some types take.
func FaultFields() (fields []string) {
	for _, info := range FaultTypes {
		fields = slices.Concat(fields, info.Needs, info.May)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// Info describes the fault's type.
func (f *Fault) Info() FaultInfo { return FaultTypes[string(f.Type)] }

// HubWide reports whether the fault strikes the hub as a whole, and so no cluster in particular.
func (f *Fault) HubWide() bool {
	switch f.Info().Strikes {
	case WholeHub:
		return true
	case AgentsHome:
		return slices.Contains(HubAgents, f.Agent) && (f.Clusters == nil || !slices.Contains(SNOAgents, f.Agent))
	default:
		return false
	}
}

// ReachesHub reports whether the fault strikes the hub, with or without some clusters.
func (f *Fault) ReachesHub() bool {
	return f.HubWide() || f.Info().Strikes == Everywhere && f.Clusters == nil && f.Phase == ""
}
