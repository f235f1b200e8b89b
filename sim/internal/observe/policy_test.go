package observe

import (
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

var replicaLabel = label(api.RootPolicyLabel, "ztp.a")

// bind binds a policy in namespace ztp to a placement there.
func (r *rig) bind(binding, policy, placementKind, placement string) {
	r.hub.put(api.PlacementBinding, "ztp/"+binding, "placementRef: {kind: "+placementKind+", name: "+placement+"}", "subjects: [{kind: Policy, name: "+policy+"}]")
}

// decide has the PlacementRule ztp/rule list the clusters.
func (r *rig) decide(clusters ...string) {
	var decisions []string
	for _, cluster := range clusters {
		decisions = append(decisions, "{clusterName: "+cluster+"}")
	}
	r.hub.put(api.PlacementRule, "ztp/rule", status("decisions: ["+strings.Join(decisions, ", ")+"]"))
}

func (r *rig) bound(cluster, policy, state string) *history.Bound {
	return &history.Bound{Seen: r.now(cluster), Policy: policy, State: state}
}

func TestBindings(t *testing.T) {
	r := newRig(t)
	r.decide("sno1", "sno3", "stranger")
	r.bind("a", "a", "PlacementRule", "rule")
	r.bind("b", "b", "PlacementRule", "rule")
	r.wantNone() // neither policy exists
	r.hub.put(api.Policy, "ztp/b")
	r.hub.put(api.Policy, "ztp/a")
	same(t, []*history.Bound{r.bound("sno1", "ztp.a", history.Created), r.bound("sno1", "ztp.b", history.Created)}, only[*history.Bound](r))
	r.bind("again", "a", "PlacementRule", "rule")
	r.wantNone()
	r.hub.remove(api.PlacementBinding, "ztp/b")
	r.want("", r.bound("sno1", "ztp.b", history.Gone))
	r.decide("sno2")
	r.want("", r.bound("sno1", "ztp.a", history.Gone), r.bound("sno2", "ztp.a", history.Created))
	r.decide("sno1")
	r.decide("sno2")
	r.wantNone() // taken back within the instant
	r.decide("sno1", "sno2")
	r.want("", r.bound("sno1", "ztp.a", history.Created))
	r.hub.remove(api.Policy, "ztp/a")
	r.want("", &history.Root{Policy: "ztp.a"}, r.bound("sno1", "ztp.a", history.Gone), r.bound("sno2", "ztp.a", history.Gone))
}

func TestADroppedRootEntryHasItsBindingLookedAtAgain(t *testing.T) {
	r := newRig(t)
	r.decide("sno1")
	r.bind("a", "a", "PlacementRule", "rule")
	r.hub.put(api.Policy, "ztp/a", status("status: [{clustername: sno1}]"))
	r.Flush()
	r.hub.Seed(r.object(api.PlacementRule, "ztp/rule")) // unheard
	r.wantNone()
	r.hub.put(api.Policy, "ztp/a")
	r.want("sno1", &history.Compliance{Policy: "ztp.a", Hop: history.AtRoot, State: history.Gone}, &history.Bound{Policy: "ztp.a", State: history.Gone})
}

func TestARootsEntries(t *testing.T) {
	r := newRig(t)
	r.hub.put(api.Policy, "ztp/a")
	r.want("", &history.Root{Policy: "ztp.a", Definition: &history.Definition{}})
	r.hub.put(api.Policy, "ztp/a", status("status: [{clustername: sno1, compliant: NonCompliant}]"))
	r.want("sno1", &history.Compliance{Policy: "ztp.a", Hop: history.AtRoot, State: "NonCompliant"})
	r.hub.put(api.Policy, "ztp/a", status("status: [{clustername: sno1, compliant: NonCompliant}, {clustername: sno2}]"))
	r.want("sno2", &history.Compliance{Policy: "ztp.a", Hop: history.AtRoot})
}

func TestAReplicaAndItsCopyOnTheSNO(t *testing.T) {
	r := newRig(t)
	for hop, s := range map[history.Hop]*server{history.AtReplica: r.hub, history.AtSpoke: r.sno} {
		s.put(api.Policy, "sno1/ztp.a", replicaLabel)
		r.want("sno1", &history.Compliance{Policy: "ztp.a", Hop: hop})
		s.put(api.Policy, "sno1/ztp.a", replicaLabel, status("compliant: Compliant"))
		r.want("sno1", &history.Compliance{Policy: "ztp.a", Hop: hop, State: "Compliant"})
		s.put(api.Policy, "sno1/ztp.a", replicaLabel, "spec: {disabled: true}", status("compliant: Compliant, details: [{}]"))
		r.wantNone()
		s.remove(api.Policy, "sno1/ztp.a")
		r.want("sno1", &history.Compliance{Policy: "ztp.a", Hop: hop, State: history.Gone})
	}
}

// configs returns a Policy's field with a ConfigurationPolicy for each spec.
func configs(specs ...string) string {
	const before, after = "{objectDefinition: {kind: ConfigurationPolicy, spec: {", "}}}"
	return "policy-templates: [" + before + strings.Join(specs, after+", "+before) + after + "]"
}

func wants(objects ...string) string {
	return "object-templates: [{objectDefinition: {" + strings.Join(objects, "}}, {objectDefinition: {") + "}}]"
}

// defined leaves out TALM's reading, for which these policies are too sparse.
func (r *rig) defined(fields ...string) history.Definition {
	r.t.Helper()
	definition := r.whollyDefined(fields...)
	definition.TALM = history.TALMReading{}
	return definition
}

func (r *rig) whollyDefined(fields ...string) history.Definition {
	r.t.Helper()
	r.hub.put(api.Policy, "ztp/a", fields...)
	roots := only[*history.Root](r)
	if len(roots) != 1 {
		r.t.Fatalf("%d records of %s", len(roots), fields)
	}
	return *roots[0].Definition
}

func TestDefinition(t *testing.T) {
	r := newRig(t)
	spec := func(fields ...string) string { return "spec: {" + strings.Join(fields, ", ") + "}" }
	same(t, history.Definition{Wave: "10"}, r.defined("metadata: {annotations: {ran.openshift.io/ztp-deploy-wave: '10'}}"))
	same(t, history.Definition{Disabled: true}, r.defined(spec("disabled: true")))

	same(t, history.Definition{Enforced: true}, r.defined(spec("remediationAction: Enforce", configs("remediationAction: inform"))))
	same(t, history.Definition{Enforced: true}, r.defined(spec(configs("remediationAction: enforce", "remediationAction: inform"))))
	same(t, history.Definition{}, r.defined(spec("remediationAction: inform", configs("remediationAction: enforce"))))

	slow := configs("evaluationInterval: {compliant: 10m}", "evaluationInterval: {compliant: never, noncompliant: 10s}")
	same(t, history.Definition{Interval: 600_000}, r.defined(spec(slow)))
	same(t, history.Definition{CopyOf: "b", Enforced: true}, r.defined(label(api.CopyOfLabel, "b"), spec("remediationAction: enforce", slow)))

	same(t, history.Definition{Needs: []string{"ztp.b", "other.c", "ztp.d", "ztp.e"}}, r.defined(spec(
		"dependencies: [{kind: Policy, name: b}, {kind: Policy, namespace: other, name: c}, {kind: Policy, name: ztp.d}, {kind: ConfigurationPolicy, name: x}]",
		"policy-templates: [{extraDependencies: [{kind: Policy, name: e}]}]")))
}

func TestADefinitionListsObjectsAndTheKindsThatTheyBring(t *testing.T) {
	r := newRig(t)
	const crd = "kind: CustomResourceDefinition, metadata: {name: things}, spec: {names: {kind: Thing}}"
	const subscription = "kind: Subscription, metadata: {namespace: ptp, name: s}, spec: {name: ptp-operator}"
	same(t, history.Definition{
		Objects: []history.Ref{ref(api.CRD, "things"), ref(api.Subscription, "ptp/s")}, Provides: []string{"Thing"},
	}, r.defined("spec: {"+configs(wants(crd, "apiVersion: apps.open-cluster-management.io/v1, "+subscription))+"}"))
	provides := r.defined("spec: {" + configs(wants("apiVersion: operators.coreos.com/v1alpha1, "+subscription)) + "}").Provides
	if !slices.Contains(provides, "PtpConfig") || slices.Contains(provides, "SriovNetwork") {
		t.Errorf("OLM's Subscription to ptp-operator brings %v", provides)
	}
}
