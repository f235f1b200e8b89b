package machine

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// The cluster-wide objects, each named cluster, of which some fields end up on every node.
var (
	nodeConfig  = kube.NewKind(imageConfig.APIVersion, "Node", "", false)
	proxy       = kube.NewKind(imageConfig.APIVersion, "Proxy", "", false)
	featureGate = kube.NewKind(imageConfig.APIVersion, "FeatureGate", "", false)
	apiServer   = kube.NewKind(imageConfig.APIVersion, "APIServer", "", false)
)

// clusterWide says what each of them puts on a node: nothing, while it has the defaults. The real operator renders
// them into its own MachineConfigs. Here each makes one, so that a reboot can be traced to it.
var clusterWide = []struct {
	kind    *kube.Kind
	name    string
	content func(spec map[string]any, release Release) *Content
}{
	{nodeConfig, "cgroups", cgroupsContent},
	{proxy, "proxy", proxyContent},
	{featureGate, "features", featuresContent},
	{apiServer, "tls", tlsContent},
}

func cgroupsContent(spec map[string]any, release Release) *Content {
	switch mode := spec["cgroupMode"]; {
	case mode == "v1" && release >= cgroupsV2:
		return &Content{KernelArguments: []string{"systemd.unified_cgroup_hierarchy=0", "systemd.legacy_systemd_cgroup_controller=1"}}
	case mode == "v2" && release < cgroupsV2:
		return &Content{KernelArguments: []string{"systemd.unified_cgroup_hierarchy=1"}}
	}
	return nil
}

func proxyContent(spec map[string]any, _ Release) *Content {
	secure, plain := kube.Text(spec, "httpsProxy"), kube.Text(spec, "httpProxy")
	if secure == "" && plain == "" {
		return nil
	}
	return oneFile("/etc/mco/proxy.env", []any{plain, secure, kube.Text(spec, "noProxy")})
}

// The next two belong in kubelet.conf. There a KubeletConfig would hide them, where the real one is written anew.

func featuresContent(spec map[string]any, _ Release) *Content {
	if kube.Text(spec, "featureSet") == "" {
		return nil
	}
	return oneFile("/etc/kubernetes/kubelet.conf.d/features", spec)
}

func tlsContent(spec map[string]any, _ Release) *Content {
	profile := spec["tlsSecurityProfile"]
	if kind := kube.Text(profile, "type"); kind == "" || kind == "Intermediate" {
		return nil
	}
	return oneFile("/etc/kubernetes/kubelet.conf.d/tls", profile)
}

func oneFile(path string, settings any) *Content {
	return &Content{Files: map[string]string{path: asText(settings)}}
}

// generateClusterWide makes a MachineConfig for each stock pool, of each such object that is not as it came.
func generateClusterWide(cluster kube.Reader, writes *Writes) {
	release := ReleaseOf(cluster)
	for _, setting := range clusterWide {
		var content *Content
		source := cluster.Get(setting.kind, kube.Key{Name: "cluster"})
		if source != nil {
			content = setting.content(source.Spec.Map(), release)
		}
		for _, pool := range [...]string{Master, Worker} {
			name := "98-" + pool + "-generated-" + setting.name
			if content == nil {
				writes.Withdraw(cluster.Get(api.MachineConfig, kube.Key{Name: name}))
				continue
			}
			made := Shared(source.Spec, name, func() *kube.Object {
				return MadeOf(content.Config(name, map[string]string{RoleLabel: pool}), source)
			})
			writes.Ensure(cluster, api.MachineConfig, made)
		}
	}
}
