package observe

import (
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

func TestWhatACGUSaysOfAllItsClusters(t *testing.T) {
	const selected, validated = "ClustersSelected True", "Validated True"
	const unselected, invalid, disabled = "ClustersSelected False ClusterNotFound who?", "Validated False NotAllManagedPoliciesExist which?", "Progressing False NotEnabled off"
	for name, c := range map[string]struct {
		conditions []string
		want       history.CGU
	}{
		"new":          {nil, history.CGU{State: history.Created}},
		"validated":    {[]string{selected, validated}, history.CGU{State: history.Created}},
		"not selected": {[]string{unselected, invalid, disabled}, history.CGU{State: history.Waiting, Reason: "ClusterNotFound", Message: "who?"}},
		"invalid":      {[]string{selected, invalid, disabled}, history.CGU{State: history.Invalid, Reason: "NotAllManagedPoliciesExist", Message: "which?"}},
		"not enabled":  {[]string{selected, validated, disabled}, history.CGU{State: history.Waiting, Reason: "NotEnabled", Message: "off"}},
		"progressing":  {[]string{"Progressing True InProgress"}, history.CGU{State: history.Waiting, Reason: "EarlierBatch", Message: "the cluster's batch has not begun"}},
		"succeeded":    {[]string{unselected, "Succeeded True Completed all done"}, history.CGU{State: history.Complete}},
		"timed out":    {[]string{unselected, "Succeeded False TimedOut too slow"}, history.CGU{State: history.TimedOut, Reason: "TimedOut", Message: "too slow"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.hub.put(api.CGU, "ztp-install/sno1", "spec: {clusters: [sno1]}", status(conditions(c.conditions...)))
			c.want.Object = ref(api.CGU, "ztp-install/sno1")
			r.want("sno1", &c.want)
		})
	}
}

func TestACGUIsFollowedClusterByCluster(t *testing.T) {
	r := newRig(t)
	put := func(condition string, fields ...string) {
		const planned = "remediationPlan: [[sno1], [sno2, sno3]], managedPoliciesForUpgrade: [{namespace: ztp, name: a}, {namespace: ztp, name: b}]"
		r.hub.put(api.CGU, "ztp-install/sno1", status(append(fields, planned, conditions(condition))...))
	}
	progress := func(cluster, index string) string {
		return "status: {currentBatchRemediationProgress: {" + cluster + ": {policyIndex: " + index + "}}}"
	}
	order := []string{"ztp.a", "ztp.b"}
	stands := func(cluster, state, policy string, order []string) *history.CGU {
		return &history.CGU{Seen: r.now(cluster), Object: ref(api.CGU, "ztp-install/sno1"), State: state, Policy: policy, Order: order}
	}
	put("Progressing Unknown", progress("sno1", "0"))
	r.want("", stands("sno1", history.Created, "", order), stands("sno2", history.Created, "", order))

	put("Progressing True", progress("sno1", "0"))
	waits := stands("sno2", history.Waiting, "", order)
	waits.Reason, waits.Message = "EarlierBatch", "the cluster's batch has not begun"
	r.want("", stands("sno1", history.Running, "ztp.a", order), waits)
	put("Progressing True AnotherReason", progress("sno1", "0"))
	r.wantNone()
	put("Progressing True", progress("sno1", "1"))
	r.want("", stands("sno1", history.Running, "ztp.b", nil))
	put("Progressing True", progress("sno1", "2"))
	r.want("", stands("sno1", history.Running, "", nil))
	put("Progressing True", progress("sno1", "2"), "clusters: [{name: sno1, state: complete}]")
	r.want("", stands("sno1", history.Complete, "", order))

	put("Succeeded False", "clusters: [{name: sno1, state: complete}, {name: sno2, state: timedout, currentPolicy: {name: b}}]")
	r.want("", stands("sno2", history.TimedOut, "ztp.b", order))
	put("Succeeded False", "clusters: [{name: sno1, state: complete}, {name: sno2, state: timedout}]")
	r.want("", stands("sno2", history.TimedOut, "", nil))
	r.hub.remove(api.CGU, "ztp-install/sno1")
	r.want("", stands("sno1", history.Gone, "", order), stands("sno2", history.Gone, "", order))
}
