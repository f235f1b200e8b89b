package admission

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/kube"
)

// Gate applies a Set to the writes of one SNO. It implements kube.Admission.
type Gate struct {
	Rules   *Set
	Cluster kube.Reader
	// FromSecret, if set, reports whether an object of a kind may hold what came from a Secret. Messages then quote nothing.
	FromSecret func(kind string) bool
	// Doubt hears a sentence on each object that is taken although something is the matter with it.
	Doubt func(o *kube.Object, sentence string)
}

// Covers reports whether Decode or Validate can have anything to say of a kind.
func (g *Gate) Covers(kind schema.GroupVersionKind) bool {
	return g.Rules.orShipped().byKind[kind.GroupKind()] != nil || fields.OnSNO(kind.GroupVersion().String(), kind.Kind) != nil
}

// Validate returns the refusal of the first webhook that has one.
func (g *Gate) Validate(r kube.Request, o *kube.Object) error {
	var doubts []string
	for _, c := range g.Rules.checkersOf(o) {
		if c.Controller || c.AtEnd {
			continue
		}
		v := c.judge(g.Cluster, o)
		if len(v.faults)+len(v.warnings) == 0 {
			continue
		}
		withhold := g.withholds(c)
		if len(v.faults) > 0 && !v.off {
			return c.refusal(o, v, withhold)
		}
		if len(v.faults) > 0 {
			doubts = append(doubts, fmt.Sprintf("only because %s. It would refuse it for %s", c.whyOff(), v.faults[0].clause(withhold)))
		}
		for _, f := range v.warnings {
			doubts = append(doubts, "in spite of "+f.clause(withhold))
		}
	}
	for _, doubt := range doubts {
		g.doubt(r, o, doubt)
	}
	return nil
}

// Review looks at the objects as they stand at the end of a run.
func (g *Gate) Review() {
	for _, c := range g.Rules.orShipped().atEnd {
		kind := g.Cluster.Lookup(c.APIVersion, c.Kind)
		if kind == nil {
			continue
		}
		for _, o := range g.Cluster.List(kind, "") {
			v := c.judge(g.Cluster, o)
			for _, f := range slices.Concat(v.faults, v.warnings) {
				g.doubt(kube.Request{}, o, "in spite of "+f.clause(g.withholds(c)))
			}
		}
	}
}

func (g *Gate) withholds(c *checker) bool {
	return g.FromSecret != nil && (g.FromSecret(c.Kind) || c.Related != nil && g.FromSecret(c.Related.Kind))
}

func (g *Gate) doubt(r kube.Request, o *kube.Object, clause string) {
	if !r.DryRun {
		g.Doubt(o, fmt.Sprintf("An SNO takes %s %s %s.", o.Kind, o.Key(), clause))
	}
}
