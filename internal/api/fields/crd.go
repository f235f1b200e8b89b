package fields

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

type props = apiextensionsv1.JSONSchemaProps

// Defined returns the versions that a CRD serves. Names, types and limits are the CRD's, and marks the
// table's. A field that the table lacks, below one that is acted on, is unmodelled.
func Defined(crd *apiextensionsv1.CustomResourceDefinitionSpec) (kinds []*Kind) {
	for _, version := range crd.Versions {
		if !version.Served {
			continue
		}
		apiVersion := crd.Group + "/" + version.Name
		root := props{Type: typeObject, XPreserveUnknownFields: new(true)}
		if version.Schema != nil && version.Schema.OpenAPIV3Schema != nil {
			root = *version.Schema.OpenAPIV3Schema
		}
		kind := &Kind{fromSchema(crd.Names.Kind, root), apiVersion}
		kind.takeMarks(inAnyVersion(crd.Group, apiVersion, crd.Names.Kind).Field)
		kinds = append(kinds, shipped().complete(kind))
	}
	return kinds
}

// inAnyVersion prefers the version itself. Agents read a kind whichever version it came in.
func inAnyVersion(group, apiVersion, name string) *Kind {
	for _, kind := range shipped().kinds {
		if kind.Name == name && kind.Group() == group && Listed(apiVersion, name) == nil {
			return kind
		}
	}
	return Of(apiVersion, name)
}

func fromSchema(name string, s props) *Field {
	f := &Field{Name: name, NonEmpty: s.MinItems != nil && *s.MinItems > 0}
	if s.Default != nil {
		f.Default = textOf(*s.Default)
	}
	for {
		if s.Items != nil && s.Items.Schema != nil {
			f.Type, s = f.Type+listOf, *s.Items.Schema
		} else if s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil {
			f.Type, s = f.Type+mapOf, *s.AdditionalProperties.Schema
		} else {
			break
		}
	}
	f.Type += baseType(s)
	f.takeLimits(s)
	for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
		inner := fromSchema(key, s.Properties[key])
		inner.Required = slices.Contains(s.Required, key)
		f.Fields = append(f.Fields, inner)
	}
	return f
}

func baseType(s props) string {
	keeps := s.XPreserveUnknownFields != nil && *s.XPreserveUnknownFields || s.AdditionalProperties != nil && s.AdditionalProperties.Allows
	switch {
	case s.XIntOrString:
		return typeScalar
	case s.Type == typeObject && (keeps || s.XEmbeddedResource):
		return typeOpen
	case slices.Contains(plainTypes, s.Type):
		return s.Type
	}
	return typeAny
}

func (f *Field) takeLimits(s props) {
	for _, choice := range s.Enum {
		f.OneOf = append(f.OneOf, textOf(choice))
	}
	if f.OneOf != nil {
		return
	}
	f.Min, f.Max = s.Minimum, s.Maximum
	if s.MinLength != nil && *s.MinLength > 0 {
		f.Min = new(float64(*s.MinLength))
	}
	if s.MaxLength != nil {
		f.Max = new(float64(*s.MaxLength))
	}
	if s.Pattern != "" && s.Type == typeString {
		f.Pattern, _ = regexp.Compile(s.Pattern) // the hub refuses a CRD whose pattern is broken
	}
}

func textOf(value apiextensionsv1.JSON) string {
	var decoded any
	_ = json.Unmarshal(value.Raw, &decoded) // it was decoded before
	switch decoded := decoded.(type) {
	case string:
		return decoded
	case map[string]any, []any:
		return mapOf
	}
	return string(value.Raw)
}

func (f *Field) takeMarks(listed *Field) {
	f.Mark, f.Why, f.Decides = listed.Mark, listed.Why, listed.Decides
	f.When, f.Neutral, f.Usual, f.Needs = listed.When, listed.Neutral, listed.Usual, listed.Needs
	unlisted := &Field{Mark: listed.Mark, Why: listed.Why, Decides: listed.Decides}
	if listed.Mark == Acted && listed.Fields != nil {
		unlisted.Mark, unlisted.Why = UnmodelledWarning, "only the scenario's own CRD has it, and no controller of the model reads it"
		if listed.Decides {
			unlisted.Mark = UnmodelledError
		}
	}
	for _, inner := range f.Fields {
		inner.takeMarks(cmp.Or(listed.Get(inner.Name), unlisted))
	}
}
