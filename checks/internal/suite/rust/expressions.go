package rust

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

const unit = "()"

var plain = lower.Rules{
	"identifier self type_identifier field_identifier shorthand_field_identifier primitive_type": lower.Name,

	"integer_literal float_literal negative_literal": lower.Number,
	"boolean_literal": lower.Bool,
	"unit_expression": lower.Leaf(func() *tree.Node { return tree.Name(unit) }),
	"self_parameter":  lower.Leaf(func() *tree.Node { return tree.Name("self") }),
	"tuple_expression tuple_pattern slice_pattern": lower.List,

	"parenthesized_expression await_expression else_clause unsafe_block const_block": lower.Inner("-1"),
	"ref_pattern mut_pattern reference_pattern":                                      lower.Inner("-1"),
	"type_cast_expression": lower.Inner("value"),
	"parameter":            lower.Inner("pattern"),

	"attribute_item inner_attribute_item empty_statement label lifetime struct_item enum_item union_item trait_item": lower.Drop,
	"type_item macro_definition extern_crate_declaration foreign_mod_item function_signature_item":                   lower.Drop,

	"binary_expression": lower.Operator(nil),
	"unary_expression":  lower.Operator(tree.Words{"*": "a"}),
	"assignment_expression compound_assignment_expr": lower.Assign("left", "right"),
	"const_item static_item":                         lower.Two(tree.Bind, "name", "value"),
	"index_expression":                               lower.Two(index, "0", "1"),
	"for_expression":                                 lower.Each("pattern", "value", "body"),
	"while_expression":                               lower.While("condition", "body"),
	"loop_expression":                                lower.While("condition", "body"),
	"return_expression":                              lower.One(tree.Return, "0"),
	"base_field_initializer":                         lower.One(tree.Spread, "0"),
	"break_expression":                               lower.Leaf(tree.Break),
	"continue_expression":                            lower.Leaf(tree.Continue),
}

func (r *reader) expressions() lower.Rules {
	return lower.Rules{
		"string_literal raw_string_literal char_literal": lower.Own(text),

		"block":                lower.Own(func(n *lower.Node) *tree.Node { return tree.Block(r.items(n)...) }),
		"async_block":          lower.Own(func(n *lower.Node) *tree.Node { return tree.Block(r.items(n.Kid(-1))...) }),
		"try_expression":       lower.Inner("0"),
		"expression_statement": lower.Own(func(n *lower.Node) *tree.Node { return r.statement(n.Kid(0)) }),
		"macro_invocation":     lower.Own(r.macro),

		"scoped_identifier scoped_type_identifier generic_type": lower.Own(r.path),

		"call_expression":      lower.Own(r.call),
		"generic_function":     lower.Inner("function"),
		"field_expression":     lower.Own(r.field),
		"reference_expression": lower.Own(r.reference),
		"array_expression":     lower.Own(r.array),
		"range_expression":     lower.Own(r.span),
		"struct_expression":    lower.Own(r.record),
		"closure_expression":   lower.Own(func(n *lower.Node) *tree.Node { return tree.Func("", r.Under(n, "parameters"), r.At(n, "body")) }),
	}
}

func text(n *lower.Node) *tree.Node {
	if n.Is("raw_string_literal") {
		return tree.String(n.Get("string_content").Text())
	}
	quoted := strings.TrimLeft(n.Text(), "bc")
	parts := strings.Split(quoted[min(1, len(quoted)):max(1, len(quoted)-1)], "\\\n")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimLeft(parts[i], " \t\n")
	}
	return tree.String(lower.Unescape(strings.Join(parts, "")))
}

func index(owner, key *tree.Node) *tree.Node {
	switch {
	case !key.Is(tree.KindOp) || key.Text != "range":
		return tree.Index(owner, key)
	case key.Kid(0) == nil && key.Kid(1) == nil:
		return owner
	}
	return tree.Op("slice", owner, key.Kid(0), key.Kid(1))
}

// failure is the error in a result, or nil.
func failure(result *tree.Node) *tree.Node { return tree.Index(result, tree.Name("Err")) }

