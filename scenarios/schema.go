package scenarios

import (
	"fmt"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

var policyShape = kube.Shape{
	"copyPolicyMetadata": nil, "dependencies": nil, "disabled": nil, "hubTemplateOptions": nil, "remediationAction": nil,
	"policy-templates[]": {"extraDependencies": nil, "ignorePending": nil, "objectDefinition": nil},
}

func (l *loader) checkPolicySpec(m manifest.Manifest) {
	_, unknown := policyShape.Prune(m.Spec.Tree(), "spec")
	for _, field := range unknown {
		l.Warnings.Add(m.At, fmt.Sprintf("the hub drops the unknown field %q of %s", field.Path, m.Ref()), yamlfile.Suggest(field.Name, field.Known))
	}
	l.reportObjections(m, m.At, api.CheckPolicySpec(m.Spec))
}

func (l *loader) checkTemplateSpec(m manifest.Manifest, at yamlfile.Position, t api.KnownTemplate) {
	if l.Behaviour.StrictTemplates {
		_, unknown := t.Row.SpecShape.Prune(t.Spec.Tree(), "spec")
		for _, field := range unknown {
			l.Warnings.Add(at, fmt.Sprintf("every SNO will refuse the unknown field %q", field.Path), yamlfile.Suggest(field.Name, field.Known))
		}
	}
	l.reportObjections(m, at, t.Row.Check(t.Spec))
}

func (l *loader) reportObjections(m manifest.Manifest, spec yamlfile.Position, objections []api.Objection) {
	for _, o := range objections {
		at := spec
		if o.Within != nil {
			at = positionOf(m, *o.Within)
		}
		l.problems.Add(at, o.Message, o.Hint)
	}
}
