package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

func fullScenario(t *testing.T, lines ...string) string {
	t.Helper()
	policy := testkit.Policy{Name: "p", Wave: "1", Objects: []string{testkit.ConfigMap("a", "1")}}
	text := testkit.Scenario(append(lines, "footprint: full", "speed: 15", "policies: [p.yaml]", "timings: {join: 1m, addOn: 2s}")...)
	return filepath.Join(testkit.Folder(t, "test.yaml", text, "p.yaml", policy.String()), "test.yaml")
}

// The hub's RBAC binds the SNOs by the groups in their certificates, so taking a role away takes a right away.
func TestTheEmbeddedHubHoldsEachSNOToItsRoles(t *testing.T) {
	t.Parallel()
	const role = `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "open-cluster-management:managedcluster:registration"}, rules: []}`
	_, said := runPaced(t, 1, fullScenario(t, "hub: embedded", "deadline: 3m", "timeline: [{at: 30s, patch: "+role+"}]"))
	testkit.Contains(t, said, `User "system:open-cluster-management:`, `cannot list resource "managedclusteraddons"`)
}

func TestRealRegistration(t *testing.T) {
	program := os.Getenv("SNOSIM_REGISTRATION")
	if program == "" {
		t.Skip("SNOSIM_REGISTRATION is not set")
	}
	command := kube.Of([]string{
		program, "controller", "--kubeconfig=${kubeconfig}", "--namespace=default", "--disable-leader-election", "--listen=127.0.0.1:${port}",
		"--feature-gates=ManagedClusterAutoApproval=true", "--auto-approved-csr-users=" + api.SharedBootstrapUser,
	}).JSON()
	scenario := fullScenario(t, "hub: embedded", "deadline: 30m", "fleet: [{name: sno, count: 50, install: preinstalled}]",
		fmt.Sprintf("controllers: {cluster-import: {off: true}, registration: {command: %s}}", command))
	out, _ := runPaced(t, 0, scenario, "--allow-exec")
	if writes := resultIn(t, out).API.Writes; !slices.Contains(writes, result.WriteCount{Writer: "registration", Kind: api.CSR.Name, Count: 50}) {
		t.Errorf("it should approve each cluster's CSR: %+v", writes)
	}
}
