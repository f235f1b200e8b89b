package tmpl_test

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/tmpl"
)

func TestWhatIsMissingIsToldUnlessTheTemplateHandlesIt(t *testing.T) {
	const zone, site = `index .ManagedClusterLabels "zone"`, `(lookup "v1" "ConfigMap" "default" "a")`
	context := struct{ ManagedClusterLabels map[string]string }{map[string]string{"set": "x", "blank": ""}}
	for text, want := range map[string]string{
		`{{ .ManagedClusterLabels.zone }}`:                                   ".ManagedClusterLabels.zone<no value>",
		`{{ ` + site + `.data.kee }}`:                                        site + ".data.kee<no value>",
		`{{ ` + zone + ` }}`:                                                 zone,
		`{{ printf "a-%s" (` + zone + `) | upper }}`:                         zone,
		`{{ "zone" | index .ManagedClusterLabels | toInt }}`:                 `"zone" | index .ManagedClusterLabels`,
		`{{ .ManagedClusterLabels.zone | toString }}`:                        ".ManagedClusterLabels.zone",
		`{{ ` + site + `.metadata.annotations.x | toInt }}`:                  site + ".metadata.annotations.x",
		`{{ $z := ` + zone + ` }}{{ $y := $z }}{{ $y }}`:                     zone,
		`{{ $l := .ManagedClusterLabels }}{{ index $l "z" }}`:                `index $l "z"`,
		`{{ lookupClusterClaim "zone" }}`:                                    `lookupClusterClaim "zone"`,
		`{{ range until 2 }}{{ index $.ManagedClusterLabels "z" }}{{ end }}`: `index $.ManagedClusterLabels "z"`,

		`{{ index .ManagedClusterLabels "set" }}{{ index .ManagedClusterLabels "blank" }}`: "",
		`{{ ` + zone + ` | default "a" }}{{ default "" .ManagedClusterLabels.zone }}`:      "",
		`{{ if ` + zone + ` }}{{ ` + zone + ` }}{{ end }}`:                                 "",
		`{{ with .ManagedClusterLabels.zone }}{{ . }}{{ end }}`:                            "",
		`{{ empty (` + zone + `) }}{{ or (` + zone + `) "a" }}`:                            "",
		`{{ $z := ` + zone + ` }}{{ if not $z }}none{{ end }}{{ $z }}`:                     "",
		`{{ $z := ` + zone + ` }}{{ $z = "a" }}{{ $z }}`:                                   "",
		`{{ $z := ` + zone + ` }}unused`:                                                   "",
		`{{ $l := .ManagedClusterLabels }}{{ $l = $l.set }}{{ $l }}`:                       "",
		`{{ lookupClusterClaim "zone" | default "a" }}`:                                    "",
		`{{ ` + site + `.metadata.labels | toJson }}`:                                      "",
		"'\n# {{ .ManagedClusterLabels.zone }}\nw: '":                                      "",
	} {
		r := &tmpl.Resolver{Cluster: snoWith(testkit.Objects(t, testkit.ConfigMap("a", "110"))...), Full: true}
		_, err := r.Resolve(kube.OfTree("v: '"+text+"'"), context)
		testkit.Check(t, err)
		var got []string
		for _, absence := range r.Absences {
			got = append(got, absence.Read+absence.Printed)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func snoWith(objects ...*kube.Object) *fakecluster.Cluster {
	cluster := fakecluster.New(kube.NewKinds(api.Builtin, []*kube.Kind{api.SpokeClusterClaim}), &clock.Stepped{})
	cluster.Load(objects...)
	return cluster
}
