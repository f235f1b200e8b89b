package configpolicy

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/testkit"
)

// thingKind has no schema, so the server keeps whatever it is given.
var thingKind = kube.NewKind("example.com/v1", "Thing", "", true)

// thing returns the Thing default/t with these top-level fields. Like the rest here, it is YAML in flow style.
func thing(fields string) string {
	return "{apiVersion: example.com/v1, kind: Thing, metadata: {name: t, namespace: default}, " + fields + "}"
}

func wants(complianceType, definition string) string {
	return "{complianceType: " + complianceType + ", objectDefinition: " + definition + "}"
}

// configPolicy returns an inform ConfigurationPolicy that belongs to the Policy of its own name.
func configPolicy(name string, templates ...string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: ConfigurationPolicy, metadata: {name: %s, namespace: default, labels: {%s: %[2]s}}, "+
		"spec: {remediationAction: inform, object-templates: [%[4]s]}}",
		api.ConfigurationPolicy.APIVersion, name, api.ParentPolicyLabel, strings.Join(templates, ", "))
}

func clusterOf(t *testing.T, version string, objects ...string) (*kube.Client, *reconcile.Site) {
	t.Helper()
	site := &reconcile.Site{Clock: &clock.Stepped{}, Release: release.Table(version)}
	cluster := fakecluster.New(kube.NewKinds(api.Builtin, api.SpokeCustom, []*kube.Kind{thingKind}), site.Clock)
	cluster.Seed(stock.Namespace("default"))
	cluster.Load(testkit.Objects(t, strings.Join(objects, "\n---\n"))...)
	return cluster.Client("test"), site
}

func TestEvaluateInformsOrEnforcesWhateverThePolicySays(t *testing.T) {
	t.Parallel()
	const missing = "NonCompliant; violation - things [t] not found in namespace default"
	for _, c := range []struct {
		says    string
		enforce bool
		state   api.State
		want    []string
	}{
		{"remediationAction: enforce, evaluationInterval: {noncompliant: never}", false, api.NonCompliant, []string{missing}},
		{"remediationAction: inform", true, api.Compliant, []string{
			missing,
			"Compliant; notification - things [t] was created successfully in namespace default",
			"Compliant; notification - things [t] found as specified in namespace default",
		}},
	} {
		client, site := clusterOf(t, release.Default)
		policy := testkit.Objects(t, strings.Replace(configPolicy("p", wants("musthave", thing(""))), "remediationAction: inform", c.says, 1))[0]
		got, err := Evaluate(client, site, policy, c.enforce)
		testkit.Check(t, err)
		if got.State != c.state || !slices.Equal(got.Messages, c.want) || len(got.Related) != 1 {
			t.Errorf("%s: got %+v", c.says, got)
		}
		if made := len(client.List(thingKind, "")) == 1; made != c.enforce {
			t.Errorf("%s: the object was made: %t", c.says, made)
		}
	}
}

func TestEvaluateIgnoresAnEarlierStatus(t *testing.T) {
	t.Parallel()
	client, site := clusterOf(t, release.Default)
	policy := testkit.Objects(t, configPolicy("p"))[0]
	earlier := newEvaluation(client, site, policy)
	earlier.run()
	got, err := Evaluate(client, site, policy.WithStatus(kube.Of(earlier.status())), false)
	if err != nil || len(got.Messages) != 1 {
		t.Errorf("want one message, got %q, %v", got.Messages, err)
	}
}

func TestEvaluateFailsWhereThereIsNoVerdict(t *testing.T) {
	t.Parallel()
	for want, templates := range map[string][]string{
		"error calling fail: no": {wants("musthave", thing(`spec: {a: '{{ fail "no" }}'}`))},
		"never settles":          {wants("musthave", thing("spec: {a: 1}")), wants("musthave", thing("spec: {a: 2}"))},
	} {
		client, site := clusterOf(t, release.Default)
		_, err := Evaluate(client, site, testkit.Objects(t, configPolicy("p", templates...))[0], true)
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}
