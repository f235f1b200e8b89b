package starter

import (
	"path/filepath"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
)

// dropBystanders leaves out the units that were not named and hold nothing that policies or sites use.
func (d *draft) dropBystanders() {
	used := map[string]bool{}
	for _, u := range d.units {
		for _, m := range u.objects {
			if isPolicy(m) || isSite(m) {
				used[m.Namespace] = true
			}
		}
	}
	bears := func(m manifest.Manifest) bool {
		isData := m.Kind == api.ConfigMap.Name || m.Kind == api.Secret.Name
		return isGovernance(m) || isSite(m) || isData && (used[m.Namespace] || d.isTemplate(m))
	}
	var kept []*unit
	var bystanders []string
	for _, u := range d.units {
		if u.named || slices.ContainsFunc(u.objects, bears) {
			kept = append(kept, u)
		} else {
			bystanders = append(bystanders, commonPath(u.paths))
		}
	}
	d.units = kept
	if bystanders != nil {
		d.leftOut = append(d.leftOut, "no policy or site was found in "+some(bystanders))
	}
}

// isTemplate reports whether a site names a ConfigMap among its templates.
func (d *draft) isTemplate(configMap manifest.Manifest) (named bool) {
	for _, u := range d.units {
		for _, m := range u.objects {
			if isSite(m) {
				kube.Walk(m.Spec.Tree(), func(ref map[string]any) {
					named = named || ref["name"] == configMap.Name && ref["namespace"] == configMap.Namespace
				})
			}
		}
	}
	return named
}

func commonPath(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	return filepath.Dir(paths[0])
}
