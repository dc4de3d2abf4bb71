package document

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// PresetKey holds what a JavaScript object spreads in from a package.
const PresetKey = "extends"

// eval returns the value of a JavaScript expression, as it would be in CI.
func (m *module) eval(node *sitter.Node) *Node {
	if node == nil || !m.enter() {
		return &Node{Kind: Computed}
	}
	defer m.leave()
	if value := m.constant(node); value != nil {
		return value
	}
	return m.computed(node)
}

func (m *module) constant(node *sitter.Node) *Node {
	switch node.Kind() {
	case "string", "number", "true", "false", "null", "undefined", "regex", "unary_expression":
		return m.literal(node)
	case "template_string":
		return &Node{Text: unquote(m.textOf(node)), Line: lineOf(node)}
	case "object":
		return m.object(node)
	case "array":
		return m.list(node)
	case "identifier", "shorthand_property_identifier":
		return m.bindings[m.textOf(node)]
	case "member_expression", "subscript_expression":
		if text := m.textOf(node); text == "process.env.CI" || text == "process.env.GITHUB_ACTIONS" {
			return &Node{Text: "true", Line: lineOf(node)}
		}
		object, key := m.member(node)
		return object.Get(key)
	case "parenthesized_expression", "as_expression", "satisfies_expression", "await_expression",
		"non_null_expression", "spread_element", "return_statement":
		if inner := children(node); len(inner) > 0 {
			return m.eval(inner[0])
		}
	case "ternary_expression":
		// A switch that cannot be read is taken to be unset, as an unknown variable is.
		if truthy(m.eval(node.ChildByFieldName("condition"))) {
			return m.eval(node.ChildByFieldName("consequence"))
		}
		return m.eval(node.ChildByFieldName("alternative"))
	case "binary_expression":
		return m.binary(node)
	case "arrow_function", "function_expression", "function_declaration":
		body := node.ChildByFieldName("body")
		if body.Kind() == "statement_block" {
			return m.run(body)
		}
		return m.eval(body)
	case "call_expression":
		return m.call(node)
	}
	return nil
}

func truthy(value *Node) bool {
	return value.Kind != Computed && (value.Kind != Scalar || !slices.Contains([]string{"", "0", "false"}, value.Text))
}

func (m *module) literal(node *sitter.Node) *Node {
	text := unquote(m.textOf(node))
	switch {
	case node.Kind() == "null" || node.Kind() == "undefined":
		text = ""
	case m.field(node, "operator") == "!":
		text = strconv.FormatBool(!truthy(m.eval(node.ChildByFieldName("argument"))))
	}
	return &Node{Text: text, Line: lineOf(node)}
}

func (m *module) object(node *sitter.Node) *Node {
	object := &Node{Kind: Map, Line: lineOf(node)}
	var fields []*Node
	for _, field := range children(node) {
		switch field.Kind() {
		case "pair":
			fields = append(fields, m.eval(field.ChildByFieldName("value")).named(m.key(field.ChildByFieldName("key"))))
		case "shorthand_property_identifier":
			fields = append(fields, m.eval(field).named(m.textOf(field)))
		case "spread_element":
			value := m.eval(field)
			if fields = append(fields, value.Fields()...); value.Kind == Computed {
				object.Children = append(object.Children, value.named(PresetKey))
			}
			m.nodes += len(value.Children)
		}
	}
	last := map[string]int{}
	for i, field := range fields {
		last[field.Key] = i
	}
	for i, field := range fields {
		if last[field.Key] == i {
			object.Children = append(object.Children, field)
		}
	}
	return object
}

func (m *module) key(node *sitter.Node) string {
	if inner := children(node); node.Kind() == "computed_property_name" && len(inner) > 0 {
		return m.eval(inner[0]).Text
	}
	return unquote(m.textOf(node))
}

func (m *module) list(node *sitter.Node) *Node {
	list := &Node{Kind: List, Line: lineOf(node)}
	for _, item := range children(node) {
		if value := m.eval(item); item.Kind() == "spread_element" {
			list.Children = append(list.Children, value.Items()...)
			m.nodes += len(value.Children)
		} else {
			list.Children = append(list.Children, value)
		}
	}
	return list
}

func (m *module) binary(node *sitter.Node) *Node {
	left, right := m.eval(node.ChildByFieldName("left")), m.eval(node.ChildByFieldName("right"))
	operator := m.field(node, "operator")
	switch operator {
	case "||", "??":
		if truthy(left) || (operator == "??" && left.Kind == Scalar && left.Text != "") {
			return left
		}
		return right
	case "&&":
		if truthy(left) {
			return right
		}
		return left
	case "===", "==":
		return &Node{Text: strconv.FormatBool(left.Kind == Scalar && left.Text == right.Text), Line: lineOf(node)}
	}
	a, errLeft := strconv.ParseFloat(left.Text, 64)
	b, errRight := strconv.ParseFloat(right.Text, 64)
	result, known := map[string]float64{"+": a + b, "-": a - b, "*": a * b, "/": a / b}[operator]
	if errLeft != nil || errRight != nil || !known {
		return nil
	}
	return &Node{Text: strconv.FormatFloat(result, 'f', -1, 64), Line: lineOf(node)}
}

var flattening = regexp.MustCompile(`(?i)(^|\.)(\w*config\w*|define\w*|merge|assign|freeze|concat|append|with\w+|neostandard|antfu)$`)

// call sees through the helpers that wrap or merge configuration: the result
// is their arguments, in order.
func (m *module) call(node *sitter.Node) *Node {
	function := m.field(node, "function")
	arguments := m.list(node.ChildByFieldName("arguments"))
	switch {
	case len(arguments.Children) == 0:
		return m.bindings[function]
	case function == "require":
		return m.require(arguments.Children[0].Text)
	case function == "Number" || function == "Boolean" || function == "parseInt":
		return arguments.Children[0]
	case function == "globalIgnores":
		return &Node{Kind: Map, Line: arguments.Line, Children: []*Node{arguments.Children[0].named("ignores")}}
	case strings.HasSuffix(function, ".extends"):
		return &Node{Kind: Map, Line: arguments.Line, Children: []*Node{arguments.named(PresetKey)}}
	case strings.HasSuffix(function, ".concat"):
		receiver, _ := m.member(node.ChildByFieldName("function"))
		arguments.Children = append([]*Node{receiver}, arguments.Children...)
	case !flattening.MatchString(function):
		return nil
	case len(arguments.Children) == 1:
		return arguments.Children[0]
	}
	return arguments
}
