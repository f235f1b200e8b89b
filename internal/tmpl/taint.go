package tmpl

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
)

// taint follows Secrets' values through one run of a template. A function that is given such a value
// returns such values. They are known by their text, so an equal value of the same run counts as one too.
// The outcome of Go's own comparisons is not followed, nor which branch it chooses.
type taint struct {
	scope  secret.Scope
	values map[string]mark
	// origin is the first Secret that was read.
	origin string
	// opaque: a value with fields or methods came from a Secret, so anything after it may have.
	opaque bool

	// texts holds, for the parts of the source that the hub filled in, what they are without that.
	texts map[*byte][]byte
	// next is about the value that is being printed, and spans are about the output so far.
	next     *mark
	spans    []span
	standIns int
}

type mark struct {
	origin string
	// masked, if set, is the text with stand-ins for only the parts that came from a Secret.
	masked string
}

// span is a part of the output, with what it is in the masked output.
type span struct {
	from, to int
	mark
	whole bool
}

// standInDigits begin what takes a value's place in masked text. It is a number, and so valid anywhere in YAML or in an action.
const standInDigits = "9071826354"

func (t *taint) standIn() string {
	t.standIns++
	return standInDigits + strconv.Itoa(t.standIns)
}

func (t *taint) active() bool { return t.values != nil }

func (t *taint) add(text, origin string) { t.mark(text, mark{origin: origin}) }

func (t *taint) mark(text string, m mark) {
	if !t.active() {
		t.values, t.origin = map[string]mark{}, m.origin
	}
	if _, known := t.values[text]; text != "" && !known {
		t.values[text] = m
	}
}

// admit looks for Secrets, and for what earlier templates made of them, in something that the template reads.
func (t *taint) admit(at secret.Place, tree any) {
	found := map[string]string{}
	t.scope.Trace(at, tree, func(text, origin string) {
		found[text] = either(found[text], origin)
	})
	for _, text := range kube.Keys(found) {
		t.add(text, found[text])
	}
}

// either picks one of two origins whatever their order, and a known one if there is any.
func either(a, b string) string { return cmp.Or(min(a, b), max(a, b)) }

// scalars visits the keys and the plain values within a value.
func scalars(v reflect.Value, visit func(reflect.Value)) {
	switch v = concrete(v); v.Kind() {
	case reflect.Invalid:
	case reflect.Slice:
		for i := range v.Len() {
			scalars(v.Index(i), visit)
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			visit(key)
			scalars(value, visit)
		}
	default:
		visit(v)
	}
}

func textOf(v reflect.Value) string {
	if v.Kind() == reflect.String {
		return v.String()
	}
	return fmt.Sprint(v)
}

// originOf reports whether any of the values holds something from a Secret.
func (t *taint) originOf(values ...reflect.Value) (origin string, found bool) {
	if t.opaque {
		return t.origin, true
	}
	for _, value := range values {
		scalars(value, func(v reflect.Value) {
			m, marked := t.values[textOf(v)]
			if !marked && v.Kind() == reflect.Uint8 { // Go's index took a byte out of some text
				m, marked = mark{origin: t.origin}, true
			}
			if marked {
				origin, found = either(origin, m.origin), true
			}
		})
	}
	return origin, found
}

var (
	// readers fetch by name. Their errors say which object they missed.
	readers = setOf(`lookup fromConfigMap fromSecret copyConfigMapData copySecretData fromClusterClaim lookupClusterClaim
		getNodesWithExactRoles hasNodesWithExactRoles`)
	// carriers return some of their arguments' values unchanged, or tell only of their shape.
	carriers = setOf(`dict list tuple get set unset dig pick omit pluck keys values hasKey default coalesce empty merge mustMerge
		mergeOverwrite mustMergeOverwrite deepCopy mustDeepCopy first mustFirst last mustLast rest mustRest initial mustInitial
		append mustAppend push mustPush prepend mustPrepend concat reverse mustReverse uniq mustUniq compact mustCompact
		without mustWithout sortAlpha kindIs kindOf typeIs typeOf skipObject`)
	// layouts arrange their arguments as text, in which the other fields need not be withheld.
	layouts = setOf(`toYaml toYAML toJson toJSON mustToJson mustToJSON toRawJson toRawJSON mustToRawJson mustToRawJSON
		toPrettyJson mustToPrettyJson indent nindent toLiteral`)
)

