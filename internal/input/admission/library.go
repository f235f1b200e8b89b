package admission

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/ext"
	"github.com/google/cel-go/interpreter"
	limits "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/library"
	"k8s.io/utils/cpuset"
)

// environment has the inputs, Kubernetes' functions, and a few for what webhooks parse.
var environment = sync.OnceValue(func() *cel.Env {
	oneText, twoTexts := []*cel.Type{cel.StringType}, []*cel.Type{cel.StringType, cel.StringType}
	options := []cel.EnvOption{
		cel.Variable(itemName, cel.DynType),
		cel.Function("cpus", cel.Overload("cpus_of_one", oneText, cel.ListType(cel.IntType), cel.FunctionBinding(commonCPUs)),
			cel.Overload("cpus_of_two", twoTexts, cel.ListType(cel.IntType), cel.FunctionBinding(commonCPUs))),
		cel.Function("cpusError", cel.Overload("cpus_error", oneText, cel.StringType, errorOf(parseCPUs))),
		cel.Function("regexError", cel.Overload("regex_error", oneText, cel.StringType, errorOf(regexp.Compile))),
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), ext.Strings(), ext.Sets(), ext.Lists(), ext.TwoVarComprehensions(),
		library.Lists(), library.Regex(), library.URLs(), library.Quantity(), library.IP(), library.CIDR(), library.Format(), library.SemverLib(),
	}
	for name, input := range inputs {
		options = append(options, cel.Variable(name, input.celType))
	}
	env, err := cel.NewEnv(options...)
	if err != nil {
		panic(err) // the options are fixed, and every test uses them
	}
	return env
})

// The library writes out every CPU of a range, so a set is bounded before it is parsed.
const (
	mostCPUs       = 8192 // Linux's own limit
	longestCPUList = 1 << 14
)

var number = regexp.MustCompile(`[0-9]+`)

func parseCPUs(text string) (cpuset.CPUSet, error) {
	if len(text) > longestCPUList {
		return cpuset.New(), errors.New("the list of CPUs is too long")
	}
	for _, digits := range number.FindAllString(text, -1) {
		if n, err := strconv.Atoi(digits); err != nil || n >= mostCPUs {
			return cpuset.New(), fmt.Errorf("no machine has the CPU %.20s", digits)
		}
	}
	return cpuset.Parse(text)
}

// commonCPUs lists the CPUs that are in all of some sets.
func commonCPUs(texts ...ref.Val) ref.Val {
	var common cpuset.CPUSet
	for i, text := range texts {
		set, err := parseCPUs(fmt.Sprint(text.Value()))
		if err != nil {
			return types.WrapErr(err)
		}
		if i > 0 {
			set = set.Intersection(common)
		}
		common = set
	}
	return types.DefaultTypeAdapter.NativeToValue(common.List())
}

// costs has Kubernetes' limit and prices, and a price for each CPU that may be written out.
var costs = []cel.ProgramOption{
	cel.CostLimit(limits.PerCallLimit), cel.CostTracking(&library.CostEstimator{}),
	cel.CostTrackerOptions(
		interpreter.OverloadCostTracker("cpus_of_one", parsingCost), interpreter.OverloadCostTracker("cpus_of_two", parsingCost),
		interpreter.OverloadCostTracker("cpus_error", parsingCost), interpreter.OverloadCostTracker("regex_error", parsingCost),
	),
}

var rangeEnd = regexp.MustCompile(`-([0-9]{1,4})`)

func parsingCost(texts []ref.Val, _ ref.Val) *uint64 {
	var cost uint64
	for _, value := range texts {
		text := fmt.Sprint(value.Value())
		cost += uint64(len(text))
		for _, match := range rangeEnd.FindAllStringSubmatch(text, -1) {
			end, _ := strconv.ParseUint(match[1], 10, 64) // it is four digits at most
			cost += end
		}
	}
	return &cost
}

// errorOf gives a parser's complaint about a text, or "".
func errorOf[T any](parse func(string) (T, error)) cel.OverloadOpt {
	return cel.UnaryBinding(func(text ref.Val) ref.Val {
		if _, err := parse(fmt.Sprint(text.Value())); err != nil {
			return types.String(err.Error())
		}
		return types.String("")
	})
}

// freeNames returns the names that an expression uses and does not bind itself, as all and map do.
func freeNames(checked *cel.Ast) (names []string) {
	for _, e := range ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), ast.KindMatcher(ast.IdentKind)) {
		if !isBound(e) {
			names = append(names, e.AsIdent())
		}
	}
	return names
}

func isBound(name ast.NavigableExpr) bool {
	for inner := name; ; {
		outer, found := inner.Parent()
		if !found {
			return false
		}
		if outer.Kind() == ast.ComprehensionKind {
			loop := outer.AsComprehension()
			binds := slices.Contains([]string{loop.IterVar(), loop.IterVar2()}, name.AsIdent())
			if binds && (inner.ID() == loop.LoopStep().ID() || inner.ID() == loop.LoopCondition().ID()) {
				return true
			}
		}
		inner = outer
	}
}

// plain returns a value as decoded JSON.
func plain(value ref.Val) any {
	switch value := value.(type) {
	case traits.Lister:
		items := []any{}
		for it := value.Iterator(); it.HasNext() == types.True; {
			items = append(items, plain(it.Next()))
		}
		return items
	case traits.Mapper:
		entries := map[string]any{}
		for it := value.Iterator(); it.HasNext() == types.True; {
			key := it.Next()
			entries[fmt.Sprint(key.Value())] = plain(value.Get(key))
		}
		return entries
	case types.Null:
		return nil
	case types.Bool, types.Int, types.Uint, types.Double:
		return value.Value()
	}
	return fmt.Sprint(value.Value())
}
