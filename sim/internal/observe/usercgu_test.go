package observe

import (
	"testing"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

func TestAUsersCGUIsRecordedAsAWholeWhenItsStandingChanges(t *testing.T) {
	r := newRig(t)
	const spec = "spec: {managedPolicies: [a], blockingCRs: [{namespace: default, name: first}], remediationStrategy: {timeout: 30}}"
	stands := func(state, reason string, order ...string) *history.UserCGU {
		return &history.UserCGU{
			Object: ref(api.CGU, "default/mine"), State: state, Reason: reason, Order: order,
			Managed: []string{"a"}, Blockers: []history.Ref{ref(api.CGU, "default/first")}, Timeout: history.TimeOf(30 * time.Minute),
		}
	}
	r.hub.put(api.CGU, "default/mine", spec)
	r.want("", stands(history.Created, ""))
	r.hub.put(api.CGU, "default/mine", spec, status(conditions("Progressing False MissingBlockingCR")))
	r.want("", stands(history.Waiting, "MissingBlockingCR"))
	const planned = "managedPoliciesForUpgrade: [{namespace: ztp, name: a}]"
	r.hub.put(api.CGU, "default/mine", spec, status(planned, conditions("Progressing True")))
	r.want("", stands(history.Running, "", "ztp.a"))
	r.hub.put(api.CGU, "default/mine", spec, status(planned, "status: {currentBatch: 2}", conditions("Progressing True")))
	r.wantNone()
	r.hub.remove(api.CGU, "default/mine")
	r.want("", &history.UserCGU{Object: ref(api.CGU, "default/mine"), State: history.Gone})
}

func TestTheSelectorsOfAnInvalidCGUAreRecordedIfNoClusterMeetsThem(t *testing.T) {
	r := newRig(t)
	invalid := status(conditions("Validated False"))
	r.hub.put(api.ManagedCluster, "sno1", "metadata: {labels: {common: 'true'}}")
	r.hub.put(api.CGU, "default/bare", "spec: {clusterSelector: [common], clusterLabelSelectors: [{matchLabels: {a: b}}]}", invalid)
	r.hub.put(api.CGU, "default/met", "spec: {clusterSelector: [common=true]}", invalid)
	r.Flush()
	r.Close()
	r.want("", &history.UserCGU{
		Object: ref(api.CGU, "default/bare"), State: history.Invalid, Timeout: history.TimeOf(4 * time.Hour), Selector: `common="" or a=b`,
	})
}

func TestADefinitionTellsWhatTripsTALMUp(t *testing.T) {
	r := newRig(t)
	read := func(more, object string) history.TALMReading {
		template := "{objectDefinition: {kind: ConfigurationPolicy, metadata: {name: c}, spec: {object-templates: [{objectDefinition: {" + object + "}}]}}}"
		return r.whollyDefined("spec: {" + more + "policy-templates: [" + template + "]}").TALM
	}
	same(t, history.TALMReading{}, read("", "kind: ConfigMap"))
	same(t, history.TALMReading{MetadataKept: true}, read("copyPolicyMetadata: false, ", "kind: ConfigMap"))
	same(t, history.TALMReading{SetsVersion: true}, read("", "kind: ClusterVersion, spec: {channel: stable}"))
	same(t, history.TALMReading{Templated: "ptp/{{hub .N hub}}"}, read("", "apiVersion: a/v1, kind: Subscription, metadata: {namespace: ptp, name: '{{hub .N hub}}'}, spec: {}"))
	same(t, history.TALMReading{PrecachePanic: "the CatalogSource has no spec in entry 1 in the object-templates of ConfigurationPolicy c"}, read("", "kind: CatalogSource"))
	same(t, history.TALMReading{Panic: "its dependency on b has no namespace key"}, read("dependencies: [{name: b}], ", "kind: ConfigMap"))
	same(t, history.TALMReading{Invalid: "template 1 has no metadata"}, r.whollyDefined(holding("{objectDefinition: {spec: {}}}")).TALM)
}
