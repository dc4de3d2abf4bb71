package eval

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

const (
	swallowed = "has its failure caught"
	// thrownByTest stands for code that ends by throwing the error that it expects.
	thrownByTest = "thrown by the test"
)

// attempt runs code that is expected to throw, and returns the call that should.
func (m *machine) attempt(n *node, s *scope) *value {
	defer func(stubbed bool) { m.stubbed = stubbed }(m.stubbed)
	m.stubbed = true
	steps := m.stepCount()
	result := m.eval(n, s)
	if target := m.closures[result]; target != nil && m.canFollow(target) {
		result = m.invoke(target, nil, suite.Place{})
	}
	if body := n.Kid(1); n.Is(tree.KindFunc) && len(body.Kids) > 1 && body.Kid(lastIndex(body)).Is(tree.KindThrow) {
		return op(thrownByTest)
	}
	if callee := result.Arg(0); result.Is(tree.KindCall) && callee.Is(tree.KindMember) && callee.Text == "bind" && len(result.Args) > 1 {
		return suite.NewValue(tree.KindCall, "", append([]*value{callee.Args[0]}, result.Args[2:]...)...)
	}
	if result.Computed {
		return result
	}
	return m.lastStep(steps, result)
}

func (m *machine) stepCount() int {
	if m.run == nil {
		return 0
	}
	return len(m.run.test.Steps)
}

func (m *machine) lastStep(since int, otherwise *value) *value {
	if count := m.stepCount(); count > since {
		return m.run.test.Steps[count-1].Value
	}
	return otherwise
}

func (m *machine) raises(n *node, s *scope) *value {
	errorType, message := m.eval(n.Kid(1), s), m.eval(n.Kid(2), s)
	if message.IsOp("wholeMessage") && present(message.Arg(0)) == nil {
		message = nilValue
	}
	if message == nilValue && (errorType.Kind == tree.KindString || errorType.IsOp("regex")) {
		errorType, message = nilValue, errorType
	}
	defer func(outer string) { m.inert = outer }(m.inert)
	if errorType == nilValue || m.catchesAll(errorType) {
		errorType, m.inert = nilValue, swallowed
	} else if m.isBroad(errorType) {
		errorType = nilValue
	}
	checks := m.checkCount()
	defer func(outer bool) { m.timeline.expectsError = outer }(m.timeline.expectsError)
	m.timeline.expectsError = m.inert != swallowed
	thrower := m.attempt(n.Kid(0), s)
	if m.checkCount() > checks {
		switch last := m.run.test.Checks[m.checkCount()-1]; {
		case last.Inert != "" && m.inert == swallowed && last.After == m.stepCount():
			thrower = op("assertion") // What is expected to throw is the last check, not the call in it.
		case thrower.IsScalar():
			thrower = last.Subject // No call is made, so reading the value must throw.
		}
	}
	return op("raises", thrower, errorType, message)
}

func (m *machine) checkCount() int {
	if m.run == nil {
		return 0
	}
	return len(m.run.test.Checks)
}

func (m *machine) catchesAll(errorType *value) bool {
	if errorType.Kind == tree.KindList {
		return slices.ContainsFunc(errorType.Args, m.catchesAll)
	}
	return slices.Contains(m.language.CatchAll, errorType.Text)
}

func (m *machine) isBroad(errorType *value) bool {
	if errorType.Kind == tree.KindList {
		return slices.ContainsFunc(errorType.Args, m.isBroad)
	}
	return slices.Contains(m.language.Broad, errorType.Text)
}

// forgives returns a handler that forgets nearly any error of the code under test, or nil.
func (m *machine) forgives(catches []*node, s *scope) *node {
	for _, catch := range catches {
		if m.isBroad(m.eval(catch.Kid(0), s)) && !passesOn(catch) {
			return catch
		}
	}
	return nil
}

