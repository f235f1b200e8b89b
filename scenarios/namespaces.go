package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// reviewHubNamespaces lists the namespaces that the hub is given for want of them. One that looks meant to be
// another, which the input defines, is remarked on.
func (l *loader) reviewHubNamespaces() {
	all, fleet, inStock := l.hubObjects(), l.memberNames(), l.stockHubNamespaces()
	defined, used := map[string]bool{}, map[string]bool{}
	for _, m := range all {
		used[m.Namespace] = true
		if m.Kind == api.Namespace.Name && !l.made[m.Object] {
			defined[m.Name] = true
		}
	}
	names := kube.Keys(defined)
	idle := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return used[name] || fleet.Has(name) })
	for _, m := range all {
		name := m.Namespace
		if name == "" || inStock[name] || defined[name] || fleet.Has(name) || isTemplated(name) {
			continue
		}
		namespace := manifest.Manifest{Object: api.Namespace.New("", name), At: m.At}
		l.supply(namespace, "The hub was given ", ", which the input uses and does not define.")
		meant := yamlfile.SlipOf(name, names)
		if len(idle) == 1 {
			meant = cmp.Or(meant, idle[0])
		}
		if meant != "" {
			l.remark(namespace, remark{
				class: result.ClassReference, try: fmt.Sprintf("Did you mean %q?", meant),
				before: "The input uses ", after: ", and defines another in its place.",
			})
		}
	}
}

// reviewForbidden tells of a mustnothave in a namespace that nothing makes, which can only be Compliant.
func (l *loader) reviewForbidden() {
	known := kube.Union(l.snoNamespaces(), l.localNamespaces())
	for _, m := range l.hubObjects() {
		if !api.Policy.Describes(m.APIVersion, m.Kind) {
			continue
		}
		for _, wanted := range api.Wanted(m.Object) {
			name := wanted.Ref().Namespace
			if !wanted.ComplianceType.Is(api.MustNotHave) || name == "" || isTemplated(name) || known[name] {
				continue
			}
			r := remark{
				class:  result.ClassReference,
				before: fmt.Sprintf("Nothing makes the namespace %.100q on an SNO, so nothing is tested by the mustnothave for it in ", name), after: ".",
			}
			if meant := yamlfile.SlipOf(name, kube.Keys(known)); meant != "" {
				r.try = fmt.Sprintf("Did you mean %q?", meant)
			} else if strings.HasPrefix(name, "openshift-") || strings.HasPrefix(name, "open-cluster-management") {
				continue // a real SNO has more of these than the stock one
			}
			l.remark(pointingAt(m, positionOf(m, wanted.Ref())), r)
		}
	}
}

// snoNamespaces returns those that some SNO starts with, and those that a policy, a step or an operator rule makes or fills.
func (l *loader) snoNamespaces() map[string]bool {
	known := map[string]bool{}
	note := func(kind, namespace, name string) {
		known[namespace] = true
		if kind == api.Namespace.Name {
			known[name] = true
		}
	}
	for _, m := range l.shapes() {
		for _, o := range m.Shape.Common() {
			note(o.Kind, o.Namespace, o.Name)
		}
	}
	for _, s := range l.steps {
		note(s.Kind, s.Namespace, s.Name)
	}
	kube.Walk(l.document.Get("operators").Tree(), func(object map[string]any) {
		ref := manifest.RefOf(object)
		note(ref.Kind, ref.Namespace, ref.Name)
	})
	for _, m := range l.hubObjects() {
		if !api.Policy.Describes(m.APIVersion, m.Kind) {
			continue
		}
		for _, wanted := range api.Wanted(m.Object) {
			if ref := wanted.Ref(); ref.Kind == api.Namespace.Name || !wanted.ComplianceType.Is(api.MustNotHave) {
				note(ref.Kind, ref.Namespace, ref.Name)
			}
		}
	}
	return known
}
