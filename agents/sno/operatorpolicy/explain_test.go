package operatorpolicy

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

// installed is a policy that is met, with all that meets it.
const installed = `
apiVersion: policy.open-cluster-management.io/v1beta1
kind: OperatorPolicy
metadata:
  name: install
  namespace: managed
  labels: {policy.open-cluster-management.io/policy: parent, policy.open-cluster-management.io/cluster-name: c, policy.open-cluster-management.io/cluster-namespace: c}
spec:
  remediationAction: enforce
  complianceType: musthave
  upgradeApproval: None
  subscription: {name: sundial, namespace: default, channel: stable, source: shop, sourceNamespace: default}
---
{apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {name: shop}, status: {connectionState: {lastObservedState: READY}}}
---
{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: g}, spec: {targetNamespaces: [a, b]}}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: sundial
  labels: {operatorpolicy.policy.open-cluster-management.io/managed: ""}
  annotations: {operatorpolicy.policy.open-cluster-management.io/managed: managed.install}
spec: {name: sundial, channel: stable, source: shop, sourceNamespace: default, installPlanApproval: Manual}
status: {state: AtLatestKnown, currentCSV: v1, installedCSV: v1}
---
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlan
metadata: {name: plan}
spec: {generation: 1, clusterServiceVersionNames: [v2]}
status: {phase: RequiresApproval}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: v1, labels: {operators.coreos.com/sundial.default: ""}}
status: {phase: Succeeded, reason: InstallSucceeded}
`

// changed returns a bench on which the agent has yet to run. patches has a merge patch for the one object of each kind.
func changed(t *testing.T, patches string, more ...*kube.Object) *bench {
	t.Helper()
	byKind := testkit.Objects(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: patches}, spec: {"+patches+"}}")[0].Spec.Map()
	objects := testkit.Objects(t, installed)
	for i, o := range objects {
		if patch := byKind[o.Kind]; patch != nil {
			patched, err := kube.FromTree(kube.Map(kube.MergePatch(o.Tree(), patch)))
			testkit.Check(t, err)
			objects[i] = patched
		}
	}
	return newBench(append(objects, more...)...)
}

// explained is given no handler, so a request would panic.
func (b *bench) explained() []history.Mismatch {
	return Agent.Explain(&kube.Client{Reader: b.Reader}, b.loop.Site)["parent"]
}

