package plan

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Footprint is how much of a real fleet's load a run puts on its hub.
type Footprint string

// The footprints. A scenario that names none has PolicyFootprint.
const (
	PolicyFootprint Footprint = "policy"
	FullFootprint   Footprint = "full"
)

// Values implements yamlfile.Enum.
func (Footprint) Values() []string { return texts(PolicyFootprint, FullFootprint) }

// The hub controllers that decide how a cluster joins.
const (
	Registration = "registration"
	Importer     = "cluster-import"
	Signer       = "csr-signer"
)

// FullFootprintAgents are the hub controllers that run with the full footprint only.
var FullFootprintAgents = []string{Signer, "namespace-defaults"}

// HubCustom returns the kinds whose CRDs the hub needs.
func (s *Spec) HubCustom() []*kube.Kind {
	if s.Footprint == FullFootprint {
		return api.FullHubCustom
	}
	return api.HubCustom
}

// LiveHub reports whether the hub is somebody's on which its own controllers run. They would act on a provisioning object.
func (s *Spec) LiveHub() bool {
	return s.Hub == External && (s.Controllers[Registration].LeftToOthers() || s.Controllers[Importer].LeftToOthers())
}

// ImportedByHand reports whether preinstalled SNOs come with their klusterlets, and wait for no import.
func (s *Spec) ImportedByHand() bool {
	return s.LiveHub() || s.Footprint == FullFootprint && s.Controllers[Importer].LeftToOthers()
}

// BootstrapUser returns whom a cluster's klusterlet is to the hub until it has a certificate.
func (s *Spec) BootstrapUser(cluster string) string {
	if s.Controllers[Importer].LeftToOthers() {
		return api.SharedBootstrapUser
	}
	return api.BootstrapUser(cluster)
}
