package observe

import (
	"testing"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

func TestAClusterArrivesOnceAndIsGoneWithItsLastObject(t *testing.T) {
	for _, order := range [][]*kube.Kind{{api.Namespace, api.ManagedCluster}, {api.ManagedCluster, api.Namespace}} {
		t.Run(order[0].Name, func(t *testing.T) {
			r := newRig(t)
			r.at(time.Second)
			r.hub.put(api.Secret, "sno1/pull")
			r.wantNone()
			r.hub.put(order[0], "sno1")
			r.want("sno1", &history.Arrival{State: history.Applied})
			r.hub.put(order[1], "sno1")
			r.wantNone()
			r.hub.put(order[0], "sno1", deleting)
			r.want("sno1", &history.Arrival{State: history.Removing})
			r.hub.remove(order[0], "sno1")
			r.wantNone()
			r.hub.remove(order[1], "sno1")
			r.want("sno1", &history.Arrival{State: history.Gone})
		})
	}
}

func TestManagedCluster(t *testing.T) {
	r := newRig(t)
	object := ref(api.ManagedCluster, "sno1")
	r.hub.put(api.Namespace, "sno1")
	r.Flush()
	r.hub.put(api.ManagedCluster, "sno1", status(conditions(api.Available+" True", api.ClockSynced+" True")))
	r.want("sno1", &history.Available{Status: "True", Object: object})
	r.hub.put(api.ManagedCluster, "sno1", status(conditions(api.Available+" True AnotherReason")), label("ztp-running", ""))
	r.wantNone()
	r.hub.put(api.ManagedCluster, "sno1", status(conditions(api.Available+" Unknown", api.ClockSynced+" False")), label("ztp-done", ""))
	r.want("sno1", &history.Available{Status: "Unknown", Object: object}, &history.ClockSync{Status: "False", Object: object}, &history.Done{State: history.Created, Object: object})
	r.hub.put(api.ManagedCluster, "sno1", status(conditions(api.Available+" Unknown", api.ClockSynced+" True")))
	r.want("sno1", &history.ClockSync{Object: object}, &history.Done{Object: object})
	r.hub.remove(api.ManagedCluster, "sno1")
	r.want("sno1", &history.Arrival{State: history.Removing})
}

func TestClusterInstance(t *testing.T) {
	r := newRig(t)
	object := ref(api.ClusterInstance, "sites/second")
	put := func(each ...string) { r.hub.put(api.ClusterInstance, "sites/second", status(conditions(each...))) }
	put()
	r.want("sno2", &history.Arrival{State: history.Applied}, &history.Instance{Status: history.Created, Object: object})
	put("ClusterInstanceValidated False Failed no such Secret", "RenderedTemplates True")
	r.want("sno2", &history.Instance{Status: "False", Condition: "ClusterInstanceValidated", Message: "no such Secret", Object: object})
	put("ClusterInstanceValidated True", "RenderedTemplates True")
	r.want("sno2", &history.Instance{Status: "True", Condition: "RenderedTemplates", Object: object})
	put("ClusterInstanceValidated True", "RenderedTemplates True", "Provisioned False InProgress")
	r.wantNone()
	put("ClusterInstanceValidated True", "RenderedTemplates True", "Provisioned True")
	r.want("sno2", &history.Instance{Status: "True", Condition: "Provisioned", Object: object})
}

func TestInstall(t *testing.T) {
	r := newRig(t)
	for _, kind := range []*kube.Kind{api.AgentClusterInstall, api.ImageClusterInstall} {
		object := ref(kind, "sno1/install")
		put := func(each ...string) { r.hub.put(kind, "sno1/install", status(conditions(each...))) }
		put()
		r.want("sno1", &history.Install{State: history.Created, Object: object})
		put("Completed False InProgress at 10%", "Failed False")
		r.want("sno1", &history.Install{State: history.Running, Reason: "InProgress", Object: object})
		put("Completed False InProgress at 20%")
		r.wantNone()
		put("Completed False TimedOut it took too long", "Failed True")
		r.want("sno1", &history.Install{State: history.Failed, Reason: "TimedOut", Message: "it took too long", Object: object})
		put("Completed True Done at last", "Failed True")
		r.want("sno1", &history.Install{State: history.Complete, Reason: "Done", Object: object})
		r.hub.remove(kind, "sno1/install")
		r.hub.put(kind, "default/nobodys")
		r.wantNone()
	}
}

func TestHost(t *testing.T) {
	r := newRig(t)
	object := ref(api.BareMetalHost, "sno1/host")
	r.hub.put(api.BareMetalHost, "sno1/host")
	r.wantNone()
	r.hub.put(api.BareMetalHost, "sno1/host", status("provisioning: {state: registering}, errorType: registration error, errorMessage: no answer, errorCount: 2"))
	r.want("sno1", &history.Host{State: "registering", ErrorType: "registration error", ErrorMessage: "no answer", ErrorCount: 2, Object: object, ExternallyProvisioned: "absent"})
	r.hub.put(api.BareMetalHost, "sno1/host", "spec: {externallyProvisioned: false}", status("provisioning: {state: inspecting}"))
	r.want("sno1", &history.Host{State: "inspecting", Object: object, ExternallyProvisioned: "false"})
	r.hub.put(api.BareMetalHost, "sno1/host", "spec: {externallyProvisioned: true}", status("provisioning: {state: inspecting}, poweredOn: true"))
	r.wantNone()
}

func TestAnAgentIsDiscoveredOnce(t *testing.T) {
	r := newRig(t)
	r.hub.put(api.Agent, "sno1/agent")
	r.want("sno1", &history.Discovery{State: history.Created, Object: ref(api.Agent, "sno1/agent")})
	r.hub.put(api.Agent, "sno1/agent", "spec: {approved: true}")
	r.hub.remove(api.Agent, "sno1/agent")
	r.wantNone()
}

func TestClaim(t *testing.T) {
	r := newRig(t)
	claim := func(state, reason string) *history.Claim {
		return &history.Claim{State: state, Reason: reason, Object: ref(api.ClusterClaim, "pools/sno1"), Lifetime: 3_600_000}
	}
	const unassigned, assigned = "spec: {clusterPoolName: pool}", "spec: {clusterPoolName: pool, namespace: pool-x}"
	r.hub.put(api.ClusterPool, "pools/pool", "spec: {claimLifetime: {default: 1h}}")
	r.hub.put(api.ClusterClaim, "pools/sno1", unassigned)
	r.want("sno1", &history.Arrival{State: history.Applied}, claim(history.Created, ""))
	r.hub.put(api.ClusterClaim, "pools/sno1", unassigned, status(conditions("Pending True NoClusters")))
	r.want("sno1", claim(history.Created, "NoClusters"))
	r.hub.put(api.ClusterClaim, "pools/sno1", unassigned, status(conditions("Pending True NoClusters still none")))
	r.wantNone()
	r.hub.put(api.ClusterClaim, "pools/sno1", assigned, status(conditions("Pending True ClusterAssigned")))
	r.want("sno1", claim(history.Assigned, "ClusterAssigned"))
	r.hub.put(api.ClusterClaim, "pools/sno1", assigned, status(conditions("Pending False ClusterClaimed")))
	r.want("sno1", claim(history.Served, "ClusterClaimed"))
	r.hub.put(api.ClusterClaim, "pools/sno1", assigned, status(conditions("Pending False ClusterClaimed")), deleting)
	r.want("sno1", claim(history.Removing, "ClusterClaimed"))
	r.hub.remove(api.ClusterClaim, "pools/sno1")
	r.want("sno1", claim(history.Gone, ""))
}
