package machine

import (
	"encoding/json"
	"slices"

	kubelet "k8s.io/kubelet/config/v1beta1"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// kubeletProblem is a type of its own, because a spec remembers one value for each type.
type kubeletProblem string

// unreadable returns why the settings of a user's KubeletConfig do not fit the kubelet's type, or "". Its CRD takes anything there.
func unreadable(config *kube.Object) string {
	if config.Kind != KubeletConfig.Name || IsMade(config) {
		return ""
	}
	return string(kube.Memo(config.Spec, func() kubeletProblem {
		settings := config.Spec.Map()["kubeletConfig"]
		if settings == nil {
			return ""
		}
		if err := json.Unmarshal(kube.OfTree(settings).JSON(), new(kubelet.KubeletConfiguration)); err != nil {
			return kubeletProblem("KubeletConfig could not be unmarshalled, err: " + err.Error())
		}
		return ""
	}))
}

// Replaced returns the KubeletConfigs of a pool that lose settings to its last one. Each writes the whole of
// kubelet.conf. ContainerRuntimeConfigs lose nothing, since each of their settings has a file of its own.
func Replaced(cluster kube.Reader, pool *kube.Object) (all []history.Ignored) {
	configs := kubeletConfigsOf(cluster, pool)
	if len(configs) < 2 || slices.ContainsFunc(configs, func(config *kube.Object) bool { return FailureOf(config) != "" }) {
		return nil // a failed one's MachineConfig is of an earlier spec
	}
	last := configs[len(configs)-1]
	for _, config := range configs[:len(configs)-1] {
		if lost := lostSettings(config, last); lost != nil {
			all = append(all, history.Ignored{Object: OriginOf(config), Why: history.Replaced, By: OriginOf(last), Fields: lost})
		}
	}
	return all
}

// kubeletConfigsOf returns those that have a MachineConfig for the pool, in the order in which it merges them.
func kubeletConfigsOf(cluster kube.Reader, pool *kube.Object) (configs []*kube.Object) {
	for _, made := range configsOf(cluster, pool) {
		if len(made.OwnerReferences) == 0 || made.OwnerReferences[0].Kind != KubeletConfig.Name {
			continue
		}
		if config := cluster.Get(KubeletConfig, kube.Key{Name: made.OwnerReferences[0].Name}); config.Live() {
			configs = append(configs, config)
		}
	}
	return configs
}

// lostSettings returns the names of those that the later lacks. Between two of the user's own, another value is an override.
func lostSettings(earlier, later *kube.Object) (lost []string) {
	had, has := kubeletSettings(earlier), kubeletSettings(later)
	for _, name := range kube.Keys(had) {
		overridden := has[name] != nil && !IsMade(earlier)
		if had[name] != nil && !overridden && !kube.SameTree(had[name], has[name]) {
			lost = append(lost, name)
		}
	}
	return lost
}

// kubeletSettings returns what goes into kubelet.conf. systemReserved goes into another file, and so outlasts it.
func kubeletSettings(config *kube.Object) map[string]any {
	spec := config.Spec.Map()
	return kube.Union(kube.Without(kube.Map(spec["kubeletConfig"]), "systemReserved"), map[string]any{"tlsSecurityProfile": spec["tlsSecurityProfile"]})
}
