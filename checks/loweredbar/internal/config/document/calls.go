package document

import (
	"context"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// program reads Ruby or Python that configures a tool. Each call, assignment
// and function becomes a field under its last name, so `t.pattern = "x"` is
// pattern: x. A call holds the list of its arguments, and then its block.
type program struct {
	*source
	constants map[string]*Node
}

func parseProgram(ctx context.Context, language syntax.Language, content []byte) (*Node, error) {
	p := &program{source: &source{budget: &budget{}, text: content}, constants: map[string]*Node{}}
	return p.parse(ctx, language, p.block)
}

func (p *program) block(node *sitter.Node) *Node {
	block := &Node{Kind: Map, Line: lineOf(node)}
	if !p.enter() {
		return block
	}
	defer p.leave()
	if condition := p.field(node, "condition"); strings.EqualFold(condition, "false") && strings.HasPrefix(node.Kind(), "if") {
		return block
	}
	for _, statement := range children(node) {
		switch statement.Kind() {
		case "call":
			block.Children = append(block.Children, p.call(statement))
		case "assignment", "operator_assignment", "augmented_assignment", "binary":
			if right := statement.ChildByFieldName("right"); right != nil {
				name, value := p.field(statement, "left"), p.value(right)
				p.constants[name] = value
				block.Children = append(block.Children, value.named(lastName(name)))
			}
		case "function_definition":
			block.Children = append(block.Children, p.block(statement).named(p.field(statement, "name")))
		default:
			block.Children = append(block.Children, p.block(statement).Children...)
		}
	}
	return block
}

func lastName(dotted string) string { return dotted[strings.LastIndexAny(dotted, ".:")+1:] }

func (p *program) call(node *sitter.Node) *Node {
	name := p.field(node, "method") + lastName(p.field(node, "function"))
	switch receiver := p.field(node, "receiver"); name {
	case "new":
		name = receiver
	case "append", "extend":
		name = lastName(strings.TrimSuffix(p.field(node, "function"), "."+name))
	}
	call := &Node{Kind: List, Key: name, Line: lineOf(node)}
	for _, argument := range children(node.ChildByFieldName("arguments")) {
		call.Children = append(call.Children, p.value(argument))
	}
	if block := node.ChildByFieldName("block"); block != nil {
		call.Children = append(call.Children, p.block(block))
	}
	return call
}

func (p *program) value(node *sitter.Node) *Node {
	value := &Node{Line: lineOf(node)}
	if !p.enter() {
		return value
	}
	defer p.leave()
	switch node.Kind() {
	case "integer", "float", "true", "false", "bare_string", "bare_symbol", "regex", "hash_key_symbol", "simple_symbol":
		value.Text = strings.TrimPrefix(p.textOf(node), ":")
	case "string":
		value.Text = strings.Trim(unquote(strings.TrimLeft(p.textOf(node), "rf")), `"`)
	case "array", "list", "tuple", "string_array", "symbol_array", "hash", "dictionary", "list_splat":
		value.Kind = List
		for _, item := range children(node) {
			value.Children = append(value.Children, p.value(item))
		}
	case "element_reference":
		if parts := children(node); len(parts) > 1 {
			return p.value(parts[1])
		}
	case "pair", "keyword_argument":
		key := strings.Trim(p.field(node, "key")+p.field(node, "name"), `:"'`)
		if inner := node.ChildByFieldName("value"); inner != nil {
			value.Kind, value.Children = Map, []*Node{p.value(inner).named(key)}
		}
	default:
		if constant := p.constants[p.textOf(node)]; constant != nil {
			return constant
		}
		return p.computed(node)
	}
	return value
}
