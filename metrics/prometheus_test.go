package metrics

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

func TestMetricsPassPromlintAndAreDocumented(t *testing.T) {
	r := reviewOf(t, converging+`{"t":1200000,"type":"available","cluster":"sno1","state":"Unknown"}`+ending).Result
	r.Reboots = &Reboots{Total: 3, Max: 2}
	exporter := NewExporter(func() history.Snapshot {
		return history.Snapshot{Result: r, API: result.API{Writes: []result.WriteCount{{Writer: "talm", Kind: "Policy"}}}, RefusedByCode: map[int]int{409: 1}}
	})
	exporter.ObserveRequest("get", "Lease", time.Millisecond)
	families, err := exporter.Gather()
	testkit.Check(t, err)
	if problems, err := promlint.NewWithMetricFamilies(families).Lint(); len(problems) > 0 || err != nil {
		t.Error(problems, err)
	}
	labels := map[string]string{}
	for _, family := range families {
		testkit.Contains(t, testkit.Read(t, "../docs/reports.md"), "`"+family.GetName()+"`")
		labels[family.GetName()] = " le quantile "
		for _, label := range family.GetMetric()[0].GetLabel() {
			labels[family.GetName()] += label.GetName() + " "
		}
	}
	if labels["snosim_reboots_total"] == "" || labels["snosim_reboots_max"] == "" {
		t.Errorf("no reboots among %v", labels)
	}
	var dashboard struct {
		Panels []struct {
			Targets []struct{ Expr, LegendFormat string }
		}
	}
	testkit.Check(t, json.Unmarshal([]byte(testkit.Read(t, "../docs/grafana-dashboard.json")), &dashboard))
	for _, panel := range dashboard.Panels {
		query := panel.Targets[0]
		known := labels[strings.TrimSuffix(regexp.MustCompile(`snosim_\w+`).FindString(query.Expr), "_bucket")]
		for _, label := range regexp.MustCompile(`\{\{(\w+)`).FindAllStringSubmatch(query.LegendFormat+"{{le", -1) {
			if !strings.Contains(known, " "+label[1]+" ") {
				t.Errorf("%s: no such metric, or no label %s", query.Expr, label[1])
			}
		}
	}
}
