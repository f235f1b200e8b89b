package configpolicy

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// evaluation is one pass over one ConfigurationPolicy.
type evaluation struct {
	api     *kube.Client
	site    *reconcile.Site
	release *release.Behaviour
	policy  *kube.Object
	spec    *api.ConfigSpec
	before  *api.ConfigStatus
	enforce bool
	// offline compares with the objects alone, asking no server what a write would do.
	offline bool
	// trusted holds the versions that earlier evaluations wrote; written, those for the next to trust.
	trusted, written []written
	// index is that of the object template in hand.
	index     int
	selection *selection

	details  []api.TemplateStatus
	related  []api.RelatedObject
	messages []string // of the Events to send, oldest first
	changed  bool     // details differ from those of the last message

	templates   *tmpl.Resolver
	reads       []tmpl.Read
	made        []objectID
	keptEntries []string
	templateErr error
	// wrote: the cluster was changed. transient: a write is worth repeating.
	// incomplete: some template did not get as far as naming its objects.
	wrote, transient, incomplete bool
}

func newEvaluation(c *kube.Client, site *reconcile.Site, policy *kube.Object) *evaluation {
	e := &evaluation{
		api: c, site: site, release: site.Release, policy: policy,
		spec: kube.As[api.ConfigSpec](policy.Spec), before: kube.As[api.ConfigStatus](policy.Status),
	}
	e.enforce, e.details = api.Enforces(e.spec.RemediationAction), slices.Clone(e.before.Details)
	e.related, e.reads = make([]api.RelatedObject, 0, len(e.spec.Templates)), make([]tmpl.Read, 0, len(e.spec.Templates))
	return e
}

// run evaluates every template in order; a violation does not stop the later ones.
func (e *evaluation) run() {
	templates, problem := e.objectTemplates()
	e.details = e.details[:min(len(e.details), max(1, len(templates)))]
	if problem != nil {
		e.setDetail(0, *problem)
	}
	for i := range templates {
		e.runTemplate(i, &templates[i])
	}
	slices.SortStableFunc(e.related, func(a, b api.RelatedObject) int {
		return cmp.Or(strings.Compare(a.Object.Kind, b.Object.Kind), a.Object.Key().Compare(b.Object.Key()))
	})
	e.related = slices.CompactFunc(e.related, func(a, b api.RelatedObject) bool { return a.Object == b.Object })
	if e.changed || e.policy.Generation != e.before.LastEvaluatedGeneration || e.before.Compliant == "" {
		e.announce()
	}
	if e.templates != nil {
		e.reads = append(e.reads, e.templates.Reads...)
		e.written = nil // what a template wants may differ next time
	}
}

type rawSource struct{ *kube.Part }

func (e *evaluation) objectTemplates() ([]api.ObjectTemplate, *outcome) {
	templates := e.spec.Templates
	switch {
	case e.policy.Annotations[api.HubTemplatesError] != "":
		e.incomplete = true
		return nil, violation("Error processing hub templates", "%s", e.policy.Annotations[api.HubTemplatesError])
	case e.release.HubErrorsAtSync && tmpl.HasHub(e.policy.Spec) && e.policy.Annotations[api.DisableTemplates] != "true":
		e.incomplete = true
		return nil, violation("Hub template resolution failure",
			"the governance-standalone-hub-templating addon must be enabled to resolve hub templates on the managed cluster")
	case e.spec.RemediationAction == "":
		e.incomplete = true
		return nil, violation("Invalid spec", "Policy does not have a RemediationAction specified")
	case e.spec.Raw != "":
		list, err := e.resolveRaw(kube.Memo(e.policy.Spec, func() rawSource { return rawSource{kube.OfTree(e.spec.Raw)} }).Part)
		if err != nil {
			return nil, e.templateError(err)
		}
		templates = *kube.As[[]api.ObjectTemplate](list)
	}
	if len(templates) == 0 {
		return nil, &outcome{compliant: true, reason: "No object templates", message: e.policy.Name + " contains no object templates to check, and thus has no violations"}
	}
	return templates, nil
}

