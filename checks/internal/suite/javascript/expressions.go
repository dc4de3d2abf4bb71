package javascript

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var plainRules = lower.Rules{
	"null undefined":              lower.Leaf(tree.Nil),
	"this":                        this,
	"enum_declaration":            enum,
	"true false":                  lower.Bool,
	"number":                      lower.Number,
	"string template_string":      lower.Text("string_fragment"),
	"regex":                       regex,
	"array array_pattern":         array,
	"spread_element rest_pattern": lower.One(tree.Spread, "0"),
	"parenthesized_expression await_expression as_expression satisfies_expression non_null_expression": lower.Inner("0"),
	"template_substitution computed_property_name jsx_expression instantiation_expression else_clause": lower.Inner("0"),
	"type_assertion":                                  lower.Inner("-1"),
	"sequence_expression":                             lower.Block,
	"augmented_assignment_expression":                 lower.Assign("left", "right"),
	"update_expression":                               lower.Operator(nil),
	"unary_expression":                                lower.Operator(tree.Words{"void": "discard(a)", "+": "a"}),
	"binary_expression":                               binary,
	"property_identifier private_property_identifier": func(_ *lower.Walker, n *lower.Node) *tree.Node { return tree.String(n.Text()) },
	"pair pair_pattern":                               lower.Two(tree.Pair, "key", "value"),

	"return_statement":                         lower.One(tree.Return, "0"),
	"throw_statement":                          lower.One(tree.Throw, "0"),
	"break_statement":                          lower.Leaf(tree.Break),
	"continue_statement":                       lower.Leaf(tree.Continue),
	"while_statement":                          lower.While("condition", "body"),
	"for_statement":                            lower.For("initializer", "condition", "increment", "body"),
	"do_statement":                             lower.DoWhile("body", "condition"),
	"labeled_statement":                        lower.Inner("body"),
	"lexical_declaration variable_declaration": lower.Splice,
	"empty_statement hash_bang_line debugger_statement interface_declaration ambient_declaration function_signature": lower.Drop,
	"type_annotation type_arguments type_parameters decorator import_alias":                                          lower.Drop,
}

func (r *reader) expressionRules() lower.Rules {
	return lower.Rules{
		"identifier":                             lower.Own(r.identifier),
		"member_expression subscript_expression": lower.Own(r.member),
		"call_expression":                        lower.Own(r.call),
		"new_expression":                         lower.Own(r.construct),
		"ternary_expression":                     lower.Own(r.ternary),
		"assignment_expression":                  lower.Own(r.assign),
		"object object_pattern":                  lower.Own(r.object),
		"jsx_element jsx_self_closing_element":   lower.Own(r.element),
		"assignment_pattern":                     lower.Own(r.withDefault),
		"arrow_function function_expression generator_function": lower.Own(func(n *lower.Node) *tree.Node { return r.function("", n) }),
	}
}

func regex(_ *lower.Walker, n *lower.Node) *tree.Node {
	pattern := strings.ReplaceAll(n.Get("pattern").Text(), `\/`, "/")
	if strings.Contains(n.Get("flags").Text(), "i") {
		pattern = "(?i)" + pattern
	}
	return tree.Op("regex", tree.String(pattern))
}

// this is the instance where a method returns it, so that calls can be chained.
func this(_ *lower.Walker, n *lower.Node) *tree.Node {
	if n.Parent().Is("return_statement") {
		return tree.Own("this")
	}
	return tree.Op("this")
}

// enum declares the members that are given a value.
func enum(w *lower.Walker, n *lower.Node) *tree.Node {
	members := tree.Record("")
	for _, member := range n.Get("body").All("enum_assignment") {
		members.Kids = append(members.Kids, tree.Field(member.Get("name").Text(), w.At(member, "value")))
	}
	return tree.Bind(tree.Name(n.Get("name").Text()), members)
}

