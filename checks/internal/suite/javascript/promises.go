package javascript

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

const notAwaited = "is not awaited"

// endings are the usual names of the function that ends a test.
var endings = []string{"done", "cb", "callback"}

// isPromise reports whether the assertions in an expression count only if
// something waits for it.
func (r *reader) isPromise(n *lower.Node) bool {
	if n.Is("new_expression") {
		return n.Get("constructor").Text() == "Promise"
	}
	if !n.Is("call_expression", "member_expression") || strings.HasPrefix(n.Text(), "cy.") {
		return false
	}
	if c := r.chainOf(n); c != nil {
		return r.isAsyncChain(c)
	}
	callee := n.Get("function")
	if r.chainOf(callee).is(roleAsync) || callee.Is("parenthesized_expression") && plainValue(callee.Kid(0)) != nil {
		return true
	}
	switch callee.Get("property").Text() {
	case "then", "catch", "finally", "expect":
		return true
	case "end":
		return strings.Contains(callee.Text(), ".expect(")
	case "forEach", "map":
		return plainValue(n.Get("arguments/0")) != nil
	case "all", "race", "any":
		return callee.Get("object").Text() == "Promise"
	}
	return callee.Text() == "waitFor"
}

func (r *reader) isAsyncChain(c *chain) bool {
	switch c.role {
	case roleExpect:
		return c.has("resolves", "rejects", "eventually", "rejected", "rejectedWith", "fulfilled", "poll", "toPass") ||
			r.playwright && pageMatchers[c.last().name]
	case roleAssert, roleStrictAssert, roleChaiAssert:
		return c.has("rejects", "doesNotReject", "isRejected")
	case roleTester:
		return c.has("throwsAsync", "notThrowsAsync")
	default:
		return c.has("step", "waitFor")
	}
}

// continuation lowers then, catch and finally as await and try.
func (r *reader) continuation(n *lower.Node, promise *tree.Node, name string, args []*tree.Node) *tree.Node {
	const caught = "caught error"
	handle := func(body, handler *tree.Node) *tree.Node {
		catch := tree.Catch(caught, nil, tree.Call(handler, tree.Name(caught))).At(n.Span)
		if handler.Is(tree.KindFunc) && !handler.Holds(tree.KindReturn) {
			catch.Kid(1).Kids = slices.Concat([]*tree.Node{tree.Bind(handler.Kid(0), tree.List(tree.Name(caught)))}, handler.Kid(1).Kids)
		}
		return tree.Try(r.expectingError(body, catch), nil, catch)
	}
	first := argument(args, 0)
	switch {
	case name == "finally":
		return tree.Try(tree.Block(promise), tree.Block(tree.Call(first)))
	case name == "catch" && failsAfter(promise) != nil:
		return handle(tree.Block(promise.Kid(0).Kid(1), failsAfter(promise)), first)
	case name == "catch":
		return handle(tree.Block(promise), first)
	case len(args) > 1 && failureIn(first) != nil:
		return handle(tree.Block(promise, failureIn(first)), args[1])
	case len(args) > 1:
		promise = handle(tree.Block(promise), args[1])
	}
	if !first.Is(tree.KindFunc) && (first.Is(tree.KindNil) || first.Dotted() == "done") {
		return promise
	}
	// The block keeps the call from having a place, so that findings quote the assertion.
	return tree.Block(tree.Call(first, promise))
}

// failsAfter returns the failure in `promise.then(() => fail())`, or nil.
func failsAfter(continued *tree.Node) *tree.Node {
	if call := continued.Kid(0); continued.Is(tree.KindBlock) && len(continued.Kids) == 1 && call.Is(tree.KindCall) && len(call.Kids) == 2 {
		return failureIn(call.Kid(0))
	}
	return nil
}

