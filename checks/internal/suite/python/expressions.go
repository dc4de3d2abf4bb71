package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var plainRules = lower.Rules{
	"none":                lower.Leaf(tree.Nil),
	"true false":          lower.Bool,
	"integer float":       lower.Number,
	"ellipsis":            lower.Name,
	"string":              text,
	"concatenated_string": func(w *lower.Walker, n *lower.Node) *tree.Node { return lower.Join(w.List(n.Kids())...) },
	"list tuple set expression_list pattern_list tuple_pattern list_pattern": lower.List,
	"dictionary":       func(w *lower.Walker, n *lower.Node) *tree.Node { return tree.Record("", w.List(n.Kids())...) },
	"pair":             lower.Two(tree.Pair, "key", "value"),
	"keyword_argument": func(w *lower.Walker, n *lower.Node) *tree.Node { return tree.Field(n.Kid(0).Text(), w.At(n, "value")) },
	"list_splat dictionary_splat list_splat_pattern":                 lower.One(tree.Spread, "0"),
	"parenthesized_expression await interpolation as_pattern_target": lower.Inner("0"),
	"not_operator":                   lower.One(tree.Not, "0"),
	"boolean_operator":               lower.Operator(tree.Words{"and": "a && b", "or": "a || b"}),
	"binary_operator unary_operator": lower.Operator(nil),
	"comparison_operator":            comparison,
	"subscript":                      subscript,
	"conditional_expression":         lower.If("1", "0", "2"),
	"list_comprehension set_comprehension dictionary_comprehension generator_expression": comprehension,

	"block":              lower.Block,
	"else_clause":        lower.Inner("body"),
	"break_statement":    lower.Leaf(tree.Break),
	"continue_statement": lower.Leaf(tree.Continue),
	"return_statement":   lower.One(tree.Return, "0"),
	"pass_statement future_import_statement type type_alias_statement": lower.Drop,
}

func (r *reader) expressionRules() lower.Rules {
	return lower.Rules{
		"identifier":       lower.Own(r.identifier),
		"attribute":        lower.Own(r.attribute),
		"call":             lower.Own(r.call),
		"lambda":           lower.Own(r.lambda),
		"yield":            lower.Own(r.yield),
		"named_expression": lower.Own(r.walrus),
	}
}

func text(w *lower.Walker, n *lower.Node) *tree.Node {
	prefix := strings.ToLower(n.Kid(0).Text())
	var parts []*tree.Node
	for _, kid := range n.Kids() {
		switch content := kid.Text(); {
		case kid.Is("interpolation"):
			parts = append(parts, w.Lower(kid))
		case kid.Is("string_content"):
			if !strings.Contains(prefix, "r") {
				content = lower.Unescape(strings.ReplaceAll(content, "\\\n", ""))
			}
			if strings.Contains(prefix, "f") {
				content = strings.ReplaceAll(strings.ReplaceAll(content, "{{", "{"), "}}", "}")
			}
			parts = append(parts, tree.String(content))
		}
	}
	joined := lower.Join(parts...)
	if joined.Is(tree.KindString) && strings.HasPrefix(joined.Text, "\n ") {
		// Such a block is indented with the code around it.
		joined.Text = lower.Dedent(joined.Text)
	}
	return joined
}

func comparison(w *lower.Walker, n *lower.Node) *tree.Node {
	operands := make([]*tree.Node, len(n.Kids()))
	for i, kid := range n.Kids() {
		operands[i] = w.Lower(kid)
	}
	var all []*tree.Node
	for i, token := range n.Tokens()[:min(len(n.Tokens()), max(0, len(operands)-1))] {
		all = append(all, compare(strings.Join(strings.Fields(token.Text()), " "), operands[i], operands[i+1]))
	}
	if len(all) == 1 {
		return all[0]
	}
	return tree.Op("&&", all...)
}

// compare lowers one comparison, with the idioms that are written as one.
func compare(sign string, left, right *tree.Node) *tree.Node {
	switch isEquality := sign == "==" || sign == "is"; {
	case sign == "is not":
		return tree.Not(compare("is", left, right))
	case sign == "not in":
		return tree.Not(compare("in", left, right))
	case sign == "<=" && isEntries(left) && isEntries(right):
		return tree.Op("subset", right.Kid(0), left.Kid(0))
	case sign == ">=" && isEntries(left) && isEntries(right):
		return compare("<=", right, left)
	case sign == "in":
		if right.Is(tree.KindOp) && right.Text == "keys" {
			right = right.Kid(0)
		}
		return tree.Op("contains", right, left)
	case isEquality && isCallOf(left, "type") && !isCallOf(right, "type"):
		return tree.Op("isType", left.Kid(1), right)
	case isEquality && isCallOf(left, "round") && right.Is(tree.KindNumber) && right.Text == "0" && difference(left.Kid(1)) != nil:
		sides := difference(left.Kid(1))
		return tree.Op("near", sides.Kid(0), sides.Kid(1), toPlaces(left.Kid(2)))
	case sign == "is" && !right.Is(tree.KindNil) && !right.Is(tree.KindBool):
		return tree.Op("identity", left, right)
	case isEquality:
		return tree.Op("==", left, right)
	}
	return tree.Op(sign, left, right)
}

func isEntries(n *tree.Node) bool { return n.Is(tree.KindOp) && n.Text == "entries" }

func isCallOf(n *tree.Node, name string) bool {
	return n.Is(tree.KindCall) && n.Kid(0).Dotted() == name
}

func difference(n *tree.Node) *tree.Node {
	if n.Is(tree.KindOp) && n.Text == "abs" {
		n = n.Kid(0)
	}
	if n.Is(tree.KindOp) && n.Text == "-" && len(n.Kids) == 2 {
		return n
	}
	return nil
}

