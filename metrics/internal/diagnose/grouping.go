package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// grouping gathers symptoms into findings.
type grouping struct {
	groups []*group
	byKey  map[string]*group
}

type group struct {
	result.Finding
	// holdsUp: it is why some cluster did not converge.
	holdsUp bool
	// follows, comesLast, agent and refusal are those of its first symptom.
	follows, comesLast bool
	agent              string
	refusal            *history.Refused
	// varied: its evidence says that the clusters' values differ.
	varied bool
}

const mostEffects = 20

// add takes a cluster's symptom, or with "" the hub's, and returns its group.
func (g *grouping) add(cluster string, s *symptom) *group {
	key := s.Message
	if s.varies != "" {
		key = strings.Replace(s.Message, s.varies, "", 1) + " " + s.Object + " " + s.Field
	}
	key = s.Class + ReplaceName(key, cluster)
	found := g.byKey[key]
	if found == nil {
		found = newGroup(cluster, s)
		g.groups = append(g.groups, found)
		g.byKey[key] = found
	}
	if s.Severity == result.Error {
		found.Severity = result.Error
	}
	counted := len(found.Names) > 0 && found.Names[len(found.Names)-1] == cluster
	if cluster != "" && !counted {
		found.count(cluster, s)
	}
	return found
}

func newGroup(cluster string, s *symptom) *group {
	f := s.Finding
	f.Message, f.Object, f.Try = ReplaceName(f.Message, cluster), ReplaceName(f.Object, cluster), ReplaceName(f.Try, cluster)
	f.FirstSeen = s.at.Seconds()
	f.Names, f.Effects, f.Evidence = []string{}, []result.Effect{}, judge.OrEmpty(f.Evidence)
	return &group{Finding: f, follows: s.follows, comesLast: s.comesLast, agent: s.agent, refusal: s.refusal}
}

func (g *group) count(cluster string, s *symptom) {
	if len(g.Names) > 0 && !g.varied && ReplaceName(s.Message, cluster) != g.Message {
		g.varied = true
		g.Evidence = append(slices.Clip(g.Evidence), fmt.Sprintf("these are the values of %s; on %s: %s", g.Names[0], cluster, s.varies))
	}
	g.Names = append(g.Names, cluster)
	g.Clusters++
	g.FirstSeen = min(g.FirstSeen, s.at.Seconds())
	for i, effect := range s.Effects {
		if slices.Contains(s.Effects[:i], effect) {
			continue
		}
		effect.Message = ReplaceName(effect.Message, cluster)
		at := slices.IndexFunc(g.Effects, func(e result.Effect) bool { return e.Message == effect.Message })
		if at >= 0 {
			g.Effects[at].Clusters++
		} else if len(g.Effects) < mostEffects {
			g.Effects = append(g.Effects, effect)
		}
	}
}

// ReplaceName puts <cluster> where a cluster's name stands as a word of its own.
func ReplaceName(text, name string) string {
	isWord := func(text string, at int) bool {
		return at >= 0 && at < len(text) && (text[at] >= 'a' && text[at] <= 'z' || text[at] >= '0' && text[at] <= '9')
	}
	var out strings.Builder
	for {
		at := strings.Index(text, name)
		if at < 0 || name == "" {
			return out.String() + text
		}
		out.WriteString(text[:at])
		if isWord(text, at-1) || isWord(text, at+len(name)) {
			out.WriteString(name)
		} else {
			out.WriteString("<cluster>")
		}
		text = text[at+len(name):]
	}
}

// sorted puts errors first, those that hold clusters up before the others, and the widest first.
func (g *grouping) sorted() []result.Finding {
	rank := func(f *group) int {
		switch {
		case f.Severity != result.Error && f.comesLast:
			return 4
		case f.Severity != result.Error:
			return 3
		case f.Class == unexplained:
			return 2
		case f.follows, !f.holdsUp && f.Clusters > 0:
			return 1
		}
		return 0
	}
	reach := func(f *group) int { return cmp.Or(f.Clusters, 1<<30) } // one that names no cluster is about the hub
	slices.SortStableFunc(g.groups, func(a, b *group) int {
		return cmp.Or(rank(a)-rank(b), reach(b)-reach(a), cmp.Compare(a.FirstSeen, b.FirstSeen))
	})
	findings := []result.Finding{}
	for _, f := range g.groups {
		findings = append(findings, f.Finding)
	}
	return findings
}
