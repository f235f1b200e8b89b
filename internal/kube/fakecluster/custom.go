package fakecluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	kjson "sigs.k8s.io/json"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// definition is a checked CRD spec. The fleet shares it, as it shares the spec.
type definition struct {
	name        string
	spec        *kube.Part
	established *kube.Part
	unknown     []string
	problems    field.ErrorList
}

func admitDefinition(o *kube.Object) (unknown []string, problems field.ErrorList) {
	d := kube.Memo(o.Spec, func() definition { return checkDefinition(o) })
	if d.name != o.Name {
		d = checkDefinition(o)
	}
	o.Spec, o.Status = d.spec, d.established
	return d.unknown, slices.Clip(d.problems)
}

func checkDefinition(o *kube.Object) definition {
	d := definition{name: o.Name}
	var crd apiextensionsv1.CustomResourceDefinition
	strict, err := kjson.UnmarshalStrict(o.JSON(), &crd)
	if err != nil {
		d.problems = field.ErrorList{field.Invalid(field.NewPath("spec"), field.OmitValueType{}, err.Error())}
		return d
	}
	for _, problem := range strict {
		d.unknown = append(d.unknown, problem.Error())
	}
	crd.Status = apiextensionsv1.CustomResourceDefinitionStatus{}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(&crd)
	var internal apiextensions.CustomResourceDefinition
	if err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&crd, &internal, nil); err != nil {
		d.problems = field.ErrorList{field.InternalError(field.NewPath("spec"), err)}
		return d
	}
	d.problems = crdvalidation.ValidateCustomResourceDefinition(context.Background(), &internal)
	d.spec = kube.OfTree(kube.Of(crd.Spec).Tree())
	d.established = kube.Of(api.ConditionsStatus{Conditions: api.Conditions{}.
		Set(0, "NamesAccepted", api.True, "NoConflicts", "no conflicts found").
		Set(0, "Established", api.True, "InitialNamesAccepted", "the initial names have been accepted")})
	return d
}

// versionSchema is the compiled schema of one version of a CRD.
type versionSchema struct {
	structural *schema.Structural
	openAPI    validation.SchemaValidator
	rules      *cel.Validator
}

// compile returns the schemas by version, less those that accept anything.
func compile(spec *kube.Part) map[string]versionSchema {
	schemas := map[string]versionSchema{}
	for _, version := range kube.As[apiextensionsv1.CustomResourceDefinitionSpec](spec).Versions {
		if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
			continue
		}
		given := version.Schema.OpenAPIV3Schema
		if given.XPreserveUnknownFields != nil && len(given.Properties) == 0 && len(given.XValidations) == 0 && len(given.Required) == 0 {
			continue
		}
		var props apiextensions.JSONSchemaProps
		// None of these fails for a CRD that passed validation.
		_ = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(given, &props, nil)
		structural, _ := schema.NewStructural(&props)
		openAPI, _, _ := validation.NewSchemaValidator(&props)
		schemas[version.Name] = versionSchema{structural, openAPI, cel.NewValidator(structural, true, celconfig.PerCallLimit)}
	}
	return schemas
}

// schemaOf returns the schema of a request's version, unless it has none or accepts anything.
func schemaOf(r kube.Request) (s versionSchema, checked bool) {
	if r.Kind.Definition == nil {
		return s, false
	}
	schemas := kube.Memo(r.Kind.Definition, func() map[string]versionSchema { return compile(r.Kind.Definition) })
	s, checked = schemas[strings.TrimPrefix(r.Object.APIVersion, r.Kind.Group+"/")]
	return s, checked
}

// prune removes the unknown fields from the tree, and names them.
func (s versionSchema) prune(tree map[string]any) (unknown []string) {
	for _, path := range pruning.PruneWithOptions(tree, s.structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
		unknown = append(unknown, kube.UnknownField(path))
	}
	return unknown
}

// admitCustom prunes, defaults and validates an object by its CRD. Its problems follow those of the metadata.
func (c *Cluster) admitCustom(r kube.Request, o, old *kube.Object, problems field.ErrorList) (unknown []string, all field.ErrorList) {
	s, checked := schemaOf(r)
	if !checked {
		return nil, problems
	}
	c.Precedents.follow(r, o, old, func() bool {
		unknown, problems = s.admit(o, old, problems)
		return len(unknown) == 0 && len(problems) == 0
	})
	return unknown, problems
}

func (s versionSchema) admit(o, old *kube.Object, problems field.ErrorList) (unknown []string, all field.ErrorList) {
	tree := runtime.DeepCopyJSON(o.Tree())
	unknown = s.prune(tree)
	defaulting.PruneNonNullableNullsWithoutDefaults(tree, s.structural)
	defaulting.Default(tree, s.structural)
	problems = append(problems, sorted(validation.ValidateCustomResource(nil, tree, s.openAPI))...)
	problems = append(problems, sorted(listtype.ValidateListSetsAndMaps(nil, s.structural, tree))...)
	problems = append(problems, s.checkRules(tree, old, problems)...)
	if err := takeContent(o, tree); err != nil {
		problems = append(problems, field.InternalError(nil, err))
	}
	return unknown, problems
}

// barRules are the problems after which a server runs no CEL rule.
var barRules = []field.ErrorType{
	field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
}

func (s versionSchema) checkRules(tree map[string]any, old *kube.Object, found field.ErrorList) field.ErrorList {
	if s.rules == nil {
		return nil
	}
	if slices.ContainsFunc(found, func(problem *field.Error) bool { return slices.Contains(barRules, problem.Type) }) {
		return field.ErrorList{field.Invalid(nil, nil,
			"some validation rules were not checked because the object was invalid; correct the existing errors to complete validation")}
	}
	var oldTree any
	if old != nil {
		oldTree = old.Tree()
	}
	problems, _ := s.rules.Validate(context.Background(), nil, s.structural, tree, oldTree, celconfig.RuntimeCELCostBudget)
	return sorted(problems)
}

// sorted keeps the order of the maps that validators range over from reaching a result.
func sorted(problems field.ErrorList) field.ErrorList {
	slices.SortFunc(problems, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	return problems
}

// takeContent gives o what admission made of it, keeping the shared Parts that did not change.
func takeContent(o *kube.Object, tree map[string]any) error {
	admitted, err := kube.FromTree(tree)
	if err != nil {
		return fmt.Errorf("reading back an admitted object: %w", err)
	}
	keep := func(part **kube.Part, admitted *kube.Part) {
		if !(*part).Equal(admitted) {
			*part = shared(*part, admitted)
		}
	}
	keep(&o.Spec, admitted.Spec)
	keep(&o.Status, admitted.Status)
	keep(&o.Rest, admitted.Rest)
	if !kube.SameText(o.Labels, admitted.Labels) {
		o.Labels = admitted.Labels
	}
	if !kube.SameText(o.Annotations, admitted.Annotations) {
		o.Annotations = admitted.Annotations
	}
	o.Generation = admitted.Generation
	return nil
}

type admittedPart struct{ *kube.Part }

// shared returns what the first server made of a Part, if this one made the same: a fleet then holds one copy of it.
func shared(sent, admitted *kube.Part) *kube.Part {
	first := kube.Memo(sent, func() admittedPart { return admittedPart{admitted} })
	if first.Equal(admitted) {
		return first.Part
	}
	return admitted
}
