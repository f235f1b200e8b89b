package operators_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/catalog"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/kube"
)

func kindsOf(crds []*kube.Object) (names []string) {
	for _, kind := range api.AllDefined(crds) {
		names = append(names, kind.Name)
	}
	return names
}

func TestAChannelBringsOnlyItsOwnKinds(t *testing.T) {
	set := operators.NewSet([]operators.Operator{{Package: "widgets", Kinds: []operators.Kind{
		{APIVersion: "example.com/v1", Kind: "Widget"},
		{APIVersion: "example.com/v1", Kind: "Gadget", NotOnChannels: []string{"stable-5.*"}},
	}}})
	for channel, want := range map[string][]string{"stable-5.9": {"Widget"}, "stable-6.0": {"Widget", "Gadget"}, "": {"Widget", "Gadget"}} {
		if got := kindsOf(set.CRDs("widgets", channel)); !slices.Equal(got, want) {
			t.Errorf("channel %q: got %v, want %v", channel, got, want)
		}
	}
	if !set.Facts("widgets", "4.21").Known || set.Facts("gizmos", "4.21").Known {
		t.Error("only a package that an operator describes is known")
	}
}

func TestFactsFollowTheVersionAndTheScenario(t *testing.T) {
	set := operators.NewSet([]operators.Operator{{Package: "ptp-operator", Channels: []string{"fast-*"}, InstallModes: []operators.InstallMode{api.AllNamespaces}}})
	for minor, want := range map[string]string{"4.9": "stable", "4.15": "stable", "4.17": "stable-6.0", "4.20": "stable-6.2", "5.0": "stable-6.5"} {
		if got := set.Facts("cluster-logging", minor).DefaultChannel; got != want {
			t.Errorf("logging on %s: got %s, want %s", minor, got, want)
		}
	}
	ptp := set.Facts("ptp-operator", "4.21")
	for channel, want := range map[string]bool{"stable": true, "fast-12": true, "fast-": false, "fast-x": false, "fast-*": false, "Stable": false} {
		if ptp.HasChannel(channel) != want {
			t.Errorf("has the channel %s: want %t", channel, want)
		}
	}
	if !slices.Equal(ptp.InstallModes, []operators.InstallMode{api.AllNamespaces}) {
		t.Errorf("the scenario's install modes lost to %v", ptp.InstallModes)
	}
}

func TestNearestPackage(t *testing.T) {
	set := operators.NewSet(nil)
	for name, want := range map[string]string{
		"ptp": "ptp-operator", "ptp-operator-subscription": "ptp-operator", "ptp-opertaor": "ptp-operator", "sriov-nettwork-operator": "sriov-network-operator",
		"oadp-operator": "redhat-oadp-operator", "odf-operator": "", "mtv-operator": "", "compliance-operator": "",
	} {
		if got := set.NearestPackage(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestACatalogDecidesKindsAndTheInputTheirScope(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index.yaml")
	err := os.WriteFile(path, []byte(`
kind: PackageManifest
status:
  packageName: ptp-operator
  defaultChannel: stable
  channels:
    - {name: bare, currentCSV: ptp.v1, currentCSVDesc: {version: 1.0.0}}
    - name: stable
      currentCSV: ptp.v2
      currentCSVDesc:
        version: 2.0.0
        customresourcedefinitions:
          owned: [{name: ptpconfigs.ptp.openshift.io, version: v1, kind: PtpConfig}, {name: clocks.ptp.openshift.io, version: v1, kind: Clock}]
`), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	index, err := catalog.Read(path, func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	set := operators.NewSet(nil)
	set.AddCatalog("registry.example.com/*:v?", index, func(*kube.Kind) bool { return true })
	p := set.Offer("mirror", "registry.example.com/edge/index:v2", "ptp-operator").Package
	kinds := api.AllDefined(p.Channel("stable").Head().CRDs)
	if len(kinds) != 2 || !kinds[0].Namespaced || kinds[1].Namespaced {
		t.Errorf("want PtpConfig as it is known and Clock as it is used, got %v", kindsOf(p.Channel("stable").Head().CRDs))
	}
	if got := kindsOf(p.Channel("bare").Head().CRDs); !slices.Contains(got, "PtpOperatorConfig") {
		t.Errorf("a bundle that names no kind got %v", got)
	}
	if offer := set.Offer("mirror", "registry.example.com/index:v2", "radio"); offer.Assumed || offer.Package != nil {
		t.Errorf("a package that the index lacks: %+v", offer)
	}
	if offer := set.Offer("mirror", "registry.example.com/index:v22", "radio"); !offer.Assumed {
		t.Error("another image is not assumed")
	}
}

func TestDefaultCatalogsFollowTheVersion(t *testing.T) {
	if before, after := operators.DefaultCatalogs("4.21"), operators.DefaultCatalogs("4.22"); len(before) != 4 || len(after) != 3 {
		t.Errorf("got %d and %d", len(before), len(after))
	}
}
