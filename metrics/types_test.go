package metrics

import (
	"regexp"
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

// A caller cannot import package result, so each of its words needs a name here.
func TestEveryClassAndStateHasAName(t *testing.T) {
	named := testkit.Read(t, "types.go")
	declared := testkit.Read(t, "../internal/result/words.go") + testkit.Read(t, "../internal/result/upgrade.go")
	words := regexp.MustCompile(`(?m)^\t((?:Class|Upgrade)\w+) += "`).FindAllStringSubmatch(declared, -1)
	if !slices.ContainsFunc(words, func(word []string) bool { return word[1] == "ClassScenario" }) {
		t.Fatalf("found only %q", words)
	}
	for _, word := range words {
		if !regexp.MustCompile(word[1] + ` += result\.` + word[1] + `\n`).MatchString(named) {
			t.Errorf("types.go lacks %s", word[1])
		}
	}
}