func succeeded(result *tree.Node) *tree.Node { return tree.Op("==", failure(result), tree.Nil()) }

// statement makes an assertion of an unwrapping whose value is not used. Where
// the value is used, what is then said of it covers the unwrapping.
func (r *reader) statement(inner *lower.Node) *tree.Node {
	switch method := inner.Get("function/field").Text(); {
	case inner.Is("try_expression"):
		return tree.Assert(succeeded(r.At(inner, "0")))
	case method == "unwrap", method == "expect":
		return tree.Assert(succeeded(r.At(inner, "function/value")))
	case method == "unwrap_err", method == "expect_err":
		return tree.Assert(tree.Not(succeeded(r.At(inner, "function/value"))))
	}
	return r.Lower(inner)
}

// path drops the modules before a name, so that a new `use` changes nothing.
func (r *reader) path(n *lower.Node) *tree.Node {
	if n.Is("generic_type") {
		return r.At(n, "type")
	}
	name, owner := n.Get("name").Text(), lower.Simple(strings.Replace(n.Get("path").Text(), "::<", "<", 1))
	switch {
	case owner == "Self" && r.functions[name], r.structs[owner] && r.functions[name]:
		return tree.Name(owner + "." + name)
	case owner != "" && (owner[0] < 'a' || owner[0] > 'z' || isPrimitive(owner)):
		return tree.Member(tree.Name(owner), name)
	case r.functions[name] && enclosingName(n) == name:
		// A helper that wraps the function of the same name does not call itself.
		return tree.Member(tree.Name(owner), name)
	}
	return tree.Name(name)
}

func isPrimitive(name string) bool {
	return len(name) <= 4 && strings.ContainsAny(name[:1], "uif") && strings.Trim(name[1:], "0123456789") == "" || strings.HasSuffix(name, "size")
}

func enclosingName(n *lower.Node) string {
	for n != nil && !n.Is("function_item") {
		n = n.Parent()
	}
	return n.Get("name").Text()
}

func (r *reader) call(n *lower.Node) *tree.Node {
	args := r.Under(n, "arguments")
	if types := n.Get("function/type_arguments"); types != nil {
		args = append(args, fluent.Types(tree.Name(strings.Join(strings.Fields(types.Text()), ""))))
	}
	return tree.Call(r.At(n, "function"), args...)
}

func (r *reader) field(n *lower.Node) *tree.Node {
	if field := n.Get("field"); field.Is("integer_literal") {
		return tree.Index(r.At(n, "value"), r.Lower(field))
	}
	return tree.Member(r.At(n, "value"), n.Get("field").Text())
}

func (r *reader) reference(n *lower.Node) *tree.Node {
	if n.Get("mutable_specifier") != nil {
		return tree.Op("ref", r.At(n, "value"))
	}
	return r.At(n, "value")
}

func (r *reader) array(n *lower.Node) *tree.Node {
	if n.Get("length") != nil {
		return tree.Op("repeat", r.Under(n, "")...)
	}
	return tree.List(r.Under(n, "")...)
}

func (r *reader) span(n *lower.Node) *tree.Node {
	if strings.HasPrefix(n.Text(), "..") {
		return lower.Range(nil, r.At(n, "0"), n.Has("..="))
	}
	return lower.Range(r.At(n, "0"), r.At(n, "1"), n.Has("..="))
}

func (r *reader) record(n *lower.Node) *tree.Node {
	record := tree.Record(lower.Simple(strings.Replace(n.Get("name").Text(), "::<", "<", 1)))
	record.Plain = r.structs[record.Text]
	for _, field := range n.Get("body").Kids() {
		switch {
		case field.Is("field_initializer"):
			record.Kids = append(record.Kids, tree.Field(field.Get("field").Text(), r.At(field, "value")))
		case field.Is("shorthand_field_initializer"):
			record.Kids = append(record.Kids, tree.Field(field.Kid(-1).Text(), r.At(field, "-1")))
		default:
			record.Kids = lower.Append(record.Kids, r.Lower(field))
		}
	}
	return record
}
