package tuned

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

const pauseAnnotation = "performance.openshift.io/pause-reconcile"

// profileSpec has the fields of a PerformanceProfile that decide where it goes, and what the node boots with.
type profileSpec struct {
	NodeSelector map[string]string `json:"nodeSelector"`
	PoolSelector map[string]string `json:"machineConfigPoolSelector"`
	ConfigLabel  map[string]string `json:"machineConfigLabel"`
	CPU          struct {
		Reserved        string `json:"reserved"`
		Isolated        string `json:"isolated"`
		Offlined        string `json:"offlined"`
		Shared          string `json:"shared"`
		BalanceIsolated *bool  `json:"balanceIsolated"`
	} `json:"cpu"`
	HugePages struct {
		DefaultSize string     `json:"defaultHugepagesSize"`
		Pages       []hugePage `json:"pages"`
	} `json:"hugepages"`
	RealTimeKernel struct {
		Enabled bool `json:"enabled"`
	} `json:"realTimeKernel"`
	KernelPageSize  string   `json:"kernelPageSize"`
	KernelArguments []string `json:"additionalKernelArgs"`
	NUMA            struct {
		TopologyPolicy string `json:"topologyPolicy"`
	} `json:"numa"`
	Hints struct {
		RealTime    *bool `json:"realTime"`
		HighPower   bool  `json:"highPowerConsumption"`
		PerPodPower bool  `json:"perPodPowerManagement"`
	} `json:"workloadHints"`
}

type hugePage struct {
	Size  string `json:"size"`
	Count int    `json:"count"`
	Node  *int   `json:"node"`
}

// configLabels returns those of the profile's MachineConfig.
func (s *profileSpec) configLabels() map[string]string {
	if s.ConfigLabel != nil {
		return s.ConfigLabel
	}
	role := ""
	if keys := kube.Keys(s.NodeSelector); len(keys) > 0 {
		_, role, _ = strings.Cut(keys[0], "/")
	}
	return map[string]string{machine.RoleLabel: role}
}

// Trouble is why a PerformanceProfile is Degraded. The zero value is none.
type Trouble struct {
	Reason, Message string
	// Follows is the object whose failure it only repeats.
	Follows history.Ref
}

// PoolFor returns the pool that a PerformanceProfile is for, which its nodeSelector alone decides, or why it has none.
func PoolFor(cluster kube.Reader, profile *kube.Object) (*kube.Object, Trouble) {
	const noPool, badLabels = "GettingMachineConfigPoolFailed", "BadMachineConfigLabels"
	spec := kube.As[profileSpec](profile.Spec)
	pools, wanted := machine.PoolsOver(cluster, spec.NodeSelector), labels.Set(spec.NodeSelector)
	if len(pools) == 0 {
		return nil, Trouble{Reason: noPool, Message: fmt.Sprintf("failed to find MCP with the node selector that matches labels %q", wanted)}
	}
	if len(pools) > 1 {
		return nil, Trouble{Reason: noPool, Message: fmt.Sprintf("more than one MCP found that matches performance profile node selector %q", wanted)}
	}
	pool, selector := pools[0], machine.SelectorsOf(pools[0]).Configs
	if len(pool.Labels) == 0 {
		const format = "the MachineConfigPool %q does not have any labels that can be used to bind it together with KubeletConfing" // sic
		return nil, Trouble{Reason: badLabels, Message: fmt.Sprintf(format, pool.Name)}
	}
	if selector.Matches(labels.Set(spec.configLabels())) {
		return pool, Trouble{}
	}
	source := "provided via profile.spec.machineConfigLabel"
	if len(spec.ConfigLabel) == 0 {
		source = fmt.Sprintf("generated from the profile.spec.nodeSelector %v", spec.NodeSelector)
	}
	const format = "the machine config labels %v %s do not match the MachineConfigPool %q machineConfigSelector %q"
	return nil, Trouble{Reason: badLabels, Message: fmt.Sprintf(format, spec.configLabels(), source, pool.Name, selector)}
}

// realize adds the writes for one profile. Those that change its pool go to toPool.
func (w *Work) realize(cluster kube.Reader, profile *kube.Object, toPool *machine.Writes, now clock.Time) {
	if pool, _ := PoolFor(cluster, profile); pool != nil {
		if made := componentsOf(cluster, profile, pool); made.failure == nil {
			toPool.Ensure(cluster, api.MachineConfig, made.config.OwnedBy(profile))
			toPool.Ensure(cluster, machine.KubeletConfig, made.kubelet.OwnedBy(profile))
			w.Prompt.Ensure(cluster, Tuned, made.tuned.OwnedBy(profile))
			w.Prompt.Ensure(cluster, RuntimeClass, made.runtimeClass.OwnedBy(profile))
		}
	}
	w.Prompt.Report(profile, statusOf(profile, TroubleOf(cluster, profile), now))
}

// TroubleOf returns why the operator holds a PerformanceProfile to be Degraded.
func TroubleOf(cluster kube.Reader, profile *kube.Object) Trouble {
	pool, trouble := PoolFor(cluster, profile)
	if pool == nil {
		return trouble
	}
	made := componentsOf(cluster, profile, pool)
	if made.failure != nil {
		return Trouble{Reason: "ComponentCreationFailed", Message: made.failure.Error()}
	}
	if kubelet := cluster.Get(machine.KubeletConfig, made.kubelet.Key()); kubelet != nil && machine.FailureOf(kubelet) != "" {
		return following(kubelet, "KubeletConfig failure", machine.FailureOf(kubelet))
	}
	for _, condition := range kube.As[api.MachinePoolStatus](pool.Status).Conditions {
		if condition.Status == api.True && (condition.Type == machine.RenderDegraded || condition.Type == machine.NodeDegraded) {
			return following(pool, "MCPDegraded", fmt.Sprintf("Machine config pool %s Degraded Message: %s.", pool.Name, condition.Message))
		}
	}
	for _, onNode := range cluster.List(Profile, Namespace) {
		node, condition := cluster.Get(api.Node, kube.Key{Name: onNode.Name}), api.ConditionsOf(onNode).Get(machine.Degraded)
		if condition.Status == api.True && node != nil && machine.PoolOf(cluster, node) == pool {
			return following(onNode, "TunedProfileDegraded", fmt.Sprintf("Tuned %s Degraded Message: %s.", onNode.Name, condition.Message))
		}
	}
	return Trouble{}
}

func following(failed *kube.Object, reason, message string) Trouble {
	return Trouble{Reason: reason, Message: message, Follows: history.RefOf(failed)}
}

type profileStatus struct {
	Conditions   api.Conditions `json:"conditions,omitempty"`
	Tuned        string         `json:"tuned,omitempty"`
	RuntimeClass string         `json:"runtimeClass,omitempty"`
}

func statusOf(profile *kube.Object, trouble Trouble, now clock.Time) *kube.Part {
	well := trouble.Reason == ""
	return kube.Edit(profile.Status, func(s *profileStatus) {
		s.Tuned, s.RuntimeClass = Namespace+"/"+tunedPrefix+profile.Name, componentPrefix+profile.Name
		s.Conditions = s.Conditions.
			Set(now, "Available", api.StatusOf(well), "", "").
			Set(now, "Upgradeable", api.StatusOf(well), "", "").
			Set(now, "Progressing", api.False, "", "").
			Set(now, machine.Degraded, api.StatusOf(!well), trouble.Reason, trouble.Message)
	})
}
