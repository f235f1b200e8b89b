package tmpl

import (
	"fmt"
	"hash/maphash"
	"maps"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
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
	// Cipher returns the cluster's key and the policy's initialization vector. While it is nil,
	// the hub encrypts nothing and an SNO decrypts nothing.
	Cipher func() (key, iv []byte, err error)
	Now    clock.Time
	Draws  draw.Stream
	// Shared is the run's, in which these are the templates of Policy for the cluster named For.
	Shared      *Shared
	Policy, For string

	// Reads, MissingKeys, Absences and Unrepeatable grow with each Resolve.
	Reads       []Read
	MissingKeys []MissingKey
	Absences    []Absence
	// Unrepeatable names the functions called whose results differ from one real evaluation to the next.
	Unrepeatable []string
	// Varies: a template may have told the time, or has drawn at random.
	Varies bool

	// draws is the stream of this evaluation, once it has drawn.
	draws *draw.Stream
	// These are about one Resolve.
	skipped bool
	secrets *taint
	order   order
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

var bitSeed = maphash.MakeSeed()

// Bit returns one bit for an object. Reads whose Bits lack it do not cover that object.
func Bit(kind *kube.Kind, name string) uint64 {
	return bits.RotateLeft64(kind.Bit, int(maphash.String(bitSeed, name)%64))
}

// Bits returns the Bit of every object that the reads may cover.
func Bits(reads []Read) (all uint64) {
	for _, r := range reads {
		switch {
		case r.Kind == nil:
		case r.Key.Name == "":
			return math.MaxUint64
		default:
			all |= Bit(r.Kind, r.Key.Name)
		}
	}
	return all
}

// MissingKey is a key that resolved to "" because its ConfigMap or Secret lacks it.
type MissingKey struct{ Object, Key string }

// Check reports a syntax error in the Part's templates.
func (r *Resolver) Check(p *kube.Part) error {
	s := sourceOf(p)
	return r.compile(s, s.text).err
}

// Resolve resolves a Part that is a JSON object, or YAML text. It returns nil if the template
// called skipObject. An error quotes the Part, which Brief takes out, and nothing else from a Secret.
func (r *Resolver) Resolve(p *kube.Part, context any) (*kube.Part, error) {
	r.skipped, r.order, r.secrets = false, order{}, &taint{scope: r.Shared.scope(r.For)}
	s := sourceOf(p)
	text, err := r.decrypt(s.text)
	if err != nil {
		return nil, fmt.Errorf("failed to resolve the template %s: %w", p.JSON(), err)
	}
	program, err := r.programOf(p, text)
	if err != nil {
		return nil, fmt.Errorf("failed to parse the template JSON string %s: %w", p.JSON(), err)
	}
	r.admitContext(context)
	r.Varies = r.Varies || slices.ContainsFunc(program.funcs, func(name string) bool { return clockFunc(name, time.Time{}) != nil })
	missed := &absences{}
	output, err := r.Shared.run(program, r.job(), r.Now, context, r.function, r.secrets, missed)
	for _, name := range slices.Sorted(maps.Values(r.order.unsorted)) {
		r.noteUnrepeatable(name)
	}
	if r.skipped {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("failed to resolve the template %s: %w", p.JSON(), r.secrets.withheld(err))
	}
	resolved, err := s.parse(output)
	if err != nil && len(r.secrets.spans) > 0 {
		_, maskedErr := ParseYAML(r.secrets.maskedOutput(output))
		err = syntaxWithheld(err, maskedErr, r.secrets.spans[0].origin)
	}
	if err != nil {
		return nil, fmt.Errorf("failed to convert the resolved template to JSON: %w", err)
	}
	r.secrets.land(output, resolved.Tree())
	r.noteAbsences(missed, text, resolved)
	return resolved, nil
}

// Render runs the template of a custom message. It is shown nothing that came from a Secret, so it can tell nothing.
func (r *Resolver) Render(p *Program, message string, policy map[string]any) (string, error) {
	scope := r.Shared.scope(r.For)
	data := map[string]any{"DefaultMessage": scope.Text(message), "Policy": scope.Tree(policy)}
	return r.Shared.Run(p, r.job(), r.Now, data, r.general)
}

func (r *Resolver) job() Job { return Job{Owner: r.Policy, Cluster: r.For, Hub: r.Hub} }

// programOf compiles a Part's decrypted text, and marks the parts of it that the hub made from Secrets.
func (r *Resolver) programOf(p *kube.Part, text string) (*Program, error) {
	s := sourceOf(p)
	whole := r.compile(s, text)
	if r.Hub {
		return whole.program, whole.err
	}
	maskedText, origin, found := r.maskedSource(p, text != s.text)
	if !found {
		return whole.program, whole.err
	}
	masked := r.compile(s, maskedText)
	if whole.err != nil {
		return nil, syntaxWithheld(whole.err, masked.err, origin)
	}
	r.secrets.inherit(whole.program, masked.program, origin)
	return whole.program, nil
}

// maskedSource returns a Part's text with a stand-in for each value that the hub took from a Secret, if there is any.
func (r *Resolver) maskedSource(p *kube.Part, decrypted bool) (text, origin string, found bool) {
	text, origin = sourceOf(p).text, r.secrets.origin
	if r.secrets.scope.HasDrafts() {
		tree := kube.MapText(p.Tree(), func(field string) string {
			draft, drafted := r.secrets.scope.Draft(field)
			if !drafted {
				return field
			}
			origin, found = either(origin, draft.Origin), true
			return draft.Masked
		})
		if found {
			text = textOfTree(tree)
		}
	}
	if decrypted {
		text = encrypted.ReplaceAllStringFunc(text, func(string) string { return r.secrets.standIn() })
	}
	return text, origin, found || decrypted
}

// admitContext looks into the live object, which an SNO's template may be given.
func (r *Resolver) admitContext(context any) {
	if v := reflect.ValueOf(context); v.Kind() == reflect.Struct && !r.Hub {
		live := map[string]any{}
		if object := v.FieldByName("Object"); object.IsValid() {
			live, _ = object.Interface().(map[string]any)
		}
		r.secrets.admit(secret.Place{}, live)
		for _, field := range [...]string{"ObjectName", "ObjectNamespace"} {
			if name := v.FieldByName(field); name.IsValid() {
				r.secrets.admit(secret.Place{}, name.String())
			}
		}
	}
}

// drawFor returns the next draw of an evaluation. Each evaluation draws afresh.
func (r *Resolver) drawFor(function string) draw.Stream {
	if r.draws == nil {
		r.draws = new(r.Draws.Nth(int64(r.Now)).Nth(r.Shared.turn(r.job())))
	}
	r.Varies = true
	r.noteUnrepeatable(function)
	*r.draws = r.draws.For(function)
	return *r.draws
}

func (r *Resolver) noteUnrepeatable(function string) {
	if !slices.Contains(r.Unrepeatable, function) {
		r.Unrepeatable = append(r.Unrepeatable, function)
	}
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
		names = Functions()
	}
	known := template.FuncMap{}
	for _, name := range names {
		if fn := r.function(name); fn != nil {
			known[name] = fn
		}
	}
	return known
}

func (r *Resolver) indent(spaces int, text string) string {
	return strings.TrimSpace(strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", max(0, spaces+r.extraIndent()))))
}
