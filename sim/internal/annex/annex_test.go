package annex

import (
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/testkit"
)

var (
	widget = kube.NewKind("example.com/v1", "Widget", "", true)
	key    = kube.Key{Namespace: "shop", Name: "a"}
)

// newHub returns a hub with the namespace shop. Both of its parts serve Widgets, which are the annex's.
func newHub(t *testing.T) (whole *kube.Client, server, beside *fakecluster.Cluster) {
	t.Helper()
	kinds := kube.NewKinds(api.Builtin, []*kube.Kind{widget})
	server = fakecluster.New(kinds, &clock.Stepped{})
	beside = fakecluster.New(kinds, &clock.Stepped{})
	hub := New(server, api.Builtin, beside)
	server.OnChange = hub.Follow
	whole = &kube.Client{Reader: hub, Handler: hub.Handle}
	testkit.Check(t, whole.Ensure(api.Namespace.New("", key.Namespace)))
	return whole, server, beside
}

func TestEachKindHasOneHome(t *testing.T) {
	whole, server, beside := newHub(t)
	for kind, onServer := range map[*kube.Kind]bool{api.ConfigMap: true, widget: false} {
		testkit.Check(t, whole.Ensure(kind.New(key.Namespace, key.Name)))
		if whole.Get(kind, key) == nil || len(whole.List(kind, "")) != 1 {
			t.Errorf("the hub does not show its one %s", kind.Name)
		}
		if (server.Get(kind, key) != nil) != onServer || (beside.Get(kind, key) != nil) == onServer {
			t.Errorf("the %s is not in its own part alone", kind.Name)
		}
	}
	var stored []string
	for _, kind := range whole.Stored() {
		stored = append(stored, kind.Name)
	}
	slices.Sort(stored)
	if want := []string{"ConfigMap", "Namespace", "Widget"}; !slices.Equal(stored, want) {
		t.Errorf("stored kinds: got %v, want %v", stored, want)
	}
}

func TestTheAnnexHasOnlyTheServersNamespaces(t *testing.T) {
	whole, _, _ := newHub(t)
	testkit.Check(t, whole.Ensure(widget.New("shop", "a")))
	if err := whole.Ensure(widget.New("nowhere", "a")); err == nil {
		t.Error("a Widget was stored in a namespace that does not exist")
	}
}
