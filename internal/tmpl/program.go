// Package tmpl runs users' Go templates: those of policies, on the hub and on an SNO, and those
// of the SiteConfig operator. A template reaches no file, variable or network, and is stopped
// at the limits in budget.go. What it computes from a Secret is followed, and told to package secret.
package tmpl

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"
)

// The functions that Compile adds to a template, to count its work and to see what it prints.
const stepFunc, enterFunc, leaveFunc, printFunc = "_step", "_enter", "_leave", "_print"

// Program is a parsed template. It is safe for concurrent use.
type Program struct {
	trees map[string]*parse.Tree
	funcs []string // those that it calls
	// texts and literals are in the order of the source.
	texts    []*parse.TextNode
	literals []string
	// outline holds its functions and numbers, which stay the same when a hub template fills in names.
	outline string
	probed  bool
}

// Compile parses text whose actions lie between the delimiters. known says which functions exist.
func Compile(text, left, right string, known template.FuncMap) (*Program, error) {
	return compileText(text, left, right, known, false)
}

// compileText adds the probes of probe.go if probed is set.
func compileText(text, left, right string, known template.FuncMap, probed bool) (*Program, error) {
	parsed, err := template.New("tmpl").Delims(left, right).Funcs(known).Parse(text)
	if err != nil {
		return nil, err
	}
	c := &compiler{Program: &Program{trees: map[string]*parse.Tree{}, probed: probed}, known: known}
	defined := parsed.Templates()
	slices.SortFunc(defined, func(a, b *template.Template) int { return strings.Compare(a.Name(), b.Name()) })
	for _, t := range defined {
		if t.Tree != nil {
			c.trees[t.Name()] = t.Tree
			c.deepest = 0
			if probed {
				c.prober = newProber(t.Root)
			}
			size := c.instrument(t.Root)
			enter := []parse.Node{callOf(enterFunc, 1+c.deepest), callOf(stepFunc, size)}
			t.Root.Nodes = slices.Concat(enter, t.Root.Nodes, []parse.Node{callOf(leaveFunc, 1+c.deepest)})
		}
	}
	c.outline = strings.Join(c.words, " ")
	return c.Program, nil
}

type compiler struct {
	*Program
	known template.FuncMap
	words []string
	// prober may be nil.
	prober *prober
	// loops is how many lie around the current node, and deepest the most in the current template.
	loops, deepest int
}

// instrument puts a step at the head of every loop and a look at the end of every action that prints.
// It returns the number of nodes that one pass visits, less the bodies of loops.
func (c *compiler) instrument(node parse.Node) (size int) {
	var children []parse.Node
	switch n := node.(type) {
	case *parse.IdentifierNode:
		c.called(n.Ident)
	case *parse.TextNode:
		c.texts = append(c.texts, n)
	case *parse.StringNode:
		c.literals = append(c.literals, n.Text)
	case *parse.NumberNode, *parse.BoolNode:
		c.literals, c.words = append(c.literals, n.String()), append(c.words, n.String())
	case *parse.ListNode:
		if n != nil {
			size = c.instrumentList(n)
		}
	case *parse.ActionNode:
		size = c.instrument(n.Pipe)
		if len(n.Pipe.Decl) == 0 {
			n.Pipe.Cmds = append(n.Pipe.Cmds, command(printFunc, n.Pos))
		}
	case *parse.RangeNode:
		size = c.instrument(n.Pipe)
		c.loops++
		c.deepest = max(c.deepest, c.loops)
		step := callOf(stepFunc, c.instrument(n.List))
		c.loops--
		n.List.Nodes = append([]parse.Node{step}, n.List.Nodes...)
		children = []parse.Node{n.ElseList}
	default:
		children = childrenOf(node)
	}
	for _, child := range children {
		size += c.instrument(child)
	}
	return size + 1
}

func (c *compiler) instrumentList(list *parse.ListNode) (size int) {
	var nodes []parse.Node
	for _, node := range list.Nodes {
		nodes = append(nodes, node)
		if action, is := node.(*parse.ActionNode); is && c.prober != nil {
			nodes = append(nodes, c.prober.after(action)...)
		}
		size += c.instrument(node)
	}
	list.Nodes = nodes
	return size
}

func (c *compiler) called(name string) {
	c.words = append(c.words, name)
	if (c.known[name] != nil || name == lenFunc) && !slices.Contains(c.funcs, name) {
		c.funcs = append(c.funcs, name)
	}
}

func command(function string, at parse.Pos, args ...parse.Node) *parse.CommandNode {
	return &parse.CommandNode{NodeType: parse.NodeCommand, Pos: at, Args: append([]parse.Node{parse.NewIdentifier(function).SetPos(at)}, args...)}
}

func callOf(function string, size int) parse.Node {
	number := &parse.NumberNode{NodeType: parse.NodeNumber, IsInt: true, Int64: int64(size), Text: strconv.Itoa(size)}
	return probe(function, number)
}

// Run executes the program. lookup returns the implementation of each function that it calls.
func (p *Program) Run(data any, lookup func(name string) any) (string, error) {
	return p.run(data, lookup, &budget{share: 1}, &taint{}, &absences{})
}

func (p *Program) run(data any, lookup func(name string) any, b *budget, secrets *taint, missed *absences) (string, error) {
	funcs := template.FuncMap{stepFunc: b.step, enterFunc: b.enter, leaveFunc: b.leave, printFunc: func(value reflect.Value) reflect.Value {
		b.print(value)
		secrets.print(value)
		missed.print(value)
		return value
	}}
	if p.probed {
		maps.Copy(funcs, missed.funcs())
	}
	for _, name := range p.funcs {
		function := lookup(name)
		if name == lenFunc && function == nil {
			function = length
		}
		funcs[name] = wrap(name, function, b.guard, secrets.follow)
	}
	t := template.New("tmpl").Funcs(funcs)
	for name, tree := range p.trees {
		if _, err := t.AddParseTree(name, tree); err != nil {
			return "", err
		}
	}
	out := &output{budget: b, secrets: secrets}
	err := t.Execute(out, data)
	if b.exceeded != nil {
		return "", b.exceeded
	}
	if err != nil {
		return "", err
	}
	return out.text.String(), nil
}

type output struct {
	text    strings.Builder
	budget  *budget
	secrets *taint
}

func (o *output) Write(text []byte) (int, error) {
	if o.text.Len()+len(text) > MaxBytes {
		o.budget.exceeded = errTooLarge
		return 0, errTooLarge
	}
	o.secrets.wrote(o.text.Len(), text)
	return o.text.Write(text)
}
