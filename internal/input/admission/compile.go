package admission

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"

	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// program is a Check, compiled. An expression that was left out is nil.
type program struct {
	runsIf    *expression
	variables map[string]*expression
	rules     []compiledRule
	// reads are the inputs that any of its expressions names, sorted.
	reads []string
}

type compiledRule struct {
	Rule
	when, each, require, value *expression
	message                    []piece
}

type expression struct {
	program cel.Program
	at      yamlfile.Position
	// passing is set if it reads, itself or through a variable, what can change while the object does not.
	passing bool
}

// itemName stands for each item of a rule's list.
const itemName = "item"

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

type compiler struct {
	*checker
	env       *cel.Env
	variables map[string]*expression
	reads     map[string]bool
	// unbound says, by name, why the expression at hand cannot use something that is declared.
	unbound  map[string]string
	problems yamlfile.Problems
}

func (c *checker) compile() (*program, yamlfile.Problems) {
	k := &compiler{checker: c, variables: map[string]*expression{}, reads: map[string]bool{}, unbound: map[string]string{}}
	k.declare()
	if k.problems != nil {
		return nil, k.problems
	}
	for i, v := range c.Variables {
		k.variables[v.Name] = k.needed(v.Is, cel.DynType, "variables", i, "is")
		delete(k.unbound, v.Name)
	}
	p := &program{variables: k.variables, runsIf: k.optional(c.RunsIf, cel.BoolType, "runsIf")}
	for i, rule := range c.Rules {
		p.rules = append(p.rules, k.rule(i, rule))
	}
	p.reads = kube.Keys(k.reads)
	return p, k.problems
}

func (k *compiler) declare() {
	const noItem = "only require, value and message have an item, in a rule with each"
	k.unbound[itemName] = noItem
	if k.Related == nil {
		k.unbound["related"] = "the entry does not say which objects are related"
	}
	var declarations []cel.EnvOption
	for i, v := range k.Variables {
		if _, isInput := inputs[v.Name]; isInput || k.unbound[v.Name] != "" || !identifier.MatchString(v.Name) {
			k.problems.Add(k.written.Locate("variables", i), fmt.Sprintf("a variable cannot be named %.60q", v.Name), "use letters and digits, and a name that is not taken")
			continue
		}
		k.unbound[v.Name] = "a variable can use only those before it"
		declarations = append(declarations, cel.Variable(v.Name, cel.DynType))
	}
	var err error
	k.env, err = environment().Extend(declarations...)
	k.problems.Take(k.At, err)
}

func (k *compiler) rule(i int, rule Rule) compiledRule {
	r := compiledRule{Rule: rule}
	r.when = k.optional(rule.When, cel.BoolType, "rules", i, "when")
	r.each = k.optional(rule.Each, cel.ListType(cel.DynType), "rules", i, "each")
	if rule.Each != "" {
		defer func(why string) { k.unbound[itemName] = why }(k.unbound[itemName])
		delete(k.unbound, itemName)
	}
	r.require = k.needed(rule.Require, cel.BoolType, "rules", i, "require")
	r.value = k.optional(rule.Value, cel.DynType, "rules", i, "value")
	r.message = k.message(rule.Message, "rules", i, "message")
	return r
}

func (k *compiler) optional(text string, want *cel.Type, path ...any) *expression {
	if text == "" {
		return nil
	}
	return k.needed(text, want, path...)
}

// needed compiles the expression that is written at a path. It returns nil for one that is broken.
func (k *compiler) needed(text string, want *cel.Type, path ...any) *expression {
	if strings.TrimSpace(text) == "" {
		k.wrong(path, "it needs an expression")
		return nil
	}
	ast, issues := k.env.Compile(text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		cause := strings.TrimSuffix(first.Message, " (in container '')")
		k.wrong(path, fmt.Sprintf("%.300s, at %d:%d of the expression", cause, max(1, first.Location.Line()), max(1, first.Location.Column()+1)))
		return nil
	}
	if got := ast.OutputType(); !want.IsAssignableType(got) && !got.IsExactType(cel.DynType) {
		k.wrong(path, fmt.Sprintf("want %s, got %s", want.TypeName(), got))
		return nil
	}
	compiled, err := k.env.Program(ast, costs...)
	if err != nil {
		k.wrong(path, err.Error())
		return nil
	}
	return &expression{program: compiled, at: k.written.Locate(path...), passing: k.follow(ast, path)}
}

// follow notes the names that an expression uses, and reports whether any is of something passing.
func (k *compiler) follow(ast *cel.Ast, path []any) (passing bool) {
	for _, name := range freeNames(ast) {
		if why := k.unbound[name]; why != "" {
			k.wrong(path, fmt.Sprintf("it cannot use %s: %s", name, why))
		}
		if input, isInput := inputs[name]; isInput {
			k.reads[name] = true
			passing = passing || input.passing
		}
		passing = passing || k.variables[name].isPassing()
	}
	return passing
}

func (k *compiler) wrong(path []any, cause string) {
	k.problems.Add(k.written.Locate(path...), fmt.Sprintf("admission: %s: %s", fields.Path(path), cause), "")
}

// isPassing accepts nil.
func (e *expression) isPassing() bool { return e != nil && e.passing }

func (r *compiledRule) isPassing() bool {
	return slices.ContainsFunc([]*expression{r.when, r.each, r.require}, (*expression).isPassing)
}
