package metrics

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/expect"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

type record = history.Record

const minute, name = history.Time(60_000), "sno1"

var thing = history.Ref{Kind: "Thing", Name: "t"}

// states sets a policy's state at each hop, a second apart.
func states(at history.Time, policy string, each ...api.State) (records []record) {
	for hop, state := range each {
		records = append(records, record{T: at + history.Time(1000*hop), Type: history.State, Policy: policy, Hop: history.Hop(hop), State: string(state)})
	}
	return records
}

func everywhere(at history.Time, policy string, state api.State) []record {
	return states(at, policy, state, state, state, state)
}

// healthy is an image-based cluster that converges on two policies by its fifth minute.
func healthy() []record {
	cgu := history.Ref{Kind: "ClusterGroupUpgrade", Namespace: api.ZTPNamespace, Name: name}
	return slices.Concat([]record{
		{Type: history.Root, Policy: "n.a", Definition: &history.Definition{Wave: "1", Interval: 10 * minute, Objects: []history.Ref{thing}}},
		{Type: history.Root, Policy: "n.b", Definition: &history.Definition{Wave: "2", Provides: []string{"Thing"}, Objects: []history.Ref{thing}}},
		{Type: history.Arrival, State: history.Applied}, {Type: history.Bound, Policy: "n.a", State: history.Created}, {Type: history.Bound, Policy: "n.b", State: history.Created},
		{Type: history.Install, State: history.Created}, {T: minute, Type: history.Install, State: history.Complete}, {T: 2 * minute, Type: history.Available, State: api.True},
		{T: 3 * minute, Type: history.Upgrade, Object: cgu, State: history.Running, Policy: "n.a", Names: []string{"n.a", "n.b"}},
		{T: 5 * minute, Type: history.Upgrade, Object: cgu, State: history.Complete}, {T: 5 * minute, Type: history.Done, State: history.Created},
	}, everywhere(4*minute, "n.a", api.Compliant), everywhere(4*minute, "n.b", api.Compliant))
}

func judge(end history.Time, footer history.Footer, records ...[]record) *Result {
	all := slices.Concat(append([][]record{healthy()}, records...)...)
	slices.SortStableFunc(all, func(a, b record) int { return int(a.T - b.T) })
	j := NewJudge(&history.Header{Fleet: []history.Member{{Name: name, Install: history.ImageBased}}, Expect: expect.Default})
	for _, r := range append(all, record{T: end, Type: history.End, Footer: &footer}) {
		if r.Type != history.Root && r.Type != history.Link {
			r.Cluster = name
		}
		j.Add(&r)
	}
	return j.Result()
}

func TestHealthyHistory(t *testing.T) {
	r := judge(60*minute, history.Footer{})
	if r.Verdict != Passed || len(r.Findings) != 0 || r.Outcomes[0].ConvergedAt != 300 {
		t.Fatalf("got %+v", r)
	}
	if p := r.Phases; p.Install.Max != 60 || p.Join.Max != 60 || p.Policy.Max != 120 || p.Total.Max != 300 || r.Lag.Root.Max != 1 || r.Policies["n.a"].Lag.CGU.Max != 57 {
		t.Errorf("phases %+v, lag %+v", p, r.Lag)
	}
}

func TestComplianceMustHoldForTheLongestInterval(t *testing.T) {
	if early, late := judge(15*minute-1, history.Footer{}), judge(15*minute, history.Footer{}); early.Clusters.Stalled != 1 || early.Findings[0].Class != unexplained || late.Clusters.Converged != 1 {
		t.Errorf("early %+v, late %+v", early.Clusters, late.Clusters)
	}
}

