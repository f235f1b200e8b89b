package scenarios

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

func load(t testing.TB, options Options, files ...string) (*plan.Plan, error) {
	t.Helper()
	scenario, err := Load(filepath.Join(testkit.Folder(t, files...), files[0]), options)
	if err != nil {
		return nil, err
	}
	return plan.Open(scenario.Plan), nil
}

// gist is all that a run takes from the plans below.
func gist(p *plan.Plan) string {
	text := fmt.Sprint(p.Release, p.Deadline, p.Victims)
	for _, m := range p.Members {
		text += fmt.Sprint(m.Name, m.Install, m.Labels, m.Arrives)
	}
	for _, m := range p.Manifests {
		text += string(kube.OfTree(m.Tree()).JSON())
	}
	return text
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	scenario := testkit.Scenario(`fleet: [{name: sno, count: 40, install: image-based, labels: {version: "4.20", common: "true"}}]`, "arrival: {batch: 9, every: 1h30m}",
		"deadline: 48h", "faults: [{type: power-loss, clusters: {rate: 0.2}}]", "policies: [my policies]")
	const rule = `{apiVersion: apps.open-cluster-management.io/v1, kind: PlacementRule, metadata: {name: r, namespace: ztp, labels: {v: "4.20"}}, spec: {clusterSelector: {matchLabels: {common: "true"}}}}` + "\n"
	clean, err := load(t, Options{}, "s.yaml", scenario, "my policies/p.yaml", rule)
	testkit.Check(t, err)
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	for name, change := range map[string]func(string) string{
		"CRLF": replace("\n", "\r\n"), "BOM": func(text string) string { return "\uFEFF" + text },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
		"empty documents": func(text string) string { return "---\n# nothing\n---\n" + text + "---\n" },
		"JSON":            func(text string) string { return string(testkit.Objects(t, text)[0].Rest.JSON()) },
		"unquoted labels": replace(`"4.20"`, "4.20", `"true"`, "true"), "anchors": replace("{name: r,", "{<<: &base {name: r},", "count: 40", "count: &n 40"),
		"durations": replace("1h30m", "90m", "48h", "2d"), "percent": replace("0.2", "20%"), "letter case": replace("image-based", "Image-Based", "power-loss", "POWER-LOSS"),
		"List":   replace(rule, "apiVersion: v1\nkind: List\nitems:\n- "+rule),
		"export": replace("name: r,", `name: r, uid: x, resourceVersion: "7", generation: 2, creationTimestamp: 2026-01-01T00:00:00Z, managedFields: [{manager: oc}],`, "spec: {c", "status: {decisions: []}, spec: {c"),
	} {
		changed, changedRule := change(scenario), change(rule)
		if name == "JSON" {
			changed, changedRule = `{"apiVersion": "snosim/v1", "kind": "Scenario",`+changed[1:], string(testkit.Objects(t, rule)[0].JSON())
		}
		if changed == scenario && changedRule == rule {
			t.Errorf("%s changes neither file", name)
		}
		if p, err := load(t, Options{}, "s.yml", changed, "my policies/p.yml", changedRule); err != nil || gist(p) != gist(clean) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBadInputNamesFileLineAndCause(t *testing.T) {
	bomb := "a: &a [x, x, x, x, x, x, x, x, x, x]\n"
	for _, name := range "bcdefghi" {
		bomb += fmt.Sprintf("%c: &%[1]c [%s]\n", name, strings.Repeat(fmt.Sprintf("*%c, ", name-1), 10))
	}
	policy := func(value string) string {
		return testkit.Policy{Name: "p", Objects: []string{testkit.ConfigMap("a", value)}}.String()
	}
	configured := func(setting string) string { return testkit.Policy{Name: "p", Config: setting}.String() }
	for _, c := range [][3]string{
		{"seed: 1\nseed: 2", "", `s.yaml:7: duplicate key "seed", first given on line 6`},
		{"arrival:\n\tbatch: 1", "", "s.yaml:7: this line is indented with a tab"},
		{"seed:\u00a01\nhub: fake", "", "line 5 has a no-break space"},
		{"policies: [p.yaml]", strings.Replace(policy(""), "kind: Policy\n", "kind: Ｐｏｌｉｃｙ\n", 1), "only ASCII letters"},
		{"extends: s.yaml", "", "goes round in a circle"},
		{"apiVersion: snosim/v2", "", "not one that this snosim reads"},
		{bomb, "", "aliases add more than"},
		{"x: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "", "nested deeper"},
		{"# " + strings.Repeat("x", 33<<20), "", "over the limit of 32 MiB"},
		{"expect: ['" + strings.Repeat("1 + ", 2000) + "1 > 0']", "", "exceeds limit"},
		{"timings: {install: {p50: 2h, max: 1h}}", "", "must not fall"},
		{"timings: {instal: 1h}", "", `did you mean "install"`},
		{"timeline: [{at: 1h}]", "", "exactly one of"},
		{"fleet: [{name: a, count: 1}, {name: a, count: 1}]", "", "already a cluster named a00001"},
		{"fleet: [{name: a, count: 1, labels: {k: not valid}}]", "", "label k=not valid"},
		{"faults: [{type: hub-outage, clusters: all}]", "", "strikes the whole hub"},
		{"faults: [{type: partition, code: 409}]", "", "code means nothing to a partition fault"},
		{"policies: [p.yaml]", policy("{{hub fromConfigMop hub}}"), `p.yaml:5: a template of Policy ztp/p is broken: function "fromConfigMop" not defined (did you mean "fromConfigMap"?)`},
		{"policies: [p.yaml]", policy("{{ if }}"), "p.yaml:5: a template of Policy ztp/p is broken"},
		{"policies: [p.yaml]", strings.Replace(policy(""), "kind: Policy\n", "kind: Polcy\n", 1), "p.yaml:3: a hub has no kind Polcy"},
		{"policies: [p.yaml]", strings.Replace(policy(""), "name: p,", "name: P_,", 1), "p.yaml:2: the hub refuses Policy ztp/P_: Policy.policy.open-cluster-management.io \"P_\" is invalid"},
		{"policies: [p.yaml]", policy("1") + policy("2"), "also defined, differently"},
		{"policies: [p.yaml]", configured("evaluationInterval: {compliant: 1d}"), `spec.evaluationInterval.compliant cannot be "1d" (write it like 10s,`},
		{"policies: [p.yaml]", configured("evaluationInterval: 10m"), "spec.evaluationInterval cannot be a YAML string"},
		{"policies: [p.yaml]", configured("pruneObjectBehavior: DeleteAl"), `unknown pruneObjectBehavior "DeleteAl" (did you mean "DeleteAll"?)`},
		{"policies: [p.yaml]", strings.Replace(policy(""), "musthave", "musthav", 1), `p.yaml:5: an SNO refuses the ConfigurationPolicy of Policy ztp/p: unknown complianceType "musthav" (did you mean "musthave"?)`},
		{"policies: [p.yaml]", "just: text", "p.yaml:1: this is not a Kubernetes object"},
	} {
		if _, err := load(t, Options{}, "s.yaml", testkit.Scenario(c[0]), "p.yaml", c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.60s: want %q, got %.400v", c[0], c[2], err)
		}
	}
}

func TestExtendsAndOptions(t *testing.T) {
	p, err := load(t, Options{Clusters: 9, Set: []string{`fleet[1].labels["example.com/site"]=${cluster}`, "arrival.batch=5"}},
		"s.yaml", "{extends: sub/base.yaml, name: child, arrival: {every: 2h}, defects: [], timings: {join: {p50: 9m}}}",
		"sub/base.yaml", testkit.Scenario("extends: event-message-limit", "fleet: [{name: a, count: 2}, {name: b, count: 1}]", "policies: [p.yaml]", "timings: {join: {min: 1s, max: 2s}}"),
		"sub/p.yaml", testkit.ConfigMap("a", "1"))
	testkit.Check(t, err)
	last := p.Members[len(p.Members)-1]
	if p.Release != "acm-2.7" || p.Behaviour.EventRuneLimit == 0 || len(p.Manifests) != 2 || p.Table[timing.Join].Max != 9*time.Minute ||
		last.Labels["example.com/site"] != "b00003" || last.Arrives != 2*time.Hour || len(p.Members) != 9 {
		t.Errorf("got %s", p.Resolved)
	}
}

func TestARateDrawsEachClusterOnItsOwn(t *testing.T) {
	victims := func(clusters int) plan.Names {
		p, err := load(t, Options{Clusters: clusters}, "s.yaml", testkit.Scenario("faults: [{type: partition, clusters: {rate: 10%}}]"))
		testkit.Check(t, err)
		return p.Victims[0]
	}
	if small, large := victims(200), victims(2000); len(large) < 160 || len(large) > 240 || !slices.Equal(small, large[:len(small)]) {
		t.Errorf("%d of 200 and %d of 2000", len(small), len(large))
	}
}

func FuzzLoad(f *testing.F) {
	for _, name := range []string{"du-270-faults", "claim-status-lost", "reason-annotation-growth"} {
		text, _ := files.Bytes("(built-in)/" + name + ".yaml")
		f.Add(string(text), "seed=2")
	}
	f.Add(testkit.Scenario("operators: [{kinds: [{apiVersion: a.b/v1, kind: C}]}]", "timings: {join: 1s}", "expect: [findings.size() == 0]"), "fleet[0].count=1")
	f.Fuzz(func(t *testing.T, text, setting string) {
		if strings.Contains(text+setting, "/.") || strings.Contains(text+setting, "..") || absolutePath.MatchString(text+" "+setting) {
			t.Skip("it would read outside its own folder")
		}
		if p, err := load(t, Options{Set: []string{setting}, Clusters: 2}, "s.yaml", text); err == nil && (len(p.Members) == 0 || p.Deadline <= 0) {
			t.Errorf("a plan that cannot run: %s", p.Resolved)
		}
	})
}

var absolutePath = regexp.MustCompile(`(^|[^\w])/|\\`)
