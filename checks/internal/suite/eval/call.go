package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// closure is a function of the test code.
type closure struct {
	node  *node
	scope *scope
	// overloads are other functions of the same name.
	overloads []*node
	// calledBack is the test in which other code was last taken to call it.
	calledBack *run
}

// frame is one call of a helper, or a test's own body.
type frame struct {
	parent   *frame
	function *node
	depth    int
	// site is the line of the test that the chain of calls started from.
	site suite.Place
	// guards is the number of guards that held on entry.
	guards  int
	results []result
	// exit is the last return, break or continue, and cutShort says that it left
	// something unreached.
	exit     suite.Place
	cutShort bool
}

// result is a value that a function returns under a condition.
type result struct {
	when, value *value
	place       suite.Place
}

func (m *machine) function(n *node, s *scope) *value {
	v := suite.NewValue(tree.KindFunc, "")
	m.closures[v] = &closure{node: n, scope: s}
	return v
}

func (m *machine) call(n *node, s *scope, effect bool) *value {
	m.spent += callCost
	callee, receiver := m.callee(n.Kid(0), s)
	args := m.evalAll(n.Kids[1:], s)
	callee = cmp.Or(m.ownMember(callee, "__call__"), callee)
	if len(args) == 0 && m.isField(n.Kid(0), callee) {
		return callee
	}
	if target := m.overload(m.closures[callee], args); target != nil && m.canFollow(target) {
		if receiver != nil {
			args = append([]*value{receiver}, args...)
		}
		return m.invoke(target, args, s.place(n))
	}
	if callee.IsOp("if") && len(callee.Args) == 3 && callee.Args[1].Kind == tree.KindFunc {
		return m.callEither(callee, args, n, s)
	}
	if class := m.classes[callee]; class != nil && class.node != nil {
		return m.instantiate(class, args, s.place(n))
	}
	if result := m.standardCall(n, callee, args, s); result != nil {
		return result
	}
	call := suite.NewValue(tree.KindCall, "", append([]*value{callee}, args...)...)
	if request := asPlainRequest(callee, args); request != nil {
		call = request
	}
	m.noteDecoder(call)
	if callee.Kind == tree.KindMember {
		m.share(callee.Args[0])
	} else if callee.IsOp("stub") {
		m.share(callee)
	}
	m.step(call, effect)
	if m.noteWritten(call); !m.language.PythonLibrary || !onlyReads(callee, args) {
		m.shareAll(args)
	}
	if effect && soundsLikeAssertion(call) {
		m.check(suite.Claim{Subject: call, Relation: suite.Other}, s.place(n), m.guards)
	}
	return call
}

// callee evaluates what is called. For a method that is declared outside its
// type, it also returns the receiver.
func (m *machine) callee(n *node, s *scope) (function, receiver *value) {
	if n.Is(tree.KindName) {
		return m.read(n.Text, s), nil
	}
	if !n.Is(tree.KindMember) {
		return m.eval(n, s), nil
	}
	owner := m.eval(n.Kid(0), s)
	if owner.Kind == tree.KindRecord && owner.Text != "" && owner.Plain {
		if method := m.lookup(owner.Text+"."+n.Text, s); method != nil {
			return m.force(method), owner
		}
	}
	if member := m.member(owner, n.Text); member != nilValue {
		return member, nil
	}
	return suite.NewValue(tree.KindMember, n.Text, owner), nil
}

// soundsLikeAssertion picks out assertions of libraries that no reader knows.
func soundsLikeAssertion(call *value) bool {
	name := strings.ToLower(call.Args[0].Text)
	starts := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return starts("assert") || call.Arg(1).IsOp("tester") && slices.ContainsFunc([]string{"check", "verify", "expect", "require", "equal"}, starts)
}

func (m *machine) canFollow(target *closure) bool {
	for f := m.frame; f != nil; f = f.parent {
		if f.function == target.node {
			return false
		}
	}
	return m.frame.depth < maxCallDepth && !m.exhausted()
}

func (m *machine) invoke(target *closure, args []*value, site suite.Place) *value {
	s := target.scope.child()
	m.bindParameters(target.node.Kid(0).Kids, args, s)
	return m.inFrame(target.node, site, func() *value { return m.block(target.node.Kid(1).Kids, s) })
}

