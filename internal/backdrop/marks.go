package backdrop

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
)

// Marks describes a saved scenario's faults and steps. Without their record, which a killed run
// and an older one lack, they have the times that the scenario asks for.
func Marks(spec *plan.Spec, record *Record) (marks []result.Mark) {
	recorded := record.fits(len(spec.Faults), len(spec.Timeline))
	for i := range spec.Faults {
		f := &spec.Faults[i]
		mark := result.Mark{Kind: result.Fault, Name: string(f.Type), Detail: faultDetail(f), Spells: plannedFault(f), Planned: !recorded}
		if recorded {
			mark.Spells = record.Faults[i]
		}
		marks = append(marks, mark)
	}
	for i := range spec.Timeline {
		s := &spec.Timeline[i]
		mark := result.Mark{Kind: result.Step, Name: stepName(s), Spells: plannedStep(s), Planned: !recorded}
		if recorded {
			mark.Spells = record.Steps[i]
		}
		mark.Detail = stepDetail(s, mark)
		marks = append(marks, mark)
	}
	return marks
}

// plannedFault has no time for a fault that waits for each cluster's phase.
func plannedFault(f *plan.Fault) []result.Spell {
	if f.Phase != "" {
		return nil
	}
	spell := result.Spell{Start: f.Time.D().Seconds(), End: result.Never}
	if lasts := cmp.Or(f.For.D(), f.Info().Lasts); lasts > 0 {
		spell.End = spell.Start + lasts.Seconds()
	}
	return []result.Spell{spell}
}

func plannedStep(s *plan.Step) []result.Spell {
	return []result.Spell{{Start: s.Time.D().Seconds(), End: s.Last().Seconds()}}
}

// phrases are the parts of a detail.
type phrases []string

func (p *phrases) add(applies bool, format string, args ...any) {
	if applies {
		*p = append(*p, fmt.Sprintf(format, args...))
	}
}

func faultDetail(f *plan.Fault) string {
	var p phrases
	p.add(f.Agent != "", "%s", f.Agent)
	p.add(f.Verb != "", "%s", f.Verb)
	p.add(f.Kind != "", "%s", f.Kind)
	p.add(f.Code != "", "%s", f.Code)
	p.add(f.Times > 0, "times: %d", f.Times)
	p.add(f.Delay > 0, "by %s", f.Delay)
	p.add(f.Ahead, "ahead")
	p.add(f.Phase != "" && f.Time > 0, "%s into the phase %s", f.Time, f.Phase)
	p.add(f.Phase != "" && f.Time == 0, "from the phase %s", f.Phase)
	p.add(f.For > 0, "for %s", f.For)
	return strings.Join(p, ", ")
}

func stepDetail(s *plan.Step, mark result.Mark) string {
	onTime := func(spell result.Spell) bool { return spell.Start < s.Time.D().Seconds()+1 }
	times := strconv.Itoa(s.Times)
	if taken := mostRepetitions(mark.Spells); taken < s.Times && !mark.Planned {
		times = fmt.Sprintf("%d of %d", taken, s.Times)
	}
	var p phrases
	p.add(!slices.ContainsFunc(mark.Spells, onTime), "due at %s", s.Time)
	p.add(s.Times > 1, "%s times, every %s", times, s.Every)
	return strings.Join(p, ", ")
}

// mostRepetitions counts those of the place that had most.
func mostRepetitions(spells []result.Spell) (most int) {
	taken := map[string]int{}
	for _, spell := range spells {
		taken[spell.Cluster] += 1 + spell.Repeats
		most = max(most, taken[spell.Cluster])
	}
	return most
}

func stepName(s *plan.Step) string {
	switch {
	case s.Policies != nil:
		var names []string
		for _, path := range s.Policies {
			names = append(names, filepath.Base(path.Text))
		}
		return "switch the policies to " + few(names)
	case s.Remove:
		return "remove the cluster"
	case s.Claim:
		return "claim a cluster"
	case s.Patch != nil:
		return "patch " + objectsOf(s.Patch)
	case s.Delete != nil:
		return "delete " + objectsOf(s.Delete)
	case s.Assert != nil:
		return "assert " + objectsOf(s.Assert)
	}
	return "apply " + objectsOf(s.Apply)
}

// objectsOf names what a step spells out, and the files that hold the rest.
func objectsOf(written *yamlfile.Node) string {
	if written == nil {
		return few(nil)
	}
	var names []string
	for _, item := range slices.Concat([]*yamlfile.Node{written}, written.List()) {
		switch {
		case item.Text() != "":
			names = append(names, filepath.Base(item.Text()))
		case item.Text("kind") != "":
			names = append(names, item.Text("kind")+" "+item.Text("metadata", "name"))
		}
	}
	return few(slices.Compact(names))
}

func few(names []string) string {
	const shown = 2
	switch {
	case len(names) == 0:
		return "nothing"
	case len(names) > shown:
		return result.Some(names, shown)
	}
	return strings.Join(names, " and ")
}
