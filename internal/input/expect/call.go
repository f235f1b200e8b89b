package expect

import (
	"cmp"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// call follows an operator or a function. One with the wrong number of operands is left to CEL's own check.
func (sc scope) call(e ast.CallExpr) (shape, error) {
	expressions := e.Args()
	if e.IsMemberFunction() {
		expressions = append([]ast.Expr{e.Target()}, expressions...)
	}
	operands := make([]shape, len(expressions))
	for i, expression := range expressions {
		var err error
		operands[i], err = sc.shapeOf(expression)
		if err != nil {
			return shape{}, err
		}
	}
	switch {
	case len(operands) == 1:
		return unary(e.FunctionName(), operands[0]), nil
	case len(operands) == 2:
		return binary(e.FunctionName(), operands[0], operands[1])
	case e.FunctionName() == operators.Conditional:
		return either(operands[1], operands[2]), nil
	}
	return shape{}, nil
}

func unary(function string, operand shape) shape {
	switch function {
	case "dyn":
		return operand
	case "string":
		return operand.spelt(strings.Clone)
	case "trim":
		return operand.spelt(strings.TrimSpace)
	case "lowerAscii":
		return operand.spelt(strings.ToLower)
	case "upperAscii":
		return operand.spelt(strings.ToUpper)
	}
	return shape{}
}

// spelt returns the shape of a text after a function has changed it.
func (s shape) spelt(change func(string) string) shape {
	changed := shape{texts: each(s.texts, change)}
	if s.words != nil {
		changed.words = &vocabulary{noun: s.words.noun, all: each(s.words.all, change)}
	}
	return changed
}

func each(texts []string, change func(string) string) (changed []string) {
	for _, text := range texts {
		changed = append(changed, change(text))
	}
	return changed
}

func binary(function string, left, right shape) (shape, error) {
	switch function {
	case operators.Equals, operators.NotEquals:
		return shape{}, compared(left, right)
	case operators.In:
		return shape{}, compared(left, right.item())
	case operators.Index:
		return indexed(left, right)
	case operators.Add:
		return added(left, right), nil
	case "split":
		return split(left, right), nil
	}
	return shape{}, left.words.refuseParts(function, right.texts)
}

// compared refuses a constant on one side that the other side can never be.
func compared(a, b shape) error {
	err := cmp.Or(a.words.refuse(b.texts), b.words.refuse(a.texts))
	if err == nil && a.items != nil && b.items != nil {
		return compared(*a.items, *b.items)
	}
	return err
}

func indexed(container, index shape) (shape, error) {
	switch {
	case container.values != nil:
		return *container.values, compared(container.item(), index)
	case container.items != nil:
		return *container.items, nil
	case len(index.texts) == 1:
		return container.field(index.texts[0])
	}
	return shape{}, nil
}

func added(left, right shape) shape {
	if left.isConstant() && right.isConstant() {
		return shape{texts: []string{left.texts[0] + right.texts[0]}}
	}
	return shape{items: eitherOf(left.items, right.items)}
}

func split(text, separator shape) shape {
	if !text.isConstant() || !separator.isConstant() {
		return shape{}
	}
	return shape{items: &shape{texts: strings.Split(text.texts[0], separator.texts[0])}}
}

func (s shape) isConstant() bool { return len(s.texts) == 1 && s.t == nil && s.words == nil }
