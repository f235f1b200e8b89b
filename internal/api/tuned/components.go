package tuned

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	kubeletv1 "k8s.io/kubelet/config/v1beta1"
	"sigs.k8s.io/yaml"

	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/kube"
)

// The beginnings of the names that a PerformanceProfile's objects get.
const (
	configPrefix    = "50-performance-"
	componentPrefix = "performance-"
	tunedPrefix     = "openshift-node-performance-"
)

const (
	kubeletAnnotation = "kubeletconfig.experimental"
	profilePriority   = 20
)

// parts stand between the prefix and the name, in the further TuneD profiles that a PerformanceProfile makes.
var parts = []string{"rt-", "intel-x86-", "amd-x86-", "arm-aarch64-"}

// Names reports whether a PerformanceProfile of this name makes the TuneD profile.
func Names(performanceProfile, profile string) bool {
	makes := func(part string) bool { return profile == tunedPrefix+part+performanceProfile }
	return makes("") || slices.ContainsFunc(parts, makes)
}

// components are the objects that a PerformanceProfile makes, or why it cannot.
type components struct {
	config, kubelet, tuned, runtimeClass *kube.Object
	failure                              error
}

func componentsOf(cluster kube.Reader, profile, pool *kube.Object) components {
	arm := false
	for _, node := range machine.Nodes(cluster) {
		arm = arm || isARM(node)
	}
	key := fmt.Sprintln(profile.Name, arm, labels.Set(pool.Labels), profile.Annotations[kubeletAnnotation])
	return machine.Shared(profile.Spec, key, func() components {
		spec := kube.As[profileSpec](profile.Spec)
		kubelet, err := spec.kubeletConfig(profile, pool)
		if err != nil {
			return components{failure: err}
		}
		return components{
			config:       machine.MadeOf(spec.content().Config(configPrefix+profile.Name, spec.configLabels()), profile),
			kubelet:      machine.MadeOf(kubelet, profile),
			tuned:        machine.MadeOf(spec.tuned(profile.Name, arm), profile),
			runtimeClass: machine.MadeOf(spec.runtimeClass(profile.Name), profile),
		}
	})
}

func isARM(node *kube.Object) bool { return node.Labels["kubernetes.io/arch"] == "arm64" }

func (s *profileSpec) content() machine.Content {
	c := machine.Content{
		Files: map[string]string{"/etc/crio/crio.conf.d/99-runtimes.conf": fmt.Sprintf("infra_ctr_cpuset = %q\nshared_cpuset = %q\n", s.CPU.Reserved, s.CPU.Shared)},
		Units: map[string]string{},
	}
	if s.RealTimeKernel.Enabled {
		c.KernelType = "realtime"
	} else if s.KernelPageSize == "64k" {
		c.KernelType = "64k-pages"
	}
	for _, page := range s.HugePages.Pages {
		if page.Node != nil { // the kernel's arguments cannot name a NUMA node
			c.Units[fmt.Sprintf("hugepages-allocation-%s-NUMA%d.service", page.Size, *page.Node)] = fmt.Sprintf("[Service]\nEnvironment=HUGEPAGES_COUNT=%d\n", page.Count)
		}
	}
	if s.CPU.Offlined != "" {
		c.Units["set-cpus-offline.service"] = "[Service]\nEnvironment=OFFLINE_CPUS=" + s.CPU.Offlined + "\n"
	}
	return c
}

