package reports

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/snosim/snosim/internal/result"
)

// writeTotal is all the writes of one writer, or to one kind. Width is its part of the largest total.
type writeTotal struct {
	Name  string
	Count int
	Width share
	Parts table
}

func (p *page) WritesByWriter() []writeTotal {
	return totalWrites(p.API.Writes, "kind", func(w result.WriteCount) (string, string) { return w.Writer, w.Kind })
}

func (p *page) WritesByKind() []writeTotal {
	return totalWrites(p.API.Writes, "writer", func(w result.WriteCount) (string, string) { return w.Kind, w.Writer })
}

// totalWrites returns the largest first.
func totalWrites(writes []result.WriteCount, partsAre string, split func(result.WriteCount) (name, part string)) (totals []writeTotal) {
	for _, w := range writes {
		name, part := split(w)
		at := slices.IndexFunc(totals, func(t writeTotal) bool { return t.Name == name })
		if at < 0 {
			at = len(totals)
			totals = append(totals, writeTotal{Name: name, Parts: table{Header: []string{partsAre, "writes"}}})
		}
		totals[at].Count += w.Count
		totals[at].Parts.Rows = append(totals[at].Parts.Rows, textCells(part, strconv.Itoa(w.Count)))
	}
	slices.SortStableFunc(totals, func(a, b writeTotal) int { return cmp.Compare(b.Count, a.Count) })
	for i := range totals {
		totals[i].Width = share(totals[i].Count) / share(max(1, totals[0].Count))
	}
	return totals
}

func (p *page) LargestTable() table {
	t := table{Header: []string{"object", "bytes", "limit", "used"}}
	for _, o := range p.Largest {
		object := cell{Text: o.Kind, Note: o.Object}
		if o.Part != "object" {
			object.Text += bracketed(o.Part)
		}
		used := percent(float64(o.Bytes) / float64(max(1, o.Limit)))
		t.Rows = append(t.Rows, append([]cell{object}, textCells(strconv.Itoa(o.Bytes), strconv.Itoa(o.Limit), used)...))
	}
	return t
}

func (p *page) StoredSentence() string { return storedSentence(p.Result) }

func (p *page) StoredTable() table { return textTable(storedHeader, storedRows(p.Result)) }

func (p *page) LoadLines() []string { return loadLines(p.Load) }

func (p *page) LoadTable() table {
	return textTable(statsHeader("wall time"), statsRows(loadStats(p.Load), milliseconds))
}
