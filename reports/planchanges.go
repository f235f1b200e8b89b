package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// The most that plan.md shows of the changes.
const (
	mostGroups    = 4
	mostRows      = 24
	mostRowsOfOne = 12
	// mostFields is for one object, and mostNewFields for one that is new.
	mostFields    = 6
	mostNewFields = 3
	longestValue  = longestName
)

func planGroups(p *result.Plan) string {
	var parts []string
	room := mostRows
	for i, g := range p.Groups {
		if i == mostGroups || room <= 0 {
			parts = append(parts, otherGroups(p.Groups[i:]))
			break
		}
		rows := changeRows(g, min(room, mostRowsOfOne))
		room -= len(rows)
		heading := fmt.Sprintf("### %s, %s: %s\n", plural(len(g.Names), "cluster"), rebootWords(g.FewestReboots, g.Reboots), clusterNames(g.Names))
		if rows != nil {
			heading += "\n| Object | Field | From | To |\n|---|---|---|---|\n" + strings.Join(rows, "")
		}
		parts = append(parts, heading)
	}
	return paragraphs(parts...)
}

func rebootWords(fewest, most int) string {
	switch {
	case most == 0:
		return "no reboot"
	case fewest < most:
		return fmt.Sprintf("%d to %d reboots", fewest, most)
	}
	return plural(most, "reboot")
}

func otherGroups(groups []result.LikeChange) string {
	var names []string
	fewest, most := groups[0].FewestReboots, 0
	for _, g := range groups {
		names = append(names, g.Names...)
		fewest, most = min(fewest, g.FewestReboots), max(most, g.Reboots)
	}
	return fmt.Sprintf("Other changes reach %d more, in %s, with %s: %s.\n", len(names), plural(len(groups), "group"), rebootWords(fewest, most), clusterNames(names))
}

// byObject puts the objects that cost a reboot first.
func byObject(changes []result.Change) (objects [][]result.Change) {
	for _, c := range changes {
		if last := len(objects) - 1; last >= 0 && objects[last][0].Object == c.Object {
			objects[last] = append(objects[last], c)
		} else {
			objects = append(objects, []result.Change{c})
		}
	}
	slices.SortStableFunc(objects, func(a, b []result.Change) int {
		switch {
		case a[0].Reboot == b[0].Reboot:
			return 0
		case a[0].Reboot:
			return -1
		}
		return 1
	})
	return objects
}

// changeRows shares the room out, so that an object with many fields does not hide the others.
func changeRows(g result.LikeChange, room int) (rows []string) {
	objects := byObject(g.Changes)
	share := min(mostFields, max(1, room/max(1, len(objects))))
	for i, fields := range objects {
		if len(rows) >= room {
			return append(rows, tableRow("and "+plural(len(objects)-i, "more object"), "", "", ""))
		}
		shown := min(share, len(fields))
		if fields[0].Created {
			shown = min(shown, mostNewFields)
		}
		for n, c := range fields[:shown] {
			object, field := "", literal(c.Field)
			if n == 0 {
				object = objectCell(c)
			}
			if n == shown-1 && shown < len(fields) {
				field += fmt.Sprintf(" (and %d more)", len(fields)-shown)
			}
			from, to := valueCells(c, len(g.Names))
			rows = append(rows, tableRow(object, field, from, to))
		}
	}
	return rows
}

func tableRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func objectCell(c result.Change) string {
	cell := literal(c.Object)
	if c.Created {
		cell += " (new)"
	}
	if c.Reboot {
		cell += " **reboot**"
	}
	return cell
}

func valueCells(c result.Change, clusters int) (from, to string) {
	from, to = whereTheyDiffer(c.From, c.To)
	from, to = valueCell(from), valueCell(to)
	if c.Clusters < clusters {
		to += fmt.Sprintf(" on %s; values vary", literal(c.Cluster))
	}
	return from, to
}

func valueCell(value string) string {
	if value == "" {
		return "(empty)"
	}
	return literal(clip(value, longestValue))
}

// whereTheyDiffer drops most of what two long values begin and end with, so that the difference is not cut off.
func whereTheyDiffer(from, to string) (string, string) {
	const context = 24
	a, b := []rune(from), []rune(to)
	if max(len(a), len(b)) <= longestValue {
		return from, to
	}
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	head, tail = max(0, head-context), max(0, tail-context)
	excerpt := func(value []rune) string {
		return strings.Repeat("…", min(1, head)) + string(value[head:len(value)-tail]) + strings.Repeat("…", min(1, tail))
	}
	return excerpt(a), excerpt(b)
}
