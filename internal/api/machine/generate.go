package machine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Objector tells which fields of a KubeletConfig or a ContainerRuntimeConfig its controller refuses. Package admission has the rules.
type Objector interface {
	Objection(cluster kube.Reader, o *kube.Object) string
}

// The conditions of those two kinds.
const (
	Failure = "Failure"
	success = "Success"
)

const (
	suffixAnnotation = api.MachineConfigPrefix + "mc-name-suffix"
	// lastSuffix is the highest: after it, names would no longer sort by age.
	lastSuffix = 9
)

// generator turns each object of a kind into a MachineConfig for each pool that it selects.
type generator struct {
	kind *kube.Kind
	// noun is the kind in a message.
	noun  string
	files func(spec map[string]any) map[string]string
}

var generators = []generator{
	{KubeletConfig, "kubelet config", kubeletFiles},
	{RuntimeConfig, "ctrcfgs", runtimeFiles},
}

// GeneratedName returns the name of the first MachineConfig that a pool gets from a kind, such as 99-master-generated-kubelet.
func GeneratedName(kind, pool string) string {
	return "99-" + pool + "-generated-" + strings.ToLower(strings.TrimSuffix(kind, "Config"))
}

// Generate returns what the controllers of Sources have yet to write. A MachineConfig goes with the object that owns it.
func Generate(cluster kube.Reader, rules Objector, now clock.Time) (writes Writes) {
	for _, g := range generators {
		configs := slices.DeleteFunc(cluster.List(g.kind, ""), (*kube.Object).Deleting)
		if len(configs) == 0 {
			continue
		}
		owners := g.owners(cluster)
		for _, config := range configs {
			problem := unreadable(config)
			if problem == "" {
				problem = rules.Objection(cluster, config)
			}
			if problem == "" {
				problem = g.generate(cluster, config, owners, &writes)
			}
			writes.Report(config, reported(config, problem, now))
		}
	}
	generateRegistries(cluster, &writes)
	generateClusterWide(cluster, &writes)
	return writes
}

// owners returns the name of the object that each of the generator's MachineConfigs is for.
func (g generator) owners(cluster kube.Reader) map[string]string {
	owners := map[string]string{}
	for _, made := range cluster.List(api.MachineConfig, "") {
		if len(made.OwnerReferences) > 0 && made.OwnerReferences[0].Kind == g.kind.Name {
			owners[made.Name] = made.OwnerReferences[0].Name
		}
	}
	return owners
}

func (g generator) generate(cluster kube.Reader, config *kube.Object, owners map[string]string, writes *Writes) (problem string) {
	pools := PoolsSelectedBy(cluster, config)
	if len(pools) == 0 {
		return "could not find any MachineConfigPool set for " + g.kind.Name
	}
	for _, pool := range pools {
		name := g.nameFor(config, pool.Name, owners)
		if name == "" {
			return fmt.Sprintf("max number of supported %s (%d) has been reached", g.noun, lastSuffix+1)
		}
		owners[name] = config.Name
		made := Shared(config.Spec, name+" "+config.Name+" "+config.Annotations[MadeFrom], func() *kube.Object {
			content := Content{Files: g.files(config.Spec.Map())}
			return MadeOf(content.Config(name, map[string]string{RoleLabel: pool.Name}), config)
		})
		writes.Ensure(cluster, api.MachineConfig, made.OwnedBy(config))
	}
	return ""
}

// nameFor returns the name that the object has for a pool, or that a real controller noted on it, or else the one after
// the last in use. It returns "" if none is left.
func (g generator) nameFor(config *kube.Object, pool string, owners map[string]string) string {
	named := func(suffix int) string {
		name := GeneratedName(g.kind.Name, pool)
		if suffix > 0 {
			name += "-" + strconv.Itoa(suffix)
		}
		return name
	}
	next := 0
	for suffix := range lastSuffix + 1 {
		switch owners[named(suffix)] {
		case config.Name:
			return named(suffix)
		case "":
		default:
			next = suffix + 1
		}
	}
	if noted, has := config.Annotations[suffixAnnotation]; has {
		if suffix, err := strconv.Atoi(cmp.Or(noted, "0")); err == nil && suffix >= 0 && owners[named(suffix)] == "" {
			next = suffix
		}
	}
	if next > lastSuffix {
		return ""
	}
	return named(next)
}

type configStatus struct {
	Generation int64          `json:"observedGeneration,omitempty"`
	Conditions api.Conditions `json:"conditions,omitempty"`
}

func reported(config *kube.Object, problem string, now clock.Time) *kube.Part {
	return kube.Edit(config.Status, func(s *configStatus) {
		s.Generation = config.Generation
		if problem == "" {
			s.Conditions = s.Conditions.Without(Failure).Set(now, success, api.True, "", success)
		} else {
			s.Conditions = s.Conditions.Without(success).Set(now, Failure, api.False, "", "Error: "+problem) // False, as upstream has it
		}
	})
}

// FailureOf returns the message of a KubeletConfig or a ContainerRuntimeConfig whose last condition is Failure, or "".
func FailureOf(config *kube.Object) string {
	conditions := kube.As[configStatus](config.Status).Conditions
	if len(conditions) == 0 || conditions[len(conditions)-1].Type != Failure {
		return ""
	}
	return conditions[len(conditions)-1].Message
}
