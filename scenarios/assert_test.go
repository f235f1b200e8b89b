package scenarios

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/testkit"
)

func loadAssert(t *testing.T, step string) (*Scenario, error) {
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario("timeline: [{at: 1h, "+step+"}]"))
	return Load(filepath.Join(dir, "test.yaml"), Options{})
}

func TestAnAssertThatWouldCheckLessThanItSaysIsRefused(t *testing.T) {
	for step, words := range map[string]string{
		"assert: []":                "has no object",
		"assert: {kind: ConfigMap}": "needs apiVersion and kind",
		"assert: none.yaml":         "none.yaml",
		"assert: {apiVersion: v1, kind: Node, metadata: {lables: {a: b}}}":  `did you mean "labels"`,
		"target: sno, assert: {apiVersion: v1, kind: Node}":                 "needs clusters",
		"remove: true, clusters: all, assert: {apiVersion: v1, kind: Node}": "exactly one of",
	} {
		_, err := loadAssert(t, step)
		testkit.Contains(t, fmt.Sprint(err), "test.yaml:6", words)
	}
}

func TestAnAssertWarnsOfMetadataThatIsNotCompared(t *testing.T) {
	scenario, err := loadAssert(t, "assert: {apiVersion: v1, kind: Node, metadata: {uid: a, finalizers: [a]}}")
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(plan.Open(scenario.Plan).Remarks), "does not compare metadata.finalizers")
}
