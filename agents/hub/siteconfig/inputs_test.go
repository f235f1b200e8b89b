package siteconfig

import (
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// These functions serve the timeline, which supplies what a ClusterInstance names. No transcript reaches all of them.

func instanceOf(spec string) *kube.Object {
	return api.ClusterInstance.New("sites", "site1").WithSpec(kube.OfText([]byte(spec)))
}

func wantObjects(t *testing.T, objects []*kube.Object, want ...string) {
	t.Helper()
	var got []string
	for _, o := range objects {
		got = append(got, o.Kind+" "+o.Key().String())
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestStandInsAreAllThatAnInstanceNames(t *testing.T) {
	t.Parallel()
	objects := StandIns(instanceOf(`{
		"clusterImageSetNameRef": "openshift",
		"pullSecretRef": {"name": "pull-secret"},
		"extraManifestsRefs": [{"name": "extras"}],
		"nodes": [
			{"bmcCredentialsName": {"name": "bmc1"}, "hostRef": {"namespace": "inventory"}},
			{"bmcCredentialsName": {"name": "bmc2"}}
		]}`), "4.20.8")
	wantObjects(t, objects,
		"ClusterImageSet openshift", "Secret sites/pull-secret", "ConfigMap sites/extras", "Secret inventory/bmc1", "Secret sites/bmc2")
	if image := kube.Text(objects[0].Spec.Tree(), "releaseImage"); !strings.HasSuffix(image, ":4.20.8-x86_64") {
		t.Errorf("the ClusterImageSet's releaseImage is %q", image)
	}
}

func TestRenderNamesAMissingConfigMap(t *testing.T) {
	t.Parallel()
	instance := instanceOf(`{"templateRefs": [{"name": "no-such-templates", "namespace": "sites"}]}`)
	_, err := Render(&reconcile.Site{}, instance, func(kind *kube.Kind, key kube.Key) *kube.Object {
		if kind.Is(api.ClusterImageSet) {
			return ImageSet(key.Name)
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), `"no-such-templates" not found`) {
		t.Fatalf("got %v, want an error that names the ConfigMap", err)
	}
}
