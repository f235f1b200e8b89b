package scenarios

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// reviewDisabled fails a scenario whose policies are disabled from start to end.
func (l *loader) reviewDisabled() {
	var disabled []manifest.Manifest
	for _, m := range append(l.hubObjects(), l.hubPatches()...) {
		if !api.Policy.Describes(m.APIVersion, m.Kind) {
			continue
		}
		switch kube.At(m.Spec.Tree(), "disabled") {
		case nil: // a change to something else
		case true:
			disabled = append(disabled, m)
		default:
			return
		}
	}
	for _, m := range disabled {
		l.remark(m, remark{
			class: result.ClassScenario, fails: true, path: fields.Path{"spec", "disabled"}, try: "Set spec.disabled to false in those that should be rolled out.",
			before: "Every policy is disabled, so none was tested: ", after: ".",
		})
	}
}

// reviewStatusPatches tells of a step's patch to a status that only its own subresource can change.
func (l *loader) reviewStatusPatches() {
	for _, s := range l.steps {
		if s.step.Patch == nil || s.Status == nil {
			continue
		}
		kinds := l.hubKinds()
		if s.step.Target == plan.OnSNO {
			kinds = l.snoKinds()
		}
		if kind := kinds.Lookup(s.APIVersion, s.Kind); kind != nil && kind.HasStatusSubresource {
			l.remark(s.Manifest, remark{
				class: result.ClassScenario, path: fields.Path{"status"}, try: "A status is its controller's to write. Change what that reads.",
				before: "A server drops the status from a step's patch of ", after: ".",
			})
		}
	}
}