// follow marks what a function makes of a Secret, and withholds what its error might say of it.
func (t *taint) follow(name string, next call) call {
	return func(args []reflect.Value) []reflect.Value {
		if !t.active() || carriers[name] || name == lenFunc && concrete(args[0]).Kind() != reflect.String {
			return next(args)
		}
		origin, found := t.originOf(args...)
		if !found {
			return next(args)
		}
		results := t.quietly(name, origin, next, args)
		switch {
		case readers[name]:
		case layouts[name]:
			masked := make([]reflect.Value, len(args))
			for i, arg := range args {
				masked[i] = t.masked(arg)
			}
			t.mark(results[0].String(), mark{origin, next(masked)[0].String()})
		default:
			scalars(results[0], func(v reflect.Value) {
				t.opaque = t.opaque || v.Kind() == reflect.Struct || v.Kind() == reflect.Pointer
				t.add(textOf(v), origin)
			})
		}
		return results
	}
}

// quietly calls a function whose error or panic may quote any part of its arguments.
func (t *taint) quietly(name, origin string, next call, args []reflect.Value) []reflect.Value {
	defer func() {
		if failure := recover(); failure != nil {
			if err, isError := failure.(error); isError && readers[name] {
				panic(err)
			}
			panic(errors.New(secret.Label(origin)))
		}
	}()
	results := next(args)
	if len(results) > 1 && !results[1].IsNil() {
		panic(results[1].Interface())
	}
	return results
}

// masked returns a layout's argument with stand-ins for what came from a Secret.
func (t *taint) masked(arg reflect.Value) reflect.Value {
	if arg.Kind() == reflect.Int {
		return arg
	}
	if v := concrete(arg); v.IsValid() {
		return reflect.ValueOf(t.maskedTree(v))
	}
	return arg
}

func (t *taint) maskedTree(v reflect.Value) any {
	switch v = concrete(v); v.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = t.maskedTree(v.Index(i))
		}
		return items
	case reflect.Map:
		entries := map[string]any{}
		for key, value := range v.Seq2() {
			entries[fmt.Sprint(t.maskedTree(key))] = t.maskedTree(value)
		}
		return entries
	}
	if _, found := t.originOf(v); !found {
		return v.Interface()
	}
	if m := t.values[textOf(v)]; m.masked != "" {
		return m.masked
	}
	return t.standIn()
}

// print is told of each value just before it is written.
func (t *taint) print(value reflect.Value) {
	if !t.active() {
		return
	}
	if origin, found := t.originOf(value); found {
		t.next = &mark{origin, t.values[textOf(concrete(value))].masked}
	}
}

// wrote is told of each write to the output.
func (t *taint) wrote(at int, text []byte) {
	m := t.next
	t.next = nil
	switch {
	case len(text) == 0:
	case m != nil && m.masked != "":
		t.spans = append(t.spans, span{at, at + len(text), *m, false})
	case m != nil:
		t.spans = append(t.spans, span{at, at + len(text), mark{m.origin, t.standIn()}, true})
	case t.texts[&text[0]] != nil:
		t.spans = append(t.spans, span{at, at + len(text), mark{t.origin, string(t.texts[&text[0]])}, false})
	}
}

// inherit marks what a program's source has, and the same source without the hub's Secrets lacks.
func (t *taint) inherit(whole, masked *Program, origin string) {
	t.add("", origin)
	for _, literal := range whole.literals {
		if masked == nil || !slices.Contains(masked.literals, literal) {
			t.add(literal, origin)
		}
	}
	t.texts = map[*byte][]byte{}
	for i, node := range whole.texts {
		switch {
		case len(node.Text) == 0:
		case masked == nil || len(masked.texts) != len(whole.texts):
			t.texts[&node.Text[0]] = []byte(t.standIn())
		case !slices.Equal(node.Text, masked.texts[i].Text):
			t.texts[&node.Text[0]] = append([]byte{}, masked.texts[i].Text...)
		}
	}
}