func (m *machine) bindParameters(params []*node, args []*value, s *scope) {
	named := &value{Args: args}
	positional := slices.DeleteFunc(slices.Clone(args), func(arg *value) bool { return arg.Kind == tree.KindPair })
	for i, param := range params {
		given := nilValue
		switch name := parameterName(param); {
		case param.Is(tree.KindSpread) && param.Kid(0).Is(tree.KindRecord):
			given, param = namedRest(params, args), param.Kid(0).Kid(0)
		case param.Is(tree.KindSpread):
			given, param = suite.NewValue(tree.KindList, "", positional[min(i, len(positional)):]...), param.Kid(0)
		case name != "" && named.Field(name) != nil:
			given = named.Field(name)
		case i < len(positional):
			given = positional[i]
		}
		m.destructure(param, given, s, s.declare)
	}
}

func parameterName(param *node) string {
	if param.Is(tree.KindPair) {
		param = param.Kid(0)
	}
	if param == nil {
		return ""
	}
	return param.Text
}

// inFrame runs a function's body and returns the value of the call.
func (m *machine) inFrame(function *node, site suite.Place, body func() *value) *value {
	f := &frame{parent: m.frame, function: function, depth: m.frame.depth + 1, site: m.frame.site, guards: len(m.guards)}
	if f.site.Line == 0 {
		f.site = site
	}
	outerFlow := m.flow
	m.frame, m.flow = f, onward
	last := body()
	if m.flow == returned && len(f.results) > 0 {
		last, f.results = f.results[len(f.results)-1].value, f.results[:len(f.results)-1]
	}
	for _, earlier := range slices.Backward(f.results) {
		last = choose(earlier.when, earlier.value, last)
	}
	m.frame, m.flow, m.guards = f.parent, outerFlow, m.guards[:f.guards]
	return last
}

func (m *machine) leave(v *value, place suite.Place) {
	m.flow, m.frame.exit = returned, place
	when := trueValue
	for _, g := range m.guards[m.frame.guards:] {
		if !g.Exit {
			when = and(when, g.When)
		}
	}
	// What a helper returns after failing the test is of no account.
	if !m.failed || len(m.guards) == m.frame.guards {
		m.frame.results = append(m.frame.results, result{when, v, place})
	}
}

// callBack runs a function that other code may call, with unknown arguments.
func (m *machine) callBack(function *value) {
	target := m.closures[function]
	if target == nil || m.run == nil || target.calledBack == m.run || !m.canFollow(target) {
		return
	}
	target.calledBack = m.run
	args := make([]*value, len(target.node.Kid(0).Kids))
	for i := range args {
		args[i] = op("argument", number(float64(i)))
	}
	mark, stubbed, failed, floor := len(m.journal), m.stubbed, m.failed, m.run.floor
	m.stubbed, m.run.floor = true, len(m.guards)
	s := target.scope.child()
	m.bindParameters(target.node.Kid(0).Kids, args, s)
	m.inFrame(target.node, suite.Place{}, func() *value {
		last := m.block(target.node.Kid(1).Kids, s)
		for _, returned := range m.frame.results {
			m.handBack(returned.value)
		}
		m.handBack(last)
		m.noteRefusals(function, m.frame.results)
		return last
	})
	m.stubbed, m.failed, m.run.floor = stubbed, failed, floor
	for _, w := range m.journal[mark:] {
		if w.variable != nil && w.old != nil {
			m.run.volatile[w.variable] = w.variable.value
		}
	}
	m.blur(mark)
}

// blur makes the writes since a mark of the journal uncertain.
func (m *machine) blur(mark int) {
	blurred := map[*variable]bool{}
	for _, w := range m.journal[mark:] {
		if w.variable == nil || blurred[w.variable] {
			continue
		}
		blurred[w.variable] = true
		if now := w.variable.value; w.old != nil && !w.old.Same(now) {
			m.share(now)
			m.set(w.variable, either(w.old, now))
		}
	}
}

// either is a value that began as old and may have become now. It keeps only the
// first and the last, however many writes lie between.
func either(old, now *value) *value {
	if old == nilValue && now.IsOp("error") {
		return now // That is nil too when nothing is thrown.
	}
	if old.IsOp("either") {
		old = old.Args[0]
	}
	if now.IsOp("either") {
		now = now.Args[1]
	}
	return op("either", old, now)
}

func (m *machine) step(v *value, effect bool) {
	if m.run == nil {
		return
	}
	m.run.test.Steps = append(m.run.test.Steps, suite.Step{Value: v, Effect: effect, Guarded: len(m.guards) > 0})
	if effect {
		m.run.history = suite.Mix(m.run.history, v.Hash)
	}
}

// handBack gives other code what a callback returns, which is an input of the test.
func (m *machine) handBack(v *value) {
	if m.share(v); v.Kind > tree.KindBool && v.Kind != tree.KindCall && v.Kind != tree.KindFunc {
		m.step(op("returns", v), true)
	}
}
