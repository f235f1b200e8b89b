package siteconfig

import (
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// These functions serve the timeline, which supplies what a ClusterInstance names. No transcript reaches all of them.

func clusterInstance(spec string) *kube.Object {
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

func TestPrerequisitesAreAllThatAnInstanceNames(t *testing.T) {
	t.Parallel()
	objects := Prerequisites(clusterInstance(`{
		"clusterImageSetNameRef": "openshift",
		"pullSecretRef": {"name": "pull-secret"},
		"extraManifestsRefs": [{"name": "extras"}],
		"nodes": [
			{"bmcCredentialsName": {"name": "bmc1"}, "hostRef": {"namespace": "inventory"}},
			{"bmcCredentialsName": {"name": "bmc2"}}
		]}`))
	wantObjects(t, objects,
		"ClusterImageSet openshift", "Secret sites/pull-secret", "ConfigMap sites/extras", "Secret inventory/bmc1", "Secret sites/bmc2")
	if kube.Text(objects[0].Spec.Tree(), "releaseImage") == "" {
		t.Error("the ClusterImageSet has no releaseImage, which Hive's CRD requires")
	}
}

func TestOnlyOwnTemplatesAreCopiedElsewhere(t *testing.T) {
	t.Parallel()
	own := Templates(release.Table(release.Default))
	objects := TemplatesElsewhere(clusterInstance(`{
		"templateRefs": [
			{"name": "ai-cluster-templates-v1", "namespace": "rhacm"},
			{"name": "ibi-cluster-templates-v1", "namespace": "open-cluster-management"},
			{"name": "ibi-node-templates-v1"},
			{"name": "users-templates", "namespace": "rhacm"}
		],
		"nodes": [{"templateRefs": [{"name": "ai-node-templates-v1", "namespace": "siteconfig"}]}]}`), own)
	wantObjects(t, objects,
		"Namespace rhacm", "ConfigMap rhacm/ai-cluster-templates-v1", "Namespace siteconfig", "ConfigMap siteconfig/ai-node-templates-v1")
	if !objects[1].Rest.Equal(own[0].Rest) {
		t.Error("the copy does not hold the operator's templates")
	}
	if own[0].Namespace != Namespace {
		t.Errorf("the operator's own ConfigMap has moved to %s", own[0].Namespace)
	}
}

func TestRenderNamesAMissingConfigMap(t *testing.T) {
	t.Parallel()
	instance := clusterInstance(`{"templateRefs": [{"name": "no-such-templates", "namespace": "sites"}]}`)
	_, err := Render(&reconcile.Site{}, instance, func(kube.Key) *kube.Object { return nil })
	if err == nil || !strings.Contains(err.Error(), `"no-such-templates" not found`) {
		t.Fatalf("got %v, want an error that names the ConfigMap", err)
	}
}
