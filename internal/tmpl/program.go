// Package tmpl runs users' Go templates: those of policies, on the hub and on an SNO, and those
// of the SiteConfig operator. A template reaches no file, variable or network, and is stopped
// at the limits below.
package tmpl

import (
	"fmt"
	"strings"
	"text/template"
	"text/template/parse"
)

// The limits on one run of a template.
const (
	MaxSteps     = 200_000  // loop turns and template calls
	MaxBytes     = 4 << 20  // of output, and of any one value
	MaxWorkBytes = 64 << 20 // of all values together
)

const stepFunc = "_step"

// Program is a parsed template. It is safe for concurrent use.
type Program struct {
	trees map[string]*parse.Tree
	funcs []string // those that it calls
}

// Compile parses text whose actions lie between the delimiters. known says which functions exist.
func Compile(text, left, right string, known template.FuncMap) (*Program, error) {
	parsed, err := template.New("tmpl").Delims(left, right).Funcs(known).Parse(text)
	if err != nil {
		return nil, err
	}
	step, err := template.New("step").Funcs(template.FuncMap{stepFunc: fmt.Sprint}).Parse("{{" + stepFunc + "}}")
	if err != nil {
		return nil, err
	}
	p := &Program{trees: map[string]*parse.Tree{}}
	used := map[string]bool{}
	for _, t := range parsed.Templates() {
		if t.Tree != nil {
			p.trees[t.Name()] = t.Tree
			instrument(t.Root, step.Root.Nodes[0], used)
			t.Root.Nodes = append([]parse.Node{step.Root.Nodes[0]}, t.Root.Nodes...)
		}
	}
	for name := range used {
		if known[name] != nil {
			p.funcs = append(p.funcs, name)
		}
	}
	return p, nil
}

// instrument puts step at the head of every loop, and notes the functions called.
func instrument(node, step parse.Node, used map[string]bool) {
	var children []parse.Node
	branch := func(b *parse.BranchNode) { children = []parse.Node{b.Pipe, b.List, b.ElseList} }
	switch n := node.(type) {
	case *parse.IdentifierNode:
		used[n.Ident] = true
	case *parse.ListNode:
		if n != nil {
			children = n.Nodes
		}
	case *parse.ActionNode:
		children = []parse.Node{n.Pipe}
	case *parse.TemplateNode:
		children = []parse.Node{n.Pipe}
	case *parse.ChainNode:
		children = []parse.Node{n.Node}
	case *parse.CommandNode:
		children = n.Args
	case *parse.PipeNode:
		for i := 0; n != nil && i < len(n.Cmds); i++ {
			children = append(children, n.Cmds[i])
		}
	case *parse.IfNode:
		branch(&n.BranchNode)
	case *parse.WithNode:
		branch(&n.BranchNode)
	case *parse.RangeNode:
		n.List.Nodes = append([]parse.Node{step}, n.List.Nodes...)
		branch(&n.BranchNode)
	}
	for _, child := range children {
		instrument(child, step, used)
	}
}

// Run executes the program. lookup returns the implementation of each function that it calls.
func (p *Program) Run(data any, lookup func(name string) any) (string, error) {
	b := &budget{}
	funcs := template.FuncMap{stepFunc: b.step}
	for _, name := range p.funcs {
		funcs[name] = b.guard(name, lookup(name))
	}
	t := template.New("tmpl").Funcs(funcs)
	for name, tree := range p.trees {
		if _, err := t.AddParseTree(name, tree); err != nil {
			return "", err
		}
	}
	var out limitedText
	if err := t.Execute(&out, data); b.exceeded != nil {
		return "", b.exceeded
	} else if err != nil {
		return "", err
	}
	return out.String(), nil
}

type limitedText struct{ strings.Builder }

func (w *limitedText) Write(text []byte) (int, error) {
	if w.Len()+len(text) > MaxBytes {
		return 0, errTooLarge
	}
	return w.Builder.Write(text)
}
