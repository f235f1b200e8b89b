package scenarios

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

// groupUpgrade has its selectors on line 6, its ibuSpec on line 7 and its plan on line 8. Each step is a list of actions.
func groupUpgrade(steps ...string) string {
	for i, actions := range steps {
		steps[i] = fmt.Sprintf("{actions: [%s], rolloutStrategy: {maxConcurrency: 5}}", actions)
	}
	return `---
apiVersion: lcm.openshift.io/v1alpha1
kind: ImageBasedGroupUpgrade
metadata: {name: up, namespace: ztp}
spec:
  clusterLabelSelectors: [{matchLabels: {vendor: OpenShift}}]
  ibuSpec: {seedImageRef: {image: example.com/seed:1, version: 4.21.1}}
  plan: [` + strings.Join(steps, ", ") + "]\n"
}

func TestAGroupUpgradeThatTheCRDForbidsIsRefused(t *testing.T) {
	for _, way := range []string{asPolicies, asRevision, asApplied} {
		t.Run(way, func(t *testing.T) {
			checkSayings(t, map[string]saying{
				"sound":    says(way, groupUpgrade("Prep", "Upgrade, FinalizeUpgrade")),
				"order":    says(way, groupUpgrade("Upgrade", "Prep"), "refused", "p.yaml:8:", "invalid combinations of actions in the plan", "in that order"),
				"no step":  says(way, groupUpgrade(), "refused", "p.yaml:8:", "invalid combinations"),
				"action":   says(way, groupUpgrade("Prep+Upgrade"), "refused", "p.yaml:8:", "invalid combinations"),
				"name":     says(way, strings.Replace(groupUpgrade("Prep"), "name: up", "name: "+strings.Repeat("a", 230), 1), "refused", "p.yaml:4:", "less than 230"),
				"required": says(way, strings.Replace(groupUpgrade("Prep"), "maxConcurrency: 5", "", 1), "refused", "p.yaml:8:", "maxConcurrency: Required value"),
			})
		})
	}
	checkSayings(t, map[string]saying{
		"an earlier release": says("release: acm-2.7\n"+asPolicies, groupUpgrade("Prep"), "error rejected", "ImageBasedGroupUpgrade"),
	})
}

func TestAGroupUpgradeCanOnlyGrow(t *testing.T) {
	other := func(old, next string) string { return strings.Replace(groupUpgrade("Prep"), old, next, 1) }
	for _, way := range []string{asRevision, asApplied, asPatch} {
		for name, c := range map[string]struct{ file, want string }{
			"appended":         {groupUpgrade("Prep", "Upgrade"), ""},
			"default timeout":  {other("5}", "5, timeout: 240}"), ""},
			"step replaced":    {groupUpgrade("Upgrade"), "p.yaml:8: … plan is append only"},
			"step edited":      {other("5}", "6}"), "p.yaml:8: … plan is append only"},
			"appended wrongly": {groupUpgrade("Prep", "Rollback"), "p.yaml:8: … invalid combinations"},
			"seed":             {other("4.21.1", "4.21.2"), "p.yaml:7: … ibuSpec is immutable"},
			"selector":         {other("vendor: OpenShift", "vendor: Other"), "p.yaml:6: … clusterLabelSelectors is immutable"},
		} {
			t.Run(way+" "+name, func(t *testing.T) {
				got := said(t, "policies: [first.yaml]\n"+way, c.file, "first.yaml", groupUpgrade("Prep"))
				if strings.HasPrefix(got, "refused") != (c.want != "") {
					t.Fatalf("want %q, got %q", c.want, got)
				}
				testkit.Contains(t, got, strings.Split(c.want, " … ")...)
			})
		}
	}
}

func TestStepsOnAGroupUpgradeAreTriedInTheOrderOfTime(t *testing.T) {
	try := func(timeline string) string {
		return said(t, "timeline: "+timeline, groupUpgrade("Prep", "Upgrade"), "first.yaml", groupUpgrade("Prep"))
	}
	for _, sound := range []string{
		"[{at: 2h, apply: p.yaml}, {at: 1h, apply: first.yaml}]",
		"[{at: 1h, apply: p.yaml}, {at: 2h, delete: p.yaml}, {at: 3h, apply: first.yaml}]",
	} {
		if got := try(sound); got != "" {
			t.Errorf("%s: %s", sound, got)
		}
	}
	testkit.Contains(t, try("[{at: 2h, apply: first.yaml}, {at: 1h, apply: p.yaml}]"), "refused", "first.yaml:8:", "plan is append only")
}

func TestAWorkTemplateIsForACGUAlone(t *testing.T) {
	const template = "---\n{apiVersion: work.open-cluster-management.io/v1alpha1, kind: ManifestWorkReplicaSet, metadata: {name: t, namespace: ztp},\n" +
		" spec: {placementRefs: [{name: some}], manifestWorkTemplate: {workload: {}}}}\n"
	const placement = "---\n{apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement, metadata: {name: some, namespace: ztp}, spec: {}}\n"
	naming := cgu("manifestWorkTemplates: [t]")
	const unplaced = "No ManifestWork is made for the placements of ManifestWorkReplicaSet ztp/t"
	checkSayings(t, map[string]saying{
		"a template":      says(asPolicies, template+naming),
		"named by no CGU": says(asPolicies, template, "error unmodelled p.yaml:3:", unplaced),
	})
	testkit.Contains(t, said(t, asPolicies, template+naming+placement), "error unmodelled p.yaml:3: "+unplaced)
}
