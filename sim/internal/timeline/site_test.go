package timeline

import (
	"strings"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

// loadPattern loads two copies of the built-in site, edited by pairs of texts.
func loadPattern(t *testing.T, lines string, pairs ...string) *bench {
	t.Helper()
	site := strings.NewReplacer(pairs...).Replace(testkit.Read(t, "../../../scenarios/builtin/sites/assisted.yaml"))
	return load(t, "fleet: [{name: sno, count: 2, pattern: site.yaml}]\n"+lines, "site.yaml", site)
}

func TestTheInputsOwnObjectsComeBeforeStandInsAndMayBeShared(t *testing.T) {
	t.Parallel()
	b := loadPattern(t, "timeline: [{at: 1m, clusters: sno00001, remove: true}]")
	imageSet := kube.Text(b.Own[0].Instance.Spec.Tree(), "clusterImageSetNameRef")
	for i := range b.Own {
		m := &b.Own[i]
		m.Needs = nil
		for _, o := range testkit.Objects(t, strings.NewReplacer("CLUSTER", m.Name, "SET", imageSet).Replace(`
{apiVersion: v1, kind: Secret, metadata: {name: pull-secret, namespace: CLUSTER, labels: {from: git}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: templates, namespace: shared}}
---
{apiVersion: hive.openshift.io/v1, kind: ClusterImageSet, metadata: {name: SET}, spec: {releaseImage: from-git}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: CLUSTER, labels: {from: git}}}`)) {
			m.Needs = append(m.Needs, manifest.Manifest{Object: o})
		}
	}
	b.until(0).only("ClusterImageSet", "ConfigMap").wrote("0s hub create ConfigMap shared/templates", "0s hub create ClusterImageSet "+imageSet)
	b.holds(b.hub, api.ClusterImageSet, "", imageSet, "from-git")
	b.holds(b.hub, api.Namespace, "", "sno00002", `"from":"git"`)
	b.holds(b.hub, api.Secret, "sno00002", "pull-secret", `"from":"git"`)
	b.holds(b.hub, api.Secret, "sno00002", "bmc-secret")
	b.until(time.Hour).wrote("1m0s hub delete ClusterInstance sno00001/sno00001", "1m0s hub delete Namespace sno00001")
}

func TestAStandInImageSetHasTheClustersVersion(t *testing.T) {
	t.Parallel()
	b := load(t, "fleet: [{name: sno, count: 1, version: 4.18.3}]")
	b.arrived().holds(b.hub, api.ClusterImageSet, "", kube.Text(b.Own[0].Instance.Spec.Tree(), "clusterImageSetNameRef"), ":4.18.3-x86_64")
}

func TestTemplatesAreCopiedOnlyToWhereTheOperatorIsAssumed(t *testing.T) {
	t.Parallel()
	b := loadPattern(t, "", "namespace: open-cluster-management", "namespace: rhacm").arrived()
	b.holds(b.hub, api.ConfigMap, "rhacm", "ai-node-templates-v1", "BareMetalHost")
	loadPattern(t, "", "namespace: open-cluster-management", "namespace: open-cluster-managemetn").until(0).only("ConfigMap").wrote()
}

func TestBeforeTheOperatorASiteThatDoesNotRenderIsHandedToTheHub(t *testing.T) {
	t.Parallel()
	b := loadPattern(t, "release: acm-2.7", "ai-node-templates-v1", "no-such-templates")
	b.until(time.Hour).only("ClusterInstance", "ClusterDeployment").wrote(
		"0s hub create ClusterInstance sno00001/sno00001",
		"0s hub create ClusterInstance sno00002/sno00002",
	)
}
