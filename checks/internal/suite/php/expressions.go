package php

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var operators = tree.Words{
	"===": "strict(a, b)", "!==": "!strict(a, b)", "==": "loose(a, b)", "!=": "!loose(a, b)", "<>": "!loose(a, b)",
	"and": "a && b", "or": "a || b", ".": "a + b", "??": "either(a, b)", "instanceof": "isType(a, b)",
}

var plain = lower.Rules{
	"variable_name relative_scope": lower.Name,

	"integer float": lower.Number,
	"boolean":       lower.Bool,
	"null":          lower.Leaf(tree.Nil),

	"compound_statement colon_block": lower.Block,
	"list_literal":                   lower.List,
	"encapsed_string":                lower.Text("string_content"),

	"expression_statement parenthesized_expression clone_expression error_suppression_expression named_type": lower.Inner("0"),
	"else_clause finally_clause": lower.Inner("body"),
	"by_ref":                     lower.Inner("-1"),

	"php_tag text text_interpolation declare_statement empty_statement interface_declaration enum_declaration": lower.Drop,

	"binary_expression unary_op_expression update_expression": lower.Operator(operators),

	"reference_assignment_expression": lower.Two(tree.Assign, "left", "right"),

	"conditional_expression": lower.If("condition", "body", "alternative"),
	"cast_expression":        lower.Two(cast, "type", "value"),
	"subscript_expression":   lower.Two(tree.Index, "0", "1"),
	"for_statement":          lower.For("initialize", "condition", "update", "body"),
	"while_statement":        lower.While("condition", "body"),
	"do_statement":           lower.DoWhile("body", "condition"),
	"return_statement":       lower.One(tree.Return, "0"),
	"throw_expression":       lower.One(tree.Throw, "0"),
	"variadic_unpacking":     lower.One(tree.Spread, "0"),
	"break_statement":        lower.Leaf(tree.Break),
	"continue_statement":     lower.Leaf(tree.Continue),
}

// cast keeps the conversions that call code or lose content.
func cast(to, value *tree.Node) *tree.Node {
	switch to.Dotted() {
	case "string":
		return tree.Op("text", value)
	case "bool", "boolean":
		return tree.Call(tree.Name("bool"), value)
	}
	return value
}

func (r *reader) expressions() lower.Rules {
	return lower.Rules{
		"name qualified_name":   lower.Own(func(n *lower.Node) *tree.Node { return tree.Name(lower.Simple(n.Text())) }),
		"string heredoc nowdoc": lower.Own(r.text),

		"member_access_expression nullsafe_member_access_expression scoped_property_access_expression": lower.Own(r.property),
		"member_call_expression nullsafe_member_call_expression scoped_call_expression":                lower.Own(r.methodCall),
		"anonymous_function arrow_function function_definition":                                        lower.Own(r.function),

		"function_call_expression":         lower.Own(func(n *lower.Node) *tree.Node { return tree.Call(r.At(n, "function"), r.Under(n, "arguments")...) }),
		"class_constant_access_expression": lower.Own(r.constant),
		"object_creation_expression":       lower.Own(r.construct),
		"array_creation_expression":        lower.Own(r.array),
		"argument":                         lower.Own(r.argument),
		"augmented_assignment_expression":  lower.Own(r.augmented),
		"yield_expression":                 lower.Own(r.yield),
	}
}

