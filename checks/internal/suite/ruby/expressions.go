package ruby

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var plain = lower.Rules{
	"identifier constant instance_variable class_variable global_variable self": lower.Name,

	"integer float": lower.Number,
	"true false":    lower.Bool,
	"nil":           lower.Leaf(tree.Nil),

	"string bare_string bare_symbol delimited_symbol chained_string": lower.Text("string_content"),

	"string_array symbol_array left_assignment_list right_assignment_list":   lower.List,
	"destructured_parameter destructured_left_assignment exceptions":         lower.List,
	"then else ensure do block_body parenthesized_statements":                lower.Block,
	"splat_argument hash_splat_argument splat_parameter rest_assignment":     lower.One(tree.Spread, "0"),
	"heredoc_body heredoc_end empty_statement uninterpreted alias undef":     lower.Drop,
	"interpolation in pattern exception_variable block_parameter superclass": lower.Inner("-1"),

	"unary":                lower.Operator(tree.Words{"not": "!a", "defined?": "defined(a)"}),
	"if elsif conditional": lower.If("condition", "consequence", "alternative"),
	"unless":               unless("consequence"),
	"if_modifier":          lower.If("condition", "body", "alternative"),
	"unless_modifier":      unless("body"),
	"while while_modifier": lower.While("condition", "body"),
	"until until_modifier": lower.Two(func(done, body *tree.Node) *tree.Node { return tree.Loop(tree.Not(done), body) }, "condition", "body"),
	"for":                  lower.Each("pattern", "value", "body"),
	"return next":          lower.One(tree.Return, "0/0"),
	"break":                lower.Leaf(tree.Break),
	"hash_splat_parameter": lower.One(func(name *tree.Node) *tree.Node { return tree.Spread(tree.Record("", name)) }, "name"),
}

func unless(body string) lower.Rule {
	return func(w *lower.Walker, n *lower.Node) *tree.Node {
		return tree.If(tree.Not(w.At(n, "condition")), w.At(n, body), w.At(n, "alternative"))
	}
}

var operators = tree.Words{"and": "a && b", "or": "a || b", "=~": "matches(a, b)", "!~": "!matches(a, b)", "===": "isType(b, a)"}

func (r *reader) expressions() lower.Rules {
	return lower.Rules{
		"simple_symbol hash_key_symbol":        lower.Own(func(n *lower.Node) *tree.Node { return tree.String(strings.TrimPrefix(n.Text(), ":")) }),
		"optional_parameter keyword_parameter": lower.Own(func(n *lower.Node) *tree.Node { return tree.Field(n.Get("name").Text(), r.At(n, "value")) }),
		"assignment operator_assignment":       lower.Own(r.assign),
		"block do_block":                       lower.Own(func(n *lower.Node) *tree.Node { return r.function(n, n) }),
		"lambda":                               lower.Own(func(n *lower.Node) *tree.Node { return r.function(n, n.Get("body")) }),

		"regex":             lower.Own(r.regex),
		"heredoc_beginning": lower.Own(r.heredoc),
		"array":             lower.Own(func(n *lower.Node) *tree.Node { return tree.List(gathered(r.Under(n, ""))...) }),
		"hash":              lower.Own(func(n *lower.Node) *tree.Node { return tree.Record("", r.Under(n, "")...) }),
		"pair":              lower.Own(r.pair),
		"range":             lower.Own(func(n *lower.Node) *tree.Node { return lower.Range(r.At(n, "begin"), r.At(n, "end"), n.Has("..")) }),
		"binary":            lower.Own(r.binary),
		"scope_resolution":  lower.Own(r.scoped),
		"element_reference": lower.Own(r.index),
		"call":              lower.Own(r.call),
		"block_argument":    lower.Own(r.blockArgument),
		"yield":             lower.Own(func(n *lower.Node) *tree.Node { return tree.Call(tree.Name(givenBlock), r.Under(n, "0")...) }),
	}
}

// givenBlock is the parameter that takes a method's block.
const givenBlock = "&block"

func heredocs(root *lower.Node) map[*lower.Node]*lower.Node {
	found := map[*lower.Node]*lower.Node{}
	var open []*lower.Node
	root.Walk(func(n *lower.Node) bool {
		if n.Is("heredoc_beginning") {
			open = append(open, n)
		} else if n.Is("heredoc_body") && len(open) > 0 {
			found[open[0]], open = n, open[1:]
		}
		return true
	})
	return found
}

func (r *reader) heredoc(n *lower.Node) *tree.Node {
	body := r.heredocs[n]
	if body == nil {
		return nil
	}
	text := lower.Text("heredoc_content")(r.Walker, body)
	if text.Is(tree.KindString) {
		text.Text = lower.Dedent(text.Text) + "\n"
	}
	return text
}

