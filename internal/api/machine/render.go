package machine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// The conditions of a pool that tell of a failure.
const (
	RenderDegraded = "RenderDegraded"
	NodeDegraded   = "NodeDegraded"
	Degraded       = "Degraded"
)

// Rendering is what a pool makes of its MachineConfigs.
type Rendering struct {
	// Fault, if set, blocks the whole pool. The other fields then hold the merge of the valid MachineConfigs.
	Fault         *Fault
	Configuration api.Configuration
	// Config is the rendered MachineConfig. Its name follows from its settings alone.
	Config *kube.Object
}

// Render returns what a running pool would render now.
func Render(cluster kube.Reader, pool *kube.Object) Rendering {
	r := RenderAnew(cluster, pool)
	current := cluster.Get(api.MachineConfig, kube.Key{Name: kube.As[api.MachinePoolSpec](pool.Spec).Configuration.Name})
	if r.Fault != nil || current == nil || current.Name == r.Config.Name || ReleaseOf(cluster) < rendersCheckChanges {
		return r
	}
	change, fault := unreconciled(current, r.Config)
	if fault == nil {
		return r
	}
	base := r.Config.Name // where the change is a removal
	for _, config := range configsOf(cluster, pool) {
		if OriginOf(config) == fault.Culprit && slices.ContainsFunc(settingsOf(config.Spec), change.is) {
			base = config.Name
		}
	}
	fault.Message = fmt.Sprintf("reconciliation failed between current config %q and base config %q: %s", current.Name, base, fault.Message)
	r.Fault = fault
	return r
}

// RenderAnew returns what a pool renders where it has no earlier configuration to keep to, as at install.
func RenderAnew(cluster kube.Reader, pool *kube.Object) Rendering {
	configs, release := configsOf(cluster, pool), ReleaseOf(cluster)
	if len(configs) == 0 {
		r := render(pool.Name, nil, release)
		r.Fault = &Fault{Message: "no MachineConfigs found matching selector " + SelectorsOf(pool).Configs.String()}
		return r
	}
	var anchor *kube.Part
	words := []string{pool.Name, strconv.Itoa(int(release))}
	for _, config := range configs {
		words = append(words, config.Name, config.Labels[RoleLabel], config.Annotations[MadeFrom])
		if config.Spec != nil {
			anchor = config.Spec
			words = append(words, kube.Digest(config.Spec))
		}
	}
	if anchor == nil {
		anchor = bare
	}
	return Shared(anchor, strings.Join(words, "\n"), func() Rendering { return render(pool.Name, configs, release) })
}

// bare anchors the renderings of MachineConfigs that have no spec, as the stock ones.
var bare = kube.OfTree(map[string]any{})

func configsOf(cluster kube.Reader, pool *kube.Object) []*kube.Object {
	selector := SelectorsOf(pool).Configs
	return slices.DeleteFunc(cluster.List(api.MachineConfig, ""), func(config *kube.Object) bool {
		return IsRendered(config) || !selector.Matches(labels.Set(config.Labels))
	})
}

// IsRendered reports whether the object is a pool's rendered MachineConfig.
func IsRendered(config *kube.Object) bool {
	return config.Kind == api.MachineConfig.Name && len(config.Labels) == 0 && strings.HasPrefix(config.Name, "rendered-")
}

func render(pool string, configs []*kube.Object, release Release) (r Rendering) {
	var workers, others []*kube.Object
	for _, config := range configs {
		r.Configuration.Source = append(r.Configuration.Source, api.Ref{APIVersion: config.APIVersion, Kind: config.Kind, Name: config.Name})
		switch problem := invalid(config.Spec, release); {
		case problem != "":
			r.Fault = cmp.Or(r.Fault, &Fault{problem, OriginOf(config)})
		case config.Labels[RoleLabel] == Worker: // a custom pool's own come after those that it inherits
			workers = append(workers, config)
		default:
			others = append(others, config)
		}
	}
	valid := slices.Concat(workers, others)
	merged := merge(valid)
	r.Fault = cmp.Or(r.Fault, clash(valid, merged))

	digests := []any{}
	for _, s := range merged {
		digests = append(digests, s.key(), s.digest)
	}
	r.Configuration.Name = "rendered-" + pool + "-" + kube.Digest(kube.OfTree(digests))
	r.Config = Made(api.MachineConfig.New("", r.Configuration.Name).WithSpec(merged.spec()), sharesOfAll(valid)...)
	return r
}

// Unrenderable returns why a cluster's release cannot render a MachineConfig, whatever else its pool has, or "".
func Unrenderable(cluster kube.Reader, config *kube.Object) string {
	return invalid(config.Spec, ReleaseOf(cluster))
}

// HasArguments reports whether the rendering has all of these kernel arguments.
func (r Rendering) HasArguments(arguments []string) bool {
	held := strings.Fields(strings.Join(settingsOf(r.Config.Spec).texts(kernelArguments), " "))
	return !slices.ContainsFunc(arguments, func(argument string) bool { return !slices.Contains(held, argument) })
}

// Complaint returns the message of the pool's condition RenderDegraded, or "".
func (r Rendering) Complaint(pool *kube.Object) string {
	if r.Fault == nil {
		return ""
	}
	return fmt.Sprintf("Failed to render configuration for pool %s: %s", pool.Name, r.Fault.Message)
}

// ShowsIn reports whether the pool and its cluster hold all that comes of the rendering.
func (r Rendering) ShowsIn(cluster kube.Reader, pool *kube.Object) bool {
	condition := kube.As[api.MachinePoolStatus](pool.Status).Conditions.Get(RenderDegraded)
	if r.Fault != nil {
		return condition.Status == api.True && condition.Message == r.Complaint(pool)
	}
	held, config := kube.As[api.MachinePoolSpec](pool.Spec).Configuration, cluster.Get(api.MachineConfig, r.Config.Key())
	return condition.Status != api.True && held.Name == r.Config.Name && slices.Equal(held.Source, r.Configuration.Source) &&
		config != nil && config.Annotations[MadeFrom] == r.Config.Annotations[MadeFrom]
}
