package configpolicy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unique"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// finding is one of the usual things that an evaluation finds, in the order that messages list them.
type finding int

const (
	matches finding = iota + 1
	created
	updated
	deleted
	absent
	differs
	absentAsWanted
	present
)

const (
	reasonMissing       = "K8s does not have a `must have` object"
	reasonTemplateError = "Error processing template"
	reasonNoMapping     = "K8s error"
	stillCompliant      = ", therefore this Object template is compliant"
)

// wordings gives each finding's reason, its reason among the related objects, and its words:
// today's, and 2.7's before and after the object's name.
var wordings = [...]struct {
	compliant                             bool
	reason, related, terse, before, after string
}{
	matches:        {true, "K8s `must have` object already exists", "Resource found as expected", "found as specified", "", " found as specified" + stillCompliant},
	created:        {true, "K8s creation success", "K8s creation success", "was created successfully", "", " was missing, and was created successfully"},
	updated:        {true, "K8s update success", "K8s update success", "was updated successfully", "", ""},
	deleted:        {true, "K8s deletion success", "K8s deletion success", "was deleted successfully", "", " existed, and was deleted successfully"},
	absent:         {false, reasonMissing, "Resource not found but should exist", "not found", "not found: ", " missing"},
	differs:        {false, reasonMissing, "Resource found but does not match", "found but not as specified", "not found: ", " found but not as specified"},
	absentAsWanted: {true, "K8s `must not have` object already missing", "Resource not found as expected", "missing as expected", "", " missing as expected" + stillCompliant},
	present:        {false, "K8s has a `must not have` object", "Resource found but should not exist", "found", "found: ", ""},
}

// outcome is a usual finding, or else a reason and a message of its own.
type outcome struct {
	finding         finding
	compliant       bool
	reason, message string
}

var usual = func() (outcomes [len(wordings)][]outcome) {
	for f, w := range wordings {
		outcomes[f] = []outcome{{finding: finding(f), compliant: w.compliant, reason: w.reason}}
	}
	return outcomes
}()

// only returns a shared list of one outcome. It is full, so append copies it.
func only(f finding) []outcome { return usual[f] }

func violation(reason, format string, args ...any) *outcome {
	return &outcome{reason: reason, message: fmt.Sprintf(format, args...)}
}

func identify(kind *kube.Kind, key kube.Key) string {
	return kind.Plural + " [" + key.Name + "]" + where([]string{key.Namespace})
}

func where(namespaces []string) string {
	slices.Sort(namespaces)
	switch namespaces = slices.Compact(namespaces); {
	case len(namespaces) > 1:
		return " in namespaces: " + strings.Join(namespaces, ", ")
	case namespaces[0] != "":
		return " in namespace " + namespaces[0]
	}
	return ""
}

// verdict is the outcome of one result at one step.
type verdict struct {
	outcome
	*result
}

// errorOrder sorts messages of their own by name, and then as the text "namespace/name" sorts.
func errorOrder(a, b verdict) int {
	if a.finding != 0 {
		return 0
	}
	return cmp.Or(slices.Compare(a.names, b.names), strings.Compare(a.namespace+"/", b.namespace+"/"))
}

// summarize words one step of a template. If any object fails, only the failures are named.
func summarize(plural string, verdicts []verdict, terse bool) outcome {
	sum := outcome{compliant: !slices.ContainsFunc(verdicts, func(v verdict) bool { return !v.compliant })}
	verdicts = slices.DeleteFunc(verdicts, func(v verdict) bool { return v.compliant != sum.compliant })
	rank := func(v verdict) finding { return cmp.Or(v.finding, present+1) }
	slices.SortStableFunc(verdicts, func(a, b verdict) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.reason, b.reason), errorOrder(a, b))
	})
	for len(verdicts) > 0 {
		first, n := verdicts[0], 1
		for n < len(verdicts) && verdicts[n].finding == first.finding && first.finding != 0 {
			n++
		}
		message := first.message
		if first.finding == updated && !terse {
			first.outcome = only(matches)[0]
		}
		if first.finding != 0 && terse {
			message = wordTersely(plural, first.finding, verdicts[:n])
		} else if first.finding != 0 {
			message = wordAtLength(plural, first.finding, verdicts[:n])
		}
		sum.message = joined(sum.message, message)
		if !strings.HasSuffix(sum.reason, first.reason) {
			sum.reason = joined(sum.reason, first.reason)
		}
		verdicts = verdicts[n:]
	}
	return sum
}

func joined(a, b string) string {
	if a == "" {
		return b
	}
	return a + "; " + b
}

func bracketed(names string) string {
	if names == "" {
		return ""
	}
	return " [" + names + "]"
}

// wordTersely groups names that were found in the same set of namespaces.
func wordTersely(plural string, f finding, verdicts []verdict) string {
	clause := func(names, place string) string { return plural + bracketed(names) + " " + wordings[f].terse + place }
	if len(verdicts) == 1 {
		return clause(strings.Join(verdicts[0].names, ", "), where([]string{verdicts[0].namespace}))
	}
	namespacesOf, namesAt := map[string][]string{}, map[string][]string{}
	for _, v := range verdicts {
		names := strings.Join(v.names, ", ")
		namespacesOf[names] = append(namespacesOf[names], v.namespace)
	}
	for _, names := range kube.Keys(namespacesOf) {
		place := where(namespacesOf[names])
		namesAt[place] = append(namesAt[place], names)
	}
	message := ""
	for _, place := range kube.Keys(namesAt) {
		message = joined(message, clause(strings.Join(namesAt[place], ", "), place))
	}
	return message
}

func wordAtLength(plural string, f finding, verdicts []verdict) string {
	var namespaces []string
	parts := ""
	for _, v := range verdicts {
		namespaces = append(namespaces, v.namespace)
		id := strings.TrimSpace(bracketed(strings.Join(v.names, ", ")) + where([]string{v.namespace}))
		parts = joined(parts, id+wordings[f].after)
	}
	if verdicts[0].nameless && (f == absent || f == differs) {
		place := ""
		if namespaces[0] != "" {
			place = " in namespaces: " + strings.Join(namespaces, ", ")
		}
		return "No instances of `" + plural + "` found as specified" + place
	}
	return plural + " " + wordings[f].before + parts
}

// stateOf returns the state of a whole policy.
func stateOf(details []api.TemplateStatus) api.State {
	for _, d := range details {
		if d.Compliant != api.Compliant {
			return cmp.Or(d.Compliant, api.NonCompliant)
		}
	}
	return api.Compliant
}

// wholeMessage is the default message of the compliance Event.
func wholeMessage(details []api.TemplateStatus) string {
	parts := append(make([]string, 0, 1+4*len(details)), string(stateOf(details)))
	for _, d := range details {
		for _, c := range d.Conditions {
			parts = append(parts, "; ", c.Type, " - ", c.Message)
		}
	}
	return unique.Make(strings.Join(parts, "")).Value() // long, kept in every history, and alike across the fleet
}
