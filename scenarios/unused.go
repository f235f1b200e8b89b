package scenarios

import (
	"bytes"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/tmpl"
)

// reviewObjects remarks on the hub's objects as wholes.
func (l *loader) reviewObjects() {
	all, sno := l.hubObjects(), l.snoKinds()
	var hubTemplates []byte
	for _, m := range all {
		if m.Kind == api.Policy.Name && m.Spec != nil && tmpl.HasHub(m.Spec) {
			hubTemplates = append(hubTemplates, m.Spec.JSON()...)
		}
	}
	fleet := l.memberNames()
	for _, m := range all {
		kind := l.schemaOf(m.APIVersion, m.Kind)
		lookedUp := kind.Mark == fields.UnmodelledWarning && bytes.Contains(hubTemplates, []byte(`\"`+m.Kind+`\"`))
		if kind.Mark.Unmodelled() && !lookedUp {
			l.remarkUnused(m, kind, sno)
		}
		if kind.Earlier {
			l.remark(m, remark{
				class: result.ClassUnmodelled, path: fields.Path{"apiVersion"},
				before: "Only earlier releases serve " + m.APIVersion + ", so today's hub would refuse ", after: ".",
			})
		}
		l.reviewUnquoted(m)
		l.reviewStray(m, fleet)
		l.reviewStranger(m, fleet)
	}
}

func (l *loader) remarkUnused(m manifest.Manifest, kind schema, sno kube.Kinds) {
	if l.hubMember() != nil && kind.Mark == fields.UnmodelledWarning && fields.Listed(m.APIVersion, m.Kind) == nil {
		l.remarkStored(m, kind)
		return
	}
	r := remark{class: result.ClassUnmodelled, fails: kind.Mark == fields.UnmodelledError, before: "Nothing acts on ", after: ": " + kind.Why + "."}
	switch {
	case fields.Listed(m.APIVersion, m.Kind) == nil && sno.Lookup(m.APIVersion, m.Kind) != nil:
		r.after, r.try = ": the hub stores such an object, and it reaches no cluster.", "If it is meant for the clusters, put it in a Policy."
	case kind.Group() == api.PolicyGroup && strings.HasSuffix(m.Kind, "Policy"):
		r.try = "Put it in a Policy's policy-templates, and bind that to a placement."
	case r.fails:
		r.try = "Test it on a real hub. To test the rest here, leave it out."
	}
	l.remark(m, r)
	if api.HubKinds.Lookup(m.APIVersion, m.Kind) == nil && !kind.own && !kind.Checked() {
		l.supply(m, "The hub has no CRD for ", ", and was made to serve such objects with their fields unchecked. Give the CRDs under crds.")
	}
}

// reviewStray tells of a root policy in a cluster's namespace, which is for replicas only.
func (l *loader) reviewStray(m manifest.Manifest, fleet plan.Names) {
	ofCluster := fleet.Has(m.Namespace) || m.Namespace == api.LocalCluster || m.Namespace == placeholder+"cluster}"
	if !ofCluster || !api.Policy.Describes(m.APIVersion, m.Kind) || api.IsReplica(m.Object) || l.mergesIntoReplica(m) {
		return
	}
	l.remark(m, remark{
		class: result.ClassRejected, fails: true, path: fields.Path{"metadata", "namespace"},
		before: "The propagator deletes a root policy that lies in a cluster's namespace, as does ", after: ".",
		try: "Move it, with its binding and its placement, to a namespace that is not named for a cluster.",
	})
}

// mergesIntoReplica reports whether a Policy has the name of another's replica.
func (l *loader) mergesIntoReplica(m manifest.Manifest) bool {
	return slices.ContainsFunc(l.hubObjects(), func(root manifest.Manifest) bool {
		return root.Kind == api.Policy.Name && api.ReplicaName(root.Key()) == m.Name
	})
}

// reviewUnquoted tells of values that loading mended.
func (l *loader) reviewUnquoted(m manifest.Manifest) {
	if m.Unquoted == nil {
		return
	}
	l.remark(pointingAt(m, m.Unquoted[0]), remark{
		class: result.ClassRejected, try: "Put the value in quotes.",
		before: "In ", after: ", the value of a label, an annotation or a selector is a number or a truth. It is read as text here, and a real hub refuses it.",
	})
}

// reviewStranger tells of a cluster that the hub is given beside the fleet. No SNO stands behind it.
func (l *loader) reviewStranger(m manifest.Manifest, fleet plan.Names) {
	name := m.Name
	switch {
	case api.ClusterInstance.Describes(m.APIVersion, m.Kind):
		name = kube.Text(m.Spec.Tree(), "clusterName")
	case !api.ManagedCluster.Describes(m.APIVersion, m.Kind):
		return
	}
	if name == "" || fleet.Has(name) || strings.Contains(name, placeholder) {
		return
	}
	l.remark(m, remark{
		class: result.ClassUnmodelled, fails: m.Kind == api.ClusterInstance.Name, try: "Give clusters under fleet, ClusterInstances as a group's sites.",
		before: "The fleet does not hold ", after: ", so no cluster is run or counted for that.",
	})
}

func (l *loader) memberNames() plan.Names {
	names := make(plan.Names, len(l.Members))
	for i := range l.Members {
		names[i] = l.Members[i].Name
	}
	slices.Sort(names)
	return names
}