func (r *reader) regex(n *lower.Node) *tree.Node {
	var parts []*tree.Node
	for _, part := range n.Kids() {
		if part.Is("interpolation") {
			parts = append(parts, r.Lower(part))
		} else {
			parts = append(parts, tree.String(strings.NewReplacer(`\A`, "^", `\z`, "$", `\Z`, "$", `\/`, "/").Replace(part.Text())))
		}
	}
	return tree.Op("regex", lower.Join(parts...))
}

func (r *reader) pair(n *lower.Node) *tree.Node {
	if n.Get("value") == nil {
		return tree.Field(n.Get("key").Text(), tree.Name(n.Get("key").Text()))
	}
	return tree.Pair(r.At(n, "key"), r.At(n, "value"))
}

// gathered makes one hash of the pairs at the end of some values.
func gathered(values []*tree.Node) []*tree.Node {
	first := slices.IndexFunc(values, func(value *tree.Node) bool { return value.Is(tree.KindPair) })
	if first < 0 {
		return values
	}
	end := len(values)
	if values[end-1].Is(tree.KindFunc) {
		end--
	}
	return slices.Concat(values[:first], []*tree.Node{tree.Record("", values[first:end]...).At(values[first].Span)}, values[end:])
}

func (r *reader) binary(n *lower.Node) *tree.Node {
	if lower.Sign(n) == "<<" {
		return tree.Call(tree.Member(r.At(n, "left"), "push"), r.At(n, "right"))
	}
	if n.Get("left").Is("regex") && lower.Sign(n) == "=~" {
		return tree.Op("matches", r.At(n, "right"), r.At(n, "left"))
	}
	return lower.Operator(operators)(r.Walker, n)
}

func (r *reader) assign(n *lower.Node) *tree.Node {
	target, value := r.At(n, "left"), r.At(n, "right")
	if target.Is(tree.KindCall) {
		target = target.Kid(0)
	}
	if sign := strings.TrimSuffix(lower.Sign(n), "="); sign != "" && sign != "||" {
		value = tree.Op(sign, target, value)
	} else if sign == "||" {
		return tree.Block(tree.Assign(target, tree.Op("||", target, value)), target)
	}
	return lower.Assignment(n, target, value)
}

func (r *reader) scoped(n *lower.Node) *tree.Node {
	if n.Get("scope") == nil {
		return r.At(n, "name")
	}
	return tree.Member(r.At(n, "scope"), n.Get("name").Text())
}

func (r *reader) index(n *lower.Node) *tree.Node {
	keys := r.List(n.Except("object"))
	if len(keys) == 1 && !n.Kid(1).Is("range") {
		return tree.Index(r.At(n, "object"), keys[0])
	}
	return tree.Op("slice", append([]*tree.Node{r.At(n, "object")}, keys...)...)
}

func (r *reader) call(n *lower.Node) *tree.Node {
	name := n.Get("method").Text()
	if name == "" {
		name = "call"
	}
	if mixin := n.Get("arguments/0"); name == "include" && mixin.Is("constant", "scope_resolution") && n.Parent().Is("body_statement", "program") {
		return tree.Include(tree.Name(lower.Simple(mixin.Text())))
	}
	if defined := r.At(n, "arguments/simple_symbol"); strings.HasPrefix(name, "define_") && strings.HasSuffix(name, "_method") &&
		defined != nil && n.Get("receiver") == nil && !strings.HasPrefix(defined.Text, "test_") && n.Get("block") != nil {
		return r.define(defined.Text, n.Get("block/parameters"), r.body(n.Get("block/body")))
	}
	callee := tree.Name(name)
	if receiver := n.Get("receiver"); receiver != nil && !receiver.Is("self") {
		callee = tree.Member(r.Lower(receiver), name)
	}
	return tree.Call(callee, lower.Append(r.Under(n, "arguments"), r.At(n, "block"))...)
}

// blockArgument lowers &:name to the block that it stands for.
func (r *reader) blockArgument(n *lower.Node) *tree.Node {
	if n.Kid(0) == nil {
		return tree.Name(givenBlock)
	}
	if !n.Kid(0).Is("simple_symbol") {
		return r.At(n, "0")
	}
	return tree.Func("", []*tree.Node{lower.Subject()}, lower.Result(tree.Call(tree.Member(lower.Subject(), n.Kid(0).Text()[1:]))))
}

func (r *reader) function(n, block *lower.Node) *tree.Node {
	params := r.Under(n, "parameters")
	if len(params) == 0 && strings.Contains(block.Text(), "_1") {
		params = []*tree.Node{tree.Name("_1")}
	}
	return tree.Func("", params, r.body(block.Get("body"))...)
}
