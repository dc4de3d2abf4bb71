package eval

import (
	"slices"
	"strconv"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// spreadFields is what spreading a value into a record gives: a list's items go by their positions.
func (m *machine) spreadFields(v *value) *value {
	if v.Kind != tree.KindList || !isLiteral(v) {
		return v
	}
	fields := make([]*value, len(v.Args))
	for i, item := range v.Args {
		fields[i] = suite.NewValue(tree.KindPair, "", suite.NewValue(tree.KindString, strconv.Itoa(i)), item)
		m.rows[fields[i]] = m.rows[item]
	}
	return recordOf(fields...)
}

// runModule declares the tests and hooks at the top of a module that is loaded
// for what it does. A file that the runner finds by itself is left to that.
func (m *machine) runModule(from, module string) {
	if m.run != nil || m.language.Resolve == nil {
		return
	}
	for _, name := range m.language.Resolve(from, module) {
		s := m.module(name)
		if s == nil {
			continue
		}
		if file := m.load(name); file != nil && !m.ran[name] && !suite.IsNamedAsTest(name) && len(file.Inline) == 0 {
			m.ran[name] = true
			for _, n := range file.Body {
				if !n.Is(tree.KindIf) || n.Kid(0).Text != "unlisted" {
					m.forEffect(n, s)
				}
			}
		}
		return
	}
}

// noteUncalled reads the checks of a function that a test builds and then drops.
func (m *machine) noteUncalled(dropped *value) {
	if target := m.closures[dropped]; target != nil && len(m.run.test.Checks) == 0 && target.node.Text == "" && asserts(target.node) {
		defer func(outer string) { m.inert = outer }(m.inert)
		m.inert = "is in a function that nothing calls"
		m.callBack(dropped)
	}
}

// asPlainRequest writes a request of a supertest agent, whose settings come
// first, as one that is made without an agent. It returns nil for any other call.
func asPlainRequest(callee *value, args []*value) *value {
	call := func(callee *value, args []*value) *value {
		return suite.NewValue(tree.KindCall, "", append([]*value{callee}, args...)...)
	}
	if callee.Kind != tree.KindMember || !httpMethods[callee.Text] {
		return nil
	}
	var settings []*value
	agent := callee.Args[0]
	for ; agent.Kind == tree.KindCall && agent.Args[0].Kind == tree.KindMember && agentSettings[agent.Args[0].Text]; agent = agent.Args[0].Args[0] {
		settings = append(settings, agent)
	}
	if agent.Kind != tree.KindCall || agent.Args[0].Module != "supertest" {
		return nil
	}
	library := suite.NewValue(tree.KindName, "request")
	library.Module = "supertest"
	request := call(suite.NewValue(tree.KindMember, callee.Text, call(library, agent.Args[1:])), args)
	for _, setting := range slices.Backward(settings) {
		request = call(suite.NewValue(tree.KindMember, setting.Args[0].Text, request), setting.Args[1:])
	}
	return request
}

var (
	httpMethods   = wordSet("get post put patch delete del head options")
	agentSettings = wordSet("set auth type accept query")
)

// namedErrorType reads a comparison of an error's name or constructor as a claim about its type.
func namedErrorType(part, expected *value) (claim suite.Claim, found bool) {
	if part.Kind == tree.KindMember && part.Text == "name" && part.Args[0].Kind == tree.KindMember && part.Args[0].Text == "constructor" {
		part = suite.NewValue(tree.KindMember, "name", part.Args[0].Args[0])
	}
	found = part.Kind == tree.KindMember && part.Args[0].IsOp("error") &&
		(part.Text == "name" && expected.Kind == tree.KindString || part.Text == "constructor" && expected.Kind == tree.KindName)
	if found {
		claim = suite.Claim{Subject: part.Args[0], Relation: suite.IsType, Expected: suite.NewValue(tree.KindName, expected.Text)}
	}
	return claim, found
}

// isOnUnwiredMock reports whether a claim is about the calls of a mock that no code is given.
func isOnUnwiredMock(claim suite.Claim) bool {
	calls := claim.Subject
	for calls.IsOp("len") {
		calls = calls.Arg(0)
	}
	return calls.IsOp("calls") && calls.Arg(0).IsOp("stub") && slices.ContainsFunc(calls.Args[0].Args, func(part *value) bool { return part.IsOp("unwired") })
}

// isOnTwinMock reports whether a claim is about the calls of a mock, while the
// code was given only another that the same line made.
func isOnTwinMock(claim suite.Claim, steps []suite.Step) bool {
	const mostSteps = 64
	calls := claim.Subject
	if calls.IsOp("len") {
		calls = calls.Arg(0)
	}
	mock := calls.Arg(0)
	if !calls.IsOp("calls") || !mock.IsOp("stub") || !mock.Arg(0).Is(tree.KindName) || len(steps) > mostSteps {
		return false
	}
	var given, twinGiven bool
	for _, step := range steps {
		step.Walk(func(part *value) {
			given = given || part == mock
			twinGiven = twinGiven || part.Same(mock) && step.Arg(0) != nil && !step.Args[0].Holds(mock)
		})
	}
	return twinGiven && !given
}
