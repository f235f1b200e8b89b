package siteconfig

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// program is one key of a template ConfigMap, or the reason why it does not parse.
type program struct {
	*tmpl.Program
	key string
	err error
}

// compile returns a ConfigMap's templates, compiled once for the fleet.
func compile(configMap *kube.Object) []program {
	return kube.Memo(configMap.Rest, func() (programs []program) {
		data := kube.Map(configMap.Field("data"))
		for _, key := range kube.Keys(data) {
			compiled, err := tmpl.Compile(kube.Text(data, key), "{{", "}}", tmpl.Site)
			programs = append(programs, program{compiled, key, err})
		}
		return programs
	})
}

// explain names the template by its key, as the operator does.
func (p program) explain(err error) string {
	return strings.NewReplacer("template: tmpl:", "template: "+p.key+":", `executing "tmpl"`, "executing "+strconv.Quote(p.key)).Replace(err.Error())
}

// objectOf reads what the template printed.
func (p program) objectOf(text string) (*kube.Object, error) {
	tree, err := tmpl.ParseYAML(text)
	if err != nil {
		return nil, fmt.Errorf("failed to unmarshal YAML of template %s: %w", p.key, err)
	}
	for _, field := range [...]string{"apiVersion", "kind", "metadata.name"} {
		if _, isText := kube.At(tree, strings.Split(field, ".")...).(string); !isText {
			return nil, fmt.Errorf("missing %s in template %s", field, p.key)
		}
	}
	o, err := kube.FromTree(kube.Map(tree))
	if err != nil {
		return nil, fmt.Errorf("template %s: %w", p.key, err)
	}
	if number, waved := o.Annotations[waveAnnotation]; waved {
		if _, err := strconv.Atoi(number); err != nil {
			return nil, fmt.Errorf("failed to convert sync wave annotation %s to int in template %s", number, p.key)
		}
	}
	o.Spec, o.Rest = o.Spec.Packed(), o.Rest.Packed()
	return o, nil
}
