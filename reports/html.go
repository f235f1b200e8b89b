package reports

import (
	"embed"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

//go:embed web
var web embed.FS

func asset(name string) string {
	text, _ := web.ReadFile("web/" + name) // it is embedded
	return string(text)
}

type table struct {
	Header []string
	Rows   [][]string
}

var pages = template.Must(template.New("").Funcs(template.FuncMap{
	"details": details, "reach": reach,
	"style":  func() template.CSS { return template.CSS(asset("style.css")) },
	"script": func() template.JS { return template.JS(asset("fleet.js")) },
}).ParseFS(web, "web/*.html"))

type page struct {
	*result.Review
	Headline, Qualifiers, Setting               string
	Top, Others                                 []result.Finding
	Rollout, PhaseChart, HopChart, WriteChart   template.HTML
	Expected, PhaseTable, HopTable, PolicyTable table
	WriteTable, LoadTable, Assumed              table
	UpgradeTable                                table
	Batches                                     []titledTable
	Versions                                    string
	RebootCount                                 string
	RebootTable                                 table
	StoredSentence                              string
	StoredTable                                 table
	LoadLines                                   []string
	Data                                        fleetData
}

func html(review *result.Review, defects []Defect) (string, error) {
	r, top := review.Result, min(1, len(review.Findings))
	p := page{
		Review: review, Headline: headline(r), Setting: setting(r), Top: r.Findings[:top], Others: r.Findings[top:min(len(r.Findings), 100)],
		Rollout: rolloutChart(review), PhaseChart: statsChart(result.PhasesOf(r), 60, "minutes"), HopChart: statsChart(result.HopsOf(r.Lag), 1, "seconds"),
		WriteChart: writeChart(r.API.Writes), Expected: table{expectationHeader, expectationRows(r)},
		PhaseTable: table{statsHeader("phase"), statsRows(result.PhasesOf(r), span)}, HopTable: table{statsHeader("to"), statsRows(result.HopsOf(r.Lag), span)},
		PolicyTable: policyTable(r), WriteTable: table{Header: []string{"writer", "kind", "writes"}}, Data: fleetDataOf(review),
		Qualifiers: qualifiers(r, defects), Assumed: table{assumptionHeader, assumptionRows(r)},
		UpgradeTable: table{upgradeHeader, upgradeRows(r, manyUpgrades)}, Batches: batchTables(r), Versions: versionsAtEnd(r),
		RebootCount: rebootCount(r), RebootTable: table{rebootHeader, rebootRows(r, manyCauses)},
		StoredSentence: storedSentence(r), StoredTable: table{storedHeader, storedRows(r)},
	}
	for _, w := range r.API.Writes {
		p.WriteTable.Rows = append(p.WriteTable.Rows, []string{w.Writer, w.Kind, fmt.Sprint(w.Count)})
	}
	if r.Load != nil {
		p.LoadTable, p.LoadLines = table{statsHeader("wall time"), statsRows(loadStats(r.Load), milliseconds)}, loadLines(r.Load)
	}
	var out strings.Builder
	err := pages.ExecuteTemplate(&out, "report.html", p)
	return out.String(), err
}

func policyTable(r *result.Result) table {
	t := table{Header: []string{"policy", "bound", "Compliant", "NonCompliant", "Pending", "blank", "lag p95: config", "spoke", "replica", "root", "cgu"}}
	for name, p := range r.Policies {
		row := []string{name, fmt.Sprint(p.Bound), fmt.Sprint(p.Replicas.Compliant), fmt.Sprint(p.Replicas.NonCompliant), fmt.Sprint(p.Replicas.Pending), fmt.Sprint(p.Replicas.Blank)}
		for _, hop := range result.HopsOf(p.Lag) {
			row = append(row, map[bool]string{true: span(hop.P95), false: "–"}[hop.Count > 0])
		}
		t.Rows = append(t.Rows, row)
	}
	slices.SortFunc(t.Rows, slices.Compare)
	return t
}

// fleetData is what the fleet map's script gets. Clusters share their texts, which keeps a fleet of thousands small.
type fleetData struct {
	Texts    []string      `json:"texts"`
	Clusters []clusterData `json:"clusters"`
}

type clusterData struct {
	Name  string `json:"n"`
	State string `json:"s"`
	// Events are pairs of seconds and an index into Texts. Notes index the findings and the differing fields.
	Events []int `json:"e"`
	Notes  []int `json:"f,omitempty"`
}

func fleetDataOf(review *result.Review) (data fleetData) {
	const mostEvents = 300
	indexes, notes := map[string]int{}, map[string][]int{}
	index := func(text string) int {
		if _, known := indexes[text]; !known {
			indexes[text], data.Texts = len(data.Texts), append(data.Texts, text)
		}
		return indexes[text]
	}
	for _, f := range review.Findings {
		for _, name := range f.Names {
			notes[name] = append(notes[name], index(f.Severity+": "+f.Message))
		}
	}
	for i := range review.Fleet {
		story := &review.Fleet[i]
		c := clusterData{Name: story.Cluster, State: story.State, Events: []int{}, Notes: notes[story.Cluster]}
		for _, event := range story.Timeline {
			if !event.Minor && len(c.Events) < 2*mostEvents {
				c.Events = append(c.Events, int(event.At), index(event.Text))
			}
		}
		for _, difference := range story.Differences {
			c.Notes = append(c.Notes, index(strings.ReplaceAll(difference, story.Cluster, "<cluster>")))
		}
		data.Clusters = append(data.Clusters, c)
	}
	return data
}
