package tmpl

import (
	"errors"
	"fmt"
	"reflect"
)

// The limits on one run of a template.
const (
	MaxSteps     = 200_000    // loop turns and template calls
	MaxDepth     = 1000       // of template calls and loops
	MaxBytes     = 4 << 20    // of output, and of any one value
	MaxWorkBytes = 64 << 20   // of all values together
	MaxCost      = 50_000_000 // of all work, in the units of cost.go
	// RepeatShare divides the limits on steps, bytes in all and cost, for a template that has reached one before.
	RepeatShare = 200
)

// Limits says what the limits are.
func Limits() string {
	return fmt.Sprintf("%d loop turns and calls, nested %d deep; %d MiB of output or in one value; %d MiB in all values; "+
		"a cost of %d, where a call costs %d and about 1 for each byte, a hashed password or a new key %d, and `derivePassword` %d. "+
		"Once a policy's template is stopped, it gets 1/%d of the turns, values and cost for the rest of the run",
		MaxSteps, MaxDepth, MaxBytes>>20, MaxWorkBytes>>20, MaxCost, callCost, keyCost, scryptCost, RepeatShare)
}

var (
	errTooLong     = fmt.Errorf("the template was stopped at the limit of %d loop turns and template calls", MaxSteps)
	errTooDeep     = fmt.Errorf("the template was stopped at the limit of %d nested template calls and loops", MaxDepth)
	errTooLarge    = fmt.Errorf("the template was stopped at the limit of %d MiB for one value or its output, or %d MiB in all", MaxBytes>>20, MaxWorkBytes>>20)
	errTooCostly   = fmt.Errorf("the template was stopped at the limit of %d units of cost for its work", MaxCost)
	errInterrupted = errors.New("the template was stopped because the run was interrupted")
)

// budget counts what one run of a template has used.
type budget struct {
	// share divides the limits.
	share int
	// interrupted, once closed, stops a template that has used much. It may be nil.
	interrupted <-chan struct{}

	steps, depth, bytes int
	cost                float64
	// largest is the size of the largest text or map so far, which text/template may compare or sort unseen.
	largest  int
	exceeded error
}

// stop ends the run. text/template turns the panic into an error.
func (b *budget) stop(why error) {
	b.exceeded = why
	panic(why)
}

func (b *budget) spend(cost float64) {
	b.cost += cost
	if b.cost > float64(MaxCost/b.share) {
		b.stop(errTooCostly)
	}
	if b.cost > MaxCost/RepeatShare {
		select {
		case <-b.interrupted:
			b.stop(errInterrupted)
		default:
		}
	}
}

// step counts one pass over so many nodes.
func (b *budget) step(nodes int) string {
	b.steps++
	if b.steps > MaxSteps/b.share {
		b.stop(errTooLong)
	}
	b.spend(float64(nodes) * float64(nodeCost+b.largest/bytesPerNode))
	return ""
}

// enter counts a template call and its loops. An error takes text/template a time to pass up
// through loops that grows with the square of their depth.
func (b *budget) enter(levels int) string {
	b.depth += levels
	if b.depth > MaxDepth {
		b.stop(errTooDeep)
	}
	b.spend(float64(b.depth * levels * levelCost))
	return ""
}

func (b *budget) leave(levels int) string {
	b.depth -= levels
	return ""
}

// print stops before an outsize value is formatted: a map may have grown since a function returned it.
func (b *budget) print(value reflect.Value) {
	if measure(value, 0, MaxBytes) > MaxBytes {
		b.stop(errTooLarge)
	}
}

// guard charges for a function before it runs, and stops it rather than let it make an outsize value.
func (b *budget) guard(name string, next call) call {
	return func(args []reflect.Value) []reflect.Value {
		if predictedSize(name, args) > MaxBytes {
			b.stop(errTooLarge)
		}
		b.spend(costOf(name, args))
		results := next(args)
		size := measure(results[0], 0, MaxBytes)
		b.bytes += size
		if size > MaxBytes || b.bytes > MaxWorkBytes/b.share {
			b.stop(errTooLarge)
		}
		b.largest = max(b.largest, weight(results[0]))
		b.spend(resultCost(name, results[0], size))
		return results
	}
}

// measure returns a value's size as text would have it, giving up once past limit. A value that
// contains itself is past every limit.
func measure(v reflect.Value, depth, limit int) int {
	const perField = 8 // for its name
	size := 1
	if depth > 200 {
		return limit + 1
	}
	switch v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Interface, reflect.Pointer:
		return measure(v.Elem(), depth, limit)
	case reflect.Struct:
		for i := 0; i < v.NumField() && size <= limit; i++ {
			if field := v.Field(i); field.CanInterface() {
				size += perField + measure(field, depth+1, limit-size)
			}
		}
	case reflect.Slice:
		for i := 0; i < v.Len() && size <= limit; i++ {
			size += 1 + measure(v.Index(i), depth+1, limit-size)
		}
	case reflect.Map:
		for entry := v.MapRange(); size <= limit && entry.Next(); {
			size += 2 + measure(entry.Key(), depth+1, limit) + measure(entry.Value(), depth+1, limit-size)
		}
	}
	return size
}
