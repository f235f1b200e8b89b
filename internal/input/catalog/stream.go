package catalog

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/snosim/snosim/internal/input/yamlfile"
)

// place is where a document begins. A JSON stream gives only an offset, whose line is counted if it is ever shown.
type place struct {
	file   string
	line   int
	offset int64
}

func (p place) position() yamlfile.Position {
	at := yamlfile.Position{File: p.file, Line: p.line}
	if p.line != 0 {
		return at
	}
	text, err := open(p.file)
	if err != nil {
		return at
	}
	defer text.close()
	var lines lineCounter
	_, _ = io.CopyN(&lines, text, p.offset) // the offset may be the end
	at.Line = int(lines) + 1
	return at
}

type lineCounter int

func (c *lineCounter) Write(text []byte) (int, error) {
	*c += lineCounter(bytes.Count(text, []byte("\n")))
	return len(text), nil
}

// textFile is a file as UTF-8.
type textFile struct {
	*bufio.Reader
	file *os.File
}

func open(path string) (*textFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	const buffered = 1 << 16
	text := transform.NewReader(bufio.NewReaderSize(file, buffered), unicode.BOMOverride(transform.Nop))
	return &textFile{bufio.NewReaderSize(text, buffered), file}, nil
}

func (t *textFile) close() { _ = t.file.Close() } // it was only read

var opensJSON = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)

var opensLog = regexp.MustCompile(`^((INFO|WARN|ERRO|FATA)\[\d+]|time="[^"]*" level=)`)

// lenient lets through what opm's own decoder does.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// eachDocument gives take the JSON of a file's documents, one at a time. The bytes are valid only during the call.
func eachDocument(path string, take func(at place, document []byte)) error {
	text, err := open(path)
	if err != nil {
		return err
	}
	defer text.close()
	start, _ := text.Peek(1024) // a shorter file is no fault
	if opensLog.Match(start) {
		return yamlfile.Bad(yamlfile.Position{File: path, Line: 1}, "this is a line of opm's log: save only its standard output")
	}
	if opensJSON.Match(start) {
		return eachJSON(path, text, take)
	}
	return eachYAML(path, text, take)
}

func eachJSON(path string, text io.Reader, take func(place, []byte)) error {
	decoder := jsontext.NewDecoder(text, lenient...)
	for {
		value, err := decoder.ReadValue()
		var syntax *jsontext.SyntacticError
		switch {
		case err == nil:
			take(place{file: path, offset: decoder.InputOffset() - int64(len(value))}, value)
		case !errors.As(err, &syntax):
			return unlessEnd(err)
		case errors.Is(err, io.ErrUnexpectedEOF):
			return yamlfile.Bad(place{file: path, offset: syntax.ByteOffset}.position(), "the JSON ends in the middle of an object: the file is cut short")
		default:
			return yamlfile.Bad(place{file: path, offset: syntax.ByteOffset}.position(), "this is not JSON: %v", syntax.Err)
		}
	}
}

func unlessEnd(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func eachYAML(path string, text io.Reader, take func(place, []byte)) error {
	decoder := yaml.NewDecoder(text)
	for {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return yamlProblem(path, 1, err)
		}
		line := node.Content[0].Line
		var tree any
		if err := node.Decode(&tree); err != nil {
			return yamlProblem(path, line, err)
		}
		if tree == nil {
			continue
		}
		document, err := json.Marshal(tree)
		if err != nil {
			return yamlfile.Bad(yamlfile.Position{File: path, Line: line}, "this document has a key that is not text, or a number that is not finite")
		}
		take(place{file: path, line: line}, document)
	}
}

var yamlError = regexp.MustCompile(`line (\d+): (.*)`)

func yamlProblem(path string, line int, err error) error {
	cause := err.Error()
	if found := yamlError.FindStringSubmatch(cause); found != nil {
		line, _ = strconv.Atoi(found[1]) // it is digits
		cause = found[2]
	}
	return yamlfile.Bad(yamlfile.Position{File: path, Line: line}, "%s", cause)
}
