package reports

import "strconv"

// These are the page's sections on what changed the clusters: upgrades, a plan, and reboots.

func (p *page) UpgradeTable() table {
	return textTable(upgradeHeader, upgradeRows(p.Result, manyUpgrades))
}

func (p *page) Versions() string { return versionsAtEnd(p.Result) }

type titledTable struct {
	Title string
	Table table
}

// BatchTables have a link for each cluster of a batch.
func (p *page) BatchTables() (tables []titledTable) {
	for _, u := range withBatches(p.Result) {
		t := textTable(batchHeader, batchRows(u))
		for i, b := range u.Batches[:min(len(u.Batches), manyBatches)] {
			t.Rows[i][len(batchHeader)-1] = cell{Names: p.fleet.list(b.Names)}
		}
		tables = append(tables, titledTable{batchesTitle(u), t})
	}
	return tables
}

func (p *page) ChangeTable() table {
	const mostChanges = 100
	t := table{Header: []string{"object", "from", "to", "clusters"}}
	for i, c := range p.Plan.Changes {
		if i == mostChanges {
			t.Rows = append(t.Rows, textCells(andMore(len(p.Plan.Changes)-i, t.Header)...))
			break
		}
		clusters := cell{Text: strconv.Itoa(c.Clusters)}
		if c.Reboot {
			clusters.Note = "with a reboot"
		}
		t.Rows = append(t.Rows, []cell{{Text: c.Object, Note: c.Field}, {Text: clip(c.From, longestSentence)}, {Text: clip(c.To, longestSentence)}, clusters})
	}
	return t
}

func (p *page) RebootCount() string { return rebootCount(p.Result) }

func (p *page) RebootTable() table { return textTable(rebootHeader, rebootRows(p.Result, manyCauses)) }
