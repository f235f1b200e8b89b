package admission

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	limits "k8s.io/apiserver/pkg/apis/cel"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// verdict is what a check makes of an object. Many SNOs share it.
type verdict struct {
	// faults are the errors, in the rules' order. warnings are those of the rules that only warn.
	faults, warnings []fault
	// off is set if the webhook does not run.
	off bool
	// passing is set if an error may go away while the object stays as it is.
	passing bool
}

type fault struct {
	problem Problem
	field   string
	// value is the invalid value, if the rule gives one.
	value   any
	message words
}

// mostFaults keeps a long list from making a longer message.
const mostFaults = 50

// failure is an expression that could not be evaluated.
type failure struct {
	at    yamlfile.Position
	cause error
}

func (f *failure) Error() string {
	return fmt.Sprintf("the rule at %s cannot be evaluated: %.300s", f.at, f.cause)
}

var errBudget = errors.New("the rules together exceed their limit on cost")

type evaluation struct {
	verdict
	values map[string]any
	spent  uint64
}

// evaluate takes an expression that fails for an error of the object, as a webhook that fails refuses the write.
func (p *program) evaluate(read map[string]any) *verdict {
	e := &evaluation{values: make(map[string]any, len(read)+len(p.variables))}
	for name, value := range read {
		e.values[name] = view(value)
	}
	clear(read) // the verdict outlives the objects
	for name, variable := range p.variables {
		e.values[name] = e.lazily(variable)
	}
	runs, failed := e.holds(p.runsIf, e.values)
	e.off = !runs && failed == nil
	e.fail(failed, "spec")
	for i := 0; i < len(p.rules) && e.spent <= limits.RuntimeCELCostBudget; i++ {
		rule, before := &p.rules[i], len(e.faults)
		e.fail(e.apply(rule), rule.Field)
		e.passing = e.passing || len(e.faults) > before && (rule.isPassing() || p.runsIf.isPassing())
	}
	return new(e.verdict)
}

func (e *evaluation) lazily(variable *expression) func() ref.Val {
	var value ref.Val
	return func() ref.Val {
		if value != nil {
			return value
		}
		var failed *failure
		value, failed = e.eval(variable, e.values)
		if failed != nil {
			value = types.WrapErr(failed)
		}
		return value
	}
}

func (e *evaluation) fail(f *failure, field string) {
	if f != nil {
		withheld := failure{f.at, errors.New(history.Redacted)}
		e.faults = append(e.faults, fault{problem: internal, field: cmp.Or(field, "spec"), message: words{f.Error(), withheld.Error()}})
	}
}

func (e *evaluation) apply(r *compiledRule) *failure {
	if applies, failed := e.holds(r.when, e.values); !applies {
		return failed
	}
	if r.each == nil {
		return e.try(r, e.values)
	}
	value, failed := e.eval(r.each, e.values)
	if failed != nil {
		return failed
	}
	list, isList := value.(traits.Lister)
	if !isList {
		return &failure{r.each.at, fmt.Errorf("want list, got %s", value.Type().TypeName())}
	}
	values := maps.Clone(e.values)
	for it := list.Iterator(); it.HasNext() == types.True && failed == nil; {
		values[itemName] = it.Next()
		failed = e.try(r, values)
	}
	return failed
}

func (e *evaluation) try(r *compiledRule, values map[string]any) *failure {
	found := &e.faults
	if r.Warn {
		found = &e.warnings
	}
	if met, failed := e.holds(r.require, values); met || failed != nil || len(*found) >= mostFaults {
		return failed
	}
	f := fault{problem: cmp.Or(r.Problem, invalid), field: cmp.Or(r.Field, "spec")}
	for _, p := range r.message {
		f.message.shown += p.text
		f.message.withheld += p.text
		if p.hole == nil {
			continue
		}
		value, failed := e.eval(p.hole, values)
		if failed != nil {
			return failed
		}
		f.message.shown += fmt.Sprintf("%.2000s", fmt.Sprint(plain(value)))
		f.message.withheld += history.Redacted
	}
	if r.value != nil {
		value, failed := e.eval(r.value, values)
		if failed != nil {
			return failed
		}
		f.value = plain(value)
	}
	*found = append(*found, f)
	return nil
}

// holds takes an expression that was left out for true.
func (e *evaluation) holds(x *expression, values map[string]any) (bool, *failure) {
	if x == nil {
		return true, nil
	}
	value, failed := e.eval(x, values)
	if failed == nil && value.Type() != types.BoolType {
		failed = &failure{x.at, fmt.Errorf("want bool, got %s", value.Type().TypeName())}
	}
	return value == types.True, failed
}

func (e *evaluation) eval(x *expression, values map[string]any) (ref.Val, *failure) {
	value, details, err := x.program.Eval(values)
	e.spent++
	if cost := details.ActualCost(); cost != nil {
		e.spent += *cost
	}
	if err == nil && e.spent > limits.RuntimeCELCostBudget {
		err = errBudget
	}
	if ofVariable, is := errors.AsType[*failure](err); is {
		return nil, ofVariable
	}
	if err != nil {
		return nil, &failure{x.at, err}
	}
	return value, nil
}
