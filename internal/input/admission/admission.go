// Package admission holds, as data, what the operators of an SNO object to: their webhooks, which refuse a
// write, and their controllers, which take an object and report a failure. Scenarios add to the shipped rules.
// A Gate applies them to one SNO, and stands in for the CRDs whose fields the table of fields knows.
package admission

import (
	"embed"
	"io/fs"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Set is all the rules of a run. The fleet shares it. A nil Set is the shipped rules.
type Set struct {
	byKind map[schema.GroupKind][]*checker
	atEnd  []*checker
	// defined are the kinds whose CRDs the user gave.
	defined map[schema.GroupKind]bool
}

//go:embed shipped
var files embed.FS

var shipped = sync.OnceValue(func() (checkers []*checker) {
	names, _ := fs.Glob(files, "shipped/*.yaml") // the pattern is valid
	for _, name := range names {
		text, _ := files.ReadFile(name) // it is embedded
		var checks []Check
		document := yamlfile.MustDecode(name, text, &checks)
		for i, check := range checks {
			checkers = append(checkers, newChecker(check, document.Items[i]))
		}
	}
	return checkers
})

// Shipped returns the rules that snosim comes with. Each kind's are compiled when an object first needs them.
var Shipped = sync.OnceValue(func() *Set { return setOf(shipped()) })

// New returns the shipped rules and a scenario's, each of which was decoded from its node. It compiles the
// scenario's, and leaves out those that it finds fault with.
func New(checks []Check, written []*yamlfile.Node, problems *yamlfile.Problems) *Set {
	checkers := slices.Clone(shipped())
	for i, check := range checks {
		c := newChecker(check, written[i])
		_, broken := c.compiled()
		found := slices.Concat(c.mistakes(), broken)
		problems.Take(check.At, found.Err())
		if len(found) == 0 {
			checkers = append(checkers, c)
		}
	}
	return setOf(checkers)
}

func setOf(checkers []*checker) *Set {
	s := &Set{byKind: map[schema.GroupKind][]*checker{}}
	for _, c := range checkers {
		kind := groupKind(c.APIVersion, c.Kind)
		s.byKind[kind] = append(s.byKind[kind], c)
		if c.AtEnd {
			s.atEnd = append(s.atEnd, c)
		}
	}
	return s
}

// WithCRDs returns a Set that leaves the names and types of these kinds' fields to their CRDs.
func (s *Set) WithCRDs(kinds []*kube.Kind) *Set {
	next := &Set{byKind: s.orShipped().byKind, atEnd: s.orShipped().atEnd, defined: map[schema.GroupKind]bool{}}
	for _, kind := range kinds {
		next.defined[kind.ID.Value()] = true
	}
	return next
}

// HasRules reports whether any rule is about the object's kind.
func (s *Set) HasRules(o *kube.Object) bool { return s.checkersOf(o) != nil }

// Objection returns the error that the object's controller reports for it, or "".
func (s *Set) Objection(cluster kube.Reader, o *kube.Object) string {
	for _, c := range s.checkersOf(o) {
		if !c.Controller {
			continue
		}
		if v := c.judge(cluster, o); len(v.faults) > 0 {
			return v.faults[0].message.shown
		}
	}
	return ""
}

func (s *Set) orShipped() *Set {
	if s == nil {
		return Shipped()
	}
	return s
}

func (s *Set) checkersOf(o *kube.Object) []*checker {
	return s.orShipped().byKind[groupKind(o.APIVersion, o.Kind)]
}

func groupKind(apiVersion, kind string) schema.GroupKind {
	return schema.GroupKind{Group: kube.GroupOf(apiVersion), Kind: kind}
}
