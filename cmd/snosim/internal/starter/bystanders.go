package starter

import (
	"path/filepath"
	"regexp"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
)

// uses is what the policies and sites may read on the hub.
type uses struct {
	namespaces map[string]bool
	// quoted are the strings in the policies' templates, among them the kinds and names that those look up.
	quoted map[string]bool
}

var (
	templateAction = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	quotedWord     = regexp.MustCompile(`"([\w.-]+)"`)
)

func (d *draft) uses() uses {
	u := uses{map[string]bool{}, map[string]bool{}}
	for _, unit := range d.units {
		for _, m := range unit.objects {
			if isPolicy(m) || isSite(m) {
				u.namespaces[m.Namespace] = true
				kube.MapText(m.Spec.Tree(), u.noteQuoted)
			}
		}
	}
	return u
}

func (u uses) noteQuoted(text string) string {
	for _, action := range templateAction.FindAllString(text, -1) {
		for _, match := range quotedWord.FindAllStringSubmatch(action, -1) {
			u.quoted[match[1]] = true
		}
	}
	return text
}

func (d *draft) bears(m manifest.Manifest, used uses) bool {
	switch {
	case isGovernance(m) || isSite(m):
		return true
	case m.Kind == api.ConfigMap.Name || m.Kind == api.Secret.Name:
		return used.namespaces[m.Namespace] || used.quoted[m.Name] || d.isTemplate(m)
	case m.Kind == api.CRD.Name:
		return used.quoted[kube.Text(m.Spec.Tree(), "names", "kind")]
	}
	return used.quoted[m.Kind] && api.BuiltinKinds.Lookup(m.APIVersion, m.Kind) == nil
}

// dropBystanders leaves out the units that were not named and hold nothing that policies or sites use.
func (d *draft) dropBystanders() {
	used := d.uses()
	var kept []*unit
	var bystanders, broken []string
	for _, u := range d.units {
		bears := !u.elsewhere && slices.ContainsFunc(u.objects, func(m manifest.Manifest) bool { return d.bears(m, used) })
		switch {
		case u.err != nil:
			broken = append(broken, commonPath(u.paths))
		case u.named || u.matters() || bears:
			kept = append(kept, u)
		default:
			bystanders = append(bystanders, commonPath(u.paths))
		}
	}
	d.units = kept
	if bystanders != nil {
		d.leaveOut("no policy or site, and nothing that they read, was found in %s", some(bystanders))
	}
	if broken != nil {
		d.leaveOut("snosim cannot build %s, where nothing points to policies or sites (snosim render says why)", some(broken))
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