// array keeps the holes of a pattern such as [, second].
func array(w *lower.Walker, n *lower.Node) *tree.Node {
	var items []*tree.Node
	commas := slices.DeleteFunc(slices.Clone(n.Tokens()), func(token *lower.Node) bool { return token.Text() != "," })
	for _, kid := range n.Kids() {
		for len(items) < len(commas) && commas[len(items)].Start < kid.Start {
			items = append(items, tree.Nil())
		}
		items = append(items, w.Lower(kid))
	}
	return tree.List(items...)
}

func binary(w *lower.Walker, n *lower.Node) *tree.Node {
	return operate(lower.Sign(n), w.At(n, "left"), w.At(n, "right"))
}

// operate lowers a binary operator, with the idioms that are written with one.
func operate(sign string, left, right *tree.Node) *tree.Node {
	if found, isSearch := searchResult(sign, left, right); isSearch {
		return found
	}
	if left.Is(tree.KindOp) && left.Text == "typeof" && right.Is(tree.KindString) && strings.HasSuffix(sign, "=") {
		return negatedIf(sign[0] == '!', hasType(left.Kid(0), right))
	}
	if known := operators.Expand(sign, left, right); known != nil {
		return known
	}
	return tree.Op(sign, left, right)
}

// searchResult reads a comparison of indexOf with -1 or 0.
func searchResult(sign string, left, right *tree.Node) (condition *tree.Node, isSearch bool) {
	if !isMethodCall(left, "indexOf") || len(left.Kids) != 2 {
		return nil, false
	}
	found := tree.Op("contains", left.Kid(0).Kid(0), left.Kid(1))
	minusOne := right.Is(tree.KindOp) && right.Text == "-" && len(right.Kids) == 1 && right.Kid(0).Text == "1"
	zero := right.Is(tree.KindNumber) && right.Text == "0"
	switch {
	case minusOne && (sign[0] == '!' || sign == ">"), zero && sign == ">=":
		return found, true
	case minusOne && sign[0] == '=', zero && sign == "<":
		return tree.Not(found), true
	}
	return nil, false
}

// hasType turns the answers of typeof into the names of their classes.
func hasType(subject, name *tree.Node) *tree.Node {
	if name.Is(tree.KindString) && name.Text == "undefined" {
		return tree.Op("==", subject, tree.Nil())
	}
	if name.Is(tree.KindString) && name.Text != "" {
		name = tree.Name(strings.ToUpper(name.Text[:1]) + name.Text[1:])
	}
	return tree.Op("isType", subject, name)
}

func negatedIf(negated bool, condition *tree.Node) *tree.Node {
	if negated {
		return tree.Not(condition)
	}
	return condition
}

func isMethodCall(n *tree.Node, names ...string) bool {
	return n.Is(tree.KindCall) && n.Kid(0).Is(tree.KindMember) && slices.Contains(names, n.Kid(0).Text)
}

func (r *reader) identifier(n *lower.Node) *tree.Node {
	if value := r.runnerValue(n); value != nil {
		return value
	}
	return tree.Name(n.Text())
}

func (r *reader) member(n *lower.Node) *tree.Node {
	if known := r.known(n); known != nil {
		return known
	}
	if value := r.runnerValue(n); value != nil {
		return value
	}
	if n.Is("subscript_expression") {
		return tree.Index(r.At(n, "object"), r.At(n, "index"))
	}
	name := n.Get("property").Text()
	if n.Get("object").Is("this") {
		return tree.Own(name)
	}
	if shared := r.contextMember(n.Get("object"), name); shared != nil {
		return shared
	}
	owner := r.At(n, "object")
	if owner.Is(tree.KindIndex) && owner.Kid(0).Text == "calls" && name == "arguments" {
		return owner
	}
	if n.Role() == "left" && n.Parent().Is("assignment_expression") {
		return tree.Member(owner, name)
	}
	if calls := recordedCalls(owner, name); calls != nil {
		return calls
	}
	if owner.Dotted() == "Number" && limits[name] != "" {
		return limits.Expand(name)
	}
	return property(owner, name)
}

