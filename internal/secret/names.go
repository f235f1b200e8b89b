package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// word is a landed value that could be an object's name, or part of one. Other policies meet it there, and
// agents make names of their own from it, where no template is there to be followed.
type word struct {
	value, origin string
	// isName: it landed as a name or a namespace, or as what OLM makes names from.
	isName bool
}

// distinct is the length from which a word is no accident even inside a longer part of a name.
const distinct = 6

// longestName is not part of nameLike, which would take 28 ms to compile with it.
const longestName = 253

var (
	nameLike  = regexp.MustCompile(`^[\pL\pN][\pL\pN._:@-]*$`)
	nameStart = regexp.MustCompile(`[\pL\pN._-]*$`)
)

// subscriptionNames are the fields of a Subscription that OLM repeats, without quotes, in messages and in other objects.
var subscriptionNames = []string{"channel", "source", "sourceNamespace", "startingCSV"}

func (l Landing) isName() bool {
	return l.Key == "name" || l.Key == "namespace" || l.Kind == "Subscription" && slices.Contains(subscriptionNames, l.Key)
}

// addWord keeps the words with the longest first.
func (p *page) addWord(at Landing) {
	w := word{at.Value, at.Origin, at.isName()}
	if !nameLike.MatchString(w.value) || utf8.RuneCountInString(w.value) > longestName || len(w.value) < shortest && !w.isName {
		return
	}
	p.words = append(p.words, w)
	slices.SortStableFunc(p.words, func(a, b word) int {
		return cmp.Or(len(b.value)-len(a.value), strings.Compare(a.value, b.value), strings.Compare(a.origin, b.origin))
	})
}

// inName withholds the words in what is known to be a name.
func (v view) inName(name string) string {
	return v.withoutWords(name, func(word, string) bool { return true })
}

// inValue withholds the names in a field's value or path.
func (v view) inValue(text string) string {
	return v.withoutWords(text, func(w word, _ string) bool { return w.soughtEverywhere() })
}

// inMessage withholds names wherever they stand, and any word where a message names an object.
func (v view) inMessage(text string) string {
	return v.withoutWords(v.inReworded(text), func(w word, before string) bool {
		before = before[max(0, len(before)-reach):]
		before = strings.TrimSuffix(before, nameStart.FindString(before))
		return w.soughtEverywhere() || beforeAny.MatchString(before) || beforeKey["name"].MatchString(before) || beforeKey["namespace"].MatchString(before)
	})
}

func (w word) soughtEverywhere() bool { return w.isName && len(w.value) >= shortest }

// nameIn returns the origin of the first name that a value holds.
func (v view) nameIn(text string) (origin string, found bool) {
	v.withoutWords(text, func(w word, _ string) bool {
		if w.soughtEverywhere() && !found {
			origin, found = w.origin, true
		}
		return false
	})
	return origin, found
}

// withoutWords replaces each word that sought accepts after the text before it.
func (v view) withoutWords(text string, sought func(w word, before string) bool) string {
	for _, w := range v.words {
		for at := 0; ; {
			next := strings.Index(text[at:], w.value)
			if next < 0 {
				break
			}
			from := at + next
			at = from + len(w.value)
			stands := len(w.value) >= distinct || standsAlone(text, from, at)
			if stands && !inLabel(text[:at]) && !v.input.spells(text, from, at) && sought(w, text[:from]) {
				text = text[:from] + Label(w.origin) + text[at:]
				at = from + len(Label(w.origin))
			}
		}
	}
	return text
}

// spells reports whether text[from:to] lies within a name that the user's files have, and so is no secret.
func (in *Input) spells(text string, from, to int) bool {
	for at := 0; ; at++ {
		next := strings.Index(in.names[at:], text[from:to])
		if next < 0 {
			return false
		}
		at += next
		begins := strings.LastIndexByte(in.names[:at], '\n') + 1
		name, _, _ := strings.Cut(in.names[begins:], "\n")
		start := from - (at - begins)
		if start >= 0 && strings.HasPrefix(text[start:], name) && standsAlone(text, start, start+len(name)) {
			return true
		}
	}
}
