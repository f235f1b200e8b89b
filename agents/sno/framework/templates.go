package framework

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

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
		add(kube.Key{Namespace: o.Namespace, Name: parent})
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
	if !policy.Live() || key.Namespace != a.Cluster {
		return nil // garbage collection removes the templates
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
		for _, o := range a.API.List(kind, a.Cluster) {
			if o.Labels[api.ParentPolicyLabel] == policy.Name && !slices.Contains(names, o.Name) {
				failure = cmp.Or(a.API.Delete(o), failure)
			}
		}
	}
	return failure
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
	kind, objection := a.templateKind(definition)
	if kind == nil {
		return templateError + objection, nil
	}
	existing := a.API.Get(kind, kube.Key{Namespace: a.namespaceFor(kind), Name: definition.Name})
	if existing != nil && existing.Labels[api.ParentPolicyLabel] != policy.Name {
		place := "outside of a Policy"
		if other := existing.Labels[api.ParentPolicyLabel]; other != "" {
			place = "in policy " + other
		}
		message = fmt.Sprintf("Template name must be unique. Policy template with kind: %s name: %s already exists %s", kind.Name, existing.Name, place)
		return templateError + message, errors.New(message) // the other may yet go
	}
	if hubError := definition.Annotations[api.HubTemplatesError]; hubError != "" && a.Release.HubErrorsAtSync {
		return templateError + hubError, a.deleteWithoutPruning(existing)
	}
	if message := a.pending(policy, t); message != "" {
		return message, a.API.Delete(existing)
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
		if existing, err = a.API.Do(request); err != nil {
			return templateError + message + err.Error(), err
		}
	}
	// After a template error the template must report afresh, or the error would stay the newest word.
	if strings.HasPrefix(newestMessage(policy, wanted.Name), templateError) && api.StateOf(existing) != "" {
		_, err = a.API.SetStatus(existing, kube.OfTree(kube.Without(existing.Status.Map(), "compliant")))
	}
	return "", err
}

func (a *addon) templateKind(definition *kube.Object) (kind *kube.Kind, objection string) {
	kind = a.API.Lookup(definition.APIVersion, definition.Kind)
	if kind == nil {
		return nil, fmt.Sprintf("Mapping not found, check if you have the CRD deployed: no matches for kind %q in version %q", definition.Kind, definition.APIVersion)
	}
	if slices.ContainsFunc(a.templateKinds, kind.Is) {
		return kind, ""
	}
	crd := a.API.Get(api.CRD, kube.Key{Name: kind.Plural + "." + kind.Group})
	if !strings.HasSuffix(kind.Group, "gatekeeper.sh") && (crd == nil || crd.Labels[api.TemplateKindLabel] != "template") {
		return nil, fmt.Sprintf("policy-template kind is not supported: %s, Kind=%s", definition.APIVersion, definition.Kind)
	}
	a.templateKinds = append(a.templateKinds, kind)
	return kind, ""
}

func (a *addon) namespaceFor(kind *kube.Kind) string {
	if kind.Namespaced {
		return a.Cluster
	}
	return ""
}

type informSpec struct{ *kube.Part }
type enforceSpec struct{ *kube.Part }

func (a *addon) wanted(policy *kube.Object, kind *kube.Kind, definition *kube.Object) *kube.Object {
	o := kind.New(a.namespaceFor(kind), definition.Name).OwnedBy(policy)
	o.APIVersion, o.Annotations, o.Spec, o.Rest = definition.APIVersion, definition.Annotations, definition.Spec, definition.Rest
	o.Labels = kube.Union(definition.Labels, map[string]string{
		api.ParentPolicyLabel: policy.Name, api.ClusterNameLabel: a.Cluster, api.ClusterNamespaceLabel: a.Cluster,
		"cluster-name": a.Cluster, "cluster-namespace": a.Cluster,
	})
	with := func(action string) *kube.Part {
		return kube.OfTree(kube.With[any](definition.Spec.Map(), "remediationAction", action))
	}
	own, override := kube.Text(definition.Spec.Tree(), "remediationAction"), kube.As[api.PolicySpec](policy.Spec).RemediationAction
	switch {
	case kind.Group != api.PolicyGroup:
	case strings.EqualFold(own, "informonly") || override != "" && !api.Enforces(override):
		o.Spec = kube.Memo(definition.Spec, func() informSpec { return informSpec{with("inform")} }).Part
	case override != "":
		o.Spec = kube.Memo(definition.Spec, func() enforceSpec { return enforceSpec{with("enforce")} }).Part
	}
	return o
}

func (a *addon) deleteWithoutPruning(template *kube.Object) error {
	if template.Live() && len(template.Finalizers) > 0 {
		if _, err := a.API.Patch(template, map[string]any{"spec": map[string]any{"pruneObjectBehavior": "None"}}); err != nil {
			return err
		}
	}
	return a.API.Delete(template)
}

// pending returns the message for a template whose dependencies are not met, or "".
func (a *addon) pending(policy *kube.Object, t api.PolicyTemplate) string {
	var unmet []string
	for _, d := range slices.Concat(kube.As[api.PolicySpec](policy.Spec).Dependencies, t.ExtraDependencies) {
		a.hasDependencies = true
		kind := a.API.Lookup(cmp.Or(d.APIVersion, api.Policy.APIVersion), d.Kind)
		if kind != nil && (kind.Group == api.PolicyGroup || d.Namespace == "") {
			d.Namespace = a.namespaceFor(kind)
		}
		if kind == nil || api.StateOf(a.API.Get(kind, kube.Key{Namespace: d.Namespace, Name: d.Name})) != d.Compliance {
			unmet = append(unmet, d.Kind+" "+d.Name)
		}
	}
	slices.Sort(unmet)
	verb := "is"
	if unmet = slices.Compact(unmet); len(unmet) == 0 {
		return ""
	} else if len(unmet) > 1 {
		verb = "are"
	}
	text := fmt.Sprintf("Dependencies were not satisfied: %d %s still pending (%s)", len(unmet), verb, strings.Join(unmet, ", "))
	if t.IgnorePending {
		return "Compliant; " + text + " but ignorePending is true"
	}
	return "Pending; " + text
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
