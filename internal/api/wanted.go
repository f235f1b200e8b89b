package api

import (
	"regexp"
	"slices"

	"github.com/snosim/snosim/internal/kube"
)

// Wanted returns the objects that a Policy's templates ask for, without resolving
// anything. Of a raw template it returns what can be read once its actions are blanked out.
func Wanted(policy *kube.Object) []ObjectTemplate {
	return kube.Memo(policy.Spec, func() (templates []ObjectTemplate) {
		for _, t := range KnownTemplates(policy) {
			templates = append(templates, t.Row.wantsAll(t.Spec)...)
		}
		return templates
	})
}

// wantsAll includes what a wanted template wants in turn, as when a ConfigurationPolicy makes an OperatorPolicy.
func (k *TemplateKind) wantsAll(spec *kube.Part) (all []ObjectTemplate) {
	objects, raw := k.Wants(spec)
	for _, t := range slices.Concat(objects, skim(raw)) {
		all = append(all, t)
		if inner := TemplateKindOf(t.Ref().Kind); inner != nil && !t.ComplianceType.Is(MustNotHave) {
			all = append(all, inner.wantsAll(kube.OfTree(t.Definition.Map()["spec"]))...)
		}
	}
	return all
}

// Unresolved stands in for a template action in what Wanted returns.
const Unresolved = "<templated>"

var (
	actionLine = regexp.MustCompile(`(?m)^\s*(\{\{.*?\}\}\s*)+$`)
	action     = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
)

func skim(raw string) []ObjectTemplate {
	entries := RawEntries(raw)
	if entries == nil {
		return nil
	}
	return *kube.As[[]ObjectTemplate](kube.OfTree(entries))
}

// Ref returns the identity of the template's object.
func (t ObjectTemplate) Ref() Ref {
	tree := t.Definition.Tree()
	return Ref{
		APIVersion: kube.Text(tree, "apiVersion"), Kind: kube.Text(tree, "kind"),
		Namespace: kube.Text(tree, "metadata", "namespace"), Name: kube.Text(tree, "metadata", "name"),
	}
}
