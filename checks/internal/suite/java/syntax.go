package java

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/jvm"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var plain = lower.Rules{
	"identifier this super": lower.Name,
	"decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal decimal_floating_point_literal": lower.Number,
	"true false":   lower.Bool,
	"null_literal": lower.Leaf(tree.Nil),

	"block constructor_body":                                        lower.Block,
	"array_initializer element_value_array_initializer":             lower.List,
	"expression_statement parenthesized_expression yield_statement": lower.Inner("0"),
	"labeled_statement finally_clause class_literal":                lower.Inner("-1"),
	"cast_expression":        lower.Inner("value"),
	"synchronized_statement": lower.Inner("body"),
	"package_declaration module_declaration annotation_type_declaration enum_declaration": lower.Drop,

	"binary_expression unary_expression update_expression": lower.Operator(nil),
	"assignment_expression":                                lower.Assign("left", "right"),
	"array_access":                                         lower.Two(tree.Index, "array", "index"),
	"if_statement ternary_expression":                      lower.If("condition", "consequence", "alternative"),
	"enhanced_for_statement":                               lower.Each("name", "value", "body"),
	"for_statement":                                        lower.For("init", "condition", "update", "body"),
	"while_statement":                                      lower.While("condition", "body"),
	"do_statement":                                         lower.DoWhile("body", "condition"),
	"return_statement":                                     lower.One(tree.Return, "0"),
	"throw_statement":                                      lower.One(jvm.Throw, "0"),
	"assert_statement":                                     lower.One(tree.Assert, "0"),
	"break_statement":                                      lower.Leaf(tree.Break),
	"continue_statement":                                   lower.Leaf(tree.Continue),
}

func (r *reader) expressions() lower.Rules {
	return lower.Rules{
		"type_identifier scoped_type_identifier generic_type array_type": lower.Own(typeName),
		"character_literal string_literal":                               lower.Own(text),

		"field_access":                               lower.Own(r.field),
		"method_invocation":                          lower.Own(r.call),
		"method_reference":                           lower.Own(r.reference),
		"object_creation_expression":                 lower.Own(r.construct),
		"array_creation_expression":                  lower.Own(r.array),
		"lambda_expression":                          lower.Own(r.lambda),
		"instanceof_expression":                      lower.Own(r.instanceOf),
		"switch_expression":                          lower.Own(r.choice),
		"try_statement try_with_resources_statement": lower.Own(r.try),
	}
}

func typeName(n *lower.Node) *tree.Node { return tree.Name(lower.Simple(n.Text())) }

func text(n *lower.Node) *tree.Node {
	if block, isBlock := strings.CutPrefix(n.Text(), `"""`); isBlock {
		return tree.String(lower.Unescape(lower.Dedent(strings.TrimSuffix(block, `"""`))))
	}
	return tree.String(lower.Unescape(n.Text()[1:max(1, len(n.Text())-1)]))
}

// member reads a field or a method. Those of the test itself are plain names.
func (r *reader) member(owner *lower.Node, name string) *tree.Node {
	if owner == nil || owner.Is("this") {
		return tree.Name(name)
	}
	return tree.Member(r.Lower(owner), name)
}

func (r *reader) field(n *lower.Node) *tree.Node {
	return r.member(n.Get("object"), n.Get("field").Text())
}

func (r *reader) call(n *lower.Node) *tree.Node {
	return tree.Call(r.member(n.Get("object"), n.Get("name").Text()), r.Under(n, "arguments")...)
}

func (r *reader) reference(n *lower.Node) *tree.Node {
	return jvm.Reference(r.member(n.Kid(0), lower.Simple(n.Text()[strings.LastIndex(n.Text(), "::")+1:])), true)
}

func (r *reader) construct(n *lower.Node) *tree.Node {
	args := r.Under(n, "arguments")
	if body := n.Get("class_body"); body != nil {
		return tree.Record(lower.Simple(n.Get("type").Text()), slices.Concat(args, r.anonymous(body))...)
	}
	return tree.Call(r.At(n, "type"), args...)
}

func (r *reader) array(n *lower.Node) *tree.Node {
	if n.Get("value") != nil {
		return r.At(n, "value")
	}
	if size := n.Get("dimensions/0"); size.Text() != "0" {
		return tree.Op("array", r.Lower(size))
	}
	return tree.List()
}

func (r *reader) lambda(n *lower.Node) *tree.Node {
	params, _ := parameters(n.Get("parameters"))
	if body := n.Get("body"); !body.Is("block") {
		return tree.Func("", params, r.Lower(body))
	}
	return tree.Func("", params, r.Under(n, "body")...)
}

func (r *reader) instanceOf(n *lower.Node) *tree.Node {
	test := tree.Op("isType", r.At(n, "left"), r.At(n, "right|pattern"))
	if name := n.Get("name"); name != nil {
		return tree.Block(tree.Assign(r.Lower(name), test.Kid(0)), test)
	}
	return test
}

func (r *reader) choice(n *lower.Node) *tree.Node {
	var arms []lower.Arm
	for _, group := range n.Get("body").Kids() {
		var tests []*tree.Node
		for _, label := range group.All("switch_label") {
			for _, value := range r.Under(label, "") {
				tests = append(tests, tree.Op("==", lower.Subject(), value))
			}
		}
		arms = append(arms, lower.Arm{When: lower.Any(tests...), Body: r.List(group.Except("switch_label")), Span: group.Span})
	}
	return lower.Cases(r.At(n, "condition"), arms)
}

func (r *reader) try(n *lower.Node) *tree.Node {
	var body, catches []*tree.Node
	for _, resource := range n.Get("resources").Kids() {
		body = append(body, tree.Bind(r.At(resource, "name"), r.At(resource, "value")))
	}
	for _, clause := range n.All("catch_clause") {
		caught := clause.Get("catch_formal_parameter")
		catches = append(catches, tree.Catch(caught.Get("name").Text(), r.Under(caught, "catch_type"), r.Under(clause, "body")...).At(clause.Span))
	}
	return tree.Try(tree.Block(append(body, r.Under(n, "body")...)...), r.At(n, "finally_clause"), catches...)
}
