package admission

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/testkit"
)

// caseFile is a sound object, and changes to its spec.
type caseFile struct {
	Sound map[string]any   `json:"sound"`
	With  []map[string]any `json:"with"`
	Cases []ruleCase       `json:"cases"`
}

type ruleCase struct {
	// Shows is a merge patch of the spec that breaks a rule, and Near one that does not.
	Shows map[string]any `json:"shows"`
	Near  map[string]any `json:"near"`
	Says  string         `json:"says"`
	// Name is the object's in Shows. Other is a patch that makes a second object.
	Name  string         `json:"name"`
	Other map[string]any `json:"other"`
	// Stored is a patch of the whole object, which makes the one that the SNO holds already.
	Stored map[string]any `json:"stored"`
	// Namespace is the object's in Shows. Alone leaves the file's other objects out of it.
	Namespace string `json:"namespace"`
	Alone     bool   `json:"alone"`
	// On is the version, and NearOn that of the near miss if it differs.
	On     string `json:"version"`
	NearOn string `json:"nearVersion"`
	Arch   string `json:"arch"`
}

// sno is a cluster with one node and a gate. It serves the kinds of the objects that it is given.
type sno struct {
	*fakecluster.Cluster
	gate   *Gate
	doubts []string
}

func newSNO(t *testing.T, rules *Set, version, arch string, served ...*kube.Object) *sno {
	t.Helper()
	first := testkit.Objects(t, fmt.Sprintf(`
{apiVersion: v1, kind: Namespace, metadata: {name: default}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: other}}
---
{apiVersion: v1, kind: Node, metadata: {name: du, labels: {kubernetes.io/arch: %s, node-role.kubernetes.io/master: ""}}}
---
{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}, status: {history: [{state: Completed, version: %s}]}}`,
		cmp.Or(arch, "amd64"), cmp.Or(version, "4.21.3")))
	var kinds []*kube.Kind
	for _, o := range append(served, first[3]) {
		kinds = append(kinds, kube.NewKind(o.APIVersion, o.Kind, "", o.Namespace != ""))
	}
	s := &sno{Cluster: fakecluster.New(kube.NewKinds(kinds, api.Builtin), &clock.Stepped{})}
	s.Seed(first...)
	s.gate = &Gate{Rules: rules, Cluster: s.Cluster, Doubt: func(_ *kube.Object, sentence string) { s.doubts = append(s.doubts, sentence) }}
	s.Admission = s.gate
	return s
}

// said creates or updates an object, and returns all that the server, the gate and the controller have against it.
func (s *sno) said(o *kube.Object) string {
	s.doubts = nil
	write := s.Client("test").Create
	if held := s.Get(s.Lookup(o.APIVersion, o.Kind), o.Key()); held != nil {
		write, o = s.Client("test").Update, held.WithSpec(o.Spec)
	}
	if _, err := write(o); err != nil {
		return err.Error()
	}
	s.gate.Review()
	return strings.Join(s.doubts, "\n") + s.gate.Rules.Objection(s, o)
}

func patched(t *testing.T, tree map[string]any, name string, spec map[string]any) *kube.Object {
	t.Helper()
	if spec != nil {
		tree = kube.Map(kube.MergePatch(tree, map[string]any{"spec": spec}))
	}
	o, err := kube.FromTree(tree)
	testkit.Check(t, err)
	o.Name = cmp.Or(name, o.Name)
	return o
}

// try runs a case and its near miss, and returns the messages of the rules that it shows, without their values.
func (file *caseFile) try(t *testing.T, c ruleCase) (shown []string) {
	var there []*kube.Object
	for _, tree := range file.With {
		there = append(there, patched(t, tree, "", nil))
	}
	if c.Other != nil {
		there = append(there, patched(t, file.Sound, "other", c.Other))
	}
	if c.Stored != nil {
		there = append(there, patched(t, kube.Map(kube.MergePatch(file.Sound, c.Stored)), "", nil))
	}
	bad := patched(t, file.Sound, c.Name, c.Shows)
	bad.Namespace = cmp.Or(c.Namespace, bad.Namespace)
	s := newSNO(t, nil, c.On, c.Arch, append(there, bad)...)
	if !c.Alone {
		s.Seed(there...)
	}
	if got := s.said(bad); c.Says == "" || !strings.Contains(got, c.Says) {
		t.Errorf("got %q, want %q", got, c.Says)
	}
	for _, checker := range Shipped().checkersOf(bad) {
		v := checker.judge(s, bad)
		for _, f := range slices.Concat(v.warnings, v.faults) {
			if strings.Contains(c.Says, fmt.Sprintf("%.15s", f.message.shown)) {
				shown = append(shown, bad.Kind+f.message.withheld)
			}
		}
	}

	s = newSNO(t, nil, cmp.Or(c.NearOn, c.On), c.Arch, append(there, bad)...)
	s.Seed(there...)
	if got := s.said(patched(t, file.Sound, "", c.Near)); got != "" {
		t.Errorf("the near miss gets %q", got)
	}
	return shown
}

func TestEachShippedRuleHasACaseAndANearMiss(t *testing.T) {
	var shown []string
	for _, path := range testkit.Glob(t, "testdata", "*.yaml") {
		var file caseFile
		testkit.Check(t, yaml.UnmarshalStrict([]byte(testkit.Read(t, path)), &file))
		for i, c := range file.Cases {
			t.Run(fmt.Sprint(filepath.Base(path), "/", i), func(t *testing.T) { shown = append(shown, file.try(t, c)...) })
		}
	}
	for _, c := range shipped() {
		p, problems := c.compiled()
		testkit.Check(t, append(c.mistakes(), problems...).Err())
		for _, rule := range p.rules {
			var texts []string
			for _, piece := range rule.message {
				texts = append(texts, piece.text)
			}
			if !slices.Contains(shown, c.Kind+strings.Join(texts, history.Redacted)) {
				t.Errorf("no case shows the rule of %s that says %q", c.Kind, rule.Message)
			}
		}
	}
}
