package yamlfile

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// SlipOf returns the known name that a word is a slip of the hand from, or "". It is stricter than Nearest:
// beside letter case, it allows one edit or swap, and two in a long name.
func SlipOf(word string, known []string) string {
	const long = 9
	best, least := "", 3
	for _, name := range slices.Sorted(slices.Values(known)) {
		if name == word || len(word) > len(name)+2 || len(name) > len(word)+2 {
			continue
		}
		d := slips(strings.ToLower(word), strings.ToLower(name))
		if d < least && (d <= 1 || len(name) >= long) {
			best, least = name, d
		}
	}
	return best
}

// slips counts edits, and two letters swapped as one.
func slips(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return d
}

// SameDigits reports whether two words hold the same numbers. Sites and versions differ in those on purpose, and by no slip.
func SameDigits(a, b string) bool {
	numbers := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	}
	return slices.Equal(numbers(a), numbers(b))
}
