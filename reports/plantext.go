package reports

import (
	"regexp"
	"strings"
)

// These keep users' text short, and text, in a pull request's comment.

// clip cuts out the middle, for a server's message ends with the cause, and a path with the file.
func clip(text string, longest int) string {
	runes := []rune(text)
	if len(runes) <= longest {
		return text
	}
	return string(runes[:longest/2]) + "…" + string(runes[len(runes)-longest/2+1:])
}

// mention is what GitHub turns into a notification or a link, even after a backslash.
var mention = regexp.MustCompile(`([@#])(\w)`)

// prose is for sentences. A word joiner, which does not show, keeps mentions from working.
func prose(text string) string {
	return mention.ReplaceAllString(escaped(clip(text, longestSentence)), "$1\u2060$2")
}

// literal is for names and values, in a table or outside one. It uses a code span unless the text could end that, or the cell.
func literal(text string) string {
	text = line(clip(strings.ReplaceAll(text, "\n", "↵"), longestName))
	switch {
	case text == "":
		return ""
	case strings.ContainsAny(text, "`|\\<>"):
		return prose(text)
	}
	return "`" + text + "`"
}

// literals names the first few.
func literals(names []string) string {
	var spans []string
	for _, name := range names {
		spans = append(spans, literal(name))
	}
	return some(spans)
}

func clusterNames(names []string) string { return prose(clip(some(names), 2*longestName)) }
