package metrics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// symptom is a finding as one cluster shows it. Those with one class and message are one finding,
// so a message holds nothing that differs between clusters but their name and what varies; Evidence may.
type symptom struct {
	Finding
	at history.Time
	// shared: other policies of the cluster that show it have the same cause.
	shared bool
	// varies is the part of the message, if any, that may hold values of each cluster's own.
	varies string
}

func cause(class string, at history.Time, format string, args ...any) *symptom {
	return &symptom{Finding: Finding{Class: class, Severity: result.Error, Message: fmt.Sprintf(format, args...)}, at: max(0, at)}
}

func (s *symptom) warning() *symptom {
	s.Severity = result.Warning
	return s
}

func (s *symptom) try(format string, args ...any) *symptom {
	s.Try = fmt.Sprintf(format, args...)
	return s
}

func (s *symptom) seen(format string, args ...any) *symptom {
	s.Evidence = append(s.Evidence, fmt.Sprintf(format, args...))
	return s
}

func (s *symptom) on(object history.Ref, field string) *symptom {
	s.Object, s.Field = object.String(), field
	return s
}

func (s *symptom) effect(class, format string, args ...any) *symptom {
	s.Effects = append(s.Effects, result.Effect{Class: class, Clusters: 1, Message: fmt.Sprintf(format, args...)})
	return s
}

// explains folds other symptoms under this one.
func (s *symptom) explains(others ...*symptom) *symptom {
	for _, other := range others {
		if other != nil {
			s.effect(other.Class, "%s", other.Message).Effects = append(s.Effects, other.Effects...)
		}
	}
	return s
}

// from notes the policy, and the user's line for the object in it or for the policy itself.
func (j *Judge) from(s *symptom, policy string, object history.Ref) *symptom {
	root := api.RootOf(policy)
	s.Policy, s.Source = policy, cmp.Or(
		j.header.Sources[history.SourceKey(policy, object)], j.header.Sources[history.SourceKey("", object)],
		j.header.Sources[history.SourceKey("", history.Ref{Kind: api.Policy.Name, Namespace: root.Namespace, Name: root.Name})]).String()
	return s
}

// diagnose explains every cluster that did not converge, and reports what is wrong even where all did.
func (j *Judge) diagnose(r *Result) []Finding {
	var g grouping
	links := j.links()
	for i, c := range j.clusters {
		stuck := r.Outcomes[i].State != result.Converged
		standing := j.standing(c)
		if stuck {
			for _, s := range j.whyStuck(c, standing, links) {
				g.add(c.Name, s, true)
			}
		}
		for _, s := range slices.Concat(standing, j.remarks(c, stuck)) {
			g.add(c.Name, s, false)
		}
	}
	for _, s := range slices.Concat(links, j.generalSymptoms(r)) {
		g.add("", s, false)
	}
	return g.sorted()
}

// grouping gathers symptoms into findings.
type grouping struct {
	groups []*group
	byKey  map[string]*group
}

type group struct {
	Finding
	// holdsUp: it is why some cluster did not converge.
	holdsUp bool
	// varied: its evidence says that the clusters' values differ.
	varied bool
}

func (g *grouping) add(cluster string, s *symptom, holdsUp bool) {
	general := func(text string) string {
		if cluster == "" {
			return text
		}
		return replaceName(text, cluster)
	}
	key := s.Class + general(s.Message)
	if s.varies != "" {
		key = s.Class + general(strings.Replace(s.Message, s.varies, "", 1)+s.Object+s.Field)
	}
	found := g.byKey[key]
	if found == nil {
		found = &group{Finding: s.Finding}
		found.Message, found.Object, found.Try = general(s.Message), general(s.Object), general(s.Try)
		found.FirstSeen, found.Names, found.Effects, found.Evidence = s.at.Seconds(), []string{}, []result.Effect{}, orEmpty(s.Evidence)
		if g.groups = append(g.groups, found); g.byKey == nil {
			g.byKey = map[string]*group{}
		}
		g.byKey[key] = found
	}
	if found.holdsUp = found.holdsUp || holdsUp; s.Severity == result.Error {
		found.Severity = s.Severity
	}
	if cluster == "" || len(found.Names) > 0 && found.Names[len(found.Names)-1] == cluster {
		return
	}
	if len(found.Names) > 0 && general(s.Message) != found.Message && !found.varied {
		found.varied, found.Evidence = true, append(slices.Clip(found.Evidence), fmt.Sprintf("these are the values of %s; on %s: %s", found.Names[0], cluster, s.varies))
	}
	found.Names, found.Clusters, found.FirstSeen = append(found.Names, cluster), found.Clusters+1, min(found.FirstSeen, s.at.Seconds())
	for i, effect := range s.Effects {
		if slices.Contains(s.Effects[:i], effect) {
			continue
		}
		effect.Message = general(effect.Message)
		if at := slices.IndexFunc(found.Effects, func(e result.Effect) bool { return e.Message == effect.Message }); at >= 0 {
			found.Effects[at].Clusters++
		} else if len(found.Effects) < 20 {
			found.Effects = append(found.Effects, effect)
		}
	}
}

// replaceName puts <cluster> where a cluster's name stands as a word of its own.
func replaceName(text, name string) string {
	isWord := func(text string, at int) bool {
		return at >= 0 && at < len(text) && (text[at] >= 'a' && text[at] <= 'z' || text[at] >= '0' && text[at] <= '9')
	}
	var out strings.Builder
	for {
		at := strings.Index(text, name)
		if at < 0 || name == "" {
			return out.String() + text
		}
		if out.WriteString(text[:at]); isWord(text, at-1) || isWord(text, at+len(name)) {
			out.WriteString(name)
		} else {
			out.WriteString("<cluster>")
		}
		text = text[at+len(name):]
	}
}

// sorted puts errors first, those that hold clusters up before the others, and the widest first.
func (g *grouping) sorted() []Finding {
	rank := func(f *group) int {
		switch {
		case f.Severity != result.Error:
			return 3
		case f.Class == unexplained:
			return 2
		case !f.holdsUp && f.Clusters > 0:
			return 1
		}
		return 0
	}
	reach := func(f *group) int { return cmp.Or(f.Clusters, 1<<30) } // one that names no cluster is about the hub
	slices.SortStableFunc(g.groups, func(a, b *group) int {
		return cmp.Or(rank(a)-rank(b), reach(b)-reach(a), cmp.Compare(a.FirstSeen, b.FirstSeen))
	})
	findings := []Finding{}
	for _, f := range g.groups {
		findings = append(findings, f.Finding)
	}
	return findings
}
