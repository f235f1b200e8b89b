package kube

import (
	"bytes"
	"errors"
	"sync"
)

// RawField is one member of a JSON object, its value still as text.
type RawField struct {
	Name  string
	Value []byte
}

var errNotAnObject = errors.New("the answer is not a JSON object")

// SplitJSON cuts a JSON object into its members without checking their values. encoding/json
// would scan every policy twice to do the same, which is most of a client's CPU.
func SplitJSON(text []byte) ([]RawField, error) {
	text = bytes.TrimSpace(text)
	if len(text) < 2 || text[0] != '{' {
		return nil, errNotAnObject
	}
	fields := make([]RawField, 0, 8)
	depth, start, colon := 0, 1, 0
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case c == '{' || c == '[':
			depth++
		case depth > 0 && (c == '}' || c == ']'):
			depth--
		case depth == 0 && c == ':':
			colon = i
		case depth == 0 && (c == ',' || c == '}'):
			if colon > start {
				name := bytes.Trim(text[start:colon], "\" \t\r\n")
				fields = append(fields, RawField{string(name), bytes.TrimSpace(text[colon+1 : i])})
			}
			if start = i + 1; c == '}' {
				return fields, nil
			}
		}
	}
	return nil, errNotAnObject
}

// shared holds large Parts by their text, so that the replicas of one policy are parsed once.
var shared struct {
	sync.Mutex
	parts map[string]*Part
	bytes int
}

const shareFrom, shareAtMost = 1 << 10, 16 << 20

func ofText(text []byte, previous *Part) *Part {
	switch {
	case string(text) == "null":
		return nil
	case previous != nil && bytes.Equal(previous.text, text):
		return previous
	case len(text) < shareFrom:
		return &Part{text: bytes.Clone(text)}
	}
	shared.Lock()
	defer shared.Unlock()
	if part := shared.parts[string(text)]; part != nil {
		return part
	}
	if shared.bytes += len(text); shared.parts == nil || shared.bytes > shareAtMost {
		shared.parts, shared.bytes = map[string]*Part{}, len(text)
	}
	part := &Part{text: bytes.Clone(text)}
	shared.parts[string(text)] = part
	return part
}
