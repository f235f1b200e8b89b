// Package expression evaluates the CEL expressions of a Placement, for its controller and for the loader.
package expression

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/ext"
	limits "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/library"
)

const clusterVariable = "managedCluster"

// environment has the variable and the functions that a real hub offers.
var environment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(
		cel.Variable(clusterVariable, cel.MapType(cel.StringType, cel.DynType)),
		cel.Function("scores", cel.MemberOverload("scores", []*cel.Type{cel.DynType, cel.StringType}, cel.ListType(cel.DynType), cel.BinaryBinding(noScores))),
		cel.Function("parseJSON", cel.MemberOverload("parseJSON", []*cel.Type{cel.StringType}, cel.DynType, cel.UnaryBinding(decodeJSON))),
		cel.OptionalTypes(), ext.Strings(),
		library.Lists(), library.Regex(), library.URLs(), library.Quantity(), library.IP(), library.CIDR(), library.Format(), library.SemverLib(),
	)
})

func noScores(_, name ref.Val) ref.Val {
	return types.NewErr("no add-on publishes the scores %v", name)
}

func decodeJSON(text ref.Val) ref.Val {
	var tree any
	if err := json.Unmarshal([]byte(fmt.Sprint(text.Value())), &tree); err != nil {
		return types.WrapErr(err)
	}
	return types.DefaultTypeAdapter.NativeToValue(tree)
}

// Program is one expression, compiled.
type Program struct{ program cel.Program }

// Compile words its errors as a Placement's condition does.
func Compile(expression string) (Program, error) {
	env, err := environment()
	if err != nil {
		return Program{}, err
	}
	ast, issues := env.Compile(expression)
	if issues.Err() != nil {
		return Program{}, fmt.Errorf("compilation failed: %w", issues.Err())
	}
	program, err := env.Program(ast, cel.CostLimit(limits.PerCallLimit), cel.CostTracking(&library.CostEstimator{}))
	if err != nil {
		return Program{}, fmt.Errorf("instantiation failed: %w", err)
	}
	return Program{program}, nil
}

// ErrNoTruth is the error of an expression whose value is of another type.
var ErrNoTruth = errors.New("its value is neither true nor false")

// Holds reports whether the expression is true of a ManagedCluster. With an error, such as a missing key, it is not.
func (p Program) Holds(cluster map[string]any) (bool, error) {
	value, _, err := p.program.Eval(map[string]any{clusterVariable: cluster})
	if err == nil && value.Type() != types.BoolType {
		err = ErrNoTruth
	}
	return value == types.True, err
}
