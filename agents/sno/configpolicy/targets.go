package configpolicy

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// target is one object that an object template is about. An empty name means any that fits.
type target struct {
	key        kube.Key
	definition *kube.Part
}

// header is what a definition says of its identity, before any template is resolved.
type header struct {
	apiVersion, kind, namespace, name string
	templatedNamespace, readsObject   bool
}

var objectVariable = regexp.MustCompile(`\.Object\b`)

func headerOf(definition *kube.Part) header {
	return kube.Memo(definition, func() header {
		text := func(keys ...string) string { return strings.TrimSpace(kube.Text(definition.Tree(), keys...)) }
		h := header{apiVersion: text("apiVersion"), kind: text("kind"), namespace: text("metadata", "namespace"), name: text("metadata", "name")}
		if h.templatedNamespace = strings.Contains(h.namespace, "{{"); h.templatedNamespace {
			h.namespace = ""
		}
		if strings.Contains(h.name, "{{") {
			h.name = ""
		}
		encoded := definition.JSON()
		h.readsObject = bytes.Contains(encoded, []byte("{{")) && objectVariable.Match(encoded)
		return h
	})
}

// targets returns the objects that a template is about, or the outcome that stands in for them.
func (e *evaluation) targets(index int, t *api.ObjectTemplate) (*kube.Kind, []target, *outcome) {
	h := headerOf(t.Definition)
	if h.kind == "" || h.apiVersion == "" {
		return nil, nil, violation("K8s decode object definition error",
			"The kind and apiVersion fields are required on the object template at index %d in policy %s", index, e.policy.Name)
	}
	kind := e.api.Lookup(h.apiVersion, h.kind)
	if kind == nil {
		return nil, nil, e.notServed(t, h)
	}
	keys, problem := e.candidates(index, kind, t, h)
	if problem != nil {
		return kind, nil, problem
	}
	targets := make([]target, 0, len(keys))
	for _, key := range keys {
		resolved, problem := e.resolveTarget(kind, t, h, key)
		if problem != nil {
			return kind, nil, problem
		}
		if resolved.definition != nil {
			targets = append(targets, resolved)
		}
	}
	switch {
	case len(targets) > 0 && t.ObjectSelector != nil && t.ComplianceType.Is(api.MustNotHave) && kube.Text(t.Definition.Tree(), "metadata", "name") == "":
		return e.forbiddenAmong(kind, t, targets)
	case len(targets) > 0:
		return kind, targets, nil
	case len(keys) > 0:
		return kind, nil, allSkipped(h.kind)
	}
	return kind, nil, &outcome{compliant: true, message: fmt.Sprintf("No objects of kind %s were matched from the policy objectSelector", h.kind)}
}

func allSkipped(kind string) *outcome {
	return &outcome{compliant: true, message: fmt.Sprintf("All objects of kind %s were skipped by the `skipObject` template function", kind)}
}

func (e *evaluation) notServed(t *api.ObjectTemplate, h header) *outcome {
	e.read(api.CRD, kube.Key{})
	if e.resolves(t.Definition) {
		absences := e.resolver().Absences
		resolved, err := e.resolver().Resolve(t.Definition, objectContext(map[string]any{}, "-", "-"))
		e.resolver().Absences = absences // there is no object for them to be in
		if err == nil && resolved == nil {
			return allSkipped(h.kind)
		}
	}
	version := ""
	if e.release.TerseMessages {
		version = " in API version " + h.apiVersion
	}
	e.incomplete = true
	return violation(reasonNoMapping, "couldn't find mapping resource with kind %s%s, please check if you have CRD deployed", h.kind, version)
}

