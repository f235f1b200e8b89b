// Package expect checks and evaluates a scenario's expectations: CEL expressions over result.json.
package expect

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/ext"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// The limits on one expression.
const (
	MaxLength = 4096
	MaxCost   = 5_000_000
)

// Default holds the expectations of a scenario that has none.
var Default = []string{"clusters.converged == clusters.total", `!findings.exists(f, f.severity == "error")`}

var root = reflect.TypeFor[result.Result]()

var environment = sync.OnceValue(func() *cel.Env {
	options := []cel.EnvOption{
		cel.CrossTypeNumericComparisons(true), cel.ParserExpressionSizeLimit(MaxLength), cel.EnableMacroCallTracking(), ext.Strings(),
	}
	for name := range fieldsOf(root) {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	env, err := cel.NewEnv(options...)
	if err != nil {
		panic(err) // the options are constant
	}
	return env
})

// Check reports a syntax error, a name that result.json does not have, a word that one of its fields
// cannot hold, or a value that is no truth. Judge does not ask for it, so that every saved run opens.
func Check(expression string) error {
	parsed, issues := environment().Parse(expression)
	if issues.Err() != nil {
		return errors.New(issues.Errors()[0].Message)
	}
	value, err := rootScope().shapeOf(parsed.NativeRep().Expr())
	if err != nil {
		return err
	}
	checked, issues := environment().Check(parsed)
	if issues.Err() != nil {
		return errors.New(issues.Errors()[0].Message)
	}
	out := checked.OutputType()
	if value.t != nil && value.t.Kind() != reflect.Bool || out != cel.BoolType && out != cel.DynType {
		return errors.New("it is neither true nor false: compare it with something, as in clusters.converged == 270")
	}
	return nil
}

// Judge evaluates the expressions. One that cannot be evaluated, for want of a figure say, is not met.
func Judge(expressions []string, r *result.Result) []result.Expectation {
	variables := kube.Map(retype(kube.Of(*r).Tree(), root))
	if r.Verdict == "" && slices.ContainsFunc(expressions, readsVerdict) {
		variables[verdictField] = verdictBeside(expressions, variables)
	}
	judged := make([]result.Expectation, len(expressions))
	for i, expression := range expressions {
		value, err := evaluate(expression, variables)
		judged[i] = result.Expectation{Expression: expression, Met: value == true, Measured: measured(expression, variables)}
		if err != nil {
			judged[i].Measured = "cannot be judged: " + strings.Replace(err.Error(), "no such key:", "the run has no figure", 1)
		}
	}
	return judged
}

func evaluate(expression string, variables map[string]any) (any, error) {
	compiled, issues := environment().Compile(expression)
	if issues.Err() != nil {
		return nil, errors.New(issues.Errors()[0].Message)
	}
	program, err := environment().Program(compiled, cel.CostLimit(MaxCost))
	if err != nil {
		return nil, err
	}
	value, _, err := program.Eval(variables)
	if err != nil {
		return nil, err
	}
	return value.Value(), nil
}

// measured shows the operands of the expression's comparisons, other than its constants.
func measured(expression string, variables map[string]any) string {
	parsed, issues := environment().Parse(expression)
	if issues.Err() != nil {
		return ""
	}
	var shown []string
	var visit func(e ast.Expr)
	visit = func(e ast.Expr) {
		if e.Kind() == ast.CallKind && slices.Contains(connectives, e.AsCall().FunctionName()) {
			for _, operand := range e.AsCall().Args() {
				visit(operand)
			}
			return
		}
		text, err := cel.ExprToString(e, parsed.NativeRep().SourceInfo())
		if err != nil || e.Kind() == ast.LiteralKind {
			return
		}
		if value, err := evaluate(text, variables); err == nil {
			if number, ok := value.(float64); ok {
				value = math.Round(number*1e6) / 1e6 // a rate's last digits are noise to a reader
			}
			if encoded := kube.Readable(value); encoded != "" {
				shown = append(shown, fmt.Sprintf("%s is %.200s", text, encoded))
			}
		}
	}
	visit(parsed.NativeRep().Expr())
	return strings.Join(slices.Compact(shown), "; ")
}

var connectives = []string{
	operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.Equals, operators.NotEquals,
	operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals,
}
