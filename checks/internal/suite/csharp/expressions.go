package csharp

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (r *reader) expressions() lower.Rules {
	return lower.Rules{
		"identifier": lower.Own(identifier),

		"generic_name qualified_name nullable_type array_type": lower.Own(func(n *lower.Node) *tree.Node { return tree.Name(lower.Simple(n.Text())) }),
		"verbatim_string_literal raw_string_literal":           lower.Own(verbatim),

		"member_access_expression conditional_access_expression":         lower.Own(r.member),
		"object_creation_expression implicit_object_creation_expression": lower.Own(r.construct),
		"lambda_expression anonymous_method_expression":                  lower.Own(r.lambda),

		"invocation_expression":                lower.Own(r.call),
		"argument":                             lower.Own(r.argument),
		"initializer_expression":               lower.Own(r.items),
		"anonymous_object_creation_expression": lower.Own(r.anonymous),
	}
}

func identifier(n *lower.Node) *tree.Node {
	if n.Text() == "[]" {
		return tree.List()
	}
	return tree.Name(strings.TrimPrefix(n.Text(), "@"))
}

func verbatim(n *lower.Node) *tree.Node {
	if n.Is("raw_string_literal") {
		return tree.String(lower.Dedent(n.Get("raw_string_content").Text()))
	}
	return tree.String(strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(n.Text(), `@"`), `"`), `""`, `"`))
}

func (r *reader) member(n *lower.Node) *tree.Node {
	owner, name := n.Get("expression|condition"), lower.Simple(n.Get("name").Text()+n.Get("member_binding_expression/name").Text())
	switch {
	case n.Get("element_binding_expression") != nil && name == "":
		return tree.Index(r.Lower(owner), r.At(n, "-1/0"))
	case owner.Text() == "this":
		return tree.Name(name)
	case len(owner.Kids()) == 0:
		return tree.Member(tree.Name(strings.TrimPrefix(owner.Text(), "@")), name)
	}
	return tree.Member(r.Lower(owner), name)
}

func (r *reader) call(n *lower.Node) *tree.Node {
	callee, args := n.Get("function"), r.Under(n, "arguments")
	if callee.Text() == "nameof" {
		return tree.String(lower.Simple(n.Get("arguments/0").Text()))
	}
	for _, named := range []*lower.Node{callee, callee.Get("name"), callee.Get("member_binding_expression/name")} {
		if named.Is("generic_name") {
			args = append(args, fluent.Types(r.Under(named, "type_argument_list")...))
		}
	}
	return tree.Call(r.Lower(callee), args...)
}

func (r *reader) argument(n *lower.Node) *tree.Node {
	value := r.At(n, "-1")
	switch {
	case n.Kid(-1).Is("declaration_expression") && n.Has("out"):
		return tree.Block(tree.Assign(value, tree.Op("written", tree.Nil())), value)
	case n.Has("out"), n.Has("ref"):
		return tree.Op("ref", value)
	case n.Get("name") != nil && !n.Parent().Is("tuple_expression"):
		return tree.Field(n.Get("name").Text(), value)
	}
	return value
}

func (r *reader) lambda(n *lower.Node) *tree.Node {
	return tree.Func("", r.parameters(n.Get("parameters")), r.body(n)...)
}

// items lowers an initializer. An array of one object is a row of one argument.
func (r *reader) items(n *lower.Node) *tree.Node {
	items := r.Under(n, "")
	if strings.HasPrefix(n.Parent().Get("type").Text(), "object") && n.Parent().Parent().Is("yield_statement", "initializer_expression") {
		return rowOf(items)
	}
	return tree.List(items...)
}

// typeOf is the type that is constructed, which new() takes from its declaration.
func (r *reader) typeOf(n *lower.Node) string {
	if known := r.types[lower.Simple(n.Parent().Get("left").Text())]; known != "" && n.Get("type") == nil {
		return known
	}
	for range 4 {
		if written := n.Get("type|returns"); written != nil {
			return lower.Simple(written.Text())
		}
		if n = n.Parent(); !n.Is("variable_declarator", "variable_declaration", "arrow_expression_clause", "property_declaration", "method_declaration") {
			break
		}
	}
	return "new"
}

func (r *reader) construct(n *lower.Node) *tree.Node {
	name, args, initializer := r.typeOf(n), r.Under(n, "argument_list"), n.Get("initializer_expression")
	switch {
	case name == "TestCaseData", name == "TheoryDataRow":
		return rowOf(args)
	case name == "TheoryData" && initializer == nil, name == "List" && initializer == nil && len(args) == 0:
		return tree.List(args...)
	case initializer == nil:
		return tree.Call(tree.Name(name), args...)
	}
	parts := r.Under(initializer, "")
	isMap := strings.HasSuffix(name, "Dictionary")
	if !isMap && !slices.ContainsFunc(parts, func(part *tree.Node) bool { return part.Is(tree.KindAssign) }) {
		return tree.List(parts...)
	}
	if isMap {
		name = ""
	}
	record := tree.Record(name, args...)
	for _, part := range parts {
		key := part.Kid(0)
		if part.Is(tree.KindAssign) && key.Is(tree.KindList) {
			key = key.Kid(0)
		} else if part.Is(tree.KindAssign) {
			key = tree.String(key.Dotted())
		}
		record.Kids = append(record.Kids, tree.Pair(key, part.Kid(1)).At(part.Span))
	}
	return record
}

func (r *reader) anonymous(n *lower.Node) *tree.Node {
	record, name := tree.Record(""), ""
	signs := n.Tokens()
	for _, part := range n.Kids() {
		for len(signs) > 0 && signs[0].Start < part.End {
			signs = signs[1:]
		}
		if len(signs) > 0 && signs[0].Text() == "=" {
			name = part.Text()
			continue
		}
		if name == "" {
			name = lower.Simple(part.Text())
		}
		record.Kids, name = append(record.Kids, tree.Field(name, r.Lower(part))), ""
	}
	return record
}