// toPlaces is the tolerance of a number of decimal places; nil is the default.
func toPlaces(places *tree.Node) *tree.Node {
	if places == nil || places.Text == "7" {
		return nil
	}
	return tree.Op("**", tree.Number("10"), tree.Op("-", places))
}

func subscript(w *lower.Walker, n *lower.Node) *tree.Node {
	owner, key := w.At(n, "value"), n.Get("subscript")
	switch {
	case len(n.Kids()) > 2:
		return tree.Index(owner, tree.List(w.List(n.Kids()[1:])...))
	case owner.Is(tree.KindMember) && owner.Text == "args" && key.Text() == "0":
		return tree.Op("text", owner.Kid(0))
	case !key.Is("slice"):
		return tree.Index(owner, w.Lower(key))
	}
	bounds := make([]*tree.Node, 3)
	for _, bound := range key.Kids() {
		at := slices.IndexFunc(key.Tokens(), func(colon *lower.Node) bool { return colon.Start > bound.Start })
		if at < 0 {
			at = len(key.Tokens())
		}
		bounds[min(at, 2)] = w.Lower(bound)
	}
	return tree.Op("slice", append([]*tree.Node{owner}, bounds...)...)
}

func comprehension(w *lower.Walker, n *lower.Node) *tree.Node {
	result := w.At(n, "body")
	if result.Is(tree.KindPair) {
		result = tree.List(result.Kids...)
	}
	var conditions []*tree.Node
	for _, clause := range slices.Backward(n.Kids()) {
		if clause.Is("if_clause") {
			conditions = append(conditions, w.At(clause, "0"))
		}
		if !clause.Is("for_in_clause") {
			continue
		}
		item, items := []*tree.Node{w.At(clause, "left")}, w.At(clause, "right")
		for _, condition := range conditions {
			items = tree.Op("filtered", items, tree.Func("", item, condition))
		}
		result, conditions = tree.Op("mapped", items, tree.Func("", item, result)), nil
	}
	for range len(n.All("for_in_clause")) - 1 {
		result = tree.Op("flat", result)
	}
	if n.Is("dictionary_comprehension") {
		return tree.Op("record", result)
	}
	return result
}

func (r *reader) identifier(n *lower.Node) *tree.Node {
	if n.Text() == r.scope.self && (n.Parent().Is("return_statement") || r.scope.inHelperClass()) {
		return tree.Own("this")
	}
	if n.Text() == "NotImplemented" {
		return tree.Bool(false)
	}
	if alias := r.aliases[n.Text()]; alias != "" {
		if known := r.constant(alias, n); known != nil {
			return known
		}
	}
	return tree.Name(n.Text())
}

// constant lowers what a library offers that is not called.
func (r *reader) constant(dotted string, n *lower.Node) *tree.Node {
	if n.Role() == "left" {
		return nil
	}
	if known := cmp.Or(constants.Expand(dotted), operatorFunction(dotted)); known != nil {
		return known
	}
	return r.marker(dotted, nil)
}

func (r *reader) attribute(n *lower.Node) *tree.Node {
	owner, name := n.Kid(0), n.Kid(1).Text()
	if known := r.constant(r.dotted(n), n); known != nil {
		return known
	}
	switch {
	case isSuper(owner) && r.scope.function.Get("name").Text() == name:
		return tree.Overridden(name)
	case owner.Text() == r.scope.self, isSuper(owner), owner.Text() == "request.cls", owner.Text() == "metafunc.cls", owner.Text() == "request.instance":
		return tree.Own(name)
	case r.errors[owner.Text()] && (name == "value" || name == "exception"):
		return r.Lower(owner)
	case r.errors[owner.Text()] && name == "type":
		return tree.Call(tree.Name("type"), r.Lower(owner))
	case owner.Text() == "request" && name == "param" && r.scope.fixture != "":
		return tree.Variant(r.scope.fixture)
	}
	if member := r.moduleMember(n); member != nil {
		return member
	}
	lowered := r.Lower(owner)
	if known := attributes.Expand(name, lowered); known != nil && n.Role() != "left" {
		return known
	}
	return tree.Member(lowered, name)
}

func (r *reader) lambda(n *lower.Node) *tree.Node {
	return withDefaultsKept(tree.Func("", r.parameters(n.Get("parameters").Kids()), r.At(n, "body")))
}

// withDefaultsKept reads the variables that are a function's defaults where it is made, not where it is called.
func withDefaultsKept(function *tree.Node) *tree.Node {
	var kept []*tree.Node
	for _, param := range function.Kid(0).Kids {
		if param.Is(tree.KindPair) && param.Kid(1).Is(tree.KindName) {
			name := tree.Name("default of " + param.Kid(0).Text)
			kept, param.Kids[1] = append(kept, tree.Bind(name, param.Kid(1))), name
		}
	}
	if kept == nil {
		return function
	}
	return tree.Block(append(kept, function)...)
}

func (r *reader) yield(n *lower.Node) *tree.Node {
	r.scope.yields = true
	if r.scope.yielding != nil && n.Has("from") {
		return r.scope.yielding(tree.Spread(r.At(n, "0")))
	}
	if r.scope.yielding != nil {
		return r.scope.yielding(r.At(n, "0"))
	}
	return tree.Call(tree.Name("yield"), r.At(n, "0"))
}

func (r *reader) walrus(n *lower.Node) *tree.Node {
	name := tree.Name(n.Get("name").Text())
	return tree.Block(r.assign(name, r.At(n, "value")), name)
}
