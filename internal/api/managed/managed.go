// Package managed reads a root Policy as TALM reads the managed policies of a ClusterGroupUpgrade.
// TALM resolves no template and assumes each value's type, so it refuses, or panics on, policies that
// are sound to every other controller. The TALM agent acts on this reading, and the observer records it.
package managed

import (
	"fmt"

	"github.com/snosim/snosim/internal/kube"
)

// Policy is what TALM makes of a root Policy. It is shared, and to be read only.
// Each list ends where TALM would stop reading.
type Policy struct {
	// Invalid says why TALM lists the policy under "Invalid managed policies". Blank if it does not.
	Invalid string
	// Panic says why each of TALM's passes over a CGU with this policy panics, and PanicStage where.
	Panic      string
	PanicStage Stage

	// ChecksStatus is true if an object has a status. TALM then keeps the policy among those to remediate, even if it is Compliant.
	ChecksStatus bool
	// Undefined says which entry of raw text has no objectDefinition. TALM then gives InvalidPlatformImage.
	Undefined string

	Versions      []ClusterVersion
	Dependencies  []kube.Key
	Subscriptions []Subscription
	Software      Software
}

// Stage is a part of TALM's validation. They run in this order, each over all policies.
type Stage int

// The stages. Only the first sees a policy that needs no remediation.
const (
	ReadingTemplates Stage = iota + 1
	ReadingVersions
	ReadingDependencies
	ReadingSubscriptions
)

// Inspect reads a root Policy. The result is remembered with its spec.
func Inspect(policy *kube.Object) *Policy {
	return kube.Memo(policy.Spec, func() *Policy { return inspect(policy.Spec, true) })
}

// InspectWithoutRaw is Inspect for a TALM that does not know object-templates-raw.
func InspectWithoutRaw(policy *kube.Object) *Policy {
	type withoutRaw struct{ *Policy }
	return kube.Memo(policy.Spec, func() withoutRaw { return withoutRaw{inspect(policy.Spec, false)} }).Policy
}

func inspect(spec *kube.Part, knowsRaw bool) *Policy {
	p := &Policy{}
	fields := spec.Map()
	templates, _ := fields["policy-templates"].([]any)
	var entries []entry
	for i, template := range templates {
		entries = append(entries, p.readTemplate(i, kube.Map(template)["objectDefinition"], knowsRaw)...)
		if p.Invalid != "" || p.Panic != "" {
			return p
		}
	}
	p.readVersions(entries)
	p.readDependencies(fields["dependencies"])
	p.readSubscriptions(entries)
	p.Software = softwareOf(entries)
	return p
}

// panics keeps the first reason, since no pass gets further.
func (p *Policy) panics(stage Stage, format string, args ...any) {
	if p.Panic == "" {
		p.Panic, p.PanicStage = fmt.Sprintf(format, args...), stage
	}
}

func (p *Policy) readDependencies(list any) {
	dependencies, _ := list.([]any)
	for _, dependency := range dependencies {
		name := kube.Text(dependency, "name")
		namespace, given := kube.Map(dependency)["namespace"].(string)
		if !given {
			p.panics(ReadingDependencies, "its dependency on %s has no namespace key", name)
			return
		}
		p.Dependencies = append(p.Dependencies, kube.Key{Namespace: namespace, Name: name})
	}
}
