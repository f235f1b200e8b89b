package managed

import (
	"regexp"

	"github.com/snosim/snosim/internal/kube"
)

// Subscription is one whose InstallPlans TALM tries to approve. Key is as TALM reads it, with no template resolved.
type Subscription struct {
	kube.Key
	APIVersion string // TALM takes a Subscription of any API group

	// A template is left in the name or the namespace, or took its place. No view then finds the Subscription.
	TemplatedName, TemplatedNamespace bool
}

func (p *Policy) readSubscriptions(entries []entry) {
	for _, e := range entries {
		metadata, isMap := e.object["metadata"].(map[string]any)
		if !isMap && e.object["metadata"] != nil {
			p.panics(ReadingSubscriptions, "the metadata of %s is not a map", e.where)
			return
		}
		_, named := metadata["name"]
		_, placed := metadata["namespace"]
		if e.object["kind"] != "Subscription" || !named || !placed {
			continue
		}
		name := p.text(ReadingSubscriptions, metadata["name"], "Subscription's name", e)
		apiVersion := p.text(ReadingSubscriptions, e.object["apiVersion"], "Subscription's apiVersion", e)
		namespace := p.text(ReadingSubscriptions, metadata["namespace"], "Subscription's namespace", e)
		if p.PanicStage == ReadingSubscriptions {
			return
		}
		p.Subscriptions = append(p.Subscriptions, Subscription{
			Key: kube.Key{Namespace: namespace, Name: name}, APIVersion: apiVersion,
			TemplatedName: e.templated(name), TemplatedNamespace: e.templated(namespace),
		})
	}
}

// text returns a value that TALM takes for a string without looking.
func (p *Policy) text(stage Stage, value any, field string, e entry) string {
	text, isText := value.(string)
	switch {
	case value == nil:
		p.panics(stage, "the %s has no value in %s", field, e.where)
	case !isText:
		p.panics(stage, "the %s is not text in %s", field, e.where)
	}
	return text
}

// templated reports whether a value of the entry holds a template, or held one before TALM took it out.
func (e entry) templated(value string) bool {
	switch {
	case hasAction(value):
		return true
	case e.raw == "":
		return false
	}
	whole := regexp.MustCompile(`:\s*["']?` + regexp.QuoteMeta(value) + `["']?[ \t]*([,}#\r\n]|$)`)
	return value == "" || !whole.MatchString(e.raw)
}
