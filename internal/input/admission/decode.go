package admission

import (
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/kube"
)

// Decode does what a kind's real CRD would, where the SNO lacks that and the table of fields has the kind. It refuses
// a wrong type, and refuses or prunes a misspelt name. Any other unknown name may be of another release, and stays.
func (g *Gate) Decode(r kube.Request, o, old *kube.Object) (warnings []string, err error) {
	kind := fields.OnSNO(o.APIVersion, o.Kind)
	if kind == nil || old != nil && o.Spec == old.Spec && o.Rest == old.Rest || g.hasCRD(o) {
		return nil, nil
	}
	var misspelt, unknown []fields.Path
	var mistyped field.ErrorList
	for _, issue := range newIssues(kind, o, old) {
		switch {
		case issue.Fault == fields.Invalid:
			mistyped = append(mistyped, wrongType(issue))
		case issue.Fault == fields.Unknown && issue.Grave:
			misspelt, warnings = append(misspelt, issue.Path), append(warnings, kube.UnknownField(issue.Path.String()))
		case issue.Fault == fields.Unknown:
			unknown = append(unknown, issue.Path)
		}
	}
	if r.Strict && misspelt != nil {
		return nil, kube.NotStrict(o, warnings)
	}
	if mistyped != nil {
		return nil, apierrors.NewInvalid(groupKind(o.APIVersion, o.Kind), o.Name, mistyped)
	}
	for _, path := range misspelt {
		prune(o, path)
	}
	for _, path := range unknown {
		g.doubt(r, o, "with the "+kube.UnknownField(path.General())+", which a real one drops or refuses unless its release has it")
	}
	return warnings, nil
}

type describesFields bool

// hasCRD reports whether the user gave the kind's CRD, or the SNO has one that is more than a stand-in.
func (g *Gate) hasCRD(o *kube.Object) bool {
	if g.Rules.orShipped().defined[groupKind(o.APIVersion, o.Kind)] {
		return true
	}
	kind := g.Cluster.Lookup(o.APIVersion, o.Kind)
	if kind == nil || kind.Definition == nil {
		return false
	}
	return bool(kube.Memo(kind.Definition, func() describesFields {
		versions := kube.As[apiextensionsv1.CustomResourceDefinitionSpec](kind.Definition).Versions
		return describesFields(slices.ContainsFunc(versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
			return v.Schema != nil && v.Schema.OpenAPIV3Schema != nil && len(v.Schema.OpenAPIV3Schema.Properties["spec"].Properties) > 0
		}))
	}))
}

// newIssues passes over those that the object had when the SNO was installed with it. Loading tells of them.
func newIssues(kind *fields.Kind, o, old *kube.Object) []fields.Issue {
	issues := issuesOf(kind, o)
	if old == nil || issues == nil {
		return issues
	}
	had := issuesOf(kind, old)
	return slices.DeleteFunc(issues, func(issue fields.Issue) bool {
		return slices.ContainsFunc(had, func(earlier fields.Issue) bool { return slices.Equal(earlier.Path, issue.Path) })
	})
}

// specIssues are those of a spec as one of the kind.
type specIssues struct {
	kind   *fields.Kind
	issues []fields.Issue
}

func issuesOf(kind *fields.Kind, o *kube.Object) []fields.Issue {
	check := func() specIssues {
		return specIssues{kind, kind.Check(map[string]any{"spec": asSent(o.Spec)}, fields.Reading{})}
	}
	spec := kube.Memo(o.Spec, check)
	if spec.kind != kind {
		spec = check()
	}
	return slices.Concat(spec.issues, kind.Check(o.Rest.Map(), fields.Reading{}))
}

func wrongType(issue fields.Issue) *field.Error {
	path := issue.Path.String()
	return field.TypeInvalid(field.NewPath(path), issue.Got, fmt.Sprintf("%s in body must be of type %s: %q", path, issue.Wanted, issue.Got))
}

func prune(o *kube.Object, path fields.Path) {
	if len(path) > 1 {
		o.Spec = kube.OfTree(without(o.Spec.Tree(), path[1:]))
		return
	}
	rest := kube.Map(without(o.Rest.Tree(), path))
	o.Rest = nil
	if len(rest) > 0 {
		o.Rest = kube.OfTree(rest)
	}
}

// without copies what lies on the way to a field, and leaves the field out.
func without(tree any, path fields.Path) any {
	if index, isIndex := path[0].(int); isIndex {
		items := slices.Clone(kube.List(tree))
		items[index] = without(items[index], path[1:])
		return items
	}
	key, holder := path[0].(string), kube.Map(tree)
	if len(path) == 1 {
		return kube.Without(holder, key)
	}
	return kube.With(holder, key, without(holder[key], path[1:]))
}
