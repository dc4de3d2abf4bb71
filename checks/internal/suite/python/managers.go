package python

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// A context manager is lowered to a function of the block that it runs.
const blockName = "with block"

func (r *reader) with(n *lower.Node) *tree.Node {
	items := n.Get("with_clause").Kids()
	for _, item := range items {
		if pair := item.Get("as_pattern"); pair != nil && expectsError(r.dotted(pair.Get("0/function"))) {
			r.errors[pair.Kid(1).Text()] = true
		}
	}
	body := r.Under(n, "body")
	for _, item := range slices.Backward(items) {
		manager, target := item.Kid(0), (*tree.Node)(nil)
		if manager.Is("as_pattern") {
			manager, target = manager.Kid(0), r.At(manager, "1")
		}
		body = r.managed(manager, target, body, n.Span)
	}
	return lower.Several(body...)
}

func expectsError(callee string) bool {
	return callee == "pytest.raises" || strings.HasPrefix(lastPart(callee), "assertRaises")
}

func (r *reader) managed(manager *lower.Node, target *tree.Node, body []*tree.Node, place tree.Span) []*tree.Node {
	bound := func(value *tree.Node) *tree.Node {
		if target == nil {
			return value
		}
		return r.assign(target, value)
	}
	callee := r.dotted(manager.Get("function"))
	switch name := lastPart(callee); {
	case expectsError(callee):
		live, dead := splitAtError(body)
		expected := tree.Assert(raises(callee, r.arguments(manager), tree.Func("", nil, live...))).At(place)
		return []*tree.Node{bound(expected), tree.Inert("comes after the expected error", dead...)}
	case observers[name] != "":
		return append(observed(name, r.arguments(manager), tree.Func("", nil, body...), manager.Span), bound(observation))
	case callee == "contextlib.suppress":
		return []*tree.Node{tree.Try(tree.Block(body...), nil, tree.Catch("", r.arguments(manager).positional)).At(place)}
	case name == "subTest" || callee == "subtests.test" || callee == "contextlib.nullcontext":
		return body
	}
	value := r.Lower(manager)
	nameStub(value, target.Dotted())
	mayBeOwn := value.Is(tree.KindName) || value.Is(tree.KindIf) || value.Is(tree.KindMember) || value.Is(tree.KindIndex) || value.Is(tree.KindCall) && value.Kid(0).Is(tree.KindName) && callee != "open"
	if !mayBeOwn || jumps(body) {
		return append([]*tree.Node{bound(value)}, body...)
	}
	entered := tree.Name("entered value")
	if live, dead := splitAtError(body); len(dead) > 0 {
		body = append(slices.Clip(live), tree.UnlessRaising(dead...))
	}
	return []*tree.Node{tree.Op("within", value, tree.Func("", []*tree.Node{entered}, append([]*tree.Node{bound(entered)}, body...)...)).At(manager.Span)}
}

// jumps reports whether a block may leave its function or a loop around it.
func jumps(body []*tree.Node) (found bool) {
	tree.Block(body...).Walk(func(n *tree.Node) bool {
		found = found || n.Kind == tree.KindReturn || n.Kind == tree.KindBreak || n.Kind == tree.KindContinue
		return !found && n.Kind != tree.KindFunc
	})
	return found
}

// splitAtError cuts off the assertions at the end of a block that must raise.
// Whichever statement before them does, they are never reached.
func splitAtError(body []*tree.Node) (live, dead []*tree.Node) {
	end := len(body)
	for end > 1 && (body[end-1].Is(tree.KindAssert) || body[end-1].Is(tree.KindCall) && strings.HasPrefix(tree.Disown(body[end-1].Kid(0).Text), "assert")) {
		end--
	}
	return body[:end], body[end:]
}

func raises(callee string, args arguments, action *tree.Node) *tree.Node {
	message := args.get(-1, "match", "expected_regex")
	if callee != "pytest.raises" && lastPart(callee) != "assertRaises" {
		message = args.get(1, "expected_regex", "expected_message")
	}
	if lastPart(callee) != "assertRaisesMessage" {
		message = pattern(message)
	}
	return tree.Op("raises", action, args.get(0, "expected_exception"), message)
}

// pattern marks a text as a regular expression, unless it was escaped.
func pattern(expression *tree.Node) *tree.Node {
	switch {
	case expression == nil:
		return nil
	case expression.Is(tree.KindOp) && expression.Text == "escaped":
		return expression.Kid(0)
	case expression.Is(tree.KindOp) && expression.Text == "regex", expression.Is(tree.KindString) && !strings.ContainsAny(expression.Text, `\^$*+?|[(`):
		return expression
	}
	return tree.Op("regex", expression)
}

// searches is the condition that a pattern is found in a text.
func searches(subject, expression *tree.Node) *tree.Node {
	if expression = pattern(expression); expression.Is(tree.KindOp) && expression.Text == "regex" {
		return tree.Op("matches", subject, expression)
	}
	return tree.Op("contains", subject, expression)
}

// observation holds what a block warned or logged.
var observation = tree.Name("observed output")

// observed asserts that an action warns or logs.
func observed(name string, args arguments, action *tree.Node, place tree.Span) []*tree.Node {
	seen, class := observation, args.get(0, "expected_warning", "logger")
	condition := tree.Op("isType", seen, class)
	switch {
	case name == "assertNoLogs":
		condition = tree.Op("empty", seen)
	case name == "deprecated_call":
		condition = tree.Op("isType", seen, tree.Name("DeprecationWarning"))
	case class == nil || name == "assertLogs" || class.Dotted() == "Warning":
		condition = tree.Not(tree.Op("empty", seen))
	}
	checks := []*tree.Node{tree.Bind(seen, tree.Op(observers[name], tree.Op("watch", action))), tree.Assert(condition).At(place)}
	message := args.get(-1, "match")
	if name == "assertWarnsRegex" {
		message = args.get(1, "expected_regex")
	}
	if message != nil {
		checks = append(checks, tree.Assert(searches(tree.Op("message", seen), message)).At(place))
	}
	return checks
}

// expectation lowers raises or warns outside a with statement: either it is given
// the function to call, or it is a manager that is passed around.
func expectation(callee string, args arguments, place tree.Span) *tree.Node {
	own := 1
	if name := lastPart(callee); strings.Contains(name, "Regex") || strings.HasSuffix(name, "Message") {
		own = 2
	}
	action := tree.Call(tree.Name(blockName))
	if len(args.positional) > own {
		action = tree.Call(args.positional[own], slices.Concat(args.positional[own+1:], args.named)...)
	} else if expectsError(callee) {
		action = tree.Inert("comes after the expected error", action)
	}
	checks := []*tree.Node{tree.Assert(raises(callee, args, action)).At(place)}
	if !expectsError(callee) {
		checks = observed(lastPart(callee), args, action, place)
	}
	if len(args.positional) > own {
		return tree.Block(checks...)
	}
	return tree.Func("", []*tree.Node{tree.Name(blockName)}, checks...)
}
