package secret

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// shortest is the least length of a value that an index holds.
	shortest = 4
	// long is the length from which a value is no accident even inside a longer word.
	long = 12
)

// index finds known values in a text. The zero value is empty.
type index struct {
	origins map[string]string
	byStart map[string][]string // the longest first
}

// add keeps the least of a value's origins, so that the order of calls does not show.
func (x *index) add(value, origin string) {
	if len(value) < shortest {
		return
	}
	if x.origins == nil {
		x.origins, x.byStart = map[string]string{}, map[string][]string{}
	}
	if known, has := x.origins[value]; has {
		x.origins[value] = min(known, origin)
		return
	}
	x.origins[value] = origin
	start := value[:shortest]
	at, _ := slices.BinarySearchFunc(x.byStart[start], value, func(a, b string) int {
		if len(a) != len(b) {
			return len(b) - len(a)
		}
		return strings.Compare(a, b)
	})
	x.byStart[start] = slices.Insert(x.byStart[start], at, value)
}

// match returns the length and the origin of the value that begins at text[at], or 0.
// A message may have been cut short in the middle of one.
func (x *index) match(text string, at int) (int, string) {
	rest := text[at:]
	for _, value := range x.byStart[rest[:min(len(rest), shortest)]] {
		if strings.HasPrefix(rest, value) && (len(value) >= long || standsAlone(text, at, at+len(value))) {
			return len(value), x.origins[value]
		}
		stub := strings.TrimSuffix(strings.TrimSuffix(rest, "[truncated]"), "...")
		if (stub != rest || len(text) >= cutFrom) && len(stub) >= shortest && strings.HasPrefix(value, stub) {
			return len(stub), x.origins[value]
		}
	}
	return 0, ""
}

// cutFrom is the length of the shortest message that is cut without a mark.
const cutFrom = 1000

// find returns the origin of the first value in a text.
func (x *index) find(text string) (origin string, found bool) {
	for at := 0; x.origins != nil && at < len(text); at++ {
		if length, origin := x.match(text, at); length > 0 {
			return origin, true
		}
	}
	return "", false
}

// replace withholds the values of several indexes. The longest match wins, and then the first index.
func replace(text string, indexes ...*index) string {
	if !slices.ContainsFunc(indexes, func(x *index) bool { return x.origins != nil }) {
		return text
	}
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); {
		longest, from := 0, ""
		for _, x := range indexes {
			if length, origin := x.match(text, at); length > longest {
				longest, from = length, origin
			}
		}
		if longest > 0 {
			out.WriteString(text[copied:at] + Label(from))
			copied = at + longest
		}
		at += max(1, longest)
	}
	return out.String() + text[copied:]
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// standsAlone reports whether text[from:to] is not part of a longer word. An escape such as \n ends a word.
func standsAlone(text string, from, to int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:from])
	after, _ := utf8.DecodeRuneInString(text[to:])
	escaped := from >= 2 && text[from-2] == '\\'
	return (!inWord(before) || escaped) && !inWord(after)
}

// unusual reports whether a value is unlike the words and numbers of any message.
func unusual(value string) bool {
	const shortestMixed, shortestNumber = 6, 8
	switch {
	case len(value) >= long:
		return strings.ContainsFunc(value, inWord)
	case !strings.ContainsFunc(value, unicode.IsLetter):
		return len(value) >= shortestNumber && strings.ContainsFunc(value, inWord)
	}
	return len(value) >= shortestMixed && strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
}

// spellings returns a value as servers and controllers quote it, up to twice over.
func spellings(value string) []string {
	plain := []string{value, strings.TrimSpace(value)}
	if decoded, isText := decode(value); isText {
		plain = append(plain, decoded, strings.TrimSpace(decoded))
	}
	all := []string{base64.StdEncoding.EncodeToString([]byte(value))}
	for _, text := range slices.Compact(plain) {
		all = append(all, text, quoted(text), quoted(quoted(text)), inJSON(text), quoted(inJSON(text)))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func decode(value string) (decoded string, isText bool) {
	bytes, err := base64.StdEncoding.DecodeString(value)
	return string(bytes), err == nil && utf8.Valid(bytes)
}

func quoted(text string) string {
	q := strconv.Quote(text)
	return q[1 : len(q)-1]
}

func inJSON(text string) string {
	q, _ := json.Marshal(text) // a string always can be
	return string(q[1 : len(q)-1])
}
