package expression

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnExpressionHoldsOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	cluster := map[string]any{"metadata": map[string]any{"name": "sno1", "labels": map[string]any{"rack": `{"row": "a"}`}}}
	for text, want := range map[string]string{
		`managedCluster.metadata.name == "sno1"`:                     "true <nil>",
		`managedCluster.metadata.name == "sno2"`:                     "false <nil>",
		`managedCluster.metadata.labels.rack.parseJSON().row == "a"`: "true <nil>",
		`managedCluster.metadata.labels.zone == "west"`:              "false no such key: zone",
		`managedCluster.metadata.name`:                               "false " + ErrNoTruth.Error(),
		`managedCluster.scores("load").size() > 0`:                   "false no add-on publishes the scores load",
	} {
		program, err := Compile(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got := fmt.Sprintln(program.Holds(cluster)); got != want+"\n" {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAnUnknownVariableDoesNotCompile(t *testing.T) {
	t.Parallel()
	_, err := Compile(`cluster.metadata.name == "sno1"`)
	if err == nil || !strings.HasPrefix(err.Error(), "compilation failed: ") {
		t.Errorf("got %v", err)
	}
}
