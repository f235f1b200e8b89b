package tmpl

import (
	"regexp"
	"slices"
	"strconv"
	"text/template/parse"
)

// Probes are actions that print nothing, and tell absence.go what the action before them missed. They
// repeat its reads and leave it as it is, because an error quotes it.
const blankFunc, missFunc, claimFunc, carryFunc, clearFunc = "_blank", "_miss", "_claim", "_carry", "_clear"

var (
	// handlers give an answer of their own for an empty argument.
	handlers = setOf(`default coalesce empty hasKey dig ternary and or not eq ne lt le gt ge len all any has mustHas contains hasPrefix
		hasSuffix regexMatch mustRegexMatch kindIs kindOf typeIs typeOf compact mustCompact skipObject`)
	// harmless functions can be called twice.
	harmless = setOf(`index get lookup lookupClusterClaim fromClusterClaim fromConfigMap getNodesWithExactRoles printf print cat
		lower upper trim replace toString first last default dict`)
	mutators = setOf(`set unset merge mustMerge mergeOverwrite mustMergeOverwrite`)
	metadata = regexp.MustCompile(`(?:\.ManagedClusterLabels|[."]labels|[."]annotations)\b`)
)

// prober adds the probes to one template.
type prober struct {
	// tested are the variables that a condition or a handler looks at. aliases hold labels or annotations.
	tested, aliases map[string]bool
}

func newProber(root *parse.ListNode) *prober {
	p := &prober{tested: map[string]bool{}, aliases: map[string]bool{}}
	walk(root, func(node parse.Node) {
		switch n := node.(type) {
		case *parse.IfNode:
			p.test(n.Pipe)
		case *parse.WithNode:
			p.test(n.Pipe)
		case *parse.PipeNode:
			if slices.ContainsFunc(n.Cmds, func(c *parse.CommandNode) bool { return handlers[functionOf(c)] }) {
				p.test(n)
			}
			if len(n.Decl) == 1 && len(n.Cmds) > 0 && p.aboutMetadata(n.Cmds[0]) {
				p.aliases[n.Decl[0].Ident[0]] = true
			}
		}
	})
	return p
}

func (p *prober) test(pipe *parse.PipeNode) {
	for _, variable := range variablesIn(pipe) {
		p.tested[variable] = true
	}
}

func (p *prober) aboutMetadata(node parse.Node) bool {
	return metadata.MatchString(node.String()) || slices.ContainsFunc(variablesIn(node), func(v string) bool { return p.aliases[v] })
}

// after returns the probes that follow an action.
func (p *prober) after(action *parse.ActionNode) []parse.Node {
	pipe := action.Pipe
	first, variable := probe(blankFunc, quote(pipe.String())), ""
	if len(pipe.Decl) > 0 {
		variable = pipe.Decl[0].Ident[0]
		first = probe(clearFunc, quote(variable))
	}
	// Such an action changes what its own reads would find.
	if slices.Contains(variablesIn(pipe), variable) || calls(pipe, func(name string) bool { return mutators[name] }) {
		return []parse.Node{first}
	}
	return append([]parse.Node{first}, p.flows(variable, pipe)...)
}

// flows returns a probe for each read whose result goes into the node's with nothing to handle its absence.
func (p *prober) flows(variable string, node parse.Node) []parse.Node {
	switch n := node.(type) {
	case *parse.PipeNode:
		return p.flowsOfPipe(variable, n)
	case *parse.VariableNode:
		if len(n.Ident) == 1 && !p.tested[n.Ident[0]] {
			return []parse.Node{probe(carryFunc, quote(variable), quote(n.Ident[0]))}
		}
		if len(n.Ident) == 1 {
			return nil
		}
	case *parse.FieldNode, *parse.ChainNode:
	default:
		return nil
	}
	if text := node.String(); !p.aboutMetadata(node) || wholeMetadata.MatchString(text) {
		return nil
	}
	return repeat(missFunc, variable, node, node)
}

var wholeMetadata = regexp.MustCompile(metadata.String() + `$`)

func (p *prober) flowsOfPipe(variable string, pipe *parse.PipeNode) (probes []parse.Node) {
	last := pipe.Cmds[len(pipe.Cmds)-1]
	function, args := functionOf(last), last.Args[1:]
	if len(pipe.Cmds) > 1 {
		args = append(slices.Clip(args), &parse.PipeNode{NodeType: parse.NodePipe, Cmds: pipe.Cmds[:len(pipe.Cmds)-1]})
	}
	read := &parse.PipeNode{NodeType: parse.NodePipe, Cmds: slices.Clone(pipe.Cmds)}
	switch {
	case function == "" && len(args) == 0:
		return p.flows(variable, last.Args[0])
	case function == "lookupClusterClaim":
		return repeat(claimFunc, variable, read, read)
	case (function == "index" || function == "get") && len(args) > 1 && p.aboutMetadata(read):
		return repeat(missFunc, variable, read, args...)
	case function == "", function == "index", function == "get", handlers[function], readers[function]:
		return nil
	}
	for _, arg := range args {
		probes = append(probes, p.flows(variable, arg)...)
	}
	return probes
}

// repeat returns the probe of a read, unless repeating it could change the result.
func repeat(function, variable string, read parse.Node, args ...parse.Node) []parse.Node {
	if calls(read, func(name string) bool { return !harmless[name] }) {
		return nil
	}
	return []parse.Node{probe(function, append([]parse.Node{quote(variable), quote(read.String())}, args...)...)}
}

func probe(function string, args ...parse.Node) parse.Node {
	pipe := &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{command(function, 0, args...)}}
	return &parse.ActionNode{NodeType: parse.NodeAction, Pipe: pipe}
}

func quote(text string) parse.Node {
	return &parse.StringNode{NodeType: parse.NodeString, Quoted: strconv.Quote(text), Text: text}
}
