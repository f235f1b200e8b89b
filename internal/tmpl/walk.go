package tmpl

import "text/template/parse"

// childrenOf returns the nodes just below one, less the variables that it declares.
func childrenOf(node parse.Node) (children []parse.Node) {
	switch n := node.(type) {
	case *parse.ListNode:
		if n != nil {
			return n.Nodes
		}
	case *parse.ActionNode:
		return []parse.Node{n.Pipe}
	case *parse.TemplateNode:
		if n.Pipe != nil {
			return []parse.Node{n.Pipe}
		}
	case *parse.ChainNode:
		return []parse.Node{n.Node}
	case *parse.CommandNode:
		return n.Args
	case *parse.PipeNode:
		for _, c := range n.Cmds {
			children = append(children, c)
		}
	case *parse.IfNode:
		return []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.WithNode:
		return []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.RangeNode:
		return []parse.Node{n.Pipe, n.List, n.ElseList}
	}
	return children
}

func walk(node parse.Node, visit func(parse.Node)) {
	visit(node)
	for _, child := range childrenOf(node) {
		walk(child, visit)
	}
}

func variablesIn(node parse.Node) (names []string) {
	walk(node, func(node parse.Node) {
		if v, is := node.(*parse.VariableNode); is {
			names = append(names, v.Ident[0])
		}
	})
	return names
}

// calls reports whether a node calls a function of some sort.
func calls(node parse.Node, sort func(name string) bool) (found bool) {
	walk(node, func(node parse.Node) {
		if id, is := node.(*parse.IdentifierNode); is && sort(id.Ident) {
			found = true
		}
	})
	return found
}

// functionOf returns the function that a command calls, or "".
func functionOf(c *parse.CommandNode) string {
	if id, is := c.Args[0].(*parse.IdentifierNode); is {
		return id.Ident
	}
	return ""
}
