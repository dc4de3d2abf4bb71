package csharp

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var plain = lower.Rules{
	"predefined_type this base discard": lower.Name,
	"integer_literal real_literal":      lower.Number,
	"boolean_literal":                   lower.Bool,
	"null_literal default_expression":   lower.Leaf(tree.Nil),

	"tuple_expression tuple_pattern element_binding_expression collection_expression": lower.List,

	"parenthesized_expression await_expression checked_expression ref_expression arrow_expression_clause typeof_expression": lower.Inner("-1"),
	"finally_clause lock_statement checked_statement unsafe_statement labeled_statement global_statement":                   lower.Inner("-1"),
	"local_declaration_statement field_declaration array_creation_expression implicit_array_creation_expression":            lower.Inner("-1"),
	"cast_expression":        lower.Inner("value"),
	"as_expression":          lower.Inner("left"),
	"declaration_expression": lower.Inner("name"),

	"file_scoped_namespace_declaration global_attribute enum_declaration interface_declaration delegate_declaration": lower.Drop,
	"extern_alias_directive empty_statement interpolation_start interpolation_quote string_literal_encoding":         lower.Drop,

	"binary_expression":                   lower.Operator(tree.Words{"??": "either(a, b)"}),
	"prefix_unary_expression":             lower.Operator(nil),
	"postfix_unary_expression":            lower.Operator(tree.Words{"!": "a"}),
	"assignment_expression":               lower.Assign("left", "right"),
	"is_expression":                       lower.Op("isType", "left", "right"),
	"element_access_expression":           lower.Two(tree.Index, "expression", "subscript/0"),
	"if_statement conditional_expression": lower.If("condition", "consequence", "alternative"),
	"foreach_statement":                   lower.Each("left", "right", "body"),
	"for_statement":                       lower.For("initializer", "condition", "update", "body"),
	"while_statement":                     lower.While("condition", "body"),
	"do_statement":                        lower.DoWhile("body", "condition"),
	"return_statement":                    lower.One(tree.Return, "0"),
	"throw_statement throw_expression":    lower.One(throw, "0"),
	"break_statement":                     lower.Leaf(tree.Break),
	"continue_statement":                  lower.Leaf(tree.Continue),
	"using_statement":                     lower.Block,

	"string_literal interpolated_string_expression": lower.Text("string_literal_content", "string_content"),
	"character_literal":                             lower.Text("character_literal_content"),
	"interpolation":                                 lower.Inner("1"),
}

func throw(thrown *tree.Node) *tree.Node {
	if thrown.Is(tree.KindCall) {
		switch thrown.Kid(0).Dotted() {
		case "SkipException", "IgnoreException", "InconclusiveException", "AssertInconclusiveException":
			return tree.Skip()
		}
	}
	return tree.Throw(thrown)
}

func (r *reader) statements() lower.Rules {
	return lower.Rules{
		"block":                lower.Own(r.block),
		"expression_statement": lower.Own(r.statement),
		"try_statement":        lower.Own(r.try),
		"switch_statement":     lower.Own(func(n *lower.Node) *tree.Node { return r.choice(n.Get("value"), n.Get("body").Kids()) }),
		"switch_expression":    lower.Own(func(n *lower.Node) *tree.Node { return r.choice(n.Kid(0), n.All("switch_expression_arm")) }),
		"is_pattern_expression": lower.Own(func(n *lower.Node) *tree.Node {
			return r.pattern(n.Get("pattern"), r.At(n, "expression"))
		}),
		"yield_statement": lower.Own(func(n *lower.Node) *tree.Node {
			if n.Has("break") {
				return tree.Return(nil)
			}
			return lower.Yield(r.At(n, "0"))
		}),
	}
}

// block puts each statement under the conditions of the #if around it.
func (r *reader) block(n *lower.Node) *tree.Node {
	block := tree.Block()
	for _, statement := range n.Kids() {
		lowered := r.Lower(statement)
		if !statement.Is("local_declaration_statement", "local_function_statement") {
			for _, each := range r.around(statement, n) {
				lowered = tree.If(each.when, lowered, nil).At(each.Span)
			}
		}
		block.Kids = lower.Append(block.Kids, lowered)
	}
	return block
}

// statement notices a task whose failure nothing waits for.
func (r *reader) statement(n *lower.Node) *tree.Node {
	inner := n.Kid(0)
	if inner.Is("assignment_expression") && inner.Get("left").Text() == "_" {
		inner = inner.Get("right")
	}
	callee := inner.Get("function")
	name := lower.Simple(callee.Get("name").Text())
	if strings.Contains(name, "Throw") && strings.HasSuffix(name, "Async") && (!r.nunit || !strings.HasPrefix(callee.Text(), "Assert.")) || callee.Text() == "Task.Run" {
		return tree.Inert("is not awaited", r.Lower(inner))
	}
	return r.Lower(inner)
}

func (r *reader) try(n *lower.Node) *tree.Node {
	var catches []*tree.Node
	for _, clause := range n.All("catch_clause") {
		caught := clause.Get("catch_declaration")
		catches = append(catches, tree.Catch(caught.Get("name").Text(), r.List(caught.All("type")), r.At(clause, "body").Kids...).At(clause.Span))
	}
	return tree.Try(r.At(n, "body"), r.At(n, "finally_clause"), catches...)
}

func (r *reader) choice(subject *lower.Node, sections []*lower.Node) *tree.Node {
	var arms []lower.Arm
	for _, section := range sections {
		arm := lower.Arm{Span: section.Span}
		for i, part := range section.Kids() {
			switch {
			case part.Is("discard"):
			case part.Is("when_clause"):
				arm.When = lower.All(lower.Append([]*tree.Node{r.At(part, "0")}, arm.When)...)
			case i == 0 && !section.Has("default"):
				arm.When = r.pattern(part, lower.Subject())
			default:
				arm.Body = lower.Append(arm.Body, r.Lower(part))
			}
		}
		arms = append(arms, arm)
	}
	return lower.Cases(r.Lower(subject), arms)
}

// pattern is the condition that a value matches, and assigns the names in it.
func (r *reader) pattern(n *lower.Node, value *tree.Node) *tree.Node {
	switch n.Kind() {
	case "negated_pattern":
		return tree.Not(r.pattern(n.Kid(0), value))
	case "parenthesized_pattern":
		return r.pattern(n.Kid(0), value)
	case "and_pattern":
		return lower.All(r.pattern(n.Get("left"), value), r.pattern(n.Get("right"), value))
	case "or_pattern":
		return lower.Any(r.pattern(n.Get("left"), value), r.pattern(n.Get("right"), value))
	case "relational_pattern":
		return tree.Op(lower.Sign(n), value, r.At(n, "0"))
	case "constant_pattern":
		return tree.Op("==", value, r.At(n, "0"))
	case "type_pattern", "declaration_pattern", "recursive_pattern", "var_pattern":
		tests := []*tree.Node{tree.Op("!=", value, tree.Nil())}
		if n.Get("type") != nil {
			tests[0] = tree.Op("isType", value, r.At(n, "type"))
		}
		for _, part := range n.Get("property_pattern_clause").Kids() {
			tests = append(tests, r.pattern(part.Kid(-1), tree.Member(value, part.Kid(0).Text())))
		}
		return tree.Block(tree.Assign(r.At(n, "name"), value), lower.All(tests...))
	}
	return tree.Op("==", value, r.Lower(n))
}
