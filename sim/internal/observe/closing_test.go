package observe

import (
	"testing"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

func TestOnlyTheLastRenewalOfAClustersLeaseIsRecorded(t *testing.T) {
	r := newRig(t)
	renew := func(key, stamp string) {
		r.hub.put(api.Lease, key, "spec: {renewTime: '2026-01-01T00:"+stamp+":00.000000Z'}")
	}
	const first, second = "sno1/managed-cluster-lease", "sno2/managed-cluster-lease"
	r.at(time.Minute)
	renew(first, "01")
	renew(second, "01")
	r.Close()
	r.wantNone() // the hub made them, and nobody has renewed

	renew(first, "30")
	r.at(10 * time.Minute)
	renew(first, "08")
	renew(second, "13")
	r.at(20 * time.Minute)
	for range 2 {
		renew("sno1/an-addon", "20")
		renew("stranger/managed-cluster-lease", "20")
	}
	r.hub.remove(api.Lease, second)
	r.wantNone()
	r.Close()
	r.want("", &history.Lease{Seen: r.now("sno1"), Renewed: 600_000, Skew: 120_000}, &history.Lease{Seen: r.now("sno2"), Renewed: 600_000, Skew: 180_000})
}

func TestLeftoversAreWhatHoldsARemoval(t *testing.T) {
	r := newRig(t)
	r.hub.put(api.ClusterInstance, "sno1/sno1", deleting)
	r.hub.put(api.ManagedCluster, "sno1", deleting)
	r.hub.put(api.BareMetalHost, "sno1/host", deleting)
	r.hub.put(api.Secret, "sno1/live")
	r.hub.put(api.ClusterImageSet, "nobodys", deleting)
	r.hub.put(api.Secret, "sno2/of-a-cluster-that-stays", deleting)
	r.Flush()
	r.Close()
	leftover := func(object history.Ref) *history.Leftover {
		return &history.Leftover{Object: object, Finalizers: "a/x, b/y"}
	}
	r.want("sno1", leftover(ref(api.ManagedCluster, "sno1")), leftover(ref(api.BareMetalHost, "sno1/host")), leftover(ref(api.ClusterInstance, "sno1/sno1")))

	r.hub.remove(api.ManagedCluster, "sno1")
	r.hub.remove(api.BareMetalHost, "sno1/host")
	r.Flush()
	r.Close()
	r.want("sno1", leftover(ref(api.ClusterInstance, "sno1/sno1")))
}

func TestReachHasEachRouteOfAPolicy(t *testing.T) {
	r := newRig(t)
	r.hub.put(api.Policy, "ztp/a")
	r.hub.put(api.PlacementRule, "ztp/edge", "spec: {clusterSelector: {matchLabels: {site: edge}}}")
	r.hub.put(api.Placement, "ztp/far", "spec: {predicates: [{requiredClusterSelector: {labelSelector: {matchLabels: {site: far}}}}]}",
		status(conditions("PlacementSatisfied False NoManagedClusterSetBindings")))
	r.bind("b1", "a", "PlacementRule", "edge")
	r.bind("b2", "a", "Placement", "far")
	r.bind("b3", "a", "Placement", "edge")
	r.Flush()
	r.Close()
	r.want("", &history.Reach{Policy: "ztp.a", Routes: []history.Route{
		{Binding: ref(api.PlacementBinding, "ztp/b1"), Placement: ref(api.PlacementRule, "ztp/edge"), Selector: "site=edge"},
		{Binding: ref(api.PlacementBinding, "ztp/b2"), Placement: ref(api.Placement, "ztp/far"), Selector: "site=far", Reason: "NoManagedClusterSetBindings"},
		{Binding: ref(api.PlacementBinding, "ztp/b3"), Placement: ref(api.Placement, "ztp/edge"), Missing: true},
	}})
}

func TestReachCountsPastBindingsAndThoseOfOtherShards(t *testing.T) {
	r := newRig(t)
	r.hub.put(api.Policy, "ztp/a")
	r.bind("a", "a", "PlacementRule", "rule")
	r.decide("sno1", "sno3", "stranger")
	r.Flush()
	r.hub.remove(api.PlacementBinding, "ztp/a")
	r.Flush()
	r.Close()
	r.want("", &history.Reach{Policy: "ztp.a", Bindings: 2})
}

func TestReachIsOfTheUsersPoliciesOnly(t *testing.T) {
	r := newRig(t)
	r.hub.put(api.Policy, "sno1/ztp.a", replicaLabel)
	r.hub.put(api.Policy, "ztp/copy", label(api.CopyOfLabel, "a"))
	r.hub.put(api.Policy, "ztp/labelled", label(api.RunLabel, "run"))
	r.hub.put(api.Policy, "ztp/plain")
	r.Flush()
	r.Close()
	r.want("", &history.Reach{Policy: "ztp.labelled"}, &history.Reach{Policy: "ztp.plain"})
	r.plan.Hub = "external"
	r.Close()
	r.want("", &history.Reach{Policy: "ztp.labelled"})
}