func TestExplainGivesTheFirstStageThatIsWrong(t *testing.T) {
	t.Parallel()
	const (
		informs    = "spec.remediationAction of OperatorPolicy install is inform, not enforce"
		firstPlan  = "Subscription: {status: {currentCSV: v2, installedCSV: null}}, "
		secondPlan = "Subscription: {status: {currentCSV: v2}}, "
	)
	policy := func(spec string) string { return "OperatorPolicy: {spec: {" + spec + "}}, " }
	for patches, want := range map[string][]string{
		"":         nil,
		secondPlan: nil,
		policy("subscription: {installPlanApproval: Manual}"): {"[type=ValidPolicySpec].reason of OperatorPolicy install is InvalidPolicySpec, not one that complies (it says installPlanApproval is"},
		policy(`versions: ['{{ fail "no" }}']`):               {"could not resolve the version template: failed to resolve the template: at <fail"},
		policy("subscription: {namespace: new}"):              {"Subscription new/sundial is missing", "there is no OperatorGroup in new", "Namespace new is missing"},
		policy("remediationAction: inform, subscription: {channel: fast}"): {
			informs, `spec.channel of Subscription default/sundial is "stable", not "fast"`,
		},
		policy("operatorGroup: {name: g, targetNamespaces: [b, a]}"): {`spec.targetNamespaces of OperatorGroup default/g is ["a","b"], not ["b","a"]`},
		policy("operatorGroup: {name: mine}"):                        {`it wants "mine", and the namespace has "g"`},
		"Subscription: {metadata: {annotations: null}}":              {`/managed of Subscription default/sundial is absent, not "managed.install"`},
		policy("remediationAction: inform, complianceType: mustnothave"): {
			informs, "Subscription default/sundial exists, and must not", "ClusterServiceVersion default/v1 exists, and must not",
		},
		firstPlan + policy("versions: [v1]"):                                       {"but approval for [v2] is required"},
		firstPlan + policy("remediationAction: inform"):                            {informs, "is InstallPlanRequiresApproval"},
		secondPlan + policy("complianceConfig: {upgradesAvailable: NonCompliant}"): {"is InstallPlanRequiresApproval", "spec.upgradeApproval of OperatorPolicy install is None"},
		policy("versions: [v0]"):                                                   {"is UnapprovedVersion"},
		policy("complianceConfig: {deprecationsPresent: NonCompliant}"):            {"[type=NoDeprecations].reason of OperatorPolicy install is absent"},
		"CatalogSource: {status: null}":                                            {"is LastObservedUnknown", "lastObservedState of CatalogSource default/shop is absent"},
		"CatalogSource: {metadata: {name: other}}, Subscription: {status: null}": {
			"was not found, CatalogSource 'shop' was not found", "status.state of Subscription default/sundial is absent",
		},
		"ClusterServiceVersion: {status: {phase: Failed, message: it broke}}": {"(v1) - it broke", `status.phase of ClusterServiceVersion default/v1 is "Failed"`},
		`Subscription: {status: {conditions: [{type: ResolutionFailed, status: "True", reason: ConstraintsNotSatisfiable, message: no package sundial}]}}`: {
			"refer to the Subscription", "(it says no package sundial)",
		},
	} {
		got := changed(t, patches).explained()
		if !slices.EqualFunc(got, want, func(m history.Mismatch, part string) bool { return strings.Contains(m.String(), part) }) {
			t.Errorf("%s:\nwant %q\n got %q", patches, want, got)
		}
	}
}

func TestExplainNamesTheRivalOfAnOverlap(t *testing.T) {
	t.Parallel()
	rival := testkit.Objects(t, installed)[0].WithLabels(map[string]string{api.ParentPolicyLabel: "other"})
	rival.Name = "again"
	b := changed(t, "", rival)
	b.pass(time.Minute)
	if got := b.explained(); len(got) != 1 || got[0].Rival != "other" {
		t.Errorf("got %+v", got)
	}
}

func TestExplainSpeaksToThePolicyThatWaitsForAWrappedOne(t *testing.T) {
	t.Parallel()
	for state, want := range map[string]int{"NonCompliant": 1, "Compliant": 0} {
		wrapper := testkit.Objects(t, `{apiVersion: policy.open-cluster-management.io/v1, kind: ConfigurationPolicy,
			metadata: {name: c, labels: {policy.open-cluster-management.io/policy: parent}},
			status: {relatedObjects: [{compliant: `+state+`, object: {kind: OperatorPolicy, metadata: {name: install, namespace: managed}}}]}}`)
		if got := changed(t, "OperatorPolicy: {metadata: {labels: null}, spec: {versions: [v0]}}", wrapper...).explained(); len(got) != want {
			t.Errorf("with a wrapper that is %s: got %q", state, got)
		}
	}
}

// Under inform the approval would not count, so a recheck must judge as enforce does, and still not write.
func TestRecheckJudgesAsEnforceWouldAndWritesNothing(t *testing.T) {
	t.Parallel()
	for approval, want := range map[string]bool{"Manual": true, "Automatic": false} {
		b := changed(t, "Subscription: {spec: {installPlanApproval: "+approval+"}}")
		before := b.List(api.Subscription, "")[0]
		met, reads := Recheck(b.Client, b.loop.Site, b.List(api.OperatorPolicy, "")[0])
		if met != want || b.List(api.Subscription, "")[0] != before {
			t.Errorf("%s: met is %v, and the Subscription %s", approval, met, b.List(api.Subscription, "")[0].JSON())
		}
		covered := false
		for _, read := range reads {
			covered = covered || read.Covers(api.Subscription, before.Key())
		}
		if !covered {
			t.Errorf("%s: the reads lack the Subscription", approval)
		}
	}
}
