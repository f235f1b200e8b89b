package reports

import (
	"github.com/snosim/snosim/internal/result"
)

// mostFindings is how many the page shows in full. Each cluster's story has all of its own.
const mostFindings = 200

type findingList struct {
	Count string
	Shown []findingCard
	More  int
}

type findingCard struct {
	Severity, Reach, Message string
	Open                     bool
	Details                  []labelledCell
}

func (p *page) FindingList() findingList {
	errors := errorCount(p.Findings)
	list := findingList{
		Count: plural(errors, "error") + ", " + plural(len(p.Findings)-errors, "warning"),
		More:  max(0, len(p.Findings)-mostFindings),
	}
	for i, f := range p.Findings[:len(p.Findings)-list.More] {
		card := findingCard{Severity: f.Severity, Reach: reach(f), Message: f.Message, Open: i == 0 && f.Severity == result.Error}
		for _, d := range details(f) {
			card.Details = append(card.Details, labelledCell{d.Label, p.detailCell(i, d)})
		}
		list.Shown = append(list.Shown, card)
	}
	return list
}

func (p *page) detailCell(finding int, d detail) cell {
	switch d.Label {
	case clustersLabel:
		return cell{Names: p.fleet.Findings[finding].names}
	case exampleLabel:
		first := p.Findings[finding].Names[0]
		return cell{Text: first, Link: clusterLink(first), Note: exampleNote}
	case sourceLabel:
		return p.sourceCell(d.Text)
	}
	return cell{Text: d.Text}
}
