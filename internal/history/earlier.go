package history

import (
	"cmp"
	"reflect"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/api"
)

// Saved runs may hold a conclusion where the judge wants a fact. Each is read as the least
// fact that leads to that conclusion.

type earlierRecord interface{ fact() Record }

var earlier = map[tag]reflect.Type{
	{Type: "churn"}:                   reflect.TypeFor[*Updates](),
	{Type: "lease", Reason: "skewed"}: reflect.TypeFor[*skewedLease](),
	{Type: "link"}:                    reflect.TypeFor[*brokenLink](),
	{Type: "probe"}:                   reflect.TypeFor[*anyProbe](),
	{Type: "undone"}:                  reflect.TypeFor[*anyUndone](),
}

type skewedLease struct{ Lease }

func (l *skewedLease) fact() Record {
	l.Skew = TimeOf(5 * time.Minute)
	return &l.Lease
}

// brokenLink says why a policy reached no cluster.
type brokenLink struct {
	Seen
	Policy  string `json:"policy"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
	Object  Ref    `json:"object"`
}

func (l *brokenLink) fact() Record {
	reach := &Reach{Seen: l.Seen, Policy: l.Policy}
	switch l.Reason {
	case "no-placement":
		kind, name, _ := strings.Cut(l.Message, " ")
		reach.Routes = []Route{{Binding: l.Object, Placement: Ref{kind, l.Object.Namespace, name}, Missing: true}}
	case "no-cluster-set":
		reach.Routes = []Route{{Placement: l.Object, Reason: api.NoSetBindings}}
	case "no-match":
		reach.Routes = []Route{{Placement: l.Object, Selector: strings.TrimPrefix(l.Message, "it asks for ")}}
	}
	return reach
}

// anyProbe may name only the one template that nothing handles.
type anyProbe struct {
	Probe
	Unhandled  Ref    `json:"object"`
	APIVersion string `json:"field"`
}

func (p *anyProbe) fact() Record {
	if p.Unhandled.Kind != "" {
		p.Templates = []Template{{p.APIVersion, p.Unhandled.Kind, p.Unhandled.Name}}
	}
	return &p.Probe
}

// anyUndone may leave out its writer, which is then config-policy.
type anyUndone struct{ Undone }

func (u *anyUndone) fact() Record {
	u.Writer = cmp.Or(u.Writer, "config-policy")
	return &u.Undone
}
