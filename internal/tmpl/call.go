package tmpl

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// call runs a template function. The last argument of a variadic one is a slice.
type call func(args []reflect.Value) []reflect.Value

// watcher stands between a template and one of its functions. It may panic with an error, which
// text/template reports as the function's.
type watcher func(name string, next call) call

// wrap returns a function of the same type that runs under the watchers, the first outermost.
func wrap(name string, function any, watchers ...watcher) any {
	fn := reflect.ValueOf(function)
	var run call = fn.Call
	if fn.Type().IsVariadic() {
		run = fn.CallSlice
	}
	for i := len(watchers) - 1; i >= 0; i-- {
		run = watchers[i](name, run)
	}
	return reflect.MakeFunc(fn.Type(), run).Interface()
}

const lenFunc = "len"

// length is text/template's len, repeated so that it can be watched.
func length(item any) (int, error) {
	v := reflect.ValueOf(item)
	switch v.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice, reflect.String:
		return v.Len(), nil
	case reflect.Invalid:
		return 0, errors.New("reflect: call of reflect.Value.Type on zero Value")
	}
	return 0, fmt.Errorf("len of type %s", v.Type())
}

// setOf makes a set of the words in a text.
func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