// candidates applies the namespaceSelector and the objectSelector.
func (e *evaluation) candidates(index int, kind *kube.Kind, t *api.ObjectTemplate, h header) ([]kube.Key, *outcome) {
	namespaces := []string{h.namespace}
	if !kind.Namespaced {
		namespaces[0] = ""
	} else if h.namespace == "" {
		selected, problem := e.selectedNamespaces()
		if problem != nil {
			return nil, problem
		}
		if len(selected) > 0 {
			namespaces = selected
		} else if !h.templatedNamespace {
			return nil, violation("K8s missing namespace",
				"namespaced object %sof kind %s has no namespace specified from the policy namespaceSelector nor the object metadata", spaced(h.name), h.kind)
		}
	}
	var keys []kube.Key
	if h.name != "" || t.ObjectSelector == nil {
		for _, namespace := range namespaces {
			keys = append(keys, kube.Key{Namespace: namespace, Name: h.name})
		}
		return keys, nil
	}
	selector, err := metav1.LabelSelectorAsSelector(t.ObjectSelector)
	if err != nil {
		return nil, violation("objectSelector error", "Error parsing provided objectSelector in the object-template at index [%d]: %v", index, err)
	}
	for _, namespace := range namespaces {
		for _, o := range e.list(kind, namespace) {
			if selector.Matches(labels.Set(o.Labels)) {
				keys = append(keys, kube.Key{Namespace: namespace, Name: o.Name})
			}
		}
	}
	return keys, nil
}

func spaced(word string) string {
	if word == "" {
		return ""
	}
	return word + " "
}

// resolveTarget resolves the definition for one candidate. A skipped one has no definition.
func (e *evaluation) resolveTarget(kind *kube.Kind, t *api.ObjectTemplate, h header, key kube.Key) (target, *outcome) {
	definition := t.Definition
	if e.resolves(definition) {
		var live map[string]any
		if h.readsObject && key.Name != "" && (!h.templatedNamespace || h.name == "") {
			if o := e.get(kind, key); o != nil {
				live = tmpl.TreeFor(o)
			}
		}
		var err error
		if definition, err = e.resolver().Resolve(definition, objectContext(live, key.Namespace, key.Name)); err != nil {
			return target{}, e.templateError(err)
		} else if definition == nil {
			return target{}, nil
		}
	}
	resolved := headerOf(definition)
	at := kube.Key{Namespace: cmp.Or(resolved.namespace, key.Namespace), Name: cmp.Or(resolved.name, key.Name)}
	switch {
	case e.release.TerseMessages && !e.spec.NamespaceSelector.Empty() && at.Namespace != key.Namespace:
		return target{}, violation(reasonTemplateError, "The object definition's namespace must match the result from the namespace selector after template resolution")
	case kind.Namespaced && at.Namespace == "":
		return target{}, violation(reasonTemplateError, "namespaced object %sof kind %s has no namespace specified after template resolution", spaced(h.name), h.kind)
	case t.ObjectSelector != nil && at.Name != key.Name:
		return target{}, violation(reasonTemplateError, "The object definition's name must match the result from the object selector after template resolution")
	case !kind.Namespaced:
		at.Namespace = ""
	}
	return target{at, definition}, nil
}

// objectContext defines each variable only when it is known. The types are unnamed because
// text/template prints them in its errors.
func objectContext(live map[string]any, namespace, name string) any {
	switch {
	case name != "" && namespace != "":
		return struct {
			Object                      map[string]any
			ObjectNamespace, ObjectName string
		}{live, namespace, name}
	case name != "":
		return struct {
			Object     map[string]any
			ObjectName string
		}{live, name}
	case namespace != "":
		return struct{ ObjectNamespace string }{namespace}
	}
	return struct{}{}
}

// forbiddenAmong keeps the selected objects that also fit the definition's fields.
func (e *evaluation) forbiddenAmong(kind *kube.Kind, t *api.ObjectTemplate, selected []target) (*kube.Kind, []target, *outcome) {
	var namespaces []string
	if kind.Namespaced && headerOf(t.Definition).namespace == "" {
		names, _ := e.selectedNamespaces() // the selector has passed
		namespaces = append(namespaces, names...)
	}
	var fitting []target
	for _, s := range selected {
		namespaces = append(namespaces, s.key.Namespace)
		if live := e.get(kind, s.key); live != nil && e.fitsUnnamed(t, s.definition, live) {
			fitting = append(fitting, s)
		}
	}
	if len(fitting) == 0 {
		return kind, nil, &outcome{compliant: true, message: kind.Plural + " missing as expected" + where(namespaces)}
	}
	return kind, fitting, nil
}
