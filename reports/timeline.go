package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

func withName(text, cluster string) string { return strings.ReplaceAll(text, "<cluster>", cluster) }

// moment is a line of a cluster's timeline: an event or, if marked, what the scenario did.
type moment struct {
	result.Event
	marked bool
}

// markedSpell is one spell, with its mark.
type markedSpell struct {
	result.Spell
	mark *result.Mark
}

// spellsByPlace holds the recorded spells of each cluster and, under "", those that touch them all.
type spellsByPlace map[string][]markedSpell

func placeSpells(marks []result.Mark) spellsByPlace {
	places := spellsByPlace{}
	for i, mark := range marks {
		if mark.Planned {
			continue
		}
		for _, spell := range mark.Spells {
			places[spell.Cluster] = append(places[spell.Cluster], markedSpell{spell, &marks[i]})
		}
	}
	return places
}

// during returns the spells that a cluster was under at some time of a stretch, which may be unfinished.
func (places spellsByPlace) during(cluster string, s result.Stretch) []markedSpell {
	return slices.DeleteFunc(slices.Concat(places[cluster], places[""]), func(spell markedSpell) bool {
		return spell.End != result.Never && spell.End < s.Start || s.End != result.Never && spell.Start > s.End
	})
}

func (s markedSpell) moments() []moment {
	at := func(seconds float64, text string) moment {
		return moment{result.Event{At: seconds, Text: s.mark.Kind + ": " + text}, true}
	}
	name := s.mark.Name
	if s.OnHub() {
		name += " on the hub"
	}
	detail := bracketed(s.mark.Detail)
	switch s.End {
	case s.Start:
		return []moment{at(s.Start, name+detail)}
	case result.Never:
		return []moment{at(s.Start, name+" begins"+detail)}
	}
	return []moment{at(s.Start, name+" begins"+detail), at(s.End, name+" ends")}
}

func bracketed(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

// timeline puts the faults and steps of a cluster's time on the hub among its events, each before what came of it.
func (places spellsByPlace) timeline(story *result.Story, everyHop bool) (moments []moment) {
	if story.Arrived != result.Never {
		for _, spell := range places.during(story.Cluster, result.Stretch{Start: story.Arrived, End: story.Gone}) {
			moments = append(moments, spell.moments()...)
		}
	}
	for _, event := range story.Timeline {
		if everyHop || !event.Minor {
			moments = append(moments, moment{Event: event})
		}
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return cmp.Compare(a.At, b.At) })
	return moments
}

// versionAndReboots follows the way in which a cluster was installed.
func versionAndReboots(story *result.Story) (text string) {
	if story.Version != "" {
		text += ", OpenShift " + story.Version
	}
	if story.Reboots != nil && *story.Reboots > 0 {
		text += ", " + plural(*story.Reboots, "reboot")
	}
	return text
}