// failureIn returns the body of a function that does nothing but fail, or nil.
func failureIn(function *tree.Node) *tree.Node {
	if only := function.Kid(1).Kid(0); function.Is(tree.KindFunc) && (only.Is(tree.KindFail) || only.Is(tree.KindThrow)) {
		return only
	}
	return nil
}

// later marks a timer whose function runs once the test has ended.
func (r *reader) later(call *tree.Node) *tree.Node {
	if r.waits || r.fakesTime {
		return call
	}
	return tree.Inert("runs after the test has ended", call)
}

// listener makes the assertions of an event's handler depend on the event, unless
// the test waits for them.
func (r *reader) listener(call *tree.Node, n *lower.Node) *tree.Node {
	if handler := call.Kid(2); !r.waits && handler.Is(tree.KindFunc) && handler.Holds(tree.KindAssert) {
		body := handler.Kid(1)
		body.Kids = []*tree.Node{tree.If(tree.Op("emitted", call.Kid(1)), tree.Block(body.Kids...), nil).At(n.Span)}
	}
	return call
}

const responseName = "the response"

func isResponse(n *tree.Node) bool {
	return n.Is(tree.KindBlock) && n.Kid(len(n.Kids)-1).Dotted() == responseName
}

// responseCall lowers supertest's expect and end.
func responseCall(n *lower.Node, request *tree.Node, name string, args []*tree.Node) *tree.Node {
	response := tree.Name(responseName)
	body := []*tree.Node{tree.Bind(response, request)}
	if isResponse(request) {
		body = request.Kids[:len(request.Kids)-1]
	}
	place := n.Get("function/property").Span
	place.End = n.End
	check := func(part, expected *tree.Node) {
		condition := tree.Op("==", part, expected)
		if isPattern(expected) {
			condition = tree.Op("matches", part, expected)
		}
		body = append(body, tree.Assert(condition).At(place))
	}
	var ending *tree.Node
	if last := argument(args, max(0, len(args)-1)); name == "end" || slices.Contains(endings, last.Dotted()) || len(args) > 1 && last.Is(tree.KindFunc) {
		ending, args = last, args[:max(0, len(args)-1)]
	}
	if first := argument(args, 0); isStatus(first, len(args)) {
		check(tree.Member(response, "status"), first)
		args = args[1:]
	}
	switch first := argument(args, 0); {
	case first == nil:
	case len(args) > 1 && first.Is(tree.KindString):
		check(tree.Member(tree.Member(response, "headers"), strings.ToLower(first.Text)), args[1])
	case len(args) > 1:
		check(tree.Index(tree.Member(response, "headers"), first), args[1])
	case first.Is(tree.KindFunc):
		body = append(body, tree.Call(first, response))
	case first.Is(tree.KindString) || isPattern(first):
		check(tree.Member(response, "text"), first)
	default:
		check(tree.Member(response, "body"), first)
	}
	if ending.Is(tree.KindFunc) && !usesError(n.Get("arguments/-1")) {
		body = []*tree.Node{body[0], tree.Inert("has its failure ignored", body[1:]...)}
	}
	if ending.Is(tree.KindFunc) {
		body = append(body, tree.Call(ending, tree.Op("failure"), response))
	}
	return tree.Block(append(body, response)...)
}

func isStatus(n *tree.Node, arguments int) bool {
	if n.Is(tree.KindName) || n.Is(tree.KindMember) {
		name := strings.ToLower(n.Dotted())
		return strings.Contains(name, "status") || strings.Contains(name, "code")
	}
	return n.Is(tree.KindNumber) || arguments > 1 && n.Is(tree.KindList)
}

// usesError reports whether a callback reads its first parameter.
func usesError(callback *lower.Node) (used bool) {
	name := patternOf(callback.Get("parameters").Kid(0)).Text() + callback.Get("parameter").Text()
	callback.Get("body").Walk(func(n *lower.Node) bool {
		used = used || n.Is("identifier") && n.Text() == name
		return !used
	})
	return used
}
