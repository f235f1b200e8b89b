package sim

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

// editedSite returns the path of a built-in site with pairs of texts replaced.
func editedSite(t *testing.T, install string, pairs ...string) string {
	t.Helper()
	site := strings.NewReplacer(pairs...).Replace(testkit.Read(t, "../scenarios/builtin/sites/"+install+".yaml"))
	return filepath.Join(testkit.Folder(t, "site.yaml", site), "site.yaml")
}

func TestASiteThatAHubCannotInstallFailsWithOneError(t *testing.T) {
	t.Parallel()
	for want, pairs := range map[string][]string{
		"Unknown BMC type 'redfsh":               {"bmcAddress: redfish", "bmcAddress: redfsh"},
		"in namespace open-cluster-managemetn":   {"namespace: open-cluster-management", "namespace: open-cluster-managemetn"},
		"root device hint must be path in /dev/": {"role: master", "rootDeviceHints: {deviceName: /dev/disk/by-id/wwn-1}"},
		"denied the request: validation failed: invalid JSON field(s): installConfigOverrides": {
			"  nodes:", "  installConfigOverrides: '{\"fips\": true,}'\n  nodes:",
		},
	} {
		path := editedSite(t, "assisted", pairs...)
		scenario := filepath.Join(testkit.Folder(t, "s.yaml", testkit.Scenario("fleet: [{name: sno, count: 2, pattern: "+path+"}]")), "s.yaml")
		verdict, told := caseOutcome(t, scenario)
		if verdict == "converges" || verdict == "stalls" && !strings.Contains(told, want) {
			t.Errorf("it %s: %s; want %q", verdict, told, want)
		}
	}
}

func TestHostsInstallFromAnInventoryAndTemplatesFromAnotherOperator(t *testing.T) {
	t.Parallel()
	for _, install := range []string{"assisted", "image-based"} {
		path := editedSite(t, install, "namespace: open-cluster-management", "namespace: rhacm", "role: master", "role: master\n      hostRef: {name: site-host, namespace: inventory}")
		f := runText(t, "", "fleet: [{name: sno, count: 2, pattern: "+path+"}]").mustPass(t)
		testkit.Contains(t, fmt.Sprint(f.Assumptions), "The SiteConfig operator is assumed to run in the namespace")
	}
}

func TestAnInstalledSiteTakesNewLabelsAndNoNewDomain(t *testing.T) {
	t.Parallel()
	patch := func(spec string) string {
		return `timeline: [{at: 3h, clusters: all, target: hub, patch: {apiVersion: siteconfig.open-cluster-management.io/v1alpha1, kind: ClusterInstance,
  metadata: {name: "${cluster}", namespace: "${cluster}"}, spec: ` + spec + `}}]`
	}
	const fleet = "fleet: [{name: sno, count: 1}]"
	runText(t, "", fleet, patch("{extraLabels: {ManagedCluster: {a: b}}}")).mustPass(t)
	f := runText(t, "", fleet, patch("{baseDomain: example.org}"), "deadline: 4h")
	testkit.Contains(t, f.String(), "was not finished", "unauthorized changes in immutable fields: /baseDomain")
}

func TestOfTwoSitesWithOneMACOnlyOneInstalls(t *testing.T) {
	t.Parallel()
	var files []string
	for _, name := range []string{"north", "south"} {
		site := testkit.Read(t, editedSite(t, "assisted", ": site", ": "+name, "://bmc.", "://"+name+"."))
		files = append(files, name+".yaml", strings.Replace(site, "apiVersion: "+name, "apiVersion: site", 1))
	}
	f := runText(t, "", "fleet: [{name: sno, sites: "+testkit.Folder(t, files...)+"}]")
	if f.Clusters.Converged != 1 || !strings.Contains(f.Findings[0].Message, "MAC address 00:00:5e:00:53:01 conflicts with existing node") {
		t.Errorf("got %s", f)
	}
}
