package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	masterPool = `machineConfigPoolSelector: {matchLabels: {pools.operator.machineconfiguration.openshift.io/master: ""}}`
	morePods   = "{apiVersion: machineconfiguration.openshift.io/v1, kind: KubeletConfig, metadata: {name: pods}, spec: {" + masterPool + ", kubeletConfig: {maxPods: 500}}}"
	sshKey     = "config: {ignition: {version: 3.2.0}, passwd: {users: [{name: core, sshAuthorizedKeys: [a]}]}}"
)

func machineConfig(name, role, spec string) string {
	return "{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: " + name +
		", labels: {machineconfiguration.openshift.io/role: " + role + "}}, spec: {" + spec + "}}"
}

func performanceProfile(role, reserved string) string {
	return "{apiVersion: performance.openshift.io/v2, kind: PerformanceProfile, metadata: {name: du}, spec: {cpu: {reserved: " + reserved +
		", isolated: 4-7}, nodeSelector: {node-role.kubernetes.io/" + role + `: ""}}}`
}

func tunedPatch(include string) string {
	return "{apiVersion: tuned.openshift.io/v1, kind: Tuned, metadata: {name: patch, namespace: openshift-cluster-node-tuning-operator}, spec: {" +
		`profile: [{name: patch, data: "[main]\ninclude=` + include + `"}], recommend: [{profile: patch, priority: 19, machineConfigLabels: {machineconfiguration.openshift.io/role: master}}]}}`
}

func pausedPool(paused bool) string {
	return fmt.Sprintf("{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfigPool, metadata: {name: master}, spec: {paused: %t}}", paused)
}

// steps takes each as its time, its verb and its object.
func steps(each ...string) string {
	for i, step := range each {
		words := strings.SplitN(step, " ", 3)
		each[i] = fmt.Sprintf("{at: %s, clusters: all, %s: %s}", words[0], words[1], words[2])
	}
	return "timeline: [" + strings.Join(each, ", ") + "]"
}

func (f finished) rebootCauses() (causes []string) {
	for _, cause := range f.Reboots.Causes {
		causes = append(causes, cause.Object)
	}
	return causes
}

func TestRebootsAreCountedWithTheirCauses(t *testing.T) {
	t.Parallel()
	quiet, nosmt := machineConfig("quiet", "master", "kernelArguments: [quiet]"), machineConfig("nosmt", "master", "kernelArguments: [nosmt]")
	profile, patch := performanceProfile("master", "0-1"), tunedPatch("openshift-node-performance-du")
	for name, c := range map[string]struct {
		lines   []string
		reboots int
		causes  string
	}{
		"none for a key":               {[]string{steps("10m apply " + machineConfig("key", "master", sshKey))}, 0, ""},
		"a key beside one is no cause": {[]string{steps("10m apply "+machineConfig("key", "master", sshKey), "10m apply "+morePods)}, 1, "KubeletConfig pods"},
		"shared within the delay":      {[]string{steps("10m apply "+quiet, "10m3s apply "+nosmt)}, 1, "MachineConfig nosmt, MachineConfig quiet"},
		"one more for all that is late": {
			[]string{steps("10m apply "+quiet, "10m12s apply "+nosmt, "10m25s apply "+morePods)}, 2, "KubeletConfig pods, MachineConfig nosmt, MachineConfig quiet",
		},
		"shared over a pause": {
			[]string{steps("5m patch "+pausedPool(true), "10m apply "+quiet, "30m apply "+nosmt, "1h patch "+pausedPool(false))}, 1, "MachineConfig nosmt, MachineConfig quiet",
		},
		"a deletion too":        {[]string{steps("10m apply "+morePods, "30m delete "+morePods)}, 2, "KubeletConfig pods"},
		"a profile, in time":    {[]string{steps("10m apply "+profile, "10m apply "+patch), "timings: {tuned: 2s}"}, 1, "PerformanceProfile du"},
		"a profile, too late":   {[]string{steps("10m apply " + profile), "timings: {tuned: 15s}"}, 2, "PerformanceProfile du"},
		"a profile's deletion":  {[]string{steps("10m apply "+profile, "30m delete "+profile), "timings: {tuned: 2s}"}, 2, "PerformanceProfile du"},
		"the run waits for one": {[]string{steps("10m apply " + profile), "timings: {tuned: 1h}"}, 2, "PerformanceProfile du"},
		"a profile, from 4.22": {
			[]string{steps("10m apply " + profile), "timings: {tuned: 15s}", "fleet: [{name: sno, count: 1, install: preinstalled, version: 4.22.0}]"}, 1, "PerformanceProfile du",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if !strings.HasPrefix(c.lines[len(c.lines)-1], "fleet") {
				c.lines = append(c.lines, oneSNO)
			}
			f := runText(t, "", c.lines...).mustPass(t)
			causes := strings.Join(f.rebootCauses(), ", ")
			if f.Reboots.Total != c.reboots || *f.Outcomes[0].Reboots != c.reboots || causes != c.causes || len(f.Findings) > 0 {
				t.Errorf("got %d reboots for %q, want %d for %q: %s", f.Reboots.Total, causes, c.reboots, c.causes, f)
			}
		})
	}
}

