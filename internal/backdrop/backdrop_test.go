package backdrop

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

func same[T any](t *testing.T, label string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", label, diff)
	}
}

func specOf(text string) *plan.Spec {
	spec := &plan.Spec{}
	yamlfile.MustDecode("scenario.yaml", []byte(text), spec)
	return spec
}

func on(cluster string, start, end float64) result.Spell {
	return result.Spell{Cluster: cluster, Start: start, End: end}
}

func TestMarksWithoutARecordHaveTheScenariosTimes(t *testing.T) {
	t.Parallel()
	spec := specOf(`
faults:
- {type: restart, agent: talm, at: 1m}
- {type: clock-skew, delay: 6m, ahead: true}
- {type: write-error, kind: Policy, code: 429, times: 2, phase: policy, at: 2m, for: 1m}
timeline:
- {at: 1m, every: 2m, times: 3, patch: {kind: ConfigMap, metadata: {name: a}}}
- {at: 0s, apply: [/a/one.yaml, {kind: Secret, metadata: {name: b}, data: {password: hunter2}}, three.yaml]}
- {at: 0s, policies: [/git/next]}
- {at: 0s, remove: true}
`)
	planned := func(kind, name, detail string, spells ...result.Spell) result.Mark {
		return result.Mark{Kind: kind, Name: name, Detail: detail, Spells: spells, Planned: true}
	}
	want := []result.Mark{
		planned("fault", "restart", "talm", on("", 60, 70)),
		planned("fault", "clock-skew", "by 6m, ahead", on("", 0, result.Never)),
		planned("fault", "write-error", "Policy, 429, times: 2, 2m into the phase policy, for 1m"),
		planned("step", "patch ConfigMap a", "3 times, every 2m", on("", 60, 300)),
		planned("step", "apply one.yaml, Secret b and 1 more", "", on("", 0, 0)),
		planned("step", "switch the policies to next", "", on("", 0, 0)),
		planned("step", "remove the cluster", "", on("", 0, 0)),
	}
	same(t, "with none", want, Marks(spec, nil))
	same(t, "with one of another scenario", want, Marks(spec, &Record{Faults: [][]result.Spell{nil}}))
}

func TestMarksWithARecordHaveItsTimes(t *testing.T) {
	t.Parallel()
	record := &Record{Faults: [][]result.Spell{nil}, Steps: [][]result.Spell{{on("a", 90, 90)}, {on("a", 0, 0), {Cluster: "a", Start: 60, End: 120, Repeats: 1}, on("b", 0, 0)}}}
	same(t, "marks", []result.Mark{
		{Kind: "fault", Name: "partition"},
		{Kind: "step", Name: "claim a cluster", Detail: "due at 1m", Spells: record.Steps[0]},
		{Kind: "step", Name: "apply a.yaml", Detail: "3 of 9 times, every 1m", Spells: record.Steps[1]},
	}, Marks(specOf("{faults: [{type: partition}], timeline: [{at: 1m, claim: true}, {at: 0s, every: 1m, times: 9, apply: a.yaml}]}"), record))
}

func TestARecordIsSavedOnlyIfItHoldsSomething(t *testing.T) {
	t.Parallel()
	full := &Record{Faults: [][]result.Spell{{on("a", 1, result.Never)}}}
	for saved, want := range map[*Record]*Record{nil: nil, {}: nil, full: full} {
		dir := t.TempDir()
		testkit.Check(t, saved.Save(dir))
		got, err := Read(os.DirFS(dir))
		testkit.Check(t, err)
		same(t, "read", want, got)
	}
	if _, err := Read(fstest.MapFS{FileName: {Data: []byte(`{"faults": [`)}}); err == nil {
		t.Error("a damaged record was read")
	}
}

func TestShardsShareTheHubsSpells(t *testing.T) {
	t.Parallel()
	first := &Record{Faults: [][]result.Spell{{on("", 1, 2), on("a", 1, 2)}}, Steps: [][]result.Spell{nil}}
	second := &Record{Faults: [][]result.Spell{{on("", 1, 2), on("b", 1, 2)}}, Steps: [][]result.Spell{{on("b", 5, 5)}}}
	want := &Record{Faults: [][]result.Spell{{on("", 1, 2), on("a", 1, 2), on("b", 1, 2)}}, Steps: second.Steps}
	same(t, "joined", want, Join([]*Record{first, second}))
	same(t, "without the second", nil, Join([]*Record{first, nil}))
	same(t, "without the first", nil, Join([]*Record{nil, second}))
}

func TestOnlyShippedSourcesAreCopied(t *testing.T) {
	t.Parallel()
	dir := testkit.Folder(t, "policies/a:b.yaml", "password: hunter2")
	own := filepath.Join(dir, "policies/a:b.yaml")
	r := &result.Result{
		Findings:    []result.Finding{{Source: own + ":3"}, {Source: "gone.yaml:1"}, {}},
		Assumptions: []result.Assumption{{Source: "(built-in)/s.yaml"}, {Source: "(built-in)/gone.yaml:2"}},
	}
	files := manifest.Files{Builtin: fstest.MapFS{"s.yaml": {Data: []byte("shipped")}}}
	want := map[string]result.SourceFile{own: {Path: "../policies/a:b.yaml"}, "(built-in)/s.yaml": {Text: "shipped"}}
	same(t, "sources", want, Sources(r, filepath.Join(dir, "out"), files))
}
