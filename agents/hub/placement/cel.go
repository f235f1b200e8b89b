package placement

import (
	"encoding/json"
	"fmt"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/ext"
	limits "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/library"

	"github.com/snosim/snosim/internal/kube"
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

func compileExpressions(expressions []string) (programs []cel.Program, err error) {
	for _, expression := range expressions {
		env, err := environment()
		if err != nil {
			return nil, err
		}
		ast, issues := env.Compile(expression)
		if issues.Err() != nil {
			return nil, fmt.Errorf("compilation failed: %w", issues.Err())
		}
		program, err := env.Program(ast, cel.CostLimit(limits.PerCallLimit), cel.CostTracking(&library.CostEstimator{}))
		if err != nil {
			return nil, fmt.Errorf("instantiation failed: %w", err)
		}
		programs = append(programs, program)
	}
	return programs, nil
}

// holds reports whether an expression is true. An error, such as a missing key, only means that it is not.
func holds(program cel.Program, cluster *kube.Object) bool {
	value, _, err := program.Eval(map[string]any{clusterVariable: cluster.Tree()})
	return err == nil && value == types.True
}
