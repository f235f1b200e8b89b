package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// The agents that findings suspect, by the names under which a scenario replaces them.
const (
	propagatorAgent = "propagator"
	frameworkAgent  = "policy-framework"
	talmAgent       = "talm"
)

// suspecting gives a rule the agent whose log may say more of what it finds.
func suspecting(agent string, find func(cluster) *symptom) func(cluster) *symptom {
	return func(c cluster) *symptom {
		if s := find(c); s != nil {
			return s.by(agent)
		}
		return nil
	}
}

// bearing is how closely a line of a log is tied to a finding.
type bearing int

const (
	unrelated bearing = iota
	bySuspect
	namesSubject
	quotesRefusal
)

// quoteLogs adds the lines of the user's controllers that bear most on a finding: the hub's, and those on its first cluster.
func (d *diagnosis) quoteLogs(g *group) {
	const mostShown = 3
	if g.Severity != result.Error && g.refusal == nil {
		return
	}
	lines := slices.Clone(d.Hub.Logged)
	for _, name := range g.Names {
		if own := d.Cluster(name).Logged; own != nil {
			lines = append(lines, own...)
			break
		}
	}
	bearings := map[*history.Logged]bearing{}
	least := bySuspect
	for _, line := range lines {
		bearings[line] = g.bearingOf(line)
		if bearings[line] > bySuspect {
			least = namesSubject
		}
	}
	lines = slices.DeleteFunc(lines, func(line *history.Logged) bool { return bearings[line] < least })
	slices.SortStableFunc(lines, func(a, b *history.Logged) int {
		return cmp.Or(cmp.Compare(bearings[b], bearings[a]), b.Count-a.Count, cmp.Compare(b.Last, a.Last))
	})
	for _, line := range lines[:min(len(lines), mostShown)] {
		g.Evidence = append(slices.Clip(g.Evidence), quoteLine(line))
	}
}

func quoteLine(line *history.Logged) string {
	who, when := line.Writer, fmt.Sprintf("at %s", line.Last)
	if line.Cluster != "" {
		who += " on " + line.Cluster
	}
	if line.Count > 1 {
		when = fmt.Sprintf("%d times, last at %s", line.Count, line.Last)
	}
	return fmt.Sprintf("%s logged %s: %s", who, when, strings.Join(strings.Fields(line.Message), " "))
}

// bearingOf passes over a line that stopped coming before the trouble began.
func (g *group) bearingOf(line *history.Logged) bearing {
	names := func(name string) bool { return namedIn(line.Message, name) }
	switch {
	case (line.Last + judge.Minute).Seconds() < g.FirstSeen:
		return unrelated
	case g.refusal != nil && line.Writer == g.refusal.Writer && quotes(line.Message, g.refusal.Message):
		return quotesRefusal
	case g.Policy != "" && names(api.RootOf(g.Policy).Name), g.Policy == "" && line.Cluster == "" && slices.ContainsFunc(g.Names, names):
		return namesSubject
	case line.Writer == g.agent:
		return bySuspect
	}
	return unrelated
}

// quotes reports whether a line holds a server's message, escaped or not.
func quotes(line, said string) bool {
	const compared = 200
	general := func(text string) string { return message.ParseRefusal(strings.ReplaceAll(text, `\`, "")).General }
	said = general(said)
	return said != "" && strings.Contains(general(line), said[:min(len(said), compared)])
}

// namedIn reports whether a name is one of a text's words, between marks that no name has or after a namespace's dot.
func namedIn(text, name string) bool {
	if name == "" || !strings.Contains(text, name) {
		return false
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.Contains(words, name)
}
