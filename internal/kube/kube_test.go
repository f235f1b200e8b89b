package kube

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/snosim/snosim/internal/agent/draw"
)

func TestEditKeepsFieldsThatTheTypeDoesNotKnow(t *testing.T) {
	type known struct {
		A int `json:"a"`
		B int `json:"b,omitempty"`
	}
	part := OfText([]byte(`{"a":1,"b":2,"theirs":true}`))
	if got := string(Edit(part, func(k *known) { k.A, k.B = 5, 0 }).JSON()); got != `{"a":5,"theirs":true}` || Edit(part, func(*known) {}) != part {
		t.Error(got)
	}
}

func TestStoreAgreesWithAMap(t *testing.T) {
	kind := NewKind("example.com/v1", "Thing", "", true)
	store, index, model := NewStore(nil), LabelIndex(kind, "colour"), map[Key]*Object{}
	for step := range int64(3000) { // enough objects for the bucket to split
		pick := func(purpose string, n float64) string {
			return fmt.Sprint(int(draw.Stream(1).Nth(step).For(purpose).Float() * n))
		}
		o := kind.New(pick("namespace", 9), pick("name", 60)).WithLabels(map[string]string{"colour": pick("colour", 3)})
		change := Change{Kind: kind, Old: model[o.Key()], New: o}
		if model[o.Key()] = o; change.Old != nil && pick("delete", 4) == "0" {
			change.New = nil
			delete(model, o.Key())
		}
		store.Apply(change)
		inNamespace, ofColour := 0, 0
		for key, other := range model {
			if key.Namespace == o.Namespace {
				inNamespace++
			}
			if other.Labels["colour"] == o.Labels["colour"] {
				ofColour++
			}
		}
		if store.Get(kind, o.Key()) != model[o.Key()] || len(store.List(kind, o.Namespace)) != inNamespace || len(store.Find(index, o.Labels["colour"])) != ofColour ||
			store.Count(index, o.Labels["colour"]) != ofColour {
			t.Fatalf("step %d: they differ at %s", step, o.Key())
		}
	}
}

func FuzzSplitJSON(f *testing.F) {
	f.Add([]byte(`{"a": {"b": ["}", "\""]}, "c": 1.5e3, "d": null}`))
	f.Add([]byte(`{"a":`))
	f.Fuzz(func(t *testing.T, text []byte) {
		fields, err := SplitJSON(text)
		var want map[string]json.RawMessage
		if json.Unmarshal(text, &want) != nil || want == nil {
			return // it may say anything of bad JSON, so long as it returns
		}
		for _, field := range fields {
			if !json.Valid(field.Value) {
				t.Errorf("%q is no value", field.Value)
			}
		}
		if err != nil || len(fields) < len(want) {
			t.Errorf("%d of %d fields, %v", len(fields), len(want), err)
		}
	})
}
