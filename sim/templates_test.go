package sim

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func TestATemplateThatPrintsWhatIsMissingGetsOneWarning(t *testing.T) {
	t.Parallel()
	for template, want := range map[string]string{
		`{{hub .ManagedClusterLabels.zone hub}}{{ "" }}`:     "`.ManagedClusterLabels.zone`, and puts <no value>",
		`{{hub index .ManagedClusterLabels "zone" hub}}`:     "\"zone\"`, and puts an empty value",
		`{{ (lookup "v1" "Namespace" "" "default").a.bee }}`: ".a.bee`, and puts <no value>",
	} {
		got := runRevisions(t, enforcing("a", "", testkit.ConfigMap("site", template)), "").mustPass(t).messages()
		testkit.Contains(t, got, "warning: A template of policy ztp.a finds nothing at", want)
		if strings.Count(got, "finds nothing") != 1 {
			t.Errorf("%s: %s", template, got)
		}
	}
}

func TestAHubTemplatesAccountIsAssumedToBeAllowed(t *testing.T) {
	t.Parallel()
	policy := testkit.Policy{
		Name: "a", Enforce: true, Spec: "hubTemplateOptions: {serviceAccountName: reader}",
		Objects: []string{testkit.ConfigMap("site", `{{hub len (lookup "v1" "ConfigMap" "default" "other") hub}}`)},
	}.String()
	f := runRevisions(t, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader, namespace: ztp}}\n"+policy, "").mustPass(t)
	if got := fmt.Sprint(f.Assumptions); strings.Count(got, "ServiceAccount ztp/reader is taken to be allowed") != 1 {
		t.Error(got)
	}
}
