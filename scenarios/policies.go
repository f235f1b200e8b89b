package scenarios

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/scenarios/internal/gitops"
)

func locatePolicies(path plan.Path) (string, error) {
	profile := filepath.Join(profileFolder, path.Text)
	switch {
	case path.Text != "" && files.Stat(path.Beside()) != nil:
		return path.Beside(), nil
	case slices.Contains(namesOf(Profiles()), path.Text):
		return profile, nil
	}
	hint := "paths are relative to the file that names them; the profiles are " + strings.Join(namesOf(Profiles()), ", ")
	if _, siblings, _ := files.Entries(filepath.Dir(path.Beside())); yamlfile.Nearest(path.Beside(), siblings) != "" {
		hint = yamlfile.Suggest(path.Beside(), siblings)
	}
	return "", yamlfile.Problems{{Position: path.At, Cause: fmt.Sprintf("%q is neither a file, a folder nor a built-in profile", path.Beside()), Hint: hint}}
}

// policies returns the objects to apply to the hub: namespaces first, those that the input lacks among them.
func (l *loader) policies(paths []plan.Path) []manifest.Manifest {
	var roots []gitops.Root
	for _, path := range paths {
		located, err := locatePolicies(path)
		l.problems.Take(path.At, err)
		if err == nil {
			roots = append(roots, gitops.Root{Path: located, At: path.At})
		}
	}
	all, err := l.render(roots...)
	l.problems.Take(l.at("policies"), err)
	for _, m := range all {
		l.publishNotes(m)
	}
	all = l.asApplied(all)
	all, err = gitops.Distinct(all)
	l.problems.Take(l.at("policies"), err)
	return inOrderOfApplying(all)
}

var applyRank = map[string]int{api.Namespace.Name: -1, api.Policy.Name: 1, api.CGU.Name: 2}

func inOrderOfApplying(all []manifest.Manifest) []manifest.Manifest {
	slices.SortStableFunc(all, func(a, b manifest.Manifest) int { return applyRank[a.Kind] - applyRank[b.Kind] })
	return all
}

// asApplied leaves out what a server or a controller made, and adds the namespaces that the objects lack.
func (l *loader) asApplied(given []manifest.Manifest) (all []manifest.Manifest) {
	namespaces := map[string]bool{}
	for _, m := range given {
		if m.Kind == api.Policy.Name && api.IsReplica(m.Object) {
			l.supply(m, "Replicas are the propagator's to make, so the hub was not given ", ".")
			continue
		}
		if len(m.Finalizers)+len(m.OwnerReferences) > 0 {
			l.supply(m, "The finalizers and owner references of ", " were left out.")
		}
		m.Object = manifest.Fresh(m.Object)
		l.settleNamespace(m)
		if m.Kind == api.Namespace.Name {
			namespaces[m.Name] = true
		}
		all = append(all, m)
	}
	for _, m := range slices.Clone(all) {
		if m.Namespace != "" && !namespaces[m.Namespace] {
			namespaces[m.Namespace] = true
			made := manifest.Manifest{Object: api.Namespace.New("", m.Namespace), At: m.At}
			all, l.made[made.Object] = append(all, made), true
		}
	}
	return all
}

// settleNamespace changes the object, which must be the loader's own.
func (l *loader) settleNamespace(m manifest.Manifest) {
	kind := api.HubKinds.Lookup(m.APIVersion, m.Kind)
	switch {
	case kind == nil:
	case !kind.Namespaced:
		m.Namespace = ""
	case m.Namespace == "":
		namespace := cmp.Or(l.Namespace, "default")
		l.supply(m, "For want of a namespace, ", " went into the namespace "+namespace+".")
		m.Namespace = namespace
	}
}

// revisions returns every set of objects that the hub gets as policies.
func (l *loader) revisions() [][]manifest.Manifest {
	revisions := [][]manifest.Manifest{l.Manifests}
	for _, a := range l.Actions {
		if a.Revision != nil {
			revisions = append(revisions, a.Revision)
		}
	}
	return revisions
}

// hubObjects returns all that the hub ever gets from the user.
func (l *loader) hubObjects() []manifest.Manifest {
	all := slices.Concat(l.revisions()...)
	for _, s := range l.steps {
		if s.appliedToHub() {
			all = append(all, s.Manifest)
		}
	}
	return all
}

// hubPatches returns the patches that steps make on the hub.
func (l *loader) hubPatches() (patches []manifest.Manifest) {
	for _, s := range l.steps {
		if s.step.Patch != nil && s.step.Target == plan.OnHub {
			patches = append(patches, s.Manifest)
		}
	}
	return patches
}

// allTrees returns every object of the input, those in raw templates too.
func (l *loader) allTrees() (trees []any) {
	for _, m := range l.hubObjects() {
		if trees = append(trees, m.Tree()); m.Kind == api.Policy.Name {
			for _, t := range api.Wanted(m.Object) {
				trees = append(trees, t.Definition.Tree())
			}
		}
	}
	for _, a := range l.Actions {
		for _, tree := range a.Objects {
			trees = append(trees, tree)
		}
	}
	return trees
}
