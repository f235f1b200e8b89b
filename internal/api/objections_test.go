package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
)

const anEntry = "objectDefinition: {kind: Namespace, metadata: {name: web}}"

var entryRef = &api.Ref{Kind: "Namespace", Name: "web"}

func TestEachEnumeratedFieldTakesOnlyItsChoices(t *testing.T) {
	t.Parallel()
	const inSpec, inEntry = "%s: '%s'", "object-templates: [{complianceType: musthave, %s: '%s', " + anEntry + "}]"
	for _, c := range []struct {
		field, choices, format string
		within                 *api.Ref
	}{
		{"remediationAction", "enforce, inform", inSpec, nil},
		{"severity", "critical, high, low, medium", inSpec, nil},
		{"pruneObjectBehavior", "DeleteAll, DeleteIfCreated, None", inSpec, nil},
		{"complianceType", "musthave, mustnothave, mustonlyhave", "object-templates: [{%s: '%s', " + anEntry + "}]", entryRef},
		{"metadataComplianceType", "musthave, mustonlyhave", inEntry, entryRef},
		{"recreateOption", "Always, IfRequired, None", inEntry, entryRef},
		{"recordDiff", "InStatus, Log, None", inEntry, entryRef},
	} {
		check := func(value string) []api.Objection {
			return configRow.Check(partOf(t, fmt.Sprintf(c.format, c.field, value)))
		}
		for choice := range strings.SplitSeq(c.choices+", "+strings.ToUpper(c.choices)+", {{ .x }}", ", ") {
			alike(t, c.field+": "+choice, nil, check(choice))
		}
		alike(t, c.field, []api.Objection{{Message: "unknown " + c.field + ` "zzzzzzzzzzzzzzzz"`, Hint: "known: " + c.choices, Within: c.within}}, check("zzzzzzzzzzzzzzzz"))
	}
}

func TestConfigIntervalsAreChecked(t *testing.T) {
	t.Parallel()
	for _, state := range []string{"compliant", "noncompliant"} {
		check := func(value string) []api.Objection {
			return configRow.Check(partOf(t, fmt.Sprintf("evaluationInterval: {%s: %q}", state, value)))
		}
		for _, good := range []string{"", "10s", "48h", "1h30m", "1.5h", "500ms", "5us", "5ns", "never", "watch", "{{hub .x hub}}"} {
			alike(t, good, nil, check(good))
		}
		for _, bad := range []string{"10", "2d", "1.25h", "-1s", "10s ", "Never", "s"} {
			alike(t, bad, []api.Objection{{
				Message: `an SNO refuses the evaluationInterval "` + bad + `"`, Hint: "write it like 10s, 90m or 48h; or never, or watch",
			}}, check(bad))
		}
	}
}

func wrongType(field, found string) api.Objection {
	return api.Objection{Message: "spec." + field + " cannot be a YAML " + found, Hint: "check its type and indentation"}
}

func TestConfigCheck(t *testing.T) {
	t.Parallel()
	for spec, want := range map[string][]api.Objection{
		"":                                         nil,
		"object-templates-raw: anything":           nil,
		"remediationAction: true":                  {wrongType("remediationAction", "bool")},
		"object-templates: {a: b}":                 {wrongType("object-templates", "object")},
		"namespaceSelector: {include: default}":    {wrongType("namespaceSelector.include", "string")},
		"namespaceSelector: {include: '{{ .x }}'}": nil,
		"severity: hihg, remediationAction: enforced": {
			{Message: `unknown remediationAction "enforced"`, Hint: `did you mean "enforce"?`}, {Message: `unknown severity "hihg"`, Hint: `did you mean "high"?`},
		},
		"object-templates: [{complianceType: musthave, objectDefinition: {kind: Pod}}, {" + anEntry + "}]": {
			{Message: `unknown complianceType ""`, Hint: "known: musthave, mustnothave, mustonlyhave", Within: entryRef},
		},
	} {
		alike(t, spec, want, configRow.Check(partOf(t, spec)))
	}
	alike(t, "no spec", nil, configRow.Check(nil))
}