func (r *reader) ternary(n *lower.Node) *tree.Node {
	if value := r.runnerValue(n); value != nil {
		return value
	}
	return tree.If(r.At(n, "condition"), r.At(n, "consequence"), r.At(n, "alternative"))
}

func (r *reader) object(n *lower.Node) *tree.Node {
	fields, keys := make([]*tree.Node, 0, len(n.Kids())), map[string]bool{}
	for _, kid := range n.Kids() {
		var field *tree.Node
		switch kid.Kind() {
		case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
			field = tree.Field(kid.Text(), tree.Name(kid.Text()))
		case "object_assignment_pattern":
			field = tree.Field(kid.Get("left").Text(), r.withDefault(kid))
		case "method_definition":
			field = tree.Pair(r.At(kid, "name"), r.function("", kid))
		case "spread_element":
			field = tree.Spread(tree.Op("fields", r.At(kid, "0")))
		default:
			field = r.Lower(kid)
		}
		if key := field.Kid(0); field.Is(tree.KindPair) && key.Is(tree.KindNumber) {
			key.Kind = tree.KindString
		}
		if key := field.Kid(0); field.Is(tree.KindPair) && key.Is(tree.KindString) && n.Is("object") {
			nameStub(field.Kid(1), key.Text)
			if keys[key.Text] && kid.Is("pair") {
				fields = slices.DeleteFunc(fields, func(earlier *tree.Node) bool {
					return earlier.Kid(0).Is(tree.KindString) && earlier.Kid(0).Text == key.Text
				})
			}
			keys[key.Text] = true
		}
		fields = append(fields, field.At(kid.Span))
	}
	return withThis(tree.Record("", fields...), n)
}

// withThis lets the methods of an object chain, and call each other.
func withThis(object *tree.Node, n *lower.Node) *tree.Node {
	methods := n.All("method_definition")
	if len(methods) == 0 || n.Parent().Is("assignment_expression") {
		return object
	}
	self := tree.Own("this")
	body, used := []*tree.Node{tree.Bind(self, object)}, strings.Contains(n.Text(), "return this;")
	for _, method := range methods {
		name := method.Get("name").Text()
		body, used = append(body, tree.Bind(tree.Own(name), tree.Member(self, name))), used || strings.Contains(n.Text(), "this."+name+"(")
	}
	if !used {
		return object
	}
	return tree.Block(append(body, self)...)
}

func (r *reader) withDefault(n *lower.Node) *tree.Node {
	target := n.Get("left|pattern")
	if target.Is("object_pattern", "array_pattern") {
		return r.Lower(target)
	}
	return tree.Field(target.Text(), r.At(n, "right|value"))
}

// element lowers JSX to a record that code under test fills, and so may call into.
func (r *reader) element(n *lower.Node) *tree.Node {
	tag := n
	if n.Is("jsx_element") {
		tag = n.Get("open_tag")
	}
	name := tag.Get("name").Text()
	fields := []*tree.Node{tree.Field("", tree.Name(name))}
	for _, attribute := range tag.All("attribute") {
		if attribute.Is("jsx_attribute") {
			name, value := attribute.Kid(0).Text(), r.At(attribute, "1")
			nameStub(value, name)
			fields = append(fields, tree.Field(name, value))
		} else {
			fields = append(fields, r.Lower(attribute))
		}
	}
	var children []*tree.Node
	for _, kid := range n.Except("open_tag", "close_tag", "name", "attribute", "type_arguments") {
		child := tree.String(kid.Text())
		if !kid.Is("jsx_text") {
			child = r.Lower(kid)
		}
		if !child.Is(tree.KindString) {
			children = append(children, child)
			continue
		}
		for word := range strings.FieldsSeq(child.Text) {
			children = append(children, tree.String(word))
		}
	}
	return tree.Record("<"+name+">", append(fields, tree.Field("children", tree.List(children...)))...)
}