func TestTheSeedDecidesWhichProfilesCostTwoReboots(t *testing.T) {
	t.Parallel()
	runText(t, "", "fleet: [{name: sno, count: 20, install: preinstalled}]", steps("10m apply "+performanceProfile("master", "0-1")),
		`expect: ["reboots.max == 2 && outcomes.exists(o, o.reboots == 1) && reboots.causes[0].clusters == 20"]`).mustPass(t)
}

func TestSriovRebootsApart(t *testing.T) {
	t.Parallel()
	const (
		kinds  = "operators: [{kinds: [{apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetworkNodePolicy}, {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetworkNodeState}]}]"
		state  = "{apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetworkNodeState, metadata: {name: sno00001, namespace: default}}"
		policy = "{apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetworkNodePolicy, metadata: {name: fh, namespace: default}, " +
			"spec: {resourceName: fh, deviceType: vfio-pci, numVfs: 8, nicSelector: {pfNames: [ens1]}, nodeSelector: {}}}"
	)
	f := runText(t, "", oneSNO, kinds, steps("5m apply "+state, "10m apply "+policy, "10m apply "+morePods)).mustPass(t)
	if want := []string{"KubeletConfig pods", "SriovNetworkNodePolicy default/fh"}; f.Reboots.Total != 2 || !slices.Equal(f.rebootCauses(), want) {
		t.Errorf("got %+v", f.Reboots)
	}
}

func TestAClusterWideSettingRebootsUnlessItIsTheDefault(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ version, kind, spec, cause string }{
		{"4.16.3", "Node", "cgroupMode: v1", "Node cluster"},
		{"4.16.3", "Node", "cgroupMode: v2", ""},
		{"4.13.3", "Node", "cgroupMode: v1", ""},
		{"4.13.3", "Node", "cgroupMode: v2", "Node cluster"},
		{"4.21.0", "Proxy", "httpProxy: 'http://proxy.example.com'", "Proxy cluster"},
		{"4.21.0", "Proxy", "trustedCA: {name: own}", ""},
		{"4.21.0", "FeatureGate", "featureSet: TechPreviewNoUpgrade", "FeatureGate cluster"},
		{"4.21.0", "APIServer", "tlsSecurityProfile: {type: Modern}", "APIServer cluster"},
	} {
		object := "{apiVersion: config.openshift.io/v1, kind: " + c.kind + ", metadata: {name: cluster}, spec: {" + c.spec + "}}"
		fleet := "fleet: [{name: sno, count: 1, install: preinstalled, version: " + c.version + "}]"
		f := runText(t, policy{Name: "config", Enforce: true, Objects: one(object)}.String(), fleet).mustPass(t)
		causes := ""
		for _, cause := range f.Reboots.Causes {
			causes += cause.Object
		}
		if causes != c.cause || len(f.Findings) != 0 {
			t.Errorf("%s on %s: rebooted for %q: %s", c.spec, c.version, causes, f)
		}
	}
}
