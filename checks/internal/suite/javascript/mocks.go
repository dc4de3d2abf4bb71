package javascript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// stub is a stand-in function. Its first operand tells it from its like.
func stub(name *tree.Node, behaviour ...*tree.Node) *tree.Node {
	return tree.Op("stub", append([]*tree.Node{name}, behaviour...)...)
}

func stubIn(n *tree.Node) *tree.Node {
	if n.Is(tree.KindBlock) {
		n = n.Kid(len(n.Kids) - 1)
	}
	if n.Is(tree.KindOp) && n.Text == "stub" {
		return n
	}
	return nil
}

func isStub(n *tree.Node) bool { return stubIn(n) != nil }

// nameStub names a stand-in after the variable that holds it.
func nameStub(n *tree.Node, name string) {
	if found := stubIn(n); found != nil && found.Kid(0) == nil {
		found.Kids[0] = tree.Name("stub " + name)
	}
}

// mockCall lowers a call of jest, vi, sinon or node's mock, or returns nil.
func (r *reader) mockCall(c *chain, n *lower.Node) *tree.Node {
	first, last := c.links[0], c.last()
	if len(c.links) == 2 && first.name == "assert" {
		return sinonAssertion(last.name, r.List(last.args()))
	}
	if len(c.links) > 1 {
		if !stubbers[last.name] {
			return nil
		}
		return r.stubbedChain(first, last, n)
	}
	args := r.List(last.args())
	switch last.name {
	case "", "fn", "fake", "createSpy":
		return stub(nil, args...)
	case "mock", "doMock", "module", "unstable_mockModule":
		return mockModule(last, args)
	case "mocked", "hoisted", "waitFor":
		if last.name == "mocked" {
			return argument(args, 0)
		}
		return tree.Call(argument(args, 0))
	case "spyOn", "spy", "stub", "method", "replace", "replaceProperty":
		if len(args) < 2 {
			return stub(nil, args...)
		}
		spied := tree.Index(args[0], args[1])
		if last.name == "spyOn" || last.name == "spy" || last.name == "method" && len(args) == 2 {
			return stub(tree.Op("spied", spied))
		}
		return tree.Block(tree.Mock(args[0], args[1]).At(n.Span), tree.Call(tree.Name("behave"), args[2:]...), stub(tree.Op("spied", spied)))
	}
	return nil
}

// sinonAssertion lowers sinon.assert, whose words sinon-chai shares.
func sinonAssertion(name string, args []*tree.Node) *tree.Node {
	if condition := cmp.Or(chaiProperties.Expand(name, args...), properties.Expand(name, args...)); condition != nil && len(args) == 1 {
		return tree.Assert(condition)
	}
	return tree.Assert(refine(matchers, name, args))
}

// stubbedChain lowers jest.spyOn(o, "m").mockReturnValue(1) and its like.
func (r *reader) stubbedChain(first, last link, n *lower.Node) *tree.Node {
	behaviour := tree.Call(tree.Name("behave"), r.List(last.args())...)
	owner := r.At(n, "function/object")
	value := owner
	var body []*tree.Node
	if owner.Is(tree.KindBlock) && len(owner.Kids) > 0 {
		body, value = owner.Kids[:len(owner.Kids)-1], owner.Kids[len(owner.Kids)-1]
	}
	switch args := r.List(first.args()); {
	case first.name == "spyOn" && len(args) > 1:
		body = append(body, tree.Mock(args[0], args[1]).At(n.Span))
	case first.name == "mocked" && len(args) > 0 && args[0].Dotted() != "":
		body = append(body, tree.Mock(nil, tree.String(args[0].Dotted())).At(n.Span))
	}
	return tree.Block(append(body, behaviour, value)...)
}

// stubbing lowers total.mockReturnValue(1), on what a mocked module exports.
func stubbing(call *tree.Node, n *lower.Node) *tree.Node {
	owner := call.Kid(0).Kid(0)
	if owner.Dotted() == "" || !strings.HasPrefix(call.Kid(0).Text, "mock") {
		return call
	}
	return tree.Block(tree.Mock(nil, tree.String(owner.Dotted())).At(n.Span), call)
}

// mockModule replaces a whole module, or the exports that a factory lists beside
// the real ones.
func mockModule(l link, args []*tree.Node) *tree.Node {
	literal := l.call.Get("arguments/0")
	if literal.Is("call_expression") {
		literal = literal.Get("arguments/0")
	}
	if !literal.Is("string") {
		return nil
	}
	module, factory := tree.String(moduleName(literal)), l.call.Get("arguments/1").Text()
	if strings.Contains(factory, "spy: true") {
		return tree.Nil()
	}
	if !slices.ContainsFunc([]string{"Actual", "riginal", "actual"}, func(word string) bool { return strings.Contains(factory, word) }) {
		return tree.Mock(module, nil)
	}
	var mocks []*tree.Node
	args[1].Walk(func(part *tree.Node) bool {
		if part.Kind == tree.KindPair && !passesThrough(part.Kid(1), part.Kid(0).Text) {
			mocks = append(mocks, tree.Mock(module, part.Kid(0)).At(l.call.Span))
		}
		return part.Kind != tree.KindPair
	})
	return lower.Several(mocks...)
}

// passesThrough reports whether a replacement still calls the export of that name.
func passesThrough(replacement *tree.Node, name string) (found bool) {
	replacement.Walk(func(part *tree.Node) bool {
		found = found || part.Kind == tree.KindMember && part.Text == name
		return !found
	})
	return found
}