func (e *evaluation) resolveRaw(raw *kube.Part) (list *kube.Part, err error) {
	if tmpl.HasManaged(raw) && e.policy.Annotations[api.DisableTemplates] != "true" {
		list, err = e.resolver().Resolve(raw, nil)
	} else if tree, parseErr := tmpl.ParseYAML(e.spec.Raw); parseErr != nil {
		err = fmt.Errorf("Error parsing object-templates-raw YAML: %w", parseErr) //nolint:staticcheck // the controller's words
	} else {
		list = kube.OfTree(tree)
	}
	if err == nil && list != nil && kube.List(list.Tree()) == nil {
		err = errors.New("failed unmarshalling resolved object-templates-raw template: it is not a list")
	}
	return list, err
}

func (e *evaluation) runTemplate(index int, t *api.ObjectTemplate) {
	e.index = index
	if !readableHeader(t.Definition) {
		e.incomplete = true
		e.setDetail(index, *violation("K8s decode object definition error", "Error parsing the namespace from the object definition"))
		return
	}
	kind, targets, problem := e.targets(index, t)
	if problem != nil {
		e.setDetail(index, *problem)
		return
	}
	results, steps := make([]result, len(targets)), 1
	for i, at := range targets {
		results[i] = e.handle(kind, t, at)
		steps = max(steps, len(results[i].outcomes))
	}
	step := func(fromEnd int) outcome { return e.wordStep(kind, t, results, fromEnd) }
	last := step(0)
	// Today the violation before a fix is announced too, unless the fix fails as it did last time.
	if steps > 1 && e.release.TerseMessages && (last.compliant || e.isNews(index, e.detail(last))) && e.setDetail(index, step(1)) {
		e.announce()
	}
	e.setDetail(index, last)
}

// sentence is all that the words about one named object rest on.
type sentence struct {
	plural  string
	key     kube.Key
	finding finding
	terse   bool
}

// wordStep words one step of a template's results, counted from their last. The fleet shares the commonest sentences.
func (e *evaluation) wordStep(kind *kube.Kind, t *api.ObjectTemplate, results []result, fromEnd int) outcome {
	word := func() outcome {
		verdicts := make([]verdict, 0, len(results))
		for i := range results {
			if outcomes := results[i].outcomes; fromEnd < len(outcomes) {
				verdicts = append(verdicts, verdict{outcomes[len(outcomes)-1-fromEnd], &results[i]})
			}
		}
		return summarize(kind.Plural, verdicts, e.release.TerseMessages)
	}
	r := &results[0]
	if len(results) > 1 || r.nameless {
		return word()
	}
	found := r.outcomes[len(r.outcomes)-1-fromEnd].finding
	if found == 0 {
		return word()
	}
	return kube.MemoFor(t.Definition, sentence{kind.Plural, kube.Key{Namespace: r.namespace, Name: r.names[0]}, found, e.release.TerseMessages}, word)
}

func (e *evaluation) detail(o outcome) api.Condition {
	c := api.Condition{Type: "violation", Status: api.True, Reason: o.reason, Message: o.message}
	interval, name := e.spec.EvaluationInterval.NonCompliant, "noncompliant"
	if o.compliant {
		c.Type, interval, name = "notification", e.spec.EvaluationInterval.Compliant, "compliant"
	}
	if interval == never {
		c.Message += `. This policy will not be evaluated again due to spec.evaluationInterval.` + name + ` being set to "never".`
	}
	return c
}

func (e *evaluation) isNews(index int, c api.Condition) bool {
	if index >= len(e.details) || len(e.details[index].Conditions) == 0 {
		return true
	}
	old := e.details[index].Conditions[0]
	return old.Type != c.Type || old.Reason != c.Reason || old.Message != c.Message
}

// setDetail records a template's outcome, and reports whether it is new.
func (e *evaluation) setDetail(index int, o outcome) bool {
	c := e.detail(o)
	if !e.isNews(index, c) {
		return false
	}
	if index == len(e.details) {
		e.details = append(e.details, api.TemplateStatus{})
	}
	c.LastTransitionTime = e.site.Now()
	e.details[index], e.changed = api.TemplateStatus{Compliant: api.NonCompliant, Conditions: api.Conditions{c}}, true
	if o.compliant {
		e.details[index].Compliant = api.Compliant
	}
	return true
}

func (e *evaluation) announce() { e.messages, e.changed = append(e.messages, e.message()), false }

