package secret

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

var (
	actionLine = regexp.MustCompile(`(?m)^[ \t]*(\{\{.*?\}\}[ \t]*)+$`)
	variable   = regexp.MustCompile(`\$\w+`)
	slot       = regexp.MustCompile(`<action-(\d+)>`)
)

// writtenInManifest reads a text that may be YAML or JSON with template actions. If it has a
// Secret and cannot be read, the whole text is the value.
func writtenInManifest(text string) (values []string) {
	if !namesSecret.MatchString(text) || !hasData.MatchString(text) {
		return nil
	}
	var actions []string
	plain := action.ReplaceAllStringFunc(actionLine.ReplaceAllString(text, ""), func(a string) string {
		actions = append(actions, a)
		return fmt.Sprintf("<action-%d>", len(actions)-1)
	})
	documents, err := yamlfile.Parse("", []byte(plain))
	if err != nil {
		return []string{text}
	}
	restore := func(text string) string {
		return slot.ReplaceAllStringFunc(text, func(s string) string {
			if i, _ := strconv.Atoi(slot.FindStringSubmatch(s)[1]); i < len(actions) {
				return actions[i]
			}
			return s
		})
	}
	for _, document := range documents {
		tree := kube.MapText(document.Tree(), restore)
		if _, isText := tree.(string); isText {
			return []string{text}
		}
		values = slices.Concat(values, Written(tree), assignedIn(text, tree))
	}
	return values
}

// assignedIn returns the strings that a text assigns to the variables that a tree's Secrets print.
func assignedIn(text string, tree any) (values []string) {
	printed := map[string]bool{}
	kube.Walk(tree, func(object map[string]any) {
		for _, a := range action.FindAllString(strings.Join(valuesOf(object), "\n"), -1) {
			for _, name := range variable.FindAllString(a, -1) {
				printed[name] = printed[name] || !reads.MatchString(a)
			}
		}
	})
	for _, a := range action.FindAllString(text, -1) {
		if target, _, assigns := strings.Cut(a, "="); assigns && printed[variable.FindString(target)] && !reads.MatchString(a) {
			values = append(values, literalsOf(a)...)
		}
	}
	return slices.DeleteFunc(values, isStandIn)
}
