package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func TestRealSpokeHasTheSameAdmission(t *testing.T) {
	t.Parallel()
	const tuned = "{apiVersion: tuned.openshift.io/v1, kind: Tuned, metadata: {namespace: default, name: "
	const rule = "admission: [{apiVersion: v1, kind: ConfigMap, rules: [{when: \"object.metadata.name == 'site'\", require: 'false', field: data.key, message: no site}]}]"
	var policies string
	for name, object := range map[string]string{
		"overlap": `{apiVersion: performance.openshift.io/v2, kind: PerformanceProfile, metadata: {name: du}, spec: {cpu: {reserved: "0-2", isolated: "2-7"}}}`,
		"slip":    tuned + "slip}, spec: {Recommend: []}}",
		"own":     testkit.ConfigMap("site", "a"),
		"sound":   tuned + "sound}, spec: {recommend: []}}",
	} {
		policies += testkit.Policy{Name: name, Enforce: true, Objects: []string{object}}.String()
	}
	dir := testkit.Folder(t, "p.yaml", policies, "test.yaml", testkit.Scenario("hub: embedded", strings.Replace(quick, "20m", "3m", 1), "realSpokes: {clusters: sno00001}",
		"fleet: [{name: sno, count: 1, install: preinstalled}]", rule))
	out, _ := runPaced(t, 1, filepath.Join(dir, "test.yaml"))
	var found string
	for _, finding := range resultIn(t, out).Findings {
		found += finding.Message + "\n"
	}
	testkit.Contains(t, found, "reserved and isolated cpus overlap: [2]", `unknown field "spec.Recommend" (did you mean "recommend"?)`, `data.key: Invalid value: "a": no site`)
}
