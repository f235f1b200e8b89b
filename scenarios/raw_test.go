package scenarios

import (
	"strconv"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func TestRawEntriesAreChecked(t *testing.T) {
	raw := func(lines string) string {
		text := "- objectDefinition: {apiVersion: v1, kind: Namespace, metadata: {name: a}}\n" + lines
		return edited(testkit.Policy{Config: "object-templates-raw: " + strconv.Quote(text)})
	}
	checkSayings(t, map[string]saying{
		"sound":            says(asPolicies, raw("  complianceType: musthave")),
		"letter case":      says(asPolicies, raw("  compliancetype: MUSTHAVE")),
		"choice":           says(asPolicies, raw("  complianceType: mustnothav"), "error rejected", `unknown complianceType "mustnothav"`, `Did you mean`),
		"no choice":        says(asPolicies, raw(""), "error rejected", "complianceType: Required value"),
		"left to actions":  says(asPolicies, raw(`  {{ print "complianceType: musthave" }}`)),
		"templated choice": says(asPolicies, raw(`  complianceType: {{ print "musthave" }}`)),
		"slip":             says(asPolicies, raw("  complianceType: musthave\n  recreateOptoin: Always"), "error rejected", `"spec.object-templates-raw[].recreateOptoin"`),
		"among actions":    says(asPolicies, raw("  complianceType: musthave\n{{ if true }}\n  objectSelecter: {}\n{{ end }}"), "error rejected", `Did you mean "objectSelector"?`),
		"strange":          says(asPolicies, raw("  complianceType: musthave\n  comment: a"), "warning rejected", "comment"),
	})
}
