package javascript

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// pluginSubject is what a word of a chai plugin is applied to, and pluginVerdict what it has made of it so far.
func pluginSubject() *tree.Node { return tree.Own("_obj") }
func pluginVerdict() *tree.Node { return tree.Name("plugin verdict") }

// pluginCall lowers what chai offers to its plugins, or returns nil.
func (r *reader) pluginCall(n *lower.Node) *tree.Node {
	callee, args := n.Kid(0), n.Get("arguments").Kids()
	switch name := callee.Get("property").Text(); {
	case callee.Text() == "this.assert" && len(args) > 1 && isInPlugin(n):
		return tree.Assign(pluginVerdict(), tree.Op("&&", pluginVerdict(), r.Lower(args[0])))
	case (name == "flag" || callee.Text() == "flag") && len(args) == 2 && args[0].Is("this") && args[1].Kid(0).Text() == "object":
		return pluginSubject()
	case !addsWord(n):
		return nil
	}
	if args[0].Is("member_expression") {
		args = args[1:] // utils.addMethod takes the prototype first.
	}
	if len(args) < 2 || !args[0].Is("string") {
		return nil
	}
	operands := tree.Spread(tree.Name("operands"))
	r.plugins = append(r.plugins, tree.Func(matcherPrefix+args[0].Kid(0).Text(), []*tree.Node{pluginSubject(), operands},
		tree.Bind(pluginVerdict(), tree.Bool(true)),
		tree.Call(r.Lower(args[1]), operands),
		tree.Return(tree.Record("", tree.Field("pass", pluginVerdict())))))
	return tree.Nil()
}

func addsWord(call *lower.Node) bool {
	name := call.Get("function/property").Text()
	return (name == "addMethod" || name == "addProperty" || name == "addChainableMethod") && call.Get("arguments/1") != nil &&
		(strings.HasSuffix(call.Get("function/object").Text(), "Assertion") || strings.HasSuffix(call.Get("arguments/0").Text(), "Assertion.prototype"))
}

func isInPlugin(n *lower.Node) bool {
	for n != nil && (!n.Is("call_expression") || !addsWord(n)) {
		n = n.Parent()
	}
	return n != nil
}

// pluginProperty asserts a word that is not called, if a plugin defines it.
func (e *expectation) pluginProperty(name string) {
	word := tree.Name(matcherPrefix + name)
	verdict := tree.Op("matcher", word, tree.Op(name, e.subject))
	e.body = append(e.body, tree.If(isHelper(word), tree.Assert(negatedIf(e.negated, verdict)).At(e.place), e.subject))
}

// isHelper asks whether a value is a function of the test code.
func isHelper(n *tree.Node) *tree.Node { return tree.Op("isHelper", n) }
