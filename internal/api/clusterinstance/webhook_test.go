package clusterinstance

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const (
	templates = `"templateRefs": [{"name": "t", "namespace": "n"}]`
	master    = `"hostName": "a", ` + templates
)

// instance returns a sound ClusterInstance with its spec patched.
func instance(t *testing.T, progress string, patches ...string) *kube.Object {
	t.Helper()
	var spec any = map[string]any{}
	for _, text := range append([]string{`"clusterName": "sno1", "nodes": [{` + master + `}], ` + templates}, patches...) {
		var patch any
		if err := json.Unmarshal([]byte("{"+text+"}"), &patch); err != nil {
			t.Fatal(err)
		}
		spec = kube.MergePatch(spec, patch)
	}
	status := api.InstanceStatus{Conditions: api.Conditions{{Type: Provisioned, Reason: progress}}}
	return api.ClusterInstance.New("sno1", "sno1").WithSpec(kube.OfTree(spec)).WithStatus(kube.Of(status))
}

func wantObjection(t *testing.T, got, want string) {
	t.Helper()
	if (got == "") != (want == "") || !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCreation(t *testing.T) {
	t.Parallel()
	for patch, want := range map[string]string{
		``:                                 "",
		`"reinstall": {"generation": "a"}`: "denied the request: reinstall spec cannot be set during initial installation",
		`"installConfigOverrides": "a: b"`: "validation failed: invalid JSON field(s): installConfigOverrides is not a valid JSON-formatted string",
		`"templateRefs": []`:               "missing cluster-level template reference",
		`"nodes": [{"hostName": "a"}]`:     `missing node-level template reference for node "a"`,
	} {
		wantObjection(t, Admit(nil, instance(t, "", patch)), want)
	}
}

func TestChanges(t *testing.T) {
	t.Parallel()
	const (
		held     = `"holdInstallation": true`
		labels   = `"extraLabels": {"ManagedCluster": {"a": "b"}}`
		domain   = `"baseDomain": "example.org"`
		defaults = `"networkType": "OVNKubernetes", "nodes": [{"bootMode": "UEFI", ` + master + `}]`
		newBMC   = `"nodes": [{"bmcAddress": "ipmi://b", ` + master + `}]`
	)
	for name, c := range map[string]struct{ progress, before, change, want string }{
		"anything before the install": {"", "", domain, ""},
		"what is invalid":             {"", "", `"ignitionConfigOverride": "{"`, "is not a valid JSON-formatted string"},
		"a late hold":                 {"", "", held, "only be set to true during creation, not during updates"},
		"labels while installing":     {InProgress, "", labels, "spec update not allowed during provisioning or cluster reinstalls"},
		"defaults while installing":   {InProgress, "", defaults, ""},
		"anything while held":         {InProgress, held, `"holdInstallation": false, ` + domain, ""},
		"labels once installed":       {api.Completed, "", labels + `, "clusterImageSetNameRef": "next"`, ""},
		"the domain once installed":   {api.Completed, held, domain, "unauthorized changes in immutable fields: /baseDomain"},
		"a part once installed":       {api.Completed, `"proxy": {"noProxy": "a"}`, `"proxy": {"noProxy": "b"}`, "immutable fields: /proxy/noProxy"},
		"a new worker":                {api.Completed, "", `"nodes": [{"hostName": "b", "role": "worker", ` + templates + `}, {` + master + `}]`, ""},
		"a node's labels":             {api.Completed, "", `"nodes": [{` + labels + `, ` + master + `}]`, ""},
		"a node's BMC":                {api.Completed, "", newBMC, "[node a: unauthorized change to /bmcAddress]"},
		"a node's BMC in a reinstall": {api.Completed, "", newBMC + `, "reinstall": {"generation": "a"}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			wantObjection(t, Admit(instance(t, c.progress, c.before), instance(t, c.progress, c.before, c.change)), c.want)
		})
	}
}
