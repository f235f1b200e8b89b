package scenarios

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/input/stockhub"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// What the load-time checks must know of a hub that manages itself.

// localServes reports whether the hub manages itself, and so serves a kind of OpenShift's or of ACM's own.
func (l *loader) localServes(apiVersion, kind string) bool {
	listed := fields.Listed(apiVersion, kind)
	if l.hubMember() == nil || listed != nil && listed.Mark == fields.UnmodelledError {
		return false
	}
	return stock.Kinds(l.Rules).Lookup(apiVersion, kind) != nil || kube.NewKinds(stockhub.Kinds()).Lookup(apiVersion, kind) != nil
}

// picksHub goes by the labels with which the hub starts. Those that are detected later may be anything.
func (l *loader) picksHub(s selector) bool {
	hub := l.hubMember()
	var known selector
	for _, term := range s.terms {
		if !slices.Contains(detectedLabels, term.Key) {
			known.terms = append(known.terms, term)
		}
	}
	return known.compile().Matches(arriving{hub.Name, hub.Labels})
}

// foundOnHub reports whether a policy that is placed on the hub uses one of the hub's own kinds. That must not be
// assumed on SNOs, which lack it for real.
func (l *loader) foundOnHub(policy manifest.Manifest, ref api.Ref) bool {
	if l.hubMember() == nil {
		return false
	}
	ofACM := kube.NewKinds(api.HubCustom, stockhub.Kinds()).Lookup(ref.APIVersion, ref.Kind) != nil
	if !ofACM && l.hubKinds().Lookup(ref.APIVersion, ref.Kind) == nil {
		return false
	}
	return slices.ContainsFunc(l.placedPolicies(), func(p *placed) bool {
		if p.Ref() != policy.Ref() || !slices.ContainsFunc(p.selectors, l.picksHub) {
			return false
		}
		// An SNO may well have a kind that the hub was merely given an object of.
		return ofACM || len(l.Members) == 1 || !slices.ContainsFunc(p.selectors, func(s selector) bool { return !s.singlesOutHub() })
	})
}

// madeOnHub returns the objects that the hub's own policies may put on it. A part of one may be templated.
func (l *loader) madeOnHub() (made []manifest.Manifest) {
	if l.hubMember() == nil {
		return nil
	}
	for _, policy := range l.placedPolicies() {
		if !slices.ContainsFunc(policy.selectors, l.picksHub) {
			continue
		}
		for _, wanted := range api.Wanted(policy.Object) {
			o, err := kube.FromTree(kube.Map(wanted.Definition.Tree()))
			if err != nil || wanted.ComplianceType.Is(api.MustNotHave) {
				continue
			}
			if kind := api.HubKinds.Lookup(o.APIVersion, o.Kind); kind != nil && kind.Namespaced && o.Namespace == "" {
				o.Namespace = api.Unresolved // a namespaceSelector gives it
			}
			made = append(made, manifest.Manifest{Object: o, At: policy.At})
		}
	}
	return made
}

// remarkStored is for an object that is none of the hub controllers' business, on a hub whose own agents may act on it.
func (l *loader) remarkStored(m manifest.Manifest, kind schema) {
	acted := slices.ContainsFunc(api.SpokeCustom, func(k *kube.Kind) bool { return k.Describes(m.APIVersion, m.Kind) })
	for _, operator := range l.Rules.All {
		acted = acted || slices.ContainsFunc(operator.Rules, func(r operators.Rule) bool { return r.When.Matches(m.Object) })
	}
	if acted {
		l.supply(m, "No SNO gets ", ": what is outside a Policy goes to the hub, and takes effect there.")
	} else {
		l.remark(m, remark{
			class: result.ClassUnmodelled, try: "If a policy needs what a controller would make of one, say so in a rule under operators.",
			before: "No controller here acts on ", after: ". The hub stores such objects, and the policies on local-cluster see them.",
		})
	}
	if !kind.own && !kind.Checked() {
		l.supply(m, "The hub takes any field of ", ", misspelt or not. Give the CRDs under crds.")
	}
}

// reviewLocalCluster says what the hub was taken to be, and tells of a MultiClusterHub that says otherwise.
func (l *loader) reviewLocalCluster() {
	hub := l.hubMember()
	l.assumeThat(hub.Group.At, "local-cluster is a single-node OpenShift with ACM installed and running, and only the commonest of a real hub's kinds and objects.")
	if !l.Controllers[api.TALM].Off {
		l.assumeThat(hub.Group.At, "local-cluster is ztp-done from the start, as TALM was through with it before there were policies. No automatic CGU enforces its inform policies.")
	}
	for _, m := range slices.Concat(l.hubObjects(), l.hubPatches(), l.madeOnHub()) {
		if !stockhub.MultiClusterHub.Describes(m.APIVersion, m.Kind) {
			continue
		}
		contradicts := func(field, outcome string) {
			l.remark(m, remark{
				class: result.ClassUnmodelled, fails: true, path: fields.Path{"spec", field}, try: "Leave out either that field or the group with install: hub.",
				before: "In ", after: ", spec." + field + " is not modelled: a real hub would " + outcome + ", and this one stays local-cluster.",
			})
		}
		if kube.At(m.Spec.Tree(), "disableHubSelfManagement") == true {
			contradicts("disableHubSelfManagement", "not manage itself")
		}
		if name := kube.Text(m.Spec.Tree(), "localClusterName"); name != "" && name != api.LocalCluster && !isTemplated(name) {
			contradicts("localClusterName", "go by that name")
		}
	}
}

// stockHubNamespaces returns those that the hub has before it is given anything.
func (l *loader) stockHubNamespaces() map[string]bool {
	names := map[string]bool{"default": true, api.GlobalNamespace: true}
	hub := l.hubMember()
	if hub == nil {
		return names
	}
	for _, o := range slices.Concat(hub.Shape.Objects(hub.Name, 0), stockhub.Installed(string(l.Release), nil)) {
		if o.Kind == api.Namespace.Name {
			names[o.Name] = true
		}
	}
	return names
}

// localNamespaces returns those in which the hub's own policies may find something, or nil if it has none.
func (l *loader) localNamespaces() map[string]bool {
	if l.hubMember() == nil {
		return nil
	}
	names := l.stockHubNamespaces()
	names[api.ZTPNamespace] = true
	for _, m := range l.hubObjects() {
		if m.Kind == api.Namespace.Name {
			names[m.Name] = true
		}
	}
	for _, name := range l.memberNames() {
		names[name] = true
	}
	return names
}
