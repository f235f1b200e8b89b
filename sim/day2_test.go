package sim

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func wavedSite(value string) string {
	return testkit.Policy{Name: "a", Wave: "1", Objects: []string{testkit.ConfigMap("site", value)}}.String()
}

func applyCGU(at, fields string) string {
	return "{at: " + at + ", apply: {apiVersion: ran.openshift.io/v1alpha1, kind: ClusterGroupUpgrade, metadata: {name: up, namespace: default}, " +
		"spec: {clusters: [sno00001], remediationStrategy: {maxConcurrency: 1, timeout: 20}, " + fields + "}}}"
}

func TestADay2MistakeIsNamed(t *testing.T) {
	t.Parallel()
	const switched, managed = "{at: 1h, policies: [v2.yaml]}", "managedPolicies: [a]"
	first, second := wavedSite("1"), wavedSite("2")
	for name, c := range map[string]struct {
		steps        []string
		faults       string
		class, names string
	}{
		"no CGU":              {[]string{switched}, "", "unmet", "awaits a ClusterGroupUpgrade"},
		"a CGU at once":       {[]string{switched, applyCGU("1h", managed)}, "", "false-success", "still showed Compliant for its earlier spec"},
		"a CGU not enabled":   {[]string{switched, applyCGU("70m", managed+", enable: false")}, "", "unmet", "default/up, which is not enabled"},
		"an unknown policy":   {[]string{applyCGU("70m", "managedPolicies: [b]")}, "", "reference", "Missing managed policies: [b]"},
		"a missing blocker":   {[]string{applyCGU("70m", managed+", blockingCRs: [{name: x, namespace: default}]")}, "", "reference", "Missing blocking CRs: [x]"},
		"a label that is not": {[]string{switched, applyCGU("70m", managed+", actions: {beforeEnable: {addClusterLabels: {a b: c}}}")}, "", "rejected", "talm's update of ManagedCluster"},
		"an outage":           {[]string{switched, applyCGU("70m", managed)}, "{type: partition, clusters: all, at: 65m, for: 30m}", "liveness", "while the cluster was not Available"},
		"writes that fail": {
			[]string{switched, applyCGU("100m", managed)}, "{type: write-error, agent: config-policy, kind: ConfigMap, at: 65m}",
			"liveness", "update of ConfigMap default/site with 500",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runRevisions(t, first, second, "timeline: ["+strings.Join(c.steps, ", ")+"]", "faults: ["+c.faults+"]").mustFailWith(t, c.class, c.names)
		})
	}
	t.Run("done right", func(t *testing.T) {
		t.Parallel()
		f := runRevisions(t, first, second, "timeline: ["+switched+", "+applyCGU("70m", managed)+"]").mustPass(t)
		if f.messages() != "" {
			t.Errorf("got %s", f.messages())
		}
	})
}

func TestACGUThatHasEndedIsNotRunAgain(t *testing.T) {
	t.Parallel()
	const managed = "managedPolicies: [a]"
	f := runRevisions(t, wavedSite("1"), "", "timeline: ["+applyCGU("30m", managed)+", "+applyCGU("1h", managed)+"]")
	testkit.Contains(t, f.mustPass(t).messages(), "hit nothing: ClusterGroupUpgrade default/up has ended")
}

func TestARevisionThatReachesNoClusterFails(t *testing.T) {
	t.Parallel()
	unbound, _, _ := strings.Cut(enforcing("a", "", testkit.ConfigMap("site", "2")), "---\n{apiVersion: apps")
	f := runRevisions(t, enforcing("a", "", testkit.ConfigMap("site", "1")), unbound, switchAtOneHour)
	testkit.Contains(t, f.messages(), "error: Policy ztp.a no longer reaches any cluster", "warning: The cluster ends with no policy")
}
