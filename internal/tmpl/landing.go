package tmpl

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
)

// maskedOutput returns a run's output with a stand-in for each part that came from a Secret.
func (t *taint) maskedOutput(output string) string {
	var out strings.Builder
	copied := 0
	for _, s := range t.spans {
		out.WriteString(output[copied:s.from] + s.masked)
		copied = s.to
	}
	return out.String() + output[copied:]
}

// landing finds the fields that Secrets reached: those in which the output differs from the masked output.
type landing struct {
	*taint
	output, masked string
}

// land enters them in the ledger.
func (t *taint) land(output string, tree any) {
	if len(t.spans) == 0 {
		return
	}
	for _, s := range t.spans {
		if s.whole {
			t.scope.Learn(output[s.from:s.to], s.origin)
		}
	}
	l := landing{t, output, t.maskedOutput(output)}
	masked, _ := ParseYAML(l.masked) // without it, each field is judged by its text
	l.compare(secret.Place{}, tree, masked)
}

const rawKey = ".object-templates-raw"

// compare is given a nil masked where the two trees do not line up.
func (l landing) compare(at secret.Place, tree, masked any) {
	_, standsIn := masked.(int64)
	if text, isText := masked.(string); isText {
		standsIn = strings.Contains(text, standInDigits)
	}
	switch tree := tree.(type) {
	case nil:
	case map[string]any:
		at = at.In(tree)
		for _, key := range kube.Keys(tree) {
			partner, paired := kube.Map(masked)[key]
			if standsIn {
				partner = masked
			}
			if !paired {
				l.compare(at.At(secret.AsKey), key, partner)
			}
			l.compare(at.At(key), tree[key], partner)
		}
	case []any:
		for i, item := range tree {
			var partner any
			if standsIn {
				partner = masked
			} else if len(kube.List(masked)) == len(tree) {
				partner = kube.List(masked)[i]
			}
			l.compare(at, item, partner)
		}
	default:
		l.scalar(at, tree, masked)
	}
}

func (l landing) scalar(at secret.Place, value, masked any) {
	text := fmt.Sprint(value)
	_, marked := l.values[text]
	if text == "" || kube.SameTree(value, masked) || masked == nil && !marked && strings.Contains(l.masked, text) {
		return
	}
	origin := l.originIn(text)
	draft, lined := masked.(string)
	if !lined {
		draft = l.standIn()
	}
	switch {
	case strings.Contains(text, "{{"):
		l.scope.KeepDraft(text, secret.Draft{Masked: draft, Origin: origin})
	case at.Path == rawKey:
		tree, err := ParseYAML(text)
		maskedTree, maskedErr := ParseYAML(draft)
		if err != nil && maskedErr == nil {
			l.scope.Learn(err.Error(), origin)
		}
		l.compare(secret.Place{}, tree, maskedTree)
	}
	if at.Path != rawKey {
		l.scope.Land(secret.Landing{Kind: at.Kind, Key: strings.TrimPrefix(at.Path, "."), Value: text, Origin: origin})
	}
}

// originIn returns the Secret behind the longest printed value that a field holds.
func (l landing) originIn(text string) string {
	if m, marked := l.values[text]; marked {
		return m.origin
	}
	origin, longest := l.spans[0].origin, 0
	for _, s := range l.spans {
		if s.to-s.from > longest && strings.Contains(text, l.output[s.from:s.to]) {
			origin, longest = s.origin, s.to-s.from
		}
	}
	return origin
}

var (
	standIns   = regexp.MustCompile(standInDigits + `\d*`)
	errorPlace = regexp.MustCompile(`^(yaml: line \d+: |template: \S+ (executing "[^"]*" )?)?`)
)

// withheld takes the run's Secrets out of an error that arose while it ran.
func (t *taint) withheld(err error) error {
	if !t.active() {
		return err
	}
	place := errorPlace.FindString(err.Error())
	cause := strings.TrimPrefix(err.Error(), place)
	values := kube.Keys(t.values)
	slices.SortStableFunc(values, func(a, b string) int { return len(b) - len(a) })
	for _, value := range values {
		cause = secret.Quoted(cause, value, t.values[value].origin)
	}
	if place+cause == err.Error() {
		return err
	}
	return errors.New(place + cause)
}

// syntaxWithheld stands in for an error about text that holds a Secret, of which it may quote any
// piece. maskedErr is the error about the masked text, if that has one too.
func syntaxWithheld(err, maskedErr error, origin string) error {
	if maskedErr != nil {
		return errors.New(standIns.ReplaceAllLiteralString(maskedErr.Error(), secret.Label(origin)))
	}
	return errors.New(errorPlace.FindString(err.Error()) + secret.Label(origin) + " breaks the syntax")
}

// shown returns a name that a template gave to a function, unless it came from a Secret.
func (t *taint) shown(name string) string {
	if m, marked := t.values[name]; marked {
		return secret.Label(m.origin)
	}
	return name
}
