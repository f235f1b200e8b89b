package transcript

import (
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func TestFields(t *testing.T) {
	t.Parallel()
	object := testkit.Objects(t, `
apiVersion: v1
kind: Thing
metadata: {name: a, labels: {example.com/site: east}}
spec: {count: 1, text: "1", paused: false, blank: "", none: {}, empty: [], list: [a, b], lines: "one\ntwo", map: {a: 1, b: 2}}
status:
  conditions: [{type: Ready, reason: Up}, {type: Degraded, reason: Down}]
  clusters: [{clustername: sno1, state: done}, {name: sno2, state: waiting}]
`)[0].Tree()
	for line, holds := range map[string]bool{
		"metadata.labels.example.com/site: east":  true,
		"metadata.labels.example.com/site: west":  false,
		"status.conditions.Degraded.reason: Down": true,
		"status.conditions.Degraded.reason: Up":   false,
		"status.conditions.Other.reason: Up":      false,
		"status.conditions.1.reason: Down":        true,
		"status.conditions.2: null":               true,
		"status.conditions.-1: null":              true,
		"status.clusters.sno1.state: done":        true,
		"status.clusters.sno2.state: waiting":     true,

		"spec.count: 1":      true,
		"spec.count: 2":      false,
		`spec.count: "1"`:    false,
		"spec.text: 1":       false,
		"spec.paused: false": true,
		"spec.other: false":  false,
		`spec.blank: ""`:     true,
		`spec.other: ""`:     false,

		"spec.other: null":  true,
		"spec.paused: null": false,
		"spec.blank: null":  false,
		"spec.none: null":   false,

		"spec.map: {a: 1}":       true,
		"spec.map: {a: 1, c: 3}": false,
		"spec.map: {b: null}":    false,
		"spec.map: {}":           false,
		"spec.none: {}":          true,
		"spec.other: {}":         false,
		"spec.other: {a: null}":  false,

		"spec.list: [a, b]":    true,
		"spec.list: [b, a]":    false,
		"spec.list: [a]":       false,
		"spec.list: [a, b, c]": false,
		"spec.empty: []":       true,
		"spec.other: []":       false,
		"status.conditions: [{type: Ready}, {type: Degraded}]": true,

		"spec.lines: o…o":  true,
		"spec.lines: …two": true,
		"spec.lines: one":  false,
		"spec.lines: two":  false,
		"spec.lines: o.*":  false,
		"spec.other: …":    false,
	} {
		if err := checkFields([]string{"    " + line}, object); (err == nil) != holds {
			t.Errorf("%s: want it to hold: %t; got %v", line, holds, err)
		}
	}
}
