package expect

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
)

// vocabulary is all that a field can hold. A comparison with any other word comes out the same in
// every run, and so checks nothing. The nil vocabulary refuses nothing.
type vocabulary struct {
	noun string
	all  []string
	// misnomers are other names for a word, too far from it to be taken for typos.
	misnomers map[string]string
}

type fieldID struct {
	of   reflect.Type
	name string
}

var classes = &vocabulary{noun: "class", all: result.Classes, misnomers: map[string]string{"advice": result.ClassScenario}}

var vocabularies = map[fieldID]*vocabulary{
	{root, verdictField}:                            {noun: "verdict", all: result.Verdicts},
	{reflect.TypeFor[result.Finding](), "class"}:    classes,
	{reflect.TypeFor[result.Effect](), "class"}:     classes,
	{reflect.TypeFor[result.Finding](), "severity"}: {noun: "severity", all: result.Severities},
	{reflect.TypeFor[result.Outcome](), "state"}:    {noun: "state", all: result.ClusterStates},
	{reflect.TypeFor[result.Upgrade](), "state"}:    {noun: "state", all: result.UpgradeStates},
	{reflect.TypeFor[result.Upgrade](), "kind"}:     {noun: "kind", all: result.UpgradeKinds},
}

func (v *vocabulary) with(more []string) *vocabulary {
	return &vocabulary{noun: v.noun, all: slices.Concat(v.all, more), misnomers: v.misnomers}
}

func (v *vocabulary) refuse(texts []string) error {
	for _, text := range texts {
		if v != nil && !slices.Contains(v.all, text) {
			return fmt.Errorf("there is no %s %q (%s)", v.noun, text, v.hint(text))
		}
	}
	return nil
}

func (v *vocabulary) hint(text string) string {
	if word := v.misnomers[strings.ToLower(text)]; word != "" {
		return fmt.Sprintf("that %s is called %q", v.noun, word)
	}
	return yamlfile.Suggest(text, v.all)
}

// partTests are CEL's functions that test a part of a text.
var partTests = map[string]func(word, part string) bool{
	"startsWith": strings.HasPrefix,
	"endsWith":   strings.HasSuffix,
	"contains":   strings.Contains,
	"matches":    matches,
}

// matches is true of a bad pattern, which fails its expectation by itself.
func matches(word, pattern string) bool {
	matched, err := regexp.MatchString(pattern, word)
	return matched || err != nil
}

// refuseParts refuses a part, or a pattern, that fits no word.
func (v *vocabulary) refuseParts(function string, parts []string) error {
	fits := partTests[function]
	if v == nil || fits == nil {
		return nil
	}
	if function == "matches" {
		parts = withAlternatives(parts)
	}
	for _, part := range parts {
		if !slices.ContainsFunc(v.all, func(word string) bool { return fits(word, part) }) {
			return fmt.Errorf("there is no %s that %s %q (%s)", v.noun, function, part, v.hint(strings.Trim(part, "^$")))
		}
	}
	return nil
}

// choice matches a pattern that only lists words, such as ^(rejected|unmet)$.
var choice = regexp.MustCompile(`^\^?(?:\((?:\?:)?)?([\w-]+(?:\|[\w-]+)+)\)?\$?$`)

func withAlternatives(patterns []string) (all []string) {
	for _, pattern := range patterns {
		if match := choice.FindStringSubmatch(pattern); match != nil {
			all = append(all, strings.Split(match[1], "|")...)
		}
	}
	return append(all, patterns...)
}
