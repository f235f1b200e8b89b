package framework

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const templateError = "NonCompliant; template-error; "

// templatesConcerned queues a policy when it, one of its templates, a dependency or a CRD changes.
func (a *addon) templatesConcerned(c kube.Change, add func(kube.Key)) {
	o := c.Latest()
	if c.Kind.Is(api.Event) {
		return
	}
	edited := c.Old == nil || c.New == nil || c.Old.Generation != c.New.Generation || !kube.SameText(c.Old.Annotations, c.New.Annotations)
	if parent := o.Labels[api.ParentPolicyLabel]; parent != "" && edited {
		a.templateKind(o) // after a restart, this is how the kinds in use become known again
		add(kube.Key{Namespace: cmp.Or(o.Namespace, a.Cluster), Name: parent})
	}
	if c.Kind.Is(api.Policy) && edited {
		add(o.Key())
	}
	isTemplateKind := c.Kind.Is(api.CRD) && o.Labels[api.TemplateKindLabel] != ""
	if !isTemplateKind && !a.hasDependencies {
		return
	}
	for _, policy := range a.API.List(api.Policy, a.Cluster) {
		spec := kube.As[api.PolicySpec](policy.Spec)
		names := func(d api.Dependency) bool { return d.Kind == o.Kind && d.Name == o.Name }
		if isTemplateKind || slices.ContainsFunc(spec.Dependencies, names) ||
			slices.ContainsFunc(spec.Templates, func(t api.PolicyTemplate) bool { return slices.ContainsFunc(t.ExtraDependencies, names) }) {
			add(policy.Key())
		}
	}
}

func (a *addon) syncTemplates(key kube.Key) error {
	policy := a.API.Get(api.Policy, key)
	if key.Namespace != a.Cluster {
		return nil
	}
	if !policy.Live() {
		return a.deleteUnowned(key.Name)
	}
	spec := kube.As[api.PolicySpec](policy.Spec)
	var names []string
	var failure error
	for i, t := range spec.Templates {
		name := templateName(i, t)
		message, err := templateError+"All policy-template names must be unique within a policy", error(nil)
		if !slices.Contains(names, name) {
			message, err = a.syncTemplate(policy, t)
		}
		if names = append(names, name); message != "" {
			err = errors.Join(a.tell(policy, name, message), err)
		}
		if failure == nil || kube.Refused(failure) {
			failure = cmp.Or(err, failure)
		}
	}
	for _, kind := range a.templateKinds {
		for _, o := range api.TemplatesOf(a.API, kind, a.namespaceFor(kind), policy.Name) {
			if !slices.Contains(names, o.Name) {
				failure = cmp.Or(a.API.Delete(o), failure)
			}
		}
	}
	return failure
}

// deleteUnowned removes the cluster-scoped templates of a policy that has gone. Garbage collection removes the others.
func (a *addon) deleteUnowned(policy string) error {
	var unowned []*kube.Object
	for _, kind := range a.templateKinds {
		if !kind.Namespaced {
			unowned = append(unowned, api.TemplatesOf(a.API, kind, "", policy)...)
		}
	}
	return a.API.Delete(unowned...)
}

func templateName(index int, t api.PolicyTemplate) string {
	if o, err := t.Object(); err == nil && o.Name != "" {
		return o.Name
	}
	return fmt.Sprintf("template-%d", index)
}

// syncTemplate makes one template, or returns the message that says why it is not there.
func (a *addon) syncTemplate(policy *kube.Object, t api.PolicyTemplate) (message string, err error) {
	definition, err := t.Object()
	if err != nil {
		return templateError + "Failed to decode policy template with err: " + err.Error(), nil //nolint:nilerr // it is the policy's fault, and goes into its status
	}
	if name := a.conflict(policy, t); name != "" {
		return templateError + "Failed to decode policy template with err: dependency on " + name + " has conflicting compliance states", nil
	}
	kind, objection := a.templateKind(definition)
	if kind == nil {
		return templateError + objection, nil
	}
	existing := a.API.Get(kind, kube.Key{Namespace: a.namespaceFor(kind), Name: definition.Name})
	if message := a.pending(policy, t); message != "" {
		return message, a.API.Delete(existing)
	}
	if hubError := definition.Annotations[api.HubTemplatesError]; hubError != "" && a.Release.HubErrorsAtSync {
		return templateError + hubError, a.deleteWithoutPruning(existing)
	}
	if existing != nil && existing.Labels[api.ParentPolicyLabel] != policy.Name {
		place := "outside of a Policy"
		if other := existing.Labels[api.ParentPolicyLabel]; other != "" {
			place = "in policy " + other
		}
		message = fmt.Sprintf("Template name must be unique. Policy template with kind: %s name: %s already exists %s", kind.Name, existing.Name, place)
		return templateError + message, errors.New(message) // the other may yet go
	}
	return a.write(policy, a.wanted(policy, kind, definition), existing)
}

func (a *addon) write(policy, wanted, existing *kube.Object) (message string, err error) {
	request := kube.Request{Verb: kube.Create, Object: wanted, Strict: a.Release.StrictTemplates}
	message = "Failed to create policy template: "
	if existing != nil {
		request.Verb, request.Object = kube.Update, existing.WithSpec(wanted.Spec)
		request.Object.Annotations, request.Object.OwnerReferences = wanted.Annotations, wanted.OwnerReferences
		message = "Failed to update policy template " + wanted.Name + ": "
	}
	if existing == nil || !existing.SameContent(request.Object) {
		existing, err = a.API.Do(request)
		if apierrors.IsConflict(err) { // the cache was behind, which is no fault of the template
			return "", err
		}
		if err != nil {
			return templateError + message + err.Error(), err
		}
	}
	// After a template error the template must report afresh, or the error would stay the newest word.
	if strings.HasPrefix(newestMessage(policy, wanted.Name), templateError) && api.StateOf(existing) != "" {
		_, err = a.API.SetStatus(existing, kube.OfTree(kube.Without(existing.Status.Map(), "compliant")))
	}
	return "", err
}

func (a *addon) deleteWithoutPruning(template *kube.Object) error {
	if template.Live() && len(template.Finalizers) > 0 {
		if _, err := a.API.Patch(template, map[string]any{"spec": map[string]any{"pruneObjectBehavior": "None"}}); err != nil {
			return err
		}
	}
	return a.API.Delete(template)
}

// tell sends a compliance Event on a template's behalf, unless that is already its newest message.
func (a *addon) tell(policy *kube.Object, template, message string) error {
	if newestMessage(policy, template) == message {
		return nil
	}
	fields := api.ComplianceEvent("policy-template-sync", a.API.Identity, api.RefTo(policy), api.Ref{Name: template}, message)
	_, err := a.API.Create(api.NewEvent(a.Stamp(), fields))
	return err
}
