package rehearse

import (
	"fmt"
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

func TestHowTwoVersionsOfAnObjectDiffer(t *testing.T) {
	object := func(kind, body string) *kube.Object {
		return testkit.Objects(t, fmt.Sprintf("{apiVersion: v1, kind: %s, metadata: {name: a, namespace: b}, %s}", kind, body))[0]
	}
	for _, test := range []struct {
		name, kind, before, after string
		want                      []string
	}{
		{"a field", "Thing", "spec: {a: x, b: kept}", "spec: {a: z, b: kept}", []string{"spec.a: x > z"}},
		{"a new field", "Thing", "spec: {a: x}", "spec: {a: x, b: z}", []string{"spec.b: (absent) > z"}},
		{"text that became a number", "Thing", `spec: {a: "1"}`, "spec: {a: 1}", []string{`spec.a: "1" > 1`}},
		{"an item put in front", "Thing", "spec: {items: [{id: b}]}", "spec: {items: [{id: a}, {id: b}]}", []string{`spec.items[0]: (absent) > {"id":"a"}`}},
		{"the status alone", "Thing", "spec: {a: x}, status: {b: 1}", "spec: {a: x}, status: {b: 2}", nil},
		{"a Secret's value", "Secret", "data: {key: b2xk}", "data: {key: bmV3}", []string{"data.key: (secret) > (secret)"}},
	} {
		var got []string
		for _, e := range differ("", sideOf(object(test.kind, test.before), nil), sideOf(object(test.kind, test.after), nil)) {
			got = append(got, fmt.Sprintf("%s: %s > %s", e.Field, e.From, e.To))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
