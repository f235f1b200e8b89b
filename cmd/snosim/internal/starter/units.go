package starter

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/scenarios"
)

// unit is what one Argo CD Application builds: a folder, or some files.
type unit struct {
	paths []string
	// namespace is its Application's destination.
	namespace string
	// named: the user gave this very path. elsewhere: its Application names a cluster that need not be the hub.
	named, elsewhere bool
	objects          []manifest.Manifest
	err              error
}

var governanceKinds = kube.NewKinds([]*kube.Kind{
	api.Policy, api.PolicySet, api.Placement, api.PlacementRule, api.PlacementBinding, api.ClusterSet, api.ClusterSetBinding, api.CGU, api.ClusterImageSet,
})

func isGovernance(m manifest.Manifest) bool {
	return governanceKinds.Lookup(m.APIVersion, m.Kind) != nil
}

func isSite(m manifest.Manifest) bool { return api.ClusterInstance.Describes(m.APIVersion, m.Kind) }

func isPolicy(m manifest.Manifest) bool { return api.Policy.Describes(m.APIVersion, m.Kind) }

func lacksNamespace(m manifest.Manifest) bool {
	kind := api.HubKinds.Lookup(m.APIVersion, m.Kind)
	return kind != nil && kind.Namespaced && m.Namespace == ""
}

func (u *unit) hasSites() bool { return slices.ContainsFunc(u.objects, isSite) }

func (u *unit) hasPolicies() bool { return slices.ContainsFunc(u.objects, isPolicy) }

// findUnits builds what the paths lead to, and keeps what bears on a rollout.
func (d *draft) findUnits() error {
	for _, path := range d.Paths {
		if err := d.explore(path); err != nil {
			return err
		}
	}
	if d.problems != nil {
		return d.problems
	}
	var broken []string
	for _, u := range d.units {
		if u.err != nil && (u.named || u.matters()) {
			broken = append(broken, u.paths...)
		}
	}
	if broken != nil { // built together, they give one message for a cause that they share
		_, err := scenarios.Build(broken, d.SourceCRs)
		return err
	}
	d.dropBystanders()
	if !slices.ContainsFunc(d.units, func(u *unit) bool { return u.matters() || u.named && slices.ContainsFunc(u.objects, isGovernance) }) {
		return fmt.Errorf("found no policy and no site in %s", strings.Join(append([]string{some(d.Paths)}, d.leftOut...), "\n"))
	}
	return nil
}

// explore adds the units of a path that the user gave.
func (d *draft) explore(path string) error {
	if !files.IsDir(path) || files.Kustomization(path) != "" || files.IsChart(path) {
		d.add(path, &unit{paths: []string{path}, named: true})
		return nil
	}
	found, err := scan(path)
	if err != nil {
		return err
	}
	before := len(d.units)
	d.follow(path, found.applications)
	switch {
	case slices.ContainsFunc(d.units[before:], (*unit).matters):
		d.listUnreached(found)
	case found.kustomizations == nil && found.applications == nil:
		d.add(path, &unit{paths: []string{path}, named: true})
	default:
		outermost, nested := found.outermost()
		for _, top := range outermost {
			d.add(path, &unit{paths: []string{top}})
		}
		if nested != nil {
			d.leaveOut("the kustomization above does not use %s", some(nested))
		}
	}
	return nil
}

// listUnreached tells of folders with policies or sites that no unit uses: their Application may live elsewhere.
func (d *draft) listUnreached(found *scanned) {
	paths := slices.Concat(found.outermost())
	l := &lister{}
	for _, u := range d.units {
		for _, path := range u.paths {
			l.visit(path)
			l.files = append(l.files, path, filepath.Dir(path))
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(l.folders, path) || slices.Contains(l.files, path) })
	if len(paths) > 0 {
		d.leaveOut("no Application points at %s", some(paths))
	}
}

func (u *unit) matters() bool {
	return u.hasSites() || u.hasPolicies() || u.err != nil && slices.ContainsFunc(u.paths, mayHoldRollout)
}

// add builds a unit that was found from root, and follows the Applications that it makes.
func (d *draft) add(root string, u *unit) {
	if same := d.unitAt(u.paths); same != nil {
		same.named = same.named || u.named
		return
	}
	u.objects, u.err = scenarios.Build(u.paths, d.SourceCRs)
	if u.err != nil && d.takeSiteFiles(u) {
		return
	}
	d.units = append(d.units, u)
	applications := slices.DeleteFunc(slices.Clone(u.objects), func(m manifest.Manifest) bool { return !m.IsApplication() })
	if len(applications) == 0 {
		return
	}
	if above, _ := files.Above(root); u.named && u.matters() && len(above) > 1 {
		d.leaveOut("the Applications in %s are not followed: for their folders too, give the repository's root", root)
		return
	}
	u.named = false
	d.follow(root, applications)
}

func (d *draft) unitAt(paths []string) *unit {
	samePath := func(a, b string) bool { return manifest.Absolute(a) == manifest.Absolute(b) }
	for _, u := range d.units {
		if slices.EqualFunc(u.paths, paths, samePath) {
			return u
		}
	}
	return nil
}

// takeSiteFiles goes round a remote base in a folder of sites, where it usually brings Secrets, by taking the files of the sites themselves.
func (d *draft) takeSiteFiles(u *unit) bool {
	listed, remote := listing(u.paths[0])
	if remote == nil {
		return false
	}
	var parts []*unit
	for _, path := range listed {
		part := &unit{paths: []string{path}, named: u.named}
		part.objects, part.err = scenarios.Build(part.paths, d.SourceCRs)
		if part.err != nil || part.hasPolicies() {
			return false
		}
		if part.hasSites() {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return false
	}
	d.units = append(d.units, parts...)
	d.leaveOut("%s has the remote base %s, which snosim does not fetch: its site files are read by themselves, without its patches", u.paths[0], remote[0])
	return true
}

// some lists the first few names, and counts the rest.
func some(names []string) string { return result.Some(names, 5) }
