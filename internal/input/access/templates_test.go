package access

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/remote"
	"github.com/snosim/snosim/internal/testkit"
)

func TestWhatHubTemplatesRead(t *testing.T) {
	t.Parallel()
	served := kube.NewKinds([]*kube.Kind{api.ConfigMap, api.Secret, api.ServiceAccount, api.Event, api.Node, api.ManagedCluster})
	const account = "hubTemplateOptions: {serviceAccountName: reader}"
	for name, test := range map[string]struct{ value, spec, want string }{
		"no template":      {`fromSecret`, "", "ConfigMap / run"},
		"an SNO's own":     {`{{ fromSecret "a" "b" "c" }}`, "", "ConfigMap / run"},
		"nothing read":     {`{{hub .ManagedClusterName hub}}`, "", "ConfigMap / run"},
		"a custom kind":    {`{{hub lookup "cluster.open-cluster-management.io/v1" "ManagedCluster" "" "a" hub}}`, "", "ConfigMap / run"},
		"a ConfigMap":      {`{{hub fromConfigMap "" "b" "c" hub}}{{hub copyConfigMapData "" "b" hub}}`, "", "ConfigMap / run, ConfigMap /ztp"},
		"a Secret":         {`{{hub copySecretData "" "b" hub}}`, "", "ConfigMap / run, Secret /ztp"},
		"a kind's name":    {`{{hub (lookup "v1" "Node" "" "a").kind hub}}`, "", "ConfigMap / run, Node /"},
		"a computed kind":  {`{{hub lookup "v1" $kind "" "a" hub}}`, "", "ConfigMap / run, ConfigMap /ztp, Node /, Secret /ztp, ServiceAccount /ztp"},
		"under an account": {`{{hub fromConfigMap "other" "b" "c" hub}}`, account, "ConfigMap /, ServiceAccount /ztp"},
	} {
		policy := testkit.Policy{Name: "p", Spec: test.spec, Objects: []string{testkit.ConfigMap("a", test.value)}, Unplaced: true}
		p := &plan.Plan{Manifests: []manifest.Manifest{{Object: testkit.Objects(t, policy.String())[0]}}}
		var got []string
		for _, s := range WithTemplates([]remote.Scope{{Kind: api.ConfigMap, Labels: "run"}}, p, served) {
			got = append(got, strings.TrimSpace(fmt.Sprintf("%s /%s %s", s.Kind.Name, s.Namespace, s.Labels)))
		}
		slices.Sort(got)
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%s: the scopes are %q, want %s", name, got, test.want)
		}
	}
}
