package tmpl

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

type contents struct{ hub, managed, encrypted, encrypts bool }

// encrypting is how the propagator decides: by the look of the JSON text, and not by what is called.
var encrypting = regexp.MustCompile(`\{\{hub-?(?:\s*(?:fromSecret|copySecretData)\s.*|.*\|\s*protect\s*-?)hub\}\}`)

func contentsOf(p *kube.Part) contents {
	return kube.Memo(p, func() contents {
		text := p.JSON()
		hub := bytes.Contains(text, []byte("{{hub"))
		return contents{hub, bytes.Contains(text, []byte("{{")), bytes.Contains(text, []byte(encryptedPrefix)), hub && encrypting.Match(text)}
	})
}

// HasHub reports whether the Part holds a hub template.
func HasHub(p *kube.Part) bool { return contentsOf(p).hub }

// HasManaged reports whether the Part holds something for a managed cluster to resolve.
func HasManaged(p *kube.Part) bool { return contentsOf(p).managed || contentsOf(p).encrypted }

// Encrypts reports whether a hub action begins with fromSecret or copySecretData, or ends in protect.
func Encrypts(p *kube.Part) bool { return contentsOf(p).encrypts }

// MayReadSecrets is false for a Part that has no way to name the kind.
func MayReadSecrets(p *kube.Part) bool {
	return bytes.Contains(p.JSON(), []byte("Secret")) || bytes.Contains(p.JSON(), []byte("lookup"))
}

// source is a Part as template text, with its compiled forms and recent results.
type source struct {
	text     string
	mu       sync.Mutex
	programs map[dialect]compiled
	results  map[string]*kube.Part // by output, so that clusters with one answer share it
}

// dialect is a text as one side reads it. A source has several once it is decrypted or masked.
type dialect struct {
	text      string
	hub, full bool
}

type compiled struct {
	program *Program
	err     error
}

const keptPerSource = 64

func sourceOf(p *kube.Part) *source {
	return kube.Memo(p, func() *source { return &source{text: textOfTree(p.Tree())} })
}

func textOfTree(tree any) string {
	if text, raw := tree.(string); raw {
		return text
	}
	return yamlfile.Marshal(tree)
}

func (s *source) parse(output string) (*kube.Part, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if result := s.results[output]; result != nil {
		return result, nil
	}
	tree, err := ParseYAML(output)
	if err != nil {
		return nil, err
	}
	if tree == nil {
		tree = []any{}
	}
	if s.results == nil || len(s.results) >= keptPerSource {
		s.results = map[string]*kube.Part{}
	}
	s.results[output] = kube.OfTree(tree)
	return s.results[output], nil
}

// compile compiles the source's text, or one made from it.
func (r *Resolver) compile(s *source, text string) compiled {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := dialect{text, r.Hub, r.Full}
	c, done := s.programs[key]
	if done {
		return c
	}
	side := onSNO
	if r.Hub {
		side = onHub
	}
	c.program, c.err = compileText(side.rewriteAutoindent(side.stripQuotes(text), r.extraIndent()), side.left, side.right, r.known(), true)
	if s.programs == nil || len(s.programs) >= keptPerSource {
		s.programs = map[dialect]compiled{}
	}
	s.programs[key] = c
	return c
}

// delimiters are those of one side, with the patterns of what is rewritten before parsing.
type delimiters struct {
	left, right       string
	value, autoindent *regexp.Regexp
}

var onHub, onSNO = delimited("{{hub", "hub}}"), delimited("{{", "}}")

func delimited(left, right string) delimiters {
	open, end := regexp.QuoteMeta(left), regexp.QuoteMeta(right)
	return delimiters{
		left, right,
		regexp.MustCompile(`:\s+([|>]-?\s+)?('?)\s*(` + open + `.*` + end + `)(\s*')?`),
		regexp.MustCompile(`( *)(['"]?` + open + `.*\| *autoindent *-?` + end + `)`),
	}
}

var typedResult = regexp.MustCompile(`\|\s*(toInt|toBool|toLiteral)|copy(ConfigMap|Secret)Data`)

// stripQuotes unquotes each mapping value that starts with an action giving a number, a boolean
// or a literal, so that YAML reads the result as such.
func (d delimiters) stripQuotes(text string) string {
	return d.value.ReplaceAllStringFunc(text, func(match string) string {
		action := d.value.FindStringSubmatch(match)[3]
		if !typedResult.MatchString(action) {
			return match
		}
		return ": " + action
	})
}

// rewriteAutoindent turns autoindent into an indent by the spaces just before the line's first action.
func (d delimiters) rewriteAutoindent(text string, extra int) string {
	return d.autoindent.ReplaceAllStringFunc(text, func(match string) string {
		m := d.autoindent.FindStringSubmatch(match)
		return m[1] + strings.Replace(m[2], "autoindent", "indent "+strconv.Itoa(len(m[1])-extra), 1)
	})
}
