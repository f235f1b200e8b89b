package admission

import (
	"strings"

	"github.com/google/cel-go/cel"
)

// piece is some text of a message, and the expression that follows it, if any.
type piece struct {
	text string
	hole *expression
}

// words are a message, and the same without what it quotes of the object, which may have come from a Secret.
type words struct{ shown, withheld string }

func (w words) say(withhold bool) string {
	if withhold {
		return w.withheld
	}
	return w.shown
}

func (k *compiler) message(text string, path ...any) (pieces []piece) {
	if strings.TrimSpace(text) == "" {
		k.wrong(path, "it needs some text")
	}
	for {
		before, rest, found := strings.Cut(text, "${")
		if !found {
			return append(pieces, piece{text: text})
		}
		end := closingBrace(rest)
		if end < 0 {
			k.wrong(path, "a ${ is not closed")
			return nil
		}
		pieces = append(pieces, piece{before, k.needed(rest[:end], cel.DynType, path...)})
		text = rest[end+1:]
	}
}

// closingBrace returns the index of the first } that has no { before it, or -1.
func closingBrace(text string) int {
	open := 0
	for i, r := range text {
		switch {
		case r == '{':
			open++
		case r == '}' && open == 0:
			return i
		case r == '}':
			open--
		}
	}
	return -1
}
