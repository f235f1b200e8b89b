package diagnose

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/stock"
)

// capabilityOff finds a kind or a namespace that the cluster lacks since its install, and that no policy provides.
func capabilityOff(m mismatch) *symptom {
	off := m.policy.cluster.turnedOff()
	const enable = "Add %s to additionalEnabledCapabilities in the site's installConfigOverrides, or "
	kind, namespace := m.Object.Kind, m.Object.Namespace
	if capability := off.OfKind(m.APIVersion, kind); capability != "" && m.Problem == history.NotServed && !m.policy.hasProvider(providesKind(kind)) {
		return cause(reference, 0, "Policy %s needs the kind %s, which the cluster lacks because its site turned the capability %s off.", m.policy.Name, kind, capability).
			try(enable+"take the object out of the policy.", capability)
	}
	if capability := off.OfNamespace(namespace); capability != "" && m.lacksNamespace() && !m.policy.hasProvider(providesNamespace(namespace)) {
		return cause(reference, 0, "Policy %s needs the namespace %s, which the cluster lacks because its site turned the capability %s off.", m.policy.Name, namespace, capability).
			try(enable+"make the namespace with an extra manifest or an earlier policy.", capability)
	}
	return nil
}

// withoutCatalogs adds why a Subscription may find no catalog.
func (m mismatch) withoutCatalogs(s *symptom) *symptom {
	if m.Object.Kind != api.Subscription.Name && m.Object.Kind != api.Operator.Name {
		return s
	}
	return m.policy.cluster.withoutMarketplace(s)
}

func (c cluster) withoutMarketplace(s *symptom) *symptom {
	capability := c.turnedOff().OfKind(api.OperatorHub.APIVersion, api.OperatorHub.Name)
	if capability == "" {
		return s
	}
	return s.seen("its site turned the capability %s off, so it has none of the default CatalogSources", capability)
}

// turnedOff returns the capabilities that the cluster was installed without.
func (c cluster) turnedOff() stock.Off {
	for _, r := range c.Remarks {
		if note, is := r.(*history.Note); is && note.Topic == reconcile.TurnedOff {
			return strings.Fields(note.Object)
		}
	}
	return nil
}

func (p policy) hasProvider(provides func(*history.Definition) bool) bool {
	for _, provider := range p.cluster.InTurn() {
		if provides(p.cluster.run.Roots[provider.Name]) {
			return true
		}
	}
	return false
}

func providesKind(kind string) func(*history.Definition) bool {
	return func(d *history.Definition) bool { return slices.Contains(d.Provides, kind) }
}

func providesNamespace(name string) func(*history.Definition) bool {
	namespace := history.Ref{Kind: api.Namespace.Name, Name: name}
	return func(d *history.Definition) bool { return slices.Contains(d.Objects, namespace) }
}