func (s *profileSpec) kubeletConfig(profile, pool *kube.Object) (*kube.Object, error) {
	var extra map[string]any
	if yaml.Unmarshal([]byte(profile.Annotations[kubeletAnnotation]), &extra) != nil {
		return nil, fmt.Errorf("the annotation %s is not a JSON object", kubeletAnnotation)
	}
	if err := yaml.Unmarshal([]byte(profile.Annotations[kubeletAnnotation]), new(kubeletv1.KubeletConfiguration)); err != nil {
		return nil, fmt.Errorf("the annotation %s does not fit the kubelet's configuration: %w", kubeletAnnotation, err)
	}
	selector := s.PoolSelector
	if selector == nil {
		selector = pool.Labels
	}
	own := map[string]any{
		"cpuManagerPolicy": "static", "reservedSystemCPUs": s.CPU.Reserved, "topologyManagerPolicy": cmp.Or(s.NUMA.TopologyPolicy, "best-effort"),
	}
	spec := map[string]any{"machineConfigPoolSelector": map[string]any{"matchLabels": selector}, "kubeletConfig": kube.Union(extra, own)}
	return machine.KubeletConfig.New("", componentPrefix+profile.Name).WithSpec(kube.OfTree(kube.Of(spec).Tree())), nil
}

func (s *profileSpec) runtimeClass(name string) *kube.Object {
	class := RuntimeClass.New("", componentPrefix+name)
	class.Rest = kube.OfTree(map[string]any{"handler": "high-performance", "scheduling": map[string]any{"nodeSelector": kube.Of(s.NodeSelector).Tree()}})
	return class
}

func (s *profileSpec) tuned(name string, arm bool) *kube.Object {
	const data = "[main]\ninclude=openshift-node,cpu-partitioning\n[variables]\nisolated_cores=%s\nnot_isolated_cores_expanded=%s\n[bootloader]\n%s\n"
	spec := tunedSpec{
		Profiles:  []tunedProfile{{tunedPrefix + name, fmt.Sprintf(data, s.CPU.Isolated, s.CPU.Reserved, strings.Join(s.bootLines(arm), "\n"))}},
		Recommend: []recommendation{{Profile: tunedPrefix + name, Priority: profilePriority, ConfigLabels: s.configLabels()}},
	}
	// Other Tuneds may include these by name. Their arguments are in the main one here.
	for _, part := range parts {
		spec.Profiles = append(spec.Profiles, tunedProfile{tunedPrefix + part + name, "[main]\n"})
	}
	return Tuned.New(Namespace, tunedPrefix+name).WithSpec(kube.OfTree(kube.Of(spec).Tree()))
}

// bootLines has the real keys, because a Tuned that includes the profile overrides an argument by its key.
func (s *profileSpec) bootLines(arm bool) []string {
	isolation, iommu := "managed_irq", "cmdline_iommu_intel=intel_iommu=on iommu=pt"
	if s.CPU.BalanceIsolated != nil && !*s.CPU.BalanceIsolated {
		isolation = "domain,managed_irq"
	}
	if arm {
		iommu = "cmdline_iommu_arm=iommu.passthrough=1"
	}
	lines := []string{
		"cmdline_cpu_part=+nohz=on rcu_nocbs=${isolated_cores} systemd.cpu_affinity=${not_isolated_cores_expanded}",
		"cmdline_isolation=+isolcpus=" + isolation + ",${isolated_cores}",
		iommu,
		"cmdline_hugepages=+" + strings.Join(s.hugePageArguments(), " "),
		"cmdline_additionalArg=+" + strings.Join(s.KernelArguments, " "),
	}
	if s.Hints.RealTime == nil || *s.Hints.RealTime {
		lines = append(lines, "cmdline_realtime=+nohz_full=${isolated_cores} nosoftlockup skew_tick=1")
	}
	if s.Hints.HighPower {
		lines = append(lines, "cmdline_power_performance=+processor.max_cstate=1")
	}
	if s.Hints.PerPodPower {
		lines = append(lines, "cmdline_pstate=+intel_pstate=passive")
	}
	return lines
}

func (s *profileSpec) hugePageArguments() (arguments []string) {
	if s.HugePages.DefaultSize != "" {
		arguments = append(arguments, "default_hugepagesz="+s.HugePages.DefaultSize)
	}
	for _, page := range s.HugePages.Pages {
		if page.Node == nil {
			arguments = append(arguments, "hugepagesz="+page.Size, fmt.Sprint("hugepages=", page.Count))
		}
	}
	return arguments
}
