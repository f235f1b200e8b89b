package tmpl

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Resolver resolves the templates of one policy on one cluster, and remembers what they read.
type Resolver struct {
	Cluster kube.Reader
	// Hub selects the {{hub hub}} delimiters. Full selects today's functions and errors over 2.7's.
	Hub, Full bool
	// Namespace, if set, is the only one that lookups may read. They may then read no
	// cluster-scoped object that MayRead does not allow.
	Namespace string
	MayRead   func(kind *kube.Kind, name string) bool
	// Cipher returns the cluster's key and the policy's initialization vector.
	Cipher func() (key, iv []byte, err error)
	Now    clock.Time
	Draws  draw.Stream

	// Reads and MissingKeys grow with each Resolve.
	Reads       []Read
	MissingKeys []MissingKey

	skipped bool
}

// Read is one lookup. An empty name is a list, and a nil Kind one that was not served.
type Read struct {
	Kind *kube.Kind
	Key  kube.Key
}

// Covers reports whether a change could alter what the lookup returned.
func (r Read) Covers(kind *kube.Kind, key kube.Key) bool {
	return r.Kind != nil && r.Kind.ID == kind.ID && (r.Key.Name == "" || r.Key.Name == key.Name) &&
		(r.Key.Namespace == key.Namespace || r.Key.Namespace == "" || !kind.Namespaced)
}

// MissingKey is a key that resolved to "" because its ConfigMap or Secret lacks it.
type MissingKey struct{ Object, Key string }

type contents struct{ hub, managed, encrypted bool }

func contentsOf(p *kube.Part) contents {
	return kube.Memo(p, func() contents {
		text := p.JSON()
		return contents{bytes.Contains(text, []byte("{{hub")), bytes.Contains(text, []byte("{{")), bytes.Contains(text, []byte(encryptedPrefix))}
	})
}

// HasHub reports whether the Part holds a hub template.
func HasHub(p *kube.Part) bool { return contentsOf(p).hub }

// HasManaged reports whether the Part holds something for a managed cluster to resolve.
func HasManaged(p *kube.Part) bool { return contentsOf(p).managed || contentsOf(p).encrypted }

// source is a Part as template text, with its compiled forms and recent results.
type source struct {
	text     string
	mu       sync.Mutex
	programs map[[2]bool]compiled
	results  map[string]*kube.Part // by output, so that clusters with one answer share it
}

type compiled struct {
	program *Program
	err     error
}

func sourceOf(p *kube.Part) *source {
	return kube.Memo(p, func() *source {
		text, raw := p.Tree().(string)
		if !raw {
			text = yamlfile.Marshal(p.Tree())
		}
		return &source{text: text, programs: map[[2]bool]compiled{}}
	})
}

// Check reports a syntax error in the Part's templates.
func (r *Resolver) Check(p *kube.Part) error { return r.compile(sourceOf(p)).err }

// Resolve resolves a Part that is a JSON object, or YAML text. It returns nil if the template
// called skipObject.
func (r *Resolver) Resolve(p *kube.Part, context any) (*kube.Part, error) {
	s := sourceOf(p)
	c := r.compile(s)
	if c.err != nil {
		return nil, fmt.Errorf("failed to parse the template JSON string %s: %w", p.JSON(), c.err)
	}
	r.skipped = false
	output, err := c.program.Run(context, r.function)
	if r.skipped {
		return nil, nil
	}
	if err == nil && !r.Hub {
		output, err = r.decrypt(output)
	}
	if err != nil {
		return nil, fmt.Errorf("failed to resolve the template %s: %w", p.JSON(), err)
	}
	return s.parse(output)
}

func (s *source) parse(output string) (*kube.Part, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if result := s.results[output]; result != nil {
		return result, nil
	}
	tree, err := ParseYAML(output)
	if err != nil {
		return nil, fmt.Errorf("failed to convert the resolved template to JSON: %w", err)
	}
	if tree == nil {
		tree = []any{}
	}
	if s.results == nil || len(s.results) >= 64 {
		s.results = map[string]*kube.Part{}
	}
	s.results[output] = kube.OfTree(tree)
	return s.results[output], nil
}

func (r *Resolver) compile(s *source) compiled {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, done := s.programs[[2]bool{r.Hub, r.Full}]
	if !done {
		left, right := "{{", "}}"
		if r.Hub {
			left, right = "{{hub", "hub}}"
		}
		c.program, c.err = Compile(rewriteAutoindent(stripQuotes(s.text, left, right), r.extraIndent()), left, right, r.known())
		s.programs[[2]bool{r.Hub, r.Full}] = c
	}
	return c
}

// extraIndent is how deep a hub template's object lies in its Policy, which users count in.
func (r *Resolver) extraIndent() int {
	if r.Hub {
		return 8
	}
	return 0
}

func (r *Resolver) known() template.FuncMap {
	names := earlyFuncs
	if r.Full {
		names = append(append(kube.Keys(General), kube.Keys(policyFuncs)...), clusterFuncs...)
	}
	known := template.FuncMap{}
	for _, name := range names {
		if fn := r.function(name); fn != nil {
			known[name] = fn
		}
	}
	return known
}

var typedResult = regexp.MustCompile(`\|\s*(toInt|toBool|toLiteral)|copy(ConfigMap|Secret)Data`)

// stripQuotes unquotes each mapping value that starts with an action giving a number, a boolean
// or a literal, so that YAML reads the result as such.
func stripQuotes(text, left, right string) string {
	open, end := regexp.QuoteMeta(left), regexp.QuoteMeta(right)
	value := regexp.MustCompile(`:\s+([|>]-?\s+)?('?)\s*(` + open + `.*` + end + `)(\s*')?`)
	return value.ReplaceAllStringFunc(text, func(match string) string {
		action := value.FindStringSubmatch(match)[3]
		if !typedResult.MatchString(action) {
			return match
		}
		return ": " + action
	})
}

var autoindent = regexp.MustCompile(`(?m)^( *)(.*\| *)autoindent\b`)

// rewriteAutoindent turns autoindent into an indent of the depth of its own line.
func rewriteAutoindent(text string, extra int) string {
	return autoindent.ReplaceAllStringFunc(text, func(match string) string {
		m := autoindent.FindStringSubmatch(match)
		return m[1] + m[2] + "indent " + strconv.Itoa(len(m[1])-extra)
	})
}

func (r *Resolver) indent(spaces int, text string) string {
	return strings.TrimSpace(strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", max(0, spaces+r.extraIndent()))))
}
