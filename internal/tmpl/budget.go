package tmpl

import (
	"fmt"
	"reflect"
	"strings"
)

var (
	errTooLong  = fmt.Errorf("the template was stopped at the limit of %d loop turns and template calls", MaxSteps)
	errTooLarge = fmt.Errorf("the template was stopped at the limit of %d MiB for one value or its output, or %d MiB in all", MaxBytes>>20, MaxWorkBytes>>20)
)

// budget counts what one run of a template has used.
type budget struct {
	steps, bytes int
	exceeded     error
}

func (b *budget) step() (string, error) {
	if b.steps++; b.steps > MaxSteps {
		b.exceeded = errTooLong
	}
	return "", b.exceeded
}

// guard wraps a function so that it stops the run rather than make an outsize value.
// text/template turns the panic into an error.
func (b *budget) guard(name string, function any) any {
	fn := reflect.ValueOf(function)
	call := fn.Call
	if fn.Type().IsVariadic() {
		call = fn.CallSlice
	}
	return reflect.MakeFunc(fn.Type(), func(args []reflect.Value) []reflect.Value {
		if predictedSize(name, args) > MaxBytes {
			b.exceeded = errTooLarge
			panic(b.exceeded)
		}
		results := call(args)
		size := measure(results[0], 0, MaxBytes)
		if b.bytes += size; size > MaxBytes || b.bytes > MaxWorkBytes {
			b.exceeded = errTooLarge
			panic(b.exceeded)
		}
		return results
	}).Interface()
}

// predictedSize bounds the results of the functions that can make much from little.
func predictedSize(name string, args []reflect.Value) float64 {
	const perItem = 8
	number := func(v reflect.Value) float64 { return float64(max(v.Int(), -v.Int(), -(v.Int() + 1))) }
	length := func(i int) float64 { return float64(args[i].Len()) }
	switch name {
	case "until", "randAlpha", "randAlphaNum", "randAscii", "randNumeric", "randBytes":
		return number(args[0]) * perItem
	case "untilStep":
		return (number(args[0]) + number(args[1])) / max(1, number(args[2])) * perItem
	case "seq":
		total := 0.0
		for i := range args[0].Len() {
			total += number(args[0].Index(i))
		}
		return total * perItem
	case "repeat":
		return number(args[0]) * length(1)
	case "indent", "nindent":
		return number(args[0]) * float64(1+strings.Count(args[1].String(), "\n"))
	case "replace":
		return length(1) * float64(strings.Count(args[2].String(), args[0].String()))
	case "regexReplaceAll", "regexReplaceAllLiteral", "mustRegexReplaceAll", "mustRegexReplaceAllLiteral", "wrapWith":
		return length(1) * length(2) / 64
	case "join":
		return length(0) * float64(measure(args[1], 0, MaxBytes)) / 64
	}
	return 0
}

// measure returns a value's size as text would have it, giving up once past limit. A value that
// contains itself is past every limit.
func measure(v reflect.Value, depth, limit int) int {
	size := 1
	if depth > 200 {
		return limit + 1
	}
	switch v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Interface:
		return measure(v.Elem(), depth, limit)
	case reflect.Slice:
		for i := 0; i < v.Len() && size <= limit; i++ {
			size += 1 + measure(v.Index(i), depth+1, limit-size)
		}
	case reflect.Map:
		for entry := v.MapRange(); size <= limit && entry.Next(); {
			size += measure(entry.Key(), depth+1, limit) + measure(entry.Value(), depth+1, limit-size)
		}
	}
	return size
}
