package transcript

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// compare holds the agent to exactly the wanted writes, in order, and to the fields that they give.
func compare(wants []want, outputs []output, from clock.Time) error {
	headlines := make([]string, len(outputs))
	for i, o := range outputs {
		headlines[i] = fmt.Sprintf("+%s %s", o.at.Sub(from), o.headline)
	}
	mismatch := func(format string, args ...any) error {
		return fmt.Errorf("%s; the agent did:\n%s", fmt.Sprintf(format, args...), listed(headlines))
	}
	for i, w := range wants {
		if i >= len(outputs) || !sameHeadline(w.headline, headlines[i]) {
			return mismatch("line %d wants %q", w.at.Line, w.headline)
		}
		if err := checkFields(w.fields, outputs[i].content); err != nil {
			return fmt.Errorf("line %d, %s: %w", w.at.Line, w.headline, err)
		}
	}
	if len(outputs) > len(wants) {
		return mismatch("the script does not want %q", headlines[len(wants)])
	}
	return nil
}

// sameHeadline does not let "…" stand for a refusal.
func sameHeadline(wanted, got string) bool {
	const refused = " refused "
	return sameText(wanted, got) && strings.Contains(wanted, refused) == strings.Contains(got, refused)
}

func listed(headlines []string) string {
	const most = 40
	switch {
	case len(headlines) == 0:
		return "nothing"
	case len(headlines) > most:
		return fmt.Sprintf("%s\nand %d more", listed(headlines[:most]), len(headlines)-most)
	}
	return "> " + strings.Join(headlines, "\n> ")
}

// checkFields checks lines of "PATH: VALUE" against an object.
func checkFields(lines []string, object map[string]any) error {
	nodes, err := documents(lines)
	if err != nil {
		return err
	}
	var problems []error
	for _, node := range nodes {
		if len(node.Fields) == 0 {
			return errors.New("write the fields as PATH: VALUE")
		}
		for _, field := range node.Fields {
			if strings.Contains(field.Key, "[") {
				return fmt.Errorf("%s: pick a list's item with a dot, as in list.0", field.Key)
			}
			if field.Value.IsNull() && field.Value.Value == "" {
				return fmt.Errorf("%s has no value: write null to want it absent", field.Key)
			}
			wanted, got := field.Value.Tree(), follow(object, field.Key)
			if !matches(wanted, got) {
				problems = append(problems, fmt.Errorf("%s is %s, want %s", field.Key, shown(got), shown(wanted)))
			}
		}
	}
	if problems == nil {
		return nil
	}
	return fmt.Errorf("%w\nin:\n%s", errors.Join(problems...), yamlfile.Marshal(object))
}

func shown(value any) string {
	if value == nil {
		return "absent"
	}
	return string(kube.OfTree(value).JSON())
}

// follow returns what lies at a dotted path, or nil. Keys may hold dots themselves: the longest that exists is taken.
func follow(tree any, path string) any {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '.') {
		next := child(tree, path[:end])
		switch {
		case next == nil:
		case end == len(path):
			return next
		default:
			return follow(next, path[end+1:])
		}
	}
	return nil
}

// namingFields are those by which a path may pick a list's item.
var namingFields = []string{"type", "name", "clustername"}

func child(tree any, step string) any {
	list, isList := tree.([]any)
	if !isList {
		return kube.At(tree, step)
	}
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
		return list[i]
	}
	for _, item := range list {
		if slices.ContainsFunc(namingFields, func(field string) bool { return kube.Text(item, field) == step }) {
			return item
		}
	}
	return nil
}

// matches: a map wants only the keys that it gives, and {} none at all; a list wants all its items; null wants nothing there.
func matches(wanted, got any) bool {
	switch wanted := wanted.(type) {
	case map[string]any:
		for key, value := range wanted {
			if !matches(value, kube.At(got, key)) {
				return false
			}
		}
		have, isMap := got.(map[string]any)
		return isMap && (len(wanted) > 0 || len(have) == 0)
	case []any:
		have, isList := got.([]any)
		return isList && slices.EqualFunc(wanted, have, matches)
	case string:
		have, isText := got.(string)
		return isText && sameText(wanted, have)
	}
	return shown(wanted) == shown(got)
}

// sameText compares texts, of which the wanted one may have "…" for any run of characters.
func sameText(wanted, got string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(wanted), "…", ".*")
	return regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(got)
}
