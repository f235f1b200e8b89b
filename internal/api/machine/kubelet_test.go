package machine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
)

func TestKubeletSettingsMustFitTheirTypes(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{
		"maxPods: 300, novel: 1":         "",
		"maxPods: lots":                  "maxPods of type int32",
		"systemReserved: {cpu: 1}":       "systemReserved of type string",
		"cpuManagerReconcilePeriod: 5s":  "",
		"cpuManagerReconcilePeriod: '5'": "missing unit in duration",
	} {
		got := unreadable(newCluster(t, "4.21.0").put(KubeletConfig, "a", "spec: {kubeletConfig: {"+settings+"}}"))
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
	}
}

func TestWhatALaterKubeletConfigDrops(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		earlier, later string
		generated      bool
		want           string
	}{
		{"kubeletConfig: {maxPods: 300}", "kubeletConfig: {podPidsLimit: 9}", false, "[maxPods]"},
		{"kubeletConfig: {maxPods: 300}", "logLevel: 4", false, "[maxPods]"},
		{"tlsSecurityProfile: {type: Old}", "kubeletConfig: {maxPods: 300}", false, "[tlsSecurityProfile]"},
		{"kubeletConfig: {maxPods: 300}", "kubeletConfig: {maxPods: 500}", false, ""},
		{"logLevel: 4, kubeletConfig: {systemReserved: {cpu: '1'}}", "kubeletConfig: {maxPods: 500}", false, ""},
		{"kubeletConfig: {cpuManagerPolicy: static}", "kubeletConfig: {cpuManagerPolicy: none}", true, "[cpuManagerPolicy]"},
		{"kubeletConfig: {cpuManagerPolicy: static}", "kubeletConfig: {cpuManagerPolicy: static, maxPods: 9}", true, ""},
	} {
		cluster := newCluster(t, "4.21.0")
		earlier, later := cluster.put(KubeletConfig, "z", "spec: {"+c.earlier+"}"), cluster.put(KubeletConfig, "a", "spec: {"+c.later+"}")
		if c.generated {
			cluster.store(KubeletConfig, MadeOf(earlier, earlier))
		}
		name, labels := GeneratedName(KubeletConfig.Name, Master), map[string]string{RoleLabel: Master}
		cluster.store(api.MachineConfig, Content{}.Config(name, labels).OwnedBy(earlier))
		cluster.store(api.MachineConfig, Content{}.Config(name+"-1", labels).OwnedBy(later))
		got := ""
		for _, found := range Replaced(cluster, cluster.pool()) {
			got += fmt.Sprint(found.Fields)
			if found.Object.Name != "z" || found.By.Name != "a" {
				t.Errorf("%+v: got %+v", c, found)
			}
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