func (e *evaluation) status() api.ConfigStatus {
	return api.ConfigStatus{
		Compliant: stateOf(e.details), LastEvaluated: e.site.Now(), LastEvaluatedGeneration: e.policy.Generation,
		Details: e.details, RelatedObjects: e.related,
	}
}

func (e *evaluation) message() string {
	state, message := stateOf(e.details), wholeMessage(e.details)
	custom := e.spec.CustomMessage.For(state)
	if custom == "" {
		return message
	}
	policy := e.policy.Copy()
	policy.Status = kube.Of(e.status())
	failed := func(doing string, err error) string {
		cause := strings.NewReplacer("template: tmpl:", "template: custom-msg:", `executing "tmpl"`, `executing "custom-msg"`).Replace(err.Error())
		return fmt.Sprintf("%s (failure processing the custom message: failed to %s: %s)", message, doing, cause)
	}
	program, err := tmpl.Compile(custom, "{{", "}}", tmpl.General)
	if err != nil {
		return failed("parse custom template", err)
	}
	if custom, err = e.resolver().Render(program, message, tmpl.TreeFor(policy)); err != nil {
		return failed("execute", err)
	}
	return string(state) + "; " + strings.TrimPrefix(custom, string(state)+"; ")
}

func (e *evaluation) relate(kind *kube.Kind, key kube.Key, live *kube.Object, created bool, o outcome) {
	r := api.RelatedObject{Compliant: api.NonCompliant, Reason: cmp.Or(wordings[o.finding].related, o.reason)}
	r.Object.APIVersion, r.Object.Kind, r.Object.Metadata.Namespace, r.Object.Metadata.Name = kind.APIVersion, kind.Name, key.Namespace, key.Name
	if o.compliant {
		r.Compliant = api.Compliant
	}
	if live != nil {
		r.Properties = api.RelatedProperties{UID: string(live.UID), CreatedByPolicy: created || e.createdByPolicy(live)}
	}
	e.related = append(e.related, r)
}

func (e *evaluation) createdByPolicy(live *kube.Object) bool {
	for i := range e.before.RelatedObjects {
		if old := &e.before.RelatedObjects[i].Properties; old.CreatedByPolicy && old.UID == string(live.UID) {
			return true
		}
	}
	return false
}

func (e *evaluation) read(kind *kube.Kind, key kube.Key) {
	e.reads = append(e.reads, tmpl.Read{Kind: kind, Key: key})
}

func (e *evaluation) get(kind *kube.Kind, key kube.Key) *kube.Object {
	e.read(kind, key)
	return e.api.Get(kind, key)
}

func (e *evaluation) list(kind *kube.Kind, namespace string) []*kube.Object {
	e.read(kind, kube.Key{Namespace: namespace})
	return e.api.List(kind, namespace)
}

// resolves reports whether a definition has templates left to resolve.
func (e *evaluation) resolves(definition *kube.Part) bool {
	return e.spec.Raw == "" && tmpl.HasManaged(definition) && e.policy.Annotations[api.DisableTemplates] != "true"
}

func (e *evaluation) resolver() *tmpl.Resolver {
	if e.templates == nil {
		e.templates = &tmpl.Resolver{
			Cluster: e.api, Full: e.release.FullTemplates, Now: e.site.Now(), Draws: e.site.Draws.For("template", e.policy.Name),
			Shared: e.site.Templates, Policy: e.policy.Name, For: e.site.Cluster,
		}
		if e.policy.Annotations[api.EncryptionIV] != "" {
			e.templates.Cipher = e.cipher
		}
	}
	return e.templates
}

func (e *evaluation) cipher() (key, iv []byte, err error) {
	secret := e.get(api.Secret, kube.Key{Namespace: e.policy.Namespace, Name: api.EncryptionKeySecret})
	if secret == nil {
		return nil, nil, fmt.Errorf("failed to get the encryption key from Secret %s/%s", e.policy.Namespace, api.EncryptionKeySecret)
	}
	iv, err = base64.StdEncoding.DecodeString(e.policy.Annotations[api.EncryptionIV])
	return []byte(decodeSecret(kube.Text(secret.Field("data"), "key"))), iv, err
}

func (e *evaluation) templateError(err error) *outcome {
	e.templateErr, e.incomplete = err, true
	return violation(reasonTemplateError, "%v", err)
}
