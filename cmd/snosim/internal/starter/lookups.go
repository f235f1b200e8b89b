package starter

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// keyedBy matches where a hub template makes the key or the name of a ConfigMap out of a cluster's name or label.
// Its groups are the text before and after, and the label.
var keyedBy = regexp.MustCompile(`from(?:ConfigMap|Secret) [^{}]*?printf "([^"%]*)%s([^"%]*)" +\(?(?:\.ManagedClusterName|index \.ManagedClusterLabels "([^"]+)"|\.ManagedClusterLabels\.(\w+))`)

// keyedValues returns, for the name and each label by which a role's hub templates look data up, the values for which the hub has all of it.
func (d *draft) keyedValues(r *role) map[string][]string {
	keys := d.dataKeys()
	values := map[string][]string{}
	for _, demand := range r.demands {
		for _, policy := range demand.policies {
			kube.MapText(policy.Spec.Tree(), func(text string) string {
				for _, match := range keyedBy.FindAllStringSubmatch(text, -1) {
					narrow(values, cmp.Or(match[3], match[4], nameLabel), between(keys, match[1], match[2]))
				}
				return text
			})
		}
	}
	return values
}

// narrow keeps the values that every lookup has. One that has none is a fault for the run to find.
func narrow(values map[string][]string, label string, found []string) {
	common := slices.DeleteFunc(slices.Clone(values[label]), func(value string) bool { return !slices.Contains(found, value) })
	if len(values[label]) == 0 {
		values[label] = found
	} else if len(common) > 0 {
		values[label] = common
	}
}

// dataKeys returns the names and keys of the hub's ConfigMaps and Secrets.
func (d *draft) dataKeys() (keys []string) {
	for _, m := range d.policies {
		if m.Kind == api.ConfigMap.Name || m.Kind == api.Secret.Name {
			keys = slices.Concat(keys, []string{m.Name}, kube.Keys(kube.Map(m.Tree()["data"])), kube.Keys(kube.Map(m.Tree()["stringData"])))
		}
	}
	return keys
}

func between(keys []string, before, after string) (values []string) {
	for _, key := range keys {
		rest, hasBefore := strings.CutPrefix(key, before)
		value, hasAfter := strings.CutSuffix(rest, after)
		if hasBefore && hasAfter && before+after != "" && validation.IsDNS1123Label(value) == nil && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}
