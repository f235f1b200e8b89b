package operators

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/admission"
	"github.com/snosim/snosim/internal/kube"
)

// Set is all the operators of a run. The fleet shares it.
type Set struct {
	All []Operator
	// Stock are the kinds of operators that need no install.
	Stock []*kube.Kind
	// Admission is what their webhooks and controllers object to. Nil means the shipped rules.
	Admission *admission.Set
	// Uses are the packages that the input names.
	Uses []Use

	// kinds are by package.
	kinds    map[string][]definition
	catalogs []imageIndex
	// assumed holds a *catalog.Bundle for each Wish, so that clusters share it.
	assumed sync.Map
}

// Use is what one Subscription asks for. What it does not tell is empty.
type Use struct{ Package, Channel, Source string }

// definition is a kind of a package, with the CRD that brings it.
type definition struct {
	Kind
	crd *kube.Object
	// own: the scenario describes it.
	own bool
}

func (d definition) isOn(channel string) bool {
	return !slices.ContainsFunc(d.NotOnChannels, func(pattern string) bool {
		matched, _ := path.Match(pattern, channel) // a bad pattern matches nothing
		return matched
	})
}

// NewSet returns the shipped operators and the user's. Of two descriptions of a package's kind, the later counts.
func NewSet(extra []Operator) *Set {
	s := &Set{All: slices.Concat(Shipped(), extra), kinds: map[string][]definition{}}
	for i, operator := range s.All {
		known := s.kinds[operator.Package]
		for _, kind := range operator.Kinds {
			described := kind.Describe()
			if operator.Package == "" {
				s.Stock = append(s.Stock, described)
				continue
			}
			known = slices.DeleteFunc(known, func(d definition) bool { return described.Describes(d.APIVersion, d.Kind.Kind) })
			known = append(known, definition{kind, api.Definition(described), i >= len(Shipped())})
		}
		if operator.Package != "" {
			s.kinds[operator.Package] = known
		}
	}
	return s
}

// Replace makes the packages that bring a CRD's kind install that CRD. It reports whether one does.
func (s *Set) Replace(crd *kube.Object) (replaced bool) {
	replace := func(known **kube.Object) {
		if api.Defined(*known).Is(api.Defined(crd)) {
			*known, replaced = crd, true
		}
	}
	for _, definitions := range s.kinds {
		for i := range definitions {
			replace(&definitions[i].crd)
		}
	}
	for _, bundle := range s.bundles() {
		for i := range bundle.CRDs {
			replace(&bundle.CRDs[i])
		}
	}
	return replaced
}

// describedCRDs returns what installing a package from a channel creates, by the descriptions alone.
func (s *Set) describedCRDs(pkg, channel string) (crds []*kube.Object) {
	for _, d := range s.kinds[pkg] {
		if d.After == "" && d.isOn(channel) {
			crds = append(crds, d.crd)
		}
	}
	return crds
}

// CRDs returns those that may come of installing a package from a channel, whichever catalog serves it.
func (s *Set) CRDs(pkg, channel string) (crds []*kube.Object) {
	for _, d := range s.kinds[pkg] {
		if d.isOn(channel) {
			crds = append(crds, d.crd)
		}
	}
	for _, p := range s.packages(pkg) {
		if c := p.Channel(channel); c != nil {
			crds = append(crds, c.Head().CRDs...)
		}
	}
	return crds
}

// AllCRDs returns those that some package installs. A catalog's come last, and its newest last of all.
func (s *Set) AllCRDs() (crds []*kube.Object) {
	for _, pkg := range kube.Keys(s.kinds) {
		for _, d := range s.kinds[pkg] {
			crds = append(crds, d.crd)
		}
	}
	for _, bundle := range s.bundles() {
		crds = append(crds, bundle.CRDs...)
	}
	return crds
}

// Brought returns the kinds that some package brings.
func (s *Set) Brought() []*kube.Kind { return api.AllDefined(s.AllCRDs()) }

// Bringer returns a package that brings a kind in that version, or "", and the kind whose first object it waits for.
func (s *Set) Bringer(apiVersion, kind string) (pkg, after string) {
	brings := func(crd *kube.Object) bool {
		return kube.NewKinds([]*kube.Kind{api.Defined(crd)}).Lookup(apiVersion, kind) != nil
	}
	for _, bundle := range s.bundles() {
		if slices.ContainsFunc(bundle.CRDs, brings) {
			return bundle.Package, ""
		}
	}
	for _, pkg := range kube.Keys(s.kinds) {
		for _, d := range s.kinds[pkg] {
			if brings(d.crd) {
				return pkg, d.After
			}
		}
	}
	return "", ""
}

// Awaited returns a package whose rule makes objects of a kind, and the trigger that the cluster lacks for that; or two "".
func (s *Set) Awaited(cluster kube.Reader, kind string) (pkg, trigger string) {
	makes := func(tree map[string]any) bool { return kube.Text(tree, "kind") == kind }
	for _, operator := range s.All {
		for _, rule := range operator.Rules {
			served := cluster.Lookup(rule.When.APIVersion, rule.When.Kind)
			isOwn := slices.ContainsFunc(s.kinds[operator.Package], func(d definition) bool { return d.Kind.Kind == kind })
			if isOwn && served != nil && slices.ContainsFunc(rule.Create, makes) && !slices.ContainsFunc(cluster.List(served, ""), rule.When.Matches) {
				return operator.Package, strings.TrimSpace(rule.When.Kind + " " + rule.When.Name)
			}
		}
	}
	return "", ""
}

// Running returns All, and a rule for each kind that its operator serves only after another's first object.
func (s *Set) Running() []Operator {
	all := slices.Clip(s.All)
	for _, pkg := range kube.Keys(s.kinds) {
		for _, d := range s.kinds[pkg] {
			if d.After != "" {
				serve := Rule{When: Trigger{APIVersion: d.APIVersion, Kind: d.After}, Create: []map[string]any{d.crd.Tree()}}
				all = append(all, Operator{Package: pkg, Rules: []Rule{serve}})
			}
		}
	}
	return all
}

// StatusKinds returns the kinds to which some rule gives a status.
func (s *Set) StatusKinds() (kinds []string) {
	for _, operator := range s.All {
		for _, rule := range operator.Rules {
			if rule.Status != nil {
				kinds = append(kinds, rule.When.Kind)
			}
			for _, created := range rule.Create {
				if created["status"] != nil {
					kinds = append(kinds, kube.Text(created, "kind"))
				}
			}
		}
	}
	return kinds
}
