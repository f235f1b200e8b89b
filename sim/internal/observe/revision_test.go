package observe

import (
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// These controllers spell what they pass on in their own way, as real ones and their CRDs' defaults do.
func TestAChangeIsFollowedThroughControllersThatRespellIt(t *testing.T) {
	r := newRig(t)
	r.Preview = func(_ kube.Reader, root *kube.Object, _ string) (*kube.Part, []tmpl.Read) { return root.Spec, nil }
	spec := func(severity, more string) string {
		return "spec: {" + more + "policy-templates: [{objectDefinition: {apiVersion: policy.open-cluster-management.io/v1, kind: ConfigurationPolicy, " +
			"metadata: {name: c}, spec: {severity: " + severity + "}}}]}"
	}
	const propagated = "hubTemplateOptions: {}, "
	replica := func(severity string) {
		r.hub.put(api.Policy, "sno1/ztp.a", label(api.RootPolicyLabel, "ztp.a"), spec(severity, propagated))
	}
	local := func(severity string) {
		r.sno.put(api.Policy, "sno1/ztp.a", spec(severity, propagated+"disabled: false, "))
	}
	template := func(severity, evaluated string) {
		r.sno.put(api.ConfigurationPolicy, "sno1/c", "metadata: {generation: 1, labels: {"+api.ParentPolicyLabel+": ztp.a}}",
			"spec: {pruneObjectBehavior: None, severity: "+severity+"}", status("lastEvaluatedGeneration: "+evaluated))
	}
	behind := func(want ...string) {
		t.Helper()
		var got []string
		for _, record := range only[*history.Behind](r) {
			got = append(got, record.State)
		}
		same(t, want, got)
	}
	r.hub.put(api.ManagedCluster, "sno1")
	r.hub.put(api.PlacementRule, "ztp/a", status("decisions: [{clusterName: sno1, clusterNamespace: sno1}]"))
	r.hub.put(api.PlacementBinding, "ztp/a", "placementRef: {apiGroup: apps.open-cluster-management.io, kind: PlacementRule, name: a}",
		"subjects: [{apiGroup: policy.open-cluster-management.io, kind: Policy, name: a}]")
	r.hub.put(api.Policy, "ztp/a", spec("low", ""))
	replica("low")
	local("low")
	template("low", "1")
	behind()

	r.hub.put(api.Policy, "ztp/a", label("only", "metadata"), spec("low", ""))
	behind()

	r.hub.put(api.Policy, "ztp/a", spec("high", ""))
	behind(history.BehindAtReplica)
	replica("high")
	behind(history.BehindAtSpoke)
	local("high")
	behind(history.BehindAtTemplate)
	template("high", "1")
	behind(history.BehindAtEvaluation)
	template("high", "2")
	behind("")

	r.hub.put(api.Policy, "ztp/a", spec("medium", ""))
	behind(history.BehindAtReplica)
	r.hub.put(api.Policy, "ztp/a", spec("high", ""))
	behind("")
}
