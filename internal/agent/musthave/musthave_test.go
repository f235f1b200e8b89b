package musthave_test

import (
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/agent/musthave"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

func tree(t *testing.T, text string) any {
	t.Helper()
	documents, err := yamlfile.Parse("test.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return documents[0].Tree()
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		name, wanted, live string
		covers, equivalent bool
	}{
		{"an extra field", "{a: x}", "{a: x, b: z}", true, false},
		{"another value", "{a: x}", "{a: z}", false, false},
		{"a missing field", "{a: x, b: z}", "{a: x}", false, false},
		{"a list in another order", "{a: [x, z]}", "{a: [z, x]}", true, true},
		{"an extra item", "{a: [x]}", "{a: [z, x]}", true, false},
		{"a quantity spelt otherwise", "{a: 1Gi}", "{a: 1024Mi}", true, true},
		{"another quantity", "{a: 1Gi}", "{a: 1000Mi}", false, false},
	} {
		var comparer musthave.Comparer
		wanted, live := tree(t, c.wanted), tree(t, c.live)
		if got := comparer.Covers(wanted, live, false); got != c.covers {
			t.Errorf("%s: musthave is met: %v", c.name, got)
		}
		if got := comparer.Equivalent(wanted, live, false); got != c.equivalent {
			t.Errorf("%s: mustonlyhave is met: %v", c.name, got)
		}
	}
}

const (
	wantedPorts = "{ports: [{name: b, speed: fast}]}"
	livePorts   = "{owner: lab, ports: [{name: a}, {name: b, speed: slow, role: master}]}"
)

func TestMergeKeepsWhatOnlyTheLiveValueHas(t *testing.T) {
	var comparer musthave.Comparer
	live := tree(t, livePorts)
	merged, changed := comparer.Merge(tree(t, wantedPorts), live)
	want := tree(t, "{owner: lab, ports: [{name: b, speed: fast, role: master}, {name: a}]}")
	if !changed || !kube.SameTree(merged, want) {
		t.Errorf("merged %v, changed %v", merged, changed)
	}
	if !kube.SameTree(live, tree(t, livePorts)) {
		t.Errorf("the live value became %v", live)
	}
}

func TestDiffNamesTheSmallestPart(t *testing.T) {
	var comparer musthave.Comparer
	var paths []string
	comparer.Diff("spec", tree(t, wantedPorts), tree(t, livePorts), false, func(path string, _, _ any) {
		paths = append(paths, path)
	})
	if !slices.Equal(paths, []string{"spec.ports[name=b].speed"}) {
		t.Errorf("differs at %q", paths)
	}
}