func (r *reader) text(n *lower.Node) *tree.Node {
	if !n.Is("string") {
		return tree.String(lower.Dedent(n.Get("value").Text()))
	}
	inner := strings.TrimSuffix(strings.TrimPrefix(n.Text(), "'"), "'")
	return tree.String(strings.NewReplacer(`\'`, "'", `\\`, `\`).Replace(inner))
}

func isOwn(owner *lower.Node) bool {
	return slices.Contains([]string{"$this", "self", "static"}, owner.Text())
}

func (r *reader) property(n *lower.Node) *tree.Node {
	owner, name := n.Get("object|scope"), n.Get("name")
	switch {
	case isOwn(owner):
		return tree.Name(field + strings.TrimPrefix(name.Text(), "$"))
	case name.Is("name") || n.Get("scope") != nil:
		return tree.Member(r.Lower(owner), name.Text())
	}
	return tree.Index(r.Lower(owner), r.Lower(name))
}

func (r *reader) methodCall(n *lower.Node) *tree.Node {
	owner, name := n.Get("object|scope"), n.Get("name")
	callee := tree.Name(name.Text())
	if !name.Is("name") {
		callee = tree.Index(r.Lower(owner), r.Lower(name))
	} else if !isOwn(owner) {
		callee = tree.Member(r.Lower(owner), name.Text())
	}
	return tree.Call(callee, r.Under(n, "arguments")...)
}

func (r *reader) constant(n *lower.Node) *tree.Node {
	switch name := n.Kid(-1).Text(); {
	case name == "class":
		return r.At(n, "0")
	case isOwn(n.Kid(0)):
		return tree.Name(name)
	default:
		return tree.Member(r.At(n, "0"), name)
	}
}

func (r *reader) construct(n *lower.Node) *tree.Node {
	class := n.Get("anonymous_class")
	if class == nil {
		return tree.Call(r.At(n, "0"), r.Under(n, "arguments")...)
	}
	record := tree.Record("class "+lower.Simple(class.Get("base_clause|class_interface_clause/0").Text()), r.Under(class, "arguments")...)
	for _, method := range class.Get("body").All("method_declaration") {
		function := r.function(method)
		record.Kids, function.Text = append(record.Kids, tree.Field(function.Text, function)), ""
	}
	return record
}

func (r *reader) argument(n *lower.Node) *tree.Node {
	if len(n.Kids()) > 1 && n.Kid(0).Role() == "name" {
		return tree.Field(n.Kid(0).Text(), r.At(n, "-1"))
	}
	return r.At(n, "-1")
}

// array is a list unless an element has a key.
func (r *reader) array(n *lower.Node) *tree.Node {
	keyed := slices.ContainsFunc(n.Kids(), func(element *lower.Node) bool { return len(element.Kids()) > 1 })
	array, position := tree.List(), 0
	if keyed {
		array = tree.Record("")
	}
	for _, element := range n.Kids() {
		value := r.At(element, "-1")
		if len(element.Kids()) > 1 {
			value = tree.Pair(r.At(element, "0"), value).At(element.Span)
		} else if keyed && !value.Is(tree.KindSpread) {
			value, position = tree.Pair(tree.Number(strconv.Itoa(position)), value).At(element.Span), position+1
		}
		array.Kids = append(array.Kids, value)
	}
	return array
}

func (r *reader) augmented(n *lower.Node) *tree.Node {
	sign, target, value := strings.TrimSuffix(lower.Sign(n), "="), r.At(n, "left"), r.At(n, "right")
	if operators[sign] != "" {
		return tree.Assign(target, operators.Expand(sign, target, value))
	}
	return tree.Assign(target, tree.Op(sign, target, value))
}

func (r *reader) yield(n *lower.Node) *tree.Node {
	if strings.HasPrefix(strings.Join(strings.Fields(n.Text()), " "), "yield from ") {
		return tree.Each(lower.Subject(), tree.Op("values", r.At(n, "0")), lower.Yield(lower.Subject()))
	}
	if n.Kid(0).Is("array_element_initializer") {
		n = n.Kid(0)
	}
	return lower.Yield(r.At(n, "-1"))
}

func (r *reader) function(n *lower.Node) *tree.Node {
	var params []*tree.Node
	for _, param := range n.Get("parameters").Kids() {
		name := r.At(param, "name")
		if param.Is("variadic_parameter") {
			name = tree.Spread(name)
		} else if fallback := r.At(param, "default_value"); fallback != nil && name != nil {
			name = tree.Field(name.Text, fallback)
		}
		params = append(params, name)
	}
	body := []*tree.Node{lower.Result(r.At(n, "body"))}
	if !n.Is("arrow_function") && body[0] != nil {
		body = body[0].Kids
	}
	return tree.Func(n.Get("name").Text(), params, lower.Generator(body)...)
}
