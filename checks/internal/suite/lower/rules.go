package lower

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Rule lowers one kind of node. The arguments of the functions that make rules
// are paths, as Node.Get takes them.
type Rule func(w *Walker, n *Node) *tree.Node

// Rules maps kinds of node, several to a key with spaces between, to their rule.
type Rules map[string]Rule

// Walker lowers the nodes of one file. A reader embeds it.
type Walker struct{ rules Rules }

// NewWalker joins tables of rules, of which later ones win.
func NewWalker(tables ...Rules) *Walker {
	w := &Walker{rules: Rules{}}
	for _, table := range tables {
		for kinds, rule := range table {
			for kind := range strings.FieldsSeq(kinds) {
				w.rules[kind] = rule
			}
		}
	}
	return w
}

// Lower lowers a node and gives the result its place. A kind with no rule
// becomes an Op, so that the calls and assertions inside it are still seen.
func (w *Walker) Lower(n *Node) *tree.Node {
	if n == nil {
		return nil
	}
	var lowered *tree.Node
	switch rule := w.rules[n.kind]; {
	case rule != nil:
		lowered = rule(w, n)
	case len(n.kids) == 0:
		lowered = tree.Name(n.text)
	default:
		lowered = tree.Op(n.kind, w.List(n.kids)...)
	}
	if lowered != nil && lowered.Line == 0 {
		lowered.Span = n.Span
	}
	return lowered
}

// At lowers the node at a path.
func (w *Walker) At(n *Node, path string) *tree.Node { return w.Lower(n.Get(path)) }

// Under lowers the named children of the node at a path.
func (w *Walker) Under(n *Node, path string) []*tree.Node { return w.List(n.Get(path).Kids()) }

// List lowers nodes, leaves out those that come to nothing, and puts the parts
// of each Several in its place.
func (w *Walker) List(nodes []*Node) []*tree.Node {
	lowered := make([]*tree.Node, 0, len(nodes))
	for _, n := range nodes {
		lowered = Append(lowered, w.Lower(n))
	}
	return lowered
}

// Append adds a node to a list, as List does.
func Append(list []*tree.Node, n *tree.Node) []*tree.Node {
	switch {
	case n == nil:
		return list
	case n.Kind == tree.KindBlock && n.Text == spliced:
		return append(list, n.Kids...)
	}
	return append(list, n)
}

const spliced = "spliced"

// Several lets a rule return statements that share the scope around them.
func Several(nodes ...*tree.Node) *tree.Node {
	block := tree.Block(nodes...)
	block.Text = spliced
	return block
}

// Own makes a rule of a reader's method.
func Own(method func(*Node) *tree.Node) Rule {
	return func(_ *Walker, n *Node) *tree.Node { return method(n) }
}

// Drop is the rule for syntax that says nothing of what is tested.
func Drop(*Walker, *Node) *tree.Node { return nil }

// Name is the rule for an identifier.
func Name(_ *Walker, n *Node) *tree.Node { return tree.Name(n.text) }

// Number is the rule for a number.
func Number(_ *Walker, n *Node) *tree.Node { return tree.Number(n.text) }

// Bool is the rule for true and false, in any case.
func Bool(_ *Walker, n *Node) *tree.Node { return tree.Bool(strings.EqualFold(n.text, "true")) }

// Block is the rule for statements with a scope of their own.
func Block(w *Walker, n *Node) *tree.Node { return tree.Block(w.List(n.kids)...) }

// Splice is the rule for statements without one.
func Splice(w *Walker, n *Node) *tree.Node { return Several(w.List(n.kids)...) }

// List is the rule for an array, a tuple or a pattern of one.
func List(w *Walker, n *Node) *tree.Node { return tree.List(w.List(n.kids)...) }

// Leaf is the rule for a keyword such as nil or break.
func Leaf(build func() *tree.Node) Rule {
	return func(*Walker, *Node) *tree.Node { return build() }
}

// Inner is the rule for what does not alter a value: parentheses, casts, await.
func Inner(path string) Rule {
	return func(w *Walker, n *Node) *tree.Node { return w.At(n, path) }
}

// One is the rule for a node of one part, as in One(tree.Return, "0").
func One(build func(*tree.Node) *tree.Node, path string) Rule {
	return func(w *Walker, n *Node) *tree.Node { return build(w.At(n, path)) }
}

// Two is the rule for a node of two parts, as in Two(tree.Index, "array", "index").
func Two(build func(a, b *tree.Node) *tree.Node, first, second string) Rule {
	return func(w *Walker, n *Node) *tree.Node { return build(w.At(n, first), w.At(n, second)) }
}

// Op is the rule for a named operator.
func Op(name string, paths ...string) Rule {
	return func(w *Walker, n *Node) *tree.Node {
		operands := make([]*tree.Node, len(paths))
		for i, path := range paths {
			operands[i] = w.At(n, path)
		}
		return tree.Op(name, operands...)
	}
}

// If is the rule for a branch or a conditional expression.
func If(condition, then, otherwise string) Rule {
	return func(w *Walker, n *Node) *tree.Node {
		return Branch(w.At(n, condition), w.At(n, then), w.At(n, otherwise))
	}
}

// Each is the rule for a loop over items.
func Each(pattern, items, body string) Rule {
	return func(w *Walker, n *Node) *tree.Node {
		return tree.Each(w.At(n, pattern), w.At(n, items), w.At(n, body))
	}
}

// While is the rule for a loop that tests its condition first.
func While(condition, body string) Rule {
	return func(w *Walker, n *Node) *tree.Node { return tree.Loop(w.At(n, condition), w.At(n, body)) }
}

// Operator is the rule for a unary or a binary operator, whose sign is the
// node's first token. Signs that are not written as in Go are listed in words.
func Operator(words tree.Words) Rule {
	return func(w *Walker, n *Node) *tree.Node {
		operands := w.List(n.kids)
		if known := words.Expand(Sign(n), operands...); known != nil {
			return known
		}
		if sign := Sign(n); len(operands) == 1 && (sign == "++" || sign == "--") {
			return tree.Assign(operands[0], tree.Op(sign[:1], operands[0], tree.Number("1")))
		}
		return tree.Op(Sign(n), operands...)
	}
}

// Assign is the rule for = and for its compounds, such as +=.
func Assign(target, value string) Rule {
	return func(w *Walker, n *Node) *tree.Node {
		to, from := w.At(n, target), w.At(n, value)
		if sign := strings.TrimSuffix(Sign(n), "="); sign != "" {
			from = tree.Op(sign, to, from)
		}
		return Assignment(n, to, from)
	}
}

// Assignment writes to a target. Inside another expression, as in
// `while ((line = next()) != null)`, it also has the value that it writes.
func Assignment(n *Node, target, value *tree.Node) *tree.Node {
	if !strings.HasPrefix(n.Parent().Kind(), "parenthesized") && n.Role() != "condition" && n.Role() != "right" {
		return tree.Assign(target, value)
	}
	return tree.Block(tree.Assign(target, value), target)
}

// Sign is the operator of an expression.
func Sign(n *Node) string {
	if operator := n.Get("operator"); operator != nil {
		return operator.text
	}
	if len(n.Tokens()) == 0 {
		return ""
	}
	return n.tokens[0].text
}