func (m *machine) try(n *node, s *scope) *value {
	body, catches := n.Kid(0), n.Kids[2:]
	// `try { act(); fail() } catch (E) {}` expects act to throw.
	var failure *node
	if last := body.Kid(lastIndex(body)); len(catches) > 0 && body.Is(tree.KindBlock) && alwaysFails(last) && len(body.Kids) > 1 {
		failure, body = last, tree.Block(body.Kids[:len(body.Kids)-1]...)
	}
	outer, steps := m.inert, m.stepCount()
	if m.swallows(catches, s) || leaves(n.Kid(1)) {
		m.inert = swallowed
	}
	depth, forgiving := len(m.guards), m.forgives(catches, s)
	if forgiving != nil && failure == nil {
		m.guards = append(m.guards, guard{Guard: suite.Guard{When: not(op("throws")), Place: s.place(forgiving)}})
	}
	result := m.eval(body, s)
	if m.inert = outer; forgiving != nil && failure == nil {
		m.guards = slices.Delete(m.guards, depth, depth+1)
	}
	thrower, ending := m.lastStep(steps, result), m.flow
	for _, catch := range catches {
		m.flow = onward
		m.catch(catch, thrower, failure, s)
	}
	m.flow = onward
	m.eval(n.Kid(1), s)
	m.flow = max(m.flow, ending)
	return result
}

func lastIndex(n *node) int {
	if n == nil {
		return -1
	}
	return len(n.Kids) - 1
}

func (m *machine) catch(catch *node, thrower *value, failure *node, s *scope) {
	errorType := m.eval(catch.Kid(0), s)
	if len(errorType.Args) == 1 {
		errorType = errorType.Args[0]
	}
	broad := m.isBroad(errorType)
	if errorType.IsZero() || m.catchesAll(errorType) || broad {
		errorType = nilValue
	}
	inner, threw := s.child(), op("raises", thrower, errorType, nilValue)
	inner.declare(catch.Text, op("error", thrower))
	if failure == nil {
		if last := catch.Kid(1).Kid(lastIndex(catch.Kid(1))); !alwaysFails(last) {
			m.fork(threw, s.place(catch), catch.Kid(1), nil, inner)
		}
		return
	}
	if errorType != nilValue || broad || passesOn(catch) || asserts(catch) {
		m.claim(threw, s.place(failure), m.guards)
	}
	m.eval(catch.Kid(1), inner)
	m.flow = onward
}

// swallows reports whether a failed assertion would be caught and forgotten.
func (m *machine) swallows(catches []*node, s *scope) bool {
	for _, catch := range catches {
		if types := m.eval(catch.Kid(0), s); types.IsZero() || m.catchesAll(types) {
			return !passesOn(catch)
		}
	}
	return false
}

// passesOn reports whether a handler throws, fails, or hands the error to a
// callback. To assert that the error is there is not to pass it on.
func passesOn(catch *node) (found bool) {
	catch.Kid(1).Walk(func(n *node) bool {
		switch n.Kind {
		case tree.KindThrow, tree.KindFail:
			found = true
		case tree.KindAssert:
			found = found || alwaysFails(n) || n.Kid(0).Kid(0).Dotted() == catch.Text && n.Kid(0).Kid(1).Is(tree.KindNil) && n.Kid(0).Text != "!="
		case tree.KindCall:
			found = found || slices.Contains([]string{"done", "reject", "next", "cb", "callback"}, n.Kid(0).Dotted()) && len(n.Kids) > 1
		default:
		}
		return !found
	})
	return found
}

func asserts(n *node) (found bool) {
	n.Walk(func(part *node) bool {
		found = found || part.Kind == tree.KindAssert
		return !found
	})
	return found
}

func alwaysFails(n *node) bool {
	if !n.Is(tree.KindAssert) {
		return n.Is(tree.KindFail) || n.Is(tree.KindThrow)
	}
	condition := n.Kid(0)
	if a, b := condition.Kid(0), condition.Kid(1); a.Is(tree.KindBool) && b.Is(tree.KindBool) {
		return a.Text != b.Text && (condition.Text == "==" || condition.Text == "strict")
	}
	return condition.Is(tree.KindBool) && condition.Text == "false"
}

// leaves reports whether a finally block returns, which discards a failure.
func leaves(finally *node) bool {
	return finally.Kid(lastIndex(finally)).Is(tree.KindReturn)
}
