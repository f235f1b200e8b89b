package cli

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

func (p Process) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of scenario files, for completion in an editor", Args: takes(0, 0),
		Example: "  snosim schema > snosim.schema.json\n  # then start a scenario with: # yaml-language-server: $schema=snosim.schema.json",
		RunE: func(*cobra.Command, []string) error {
			text, err := json.MarshalIndent(scenarioSchema(), "", "  ")
			p.print(string(text) + "\n")
			return failure(err)
		},
	}
}

func scenarioSchema() *jsonschema.Schema {
	s := schemaOf(reflect.TypeFor[plan.Spec]())
	s.Schema, s.Title = "https://json-schema.org/draft/2020-12/schema", "snosim scenario"
	s.Properties["apiVersion"].Enum, s.Properties["kind"].Enum = []any{plan.APIVersion}, []any{"Scenario"}
	s.Required, s.AnyOf = nil, []*jsonschema.Schema{{Required: []string{"apiVersion", "kind", "name", "fleet"}}, {Required: []string{"extends"}}}
	return s
}

// schemaOf follows the rules by which package yamlfile decodes, which the library's own inference cannot know.
func schemaOf(t reflect.Type) *jsonschema.Schema {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch value := reflect.New(t).Interface().(type) {
	case *yamlfile.Node:
		return &jsonschema.Schema{Types: []string{"string", "object", "array"}}
	case *map[string]any:
		return &jsonschema.Schema{Type: "object"}
	case *yamlfile.Duration:
		return &jsonschema.Schema{Type: "string", Pattern: `^(\d+(\.\d+)?(ms|s|m|h|d))+$`}
	case encoding.TextUnmarshaler:
		return &jsonschema.Schema{Types: []string{"string", "number"}}
	case yamlfile.Enum:
		s := &jsonschema.Schema{}
		for _, name := range value.Values() {
			if s.Enum = append(s.Enum, name); json.Valid([]byte(name)) { // 409 needs no quotes
				s.Enum = append(s.Enum, json.Number(name))
			}
		}
		return s
	}
	switch t.Kind() {
	case reflect.Struct:
		return structSchema(t)
	case reflect.Slice:
		return &jsonschema.Schema{Type: "array", Items: schemaOf(t.Elem())}
	case reflect.Map:
		return mapSchema(t)
	case reflect.String:
		return &jsonschema.Schema{Type: "string"}
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case reflect.Float64:
		return &jsonschema.Schema{Type: "number"}
	default:
		return &jsonschema.Schema{Type: "integer"}
	}
}

func nothing() *jsonschema.Schema { return &jsonschema.Schema{Not: &jsonschema.Schema{}} }

func mapSchema(t reflect.Type) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", AdditionalProperties: schemaOf(t.Elem())}
	if keys, fixed := reflect.New(t.Key()).Interface().(yamlfile.Enum); fixed {
		s.Properties, s.AdditionalProperties = map[string]*jsonschema.Schema{}, nothing()
		for _, key := range keys.Values() {
			s.Properties[key] = schemaOf(t.Elem())
		}
	} else if t.Elem().Kind() == reflect.String { // a label's value is kept as typed
		s.AdditionalProperties = &jsonschema.Schema{Types: []string{"string", "number", "boolean", "null"}}
	}
	return s
}

func structSchema(t reflect.Type) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: nothing()}
	for field := range t.Fields() {
		if name, options, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			s.Properties[name], s.PropertyOrder = schemaOf(field.Type), append(s.PropertyOrder, name)
			if s.Properties[name].Description = field.Tag.Get("doc"); options == "" {
				s.Required = append(s.Required, name)
			}
		}
	}
	if _, short := reflect.New(t).Interface().(yamlfile.Shorthand); short && len(s.Properties) == 0 {
		return &jsonschema.Schema{Type: "string"}
	} else if short {
		s.Type, s.Types = "", []string{"string", "object"}
	}
	return s
}
