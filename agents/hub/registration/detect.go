package registration

import (
	"fmt"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Detector labels a cluster with its vendor, cloud, ID and version, once it has reported its claims.
// The same process deletes the actions that have been answered.
var Detector = reconcile.Agent{Name: "cluster-info", Start: func(env *reconcile.Env) []reconcile.Controller {
	hasClaims := func(c kube.Change) bool {
		return c.New.Live() && len(kube.As[api.ClusterStatus](c.New.Status).Claims) > 0
	}
	return withFootprint(env, infoControllers, reconcile.Controller{
		Reconcile: reconcile.Once(func(key kube.Key) error { return detect(env, key) }),
		Watches:   []reconcile.Watch{reconcile.Self(api.ManagedCluster).Where(hasClaims)},
	}, actionCollector(env))
}}

// autoDetect is the value of a label that asks to be detected. Any other value, or none, stays.
const autoDetect = "auto-detect"

func detect(env *reconcile.Env, key kube.Key) error {
	cluster := env.API.Get(api.ManagedCluster, key)
	if !cluster.Live() {
		return nil
	}
	status, next := kube.As[api.ClusterStatus](cluster.Status), cluster
	label := func(name, value string) {
		if value != "" && cluster.Labels[name] != value {
			next = next.WithLabels(map[string]string{name: value})
		}
	}
	if cluster.Labels["vendor"] == autoDetect {
		label("vendor", status.Claim(api.ProductClaim))
	}
	if platform := status.Claim(api.PlatformClaim); cluster.Labels["cloud"] == autoDetect && platform != "" {
		label("cloud", api.CloudOf(platform))
	}
	label("clusterID", status.Claim(api.IDClaim))
	version := status.Claim(api.VersionClaim)
	label("openshiftVersion", version)
	numbers := strings.SplitN(version, ".", 3)
	label("openshiftVersion-major", numbers[0])
	if len(numbers) > 1 {
		label("openshiftVersion-major-minor", numbers[0]+"."+numbers[1])
	}
	if next == cluster {
		return nil
	}
	if cluster.Labels["clusterID"] != next.Labels["clusterID"] {
		noteReplaced(env, cluster, next)
	}
	return reconcile.Err(env.API.Update(next))
}

// noteReplaced tells of version labels that a cluster came with, because they do not set the version of its SNO.
func noteReplaced(env *reconcile.Env, given, detected *kube.Object) {
	for _, name := range kube.Keys(given.Labels) {
		if strings.HasPrefix(name, "openshiftVersion") && given.Labels[name] != detected.Labels[name] {
			sentence := fmt.Sprintf("The SNOs run OpenShift %s, so the hub replaced the label %s=%s after the join.",
				detected.Labels["openshiftVersion"], name, given.Labels[name])
			env.World.Log(reconcile.Note{Topic: reconcile.Assumed, Object: sentence})
		}
	}
}
