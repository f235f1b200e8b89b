package expect

import (
	"slices"

	"github.com/google/cel-go/common/ast"

	"github.com/snosim/snosim/internal/result"
)

const verdictField = "verdict"

func readsVerdict(expression string) bool {
	parsed, issues := environment().Parse(expression)
	if issues.Err() != nil {
		return false
	}
	names := ast.MatchDescendants(ast.NavigateAST(parsed.NativeRep()), ast.KindMatcher(ast.IdentKind))
	return slices.ContainsFunc(names, func(name ast.NavigableExpr) bool { return name.AsIdent() == verdictField })
}

// verdictBeside returns the verdict that an expectation reads: that of the expectations which do not
// read it or, without any, of the default ones. A blank one would meet `verdict != "failed"` in every run.
func verdictBeside(expressions []string, variables map[string]any) string {
	others := slices.DeleteFunc(slices.Clone(expressions), readsVerdict)
	if len(others) == 0 {
		others = Default
	}
	for _, expression := range others {
		value, err := evaluate(expression, variables)
		if err != nil || value != true {
			return result.Failed
		}
	}
	return result.Passed
}
