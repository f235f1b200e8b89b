package scenarios

import (
	"fmt"
	"testing"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/testkit"
)

func TestBytesAreLoadedAsAFileInTheWorkingFolder(t *testing.T) {
	text := testkit.Scenario("extends: base.yaml", "policies: [p.yaml]")
	t.Chdir(testkit.Folder(t, "test.yaml", text, "base.yaml", "seed: 7", "p.yaml", testkit.Policy{Name: "p", Objects: []string{testkit.ConfigMap("a", "1")}}.String()))
	options := Options{Clusters: 5, Set: []string{"deadline=2h"}}
	fromFile, err := Load("test.yaml", options)
	testkit.Check(t, err)
	fromBytes, err := LoadBytes([]byte(text), options)
	testkit.Check(t, err)
	want, got := plan.Open(fromFile.Plan), plan.Open(fromBytes.Plan)
	if got.Resolved != want.Resolved || len(got.Members) != 5 || *got.Seed != 7 {
		t.Errorf("got %s, want %s", got.Resolved, want.Resolved)
	}
}

func TestBadBytesAreRefusedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "<scenario>:1",
		"name: a\n---\nname: b":      "<scenario>:3",
		"name: a\nflete: []":         "<scenario>:2",
		"name: a\nfleet: [\n":        "<scenario>:",
		"kind: Policy":               "this is not a Scenario",
		"extends: no-such-scenario0": "neither a scenario file nor a built-in",
	} {
		_, err := LoadBytes([]byte(text), Options{})
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}