func TestEachClassAndItsNearMiss(t *testing.T) {
	const at = 20 * minute
	one := func(r record) []record {
		r.T = max(r.T, at)
		return []record{r}
	}
	unmetBy := func(m history.Mismatch) []record {
		m.Object = thing
		return append(everywhere(at, "n.a", api.NonCompliant), record{T: at, Type: history.Probe, Policy: "n.a", Mismatches: []history.Mismatch{m}})
	}
	mended := func(records []record) []record {
		return append(records, everywhere(at+minute, "n.a", api.Compliant)...)
	}
	grown := func(sizes ...int) (records []record) {
		for _, size := range sizes {
			records = append(records, record{T: at, Type: history.Growth, Object: thing, Field: "data", Writer: "w", Count: size, Limit: 100})
		}
		return records
	}
	event := record{Type: history.Refused, Policy: "n.a", Object: history.Ref{Kind: "Event"}, Code: 422, Message: "too long"}
	overcome := event
	overcome.State = history.Overcome
	for class, c := range map[string]struct{ shows, nearMiss []record }{
		rejected:     {append(one(event), states(at, "n.a", "", "", "", "")...), slices.Concat(one(event), one(overcome))},
		staleStatus:  {states(at, "n.a", api.Compliant, api.Compliant, ""), mended(states(at, "n.a", api.Compliant, api.Compliant, ""))},
		lifecycle:    {one(record{Type: history.Host, State: "preparing"}), one(record{Type: history.Host, State: "externally provisioned"})},
		growth:       {grown(20, 40, 60, 90), grown(95)},
		liveness:     {one(record{Type: history.Available, State: api.Unknown}), append(one(record{Type: history.Available, State: api.Unknown}), record{T: at + minute, Type: history.Available, State: api.True})},
		reference:    {one(record{Type: history.Link, Policy: "n.c", Reason: history.NoPlacement}), one(record{Type: history.Link, Policy: "n.c", Reason: history.NoMatch})},
		ordering:     {unmetBy(history.Mismatch{Problem: history.NotServed}), mended(unmetBy(history.Mismatch{Problem: history.NotServed}))},
		conflict:     {one(record{T: 59 * minute, Type: history.Undone, Object: thing}), one(record{Type: history.Undone, Object: thing})},
		unmet:        {unmetBy(history.Mismatch{Problem: history.Differs, Field: "status.x"}), mended(unmetBy(history.Mismatch{Problem: history.Differs, Field: "status.x"}))},
		falseSuccess: {unmetBy(history.Mismatch{Problem: history.Differs, Field: "spec.x"}), one(record{Type: history.Note, Reason: "kept-entries", Policy: "n.a"})},
		unmodelled:   {unmetBy(history.Mismatch{Problem: history.Differs, Field: "status.x", Unmodelled: true}), one(record{Type: history.Note, Reason: history.AssumedKind})},
		saturation:   {one(record{Type: history.Churn, Writer: "w", Object: thing, Count: 200}), nil},
		unexplained:  {mended(append(states(at, "n.a", ""), everywhere(59*minute, "n.b", "")[0], everywhere(59*minute+1000, "n.b", api.Compliant)[0])), mended(states(at, "n.a", ""))},
	} {
		if r := judge(60*minute, history.Footer{}, c.shows); r.Verdict != Failed || len(r.Findings) != 1 || r.Findings[0].Class != class || r.Findings[0].Severity != result.Error {
			t.Errorf("%s: got %+v", class, r.Findings)
		}
		if r := judge(60*minute, history.Footer{Queues: []result.Queue{{MaxWait: longWait - 1}}}, c.nearMiss); r.Verdict != Passed || class == saturation && len(r.Findings) > 0 {
			t.Errorf("%s, near miss: got %+v", class, r.Findings)
		}
	}
}

func TestReplaceName(t *testing.T) {
	if got := replaceName("sno1/sno1.example.com, not sno10 or xsno1", name); got != "<cluster>/<cluster>.example.com, not sno10 or xsno1" {
		t.Error(got)
	}
}

func TestMetricsPassPromlintAndAreDocumented(t *testing.T) {
	r := judge(60*minute, history.Footer{}, everywhere(20*minute, "n.a", api.NonCompliant))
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

func FuzzReview(f *testing.F) {
	var lines strings.Builder
	for _, r := range healthy() {
		r.Cluster = name
		testkit.Check(f, json.NewEncoder(&lines).Encode(r))
	}
	f.Add(lines.String())
	f.Add(`{"type":"probe","cluster":"sno1","policy":"x","mismatches":[{"problem":"differs"}]}{"type":"state","cluster":"sno1","hop":9}{"type":"end","footer":{}}`)
	f.Fuzz(func(t *testing.T, records string) {
		var zipped bytes.Buffer
		w := gzip.NewWriter(&zipped)
		_, _ = w.Write([]byte(`{"header":{"fleet":[{"name":"sno1"}]}}` + records))
		testkit.Check(t, w.Close())
		file, err := history.Read(zipped.Bytes())
		testkit.Check(t, err)
		if n := Review(file).Clusters; n.Converged+n.Failed+n.Stalled != 1 {
			t.Errorf("the cluster is not accounted for: %+v", n)
		}
	})
}
