package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// What comes just before a quotation in the messages of servers and controllers.
var (
	beforeAny = regexp.MustCompile("(?:(?:^|[ (\\[{:,=])\\\\*[\"'`]|value: |number |label |contains: \\[?|PidsLimit |\\[1,10]: )$")
	beforeKey = map[string]*regexp.Regexp{
		"name":            regexp.MustCompile(`(?:(?:^| )\[(?:[^]]*, )?|[\w)]/|(?:object|policy|package|subscription|[tT]emplate|named?):? |\b[A-Z][a-z]+[A-Z]\w* )$`),
		"namespace":       regexp.MustCompile(`(?:namespaces?:? (?:[^ ;]+, )*|policy: |from )$`),
		"kind":            regexp.MustCompile(`[kK]ind[ =]$`),
		"apiVersion":      regexp.MustCompile(`version $`),
		"channel":         regexp.MustCompile(`(?:channel|older) $`),
		"source":          regexp.MustCompile(`(?:catalog |CatalogSource |catalogsource \S+/)$`),
		"sourceNamespace": regexp.MustCompile(`(?:namespace|catalogsource) $`),
		"startingCSV":     regexp.MustCompile(`(?:with name |/)$`),
		AsKey:             regexp.MustCompile(`\w[.\[]$`),
	}
)

// reach is how far before a value a message is read.
const reach = 200

// text withholds unusual values wherever they stand, and other landed ones where the message quotes them.
func (v view) text(text string) string {
	if text == "" {
		return ""
	}
	text = replace(text, &v.unusual, &v.input.unusual)
	var quotedValues []string
	for value := range v.landed {
		if value != "" && len(value) <= len(text) && (strings.Contains(text, value) || strings.Contains(text, quoted(value))) {
			quotedValues = append(quotedValues, value)
		}
	}
	for _, value := range longestFirst(quotedValues) {
		for _, l := range v.landed[value] {
			quotes := func(before string) bool {
				before = before[max(0, len(before)-reach):]
				return beforeAny.MatchString(before) || beforeKey[l.Key] != nil && beforeKey[l.Key].MatchString(before)
			}
			text = replaceAfter(replaceAfter(text, value, l.Origin, quotes), quoted(value), l.Origin, quotes)
		}
	}
	return v.inMessage(text)
}

func longestFirst(values []string) []string {
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return values
}

// replaceAfter withholds a value where it is a whole name or word, and quotes accepts what comes before it.
func replaceAfter(text, value, origin string, quotes func(before string) bool) string {
	var out strings.Builder
	copied := 0
	for at := 0; value != ""; {
		next := strings.Index(text[at:], value)
		if next < 0 {
			break
		}
		from := at + next
		at = from + len(value)
		if standsAlone(text, from, at) && !strings.HasPrefix(text[at:], "-") && !inLabel(text[:from]) && quotes(text[:from]) {
			out.WriteString(text[copied:from] + Label(origin))
			copied = at
		}
	}
	return out.String() + text[copied:]
}

func inLabel(before string) bool {
	return strings.LastIndex(before, "(secret") > strings.LastIndex(before, ")")
}

// Quoted withholds a value wherever a text has it as a whole word, plain or escaped.
func Quoted(text, value, origin string) string {
	if len(value) >= long {
		return strings.NewReplacer(value, Label(origin), quoted(value), Label(origin)).Replace(text)
	}
	anywhere := func(string) bool { return true }
	return replaceAfter(replaceAfter(text, value, origin, anywhere), quoted(value), origin, anywhere)
}
