package secret

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// Text withholds what a message quotes.
func (s Scope) Text(text string) string {
	s.read(func(v view) { text = v.text(text) })
	return text
}

// Ref withholds the parts of an object's identity that came from a Secret.
func (s Scope) Ref(ref history.Ref) history.Ref {
	s.read(func(v view) { ref = v.ref(ref) })
	return ref
}

// Record withholds in every field of a record. It changes nothing that the record shares with others.
func (s Scope) Record(r history.Record) {
	s.read(func(v view) {
		if worded, is := r.(history.Worded); is {
			*worded.Words() = v.text(*worded.Words())
		}
		if probe, is := r.(*history.Probe); is {
			probe.Messages = slices.Clone(probe.Messages)
			for i, message := range probe.Messages {
				probe.Messages[i] = v.text(message)
			}
		}
		v.fields(reflect.ValueOf(r).Elem())
	})
}

// public are the fields of records that name policies, clusters and writers, by which the judge joins them.
var public = []string{"Seen", "Policy", "Rival", "Writer", "Overruled", "Order", "Definition", "Topic"}

func (v view) fields(value reflect.Value) {
	switch field := value.Addr().Interface().(type) {
	case *history.Ref:
		*field = v.ref(*field)
		return
	case *history.Mismatch:
		*field = v.mismatch(*field)
		return
	case *history.Template:
		field.Name = v.scalar(Place{field.Kind, ".name"}, field.Name)
		return
	case *history.Note:
		field.Object, field.Field = v.noted(field.Object), v.noted(field.Field)
		field.About = v.ref(field.About)
		return
	case history.Valued:
		for _, value := range field.Values() {
			*value = v.noted(*value)
		}
	case *history.Unhealthy:
		field.Meant = v.quotedName(field.Meant)
	case *history.Ignored:
		field.Profiles = slices.Clone(field.Profiles)
		for i, name := range field.Profiles {
			field.Profiles[i] = v.quotedName(name)
		}
	case *string:
		*field = replace(*field, &v.unusual)
	}
	switch {
	case value.Kind() == reflect.Struct:
		for about, field := range value.Fields() {
			if about.IsExported() && !slices.Contains(public, about.Name) {
				v.fields(field)
			}
		}
	case value.Kind() == reflect.Slice && value.Len() > 0:
		value.Set(reflect.AppendSlice(reflect.Zero(value.Type()), value))
		for i := range value.Len() {
			v.fields(value.Index(i))
		}
	case value.Kind() == reflect.Pointer && !value.IsNil():
		own := reflect.New(value.Type().Elem())
		own.Elem().Set(value.Elem())
		value.Set(own)
		v.fields(own.Elem())
	}
}

// noted withholds in a part of a note, which is a sentence, a kind with a name, or a name.
func (v view) noted(text string) string {
	if strings.Count(text, " ") > 1 {
		return v.text(text)
	}
	name := strings.LastIndex(text, " ") + 1
	return v.text(text[:name] + v.inName(text[name:]))
}

// quotedName withholds in a name that is the whole of some field of an object, whichever that is.
func (v view) quotedName(name string) string {
	if landings := v.landed[name]; name != "" && len(landings) > 0 {
		return Label(landings[0].Origin)
	}
	return v.noted(name)
}

func (v view) scalar(at Place, text string) string {
	for _, l := range v.landed[text] {
		if (l.Kind == at.Kind || l.Key == "namespace") && at.Path == "."+l.Key {
			return Label(l.Origin)
		}
	}
	return replace(text, &v.unusual, &v.input.unusual)
}

func (v view) ref(r history.Ref) history.Ref {
	names := strings.Split(r.Name, ", ")
	for i, name := range names {
		names[i] = v.inName(v.scalar(Place{r.Kind, ".name"}, name))
	}
	return history.Ref{
		Kind:      v.scalar(Place{r.Kind, ".kind"}, r.Kind),
		Namespace: v.inName(v.scalar(Place{r.Kind, ".namespace"}, r.Namespace)),
		Name:      strings.Join(names, ", "),
	}
}

var listItem = regexp.MustCompile(`\[[^]]*\]$`)

// mismatch withholds both sides if either came from a Secret: the other may be the same but for a letter.
func (v view) mismatch(m history.Mismatch) history.Mismatch {
	at := Place{m.Object.Kind, "." + listItem.ReplaceAllString(m.Field, "")}
	wanted, actual := v.shown(at, m.Wanted), v.shown(at, m.Actual)
	if wanted != m.Wanted && actual == m.Actual && m.Actual != history.Absent && m.Actual != "" {
		actual = history.Redacted
	}
	m.Wanted, m.Actual, m.Field = wanted, actual, v.path(m.Object.Kind, m.Field)
	m.Says, m.APIVersion = v.text(m.Says), v.scalar(Place{m.Object.Kind, ".apiVersion"}, m.APIVersion)
	m.Object = v.ref(m.Object)
	return m
}

// shown withholds within a value that is shown as JSON.
func (v view) shown(at Place, text string) string {
	if !json.Valid([]byte(text)) {
		return v.text(text)
	}
	tree := kube.OfText([]byte(text)).Tree()
	masked := Redact(v.mask(at, tree, label))
	if kube.SameTree(tree, masked) {
		return text
	}
	if whole, isLabel := masked.(string); isLabel {
		return whole
	}
	return kube.Readable(masked)
}

// path withholds the keys in a field's path, and the values that pick a list's item.
func (v view) path(kind, path string) string {
	path = replace(path, &v.unusual, &v.input.unusual)
	for _, value := range kube.Keys(v.landed) {
		for _, l := range v.landed[value] {
			if l.Kind == kind {
				path = strings.ReplaceAll(path, "["+l.Key+"="+value+"]", "["+l.Key+"="+Label(l.Origin)+"]")
			}
			if l.Kind == kind && l.Key == AsKey {
				path = replaceAfter(path, value, l.Origin, func(before string) bool { return strings.HasSuffix(before, ".") })
			}
		}
	}
	return v.inValue(path)
}
