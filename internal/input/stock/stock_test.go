package stock

import (
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
)

// Objects are seeded unchecked, so each must be what a server would have stored, whatever is turned off.
func TestAServerTakesEveryObjectAsItIs(t *testing.T) {
	t.Parallel()
	offs := []Off{nil, KnownCapabilities(Version)}
	for _, name := range KnownCapabilities(Version) {
		offs = append(offs, Off{name})
	}
	for _, off := range offs {
		shape := &Shape{Install: &Install{Settings: Settings{Off: off, PartitionsCPUs: true}}}
		server := fakecluster.New(shape.Kinds(Kinds(operators.NewSet(nil))), &clock.Stepped{}).Client("test")
		uids := map[string]bool{}
		for _, o := range shape.Objects("sno1", 0) {
			created, err := server.Do(kube.Request{Verb: kube.Create, Object: manifest.Fresh(o), Strict: true})
			switch {
			case err != nil:
				t.Errorf("without %v, %s %s: %v", off, o.Kind, o.Key(), err)
			case !created.Spec.Equal(o.Spec) || !created.Rest.Equal(o.Rest):
				t.Errorf("a server makes %s of %s", created.JSON(), o.JSON())
			case uids[string(o.UID)]:
				t.Errorf("two objects have the UID %s", o.UID)
			}
			uids[string(o.UID)] = true
		}
	}
}

func TestEachNamespaceOfACapabilityIsAStockOne(t *testing.T) {
	t.Parallel()
	for _, c := range load().Capabilities {
		for _, name := range c.Namespaces {
			if !slices.Contains(load().Namespaces, name) {
				t.Errorf("%s takes away %s, which no SNO has", c.Name, name)
			}
		}
	}
}

func TestAVersionShowsEverywhere(t *testing.T) {
	t.Parallel()
	shape := &Shape{Install: &Install{Settings: Settings{Version: "4.16.3"}}}
	objects := shape.Objects("sno1", 0)
	for _, o := range objects {
		text := string(o.JSON())
		if strings.Contains(text, api.MinorOf(Version)) || o.Kind == "ClusterOperator" && !strings.Contains(text, "4.16.3") {
			t.Errorf("the version is wrong in %s", text)
		}
	}
	kubelet := field(t, objects, "Node", "sno1", "status", "nodeInfo", "kubeletVersion")
	if claim := field(t, objects, "ClusterClaim", api.KubeVersionClaim, "spec", "value"); claim != kubelet || !strings.HasPrefix(kubelet, "v1.29.") {
		t.Errorf("the kubelet is at %s, and the claim says %s", kubelet, claim)
	}
	if labels := shape.Labels(); labels["openshiftVersion"] != "4.16.3" || labels["openshiftVersion-major-minor"] != "4.16" || labels["cloud"] != "BareMetal" {
		t.Errorf("the labels are %v", labels)
	}
}

func TestSNOsShareAllButTheirIdentity(t *testing.T) {
	t.Parallel()
	first, second := Objects("sno1", 0), Objects("sno2", 0)
	for i := range first {
		if first[i] != second[i] && string(first[i].JSON()) == string(second[i].JSON()) {
			t.Errorf("each SNO has its own copy of %s %s", first[i].Kind, first[i].Key())
		}
	}
}

func TestFullVersion(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"4.20": "4.20.0", "v4.20.8": "4.20.8", "4.19.0-rc.2": "4.19.0-rc.2", "5.0": "5.0.0", "4": "", "3.11": "", "4.20.x": "", "4.20.8.1": "", "4.20-rc.1": "",
	} {
		if got := FullVersion(text); got != want {
			t.Errorf("FullVersion(%q) = %q, want %q", text, got, want)
		}
	}
}
