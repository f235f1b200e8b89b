package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func TestRealSpokeHasItsGroupsShape(t *testing.T) {
	t.Parallel()
	const cell = `{apiVersion: example.net/v1, kind: Cell, metadata: {name: "%s", namespace: radio}, status: {state: OnAir}}`
	const version = "{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}, status: {desired: {version: 4.18.2}%s}}"
	const console = "{apiVersion: v1, kind: Namespace, metadata: {name: openshift-console}}"
	has := testkit.Policy{Name: "has", Objects: []string{fmt.Sprintf(cell, "sno00001"), fmt.Sprintf(version, "")}}
	lacks := testkit.Policy{Name: "lacks", Objects: []string{console}}
	dir := testkit.Folder(t,
		"test.yaml", testkit.Scenario("hub: embedded", quick, "realSpokes: {clusters: sno00001}",
			"fleet: [{name: sno, count: 1, install: preinstalled, objects: [objects.yaml]}]"),
		"objects.yaml", fmt.Sprintf(cell, "${cluster}")+"\n---\n"+fmt.Sprintf(version, ", capabilities: {enabledCapabilities: [Ingress]}"),
		"p.yaml", has.String()+"---\n"+strings.ReplaceAll(lacks.String(), "musthave", "mustnothave"))
	_, said := runPaced(t, 0, filepath.Join(dir, "test.yaml"))
	testkit.Contains(t, said, "sno00001 is a real spoke")
}
