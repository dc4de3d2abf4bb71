package eval

import (
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

type (
	value = suite.Value
	node  = tree.Node
)

const (
	// Past these budgets of nodes, tables are no longer unrolled nor helpers
	// followed. They stay in the model as unknowns, so a change to one is seen.
	testBudget = 500_000
	fileBudget = 5_000_000

	// A call and a table's turn weigh as much as several nodes.
	callCost, turnCost = 5, 20

	maxCallDepth = 12
)

// flow is how the last node ended.
type flow int

const (
	onward flow = iota
	continued
	broke
	returned
)

// machine evaluates one file.
type machine struct {
	workspace *Workspace
	language  *suite.Language
	err       error

	modules  map[string]*scope
	closures map[*value]*closure
	classes  map[*value]*class
	// rows maps the items of list literals to where they are written.
	rows map[*value]suite.Place
	// fixed holds table rows, whose fields are read off even once they are shared.
	fixed map[*value]bool
	// ran holds the modules whose top level has run, and recorders the lists that fakes fill.
	ran       map[string]bool
	recorders map[*value]*recorder
	// path is the file of tests, and data what is known of the data files that it loads.
	path string
	data stored
	// extents say how much input the current checks are tried on.
	extents  []suite.Extent
	timeline timeline
	// journal undoes writes, so that no test sees another's.
	journal []write

	group   *group
	pending []pendingTest
	tests   []*suite.Test

	// run is the test being evaluated, or nil between tests.
	run *run
	// row is the table row that the next test belongs to.
	row *row

	flow   flow
	frame  *frame
	guards []guard
	// repeating counts the loops around the current node whose turns are not known.
	repeating int
	// asserted is the condition of the assertion being evaluated, less any negation.
	asserted *node
	// failed says that the innermost branch fails the test.
	failed bool
	// inert says why an assertion here could not fail the test.
	inert string
	// stubbed says that a throw here is a stand-in's behaviour, not a failure.
	stubbed bool

	spent, testStart int
}

func newMachine(workspace *Workspace, language *suite.Language, path string, plainData map[string]bool) *machine {
	return &machine{
		workspace: workspace,
		language:  language,
		path:      path,
		data:      newStored(plainData),
		modules:   map[string]*scope{},
		closures:  map[*value]*closure{},
		classes:   map[*value]*class{},
		rows:      map[*value]suite.Place{},
		fixed:     map[*value]bool{},
		ran:       map[string]bool{},
		recorders: map[*value]*recorder{},
		frame:     &frame{},
		group:     &group{},
	}
}

func (m *machine) exhausted() bool {
	return m.spent-m.testStart > testBudget || m.spent > fileBudget
}

// eval returns the value of a node, which is never nil.
func (m *machine) eval(n *node, s *scope) *value {
	if n == nil {
		return nilValue
	}
	m.spent++
	switch n.Kind {
	case tree.KindNil:
		return nilValue
	case tree.KindBool, tree.KindString:
		return suite.NewValue(n.Kind, n.Text)
	case tree.KindNumber:
		return suite.ParseNumber(n.Text)
	case tree.KindName:
		return m.name(n, s)
	case tree.KindMember:
		return m.member(m.eval(n.Kid(0), s), n.Text)
	case tree.KindIndex:
		return m.index(m.eval(n.Kid(0), s), m.eval(n.Kid(1), s))
	case tree.KindCall:
		return m.call(n, s, false)
	case tree.KindOp:
		return m.functional(n, s)
	case tree.KindList:
		return m.list(n, s)
	case tree.KindRecord:
		return m.record(n, s)
	case tree.KindPair:
		return suite.NewValue(n.Kind, "", m.eval(n.Kid(0), s), m.eval(n.Kid(1), s))
	case tree.KindSpread:
		return suite.NewValue(n.Kind, "", m.eval(n.Kid(0), s))
	case tree.KindFunc:
		return m.function(n, s)
	case tree.KindBlock:
		return m.block(n.Kids, s.child())
	case tree.KindIf:
		return m.branch(n, s)
	case tree.KindTry:
		return m.try(n, s)
	case tree.KindAssert:
		return m.assert(n, s)
	case tree.KindInert:
		defer func(outer string) { m.inert = outer }(m.inert)
		m.inert = n.Text
		return m.eval(n.Kid(0), s)
	default:
		m.execute(n, s)
		return nilValue
	}
}

// execute runs a node that has no value.
func (m *machine) execute(n *node, s *scope) {
	switch n.Kind {
	case tree.KindBind:
		m.destructure(n.Kid(0), m.eval(n.Kid(1), s), s, s.declare)
	case tree.KindAssign:
		m.assign(n, s)
	case tree.KindEach:
		m.each(n, s)
	case tree.KindLoop:
		m.loop(n, s)
	case tree.KindReturn:
		m.leave(m.eval(n.Kid(0), s), s.place(n))
	case tree.KindBreak:
		m.flow, m.frame.exit = broke, s.place(n)
	case tree.KindContinue:
		m.flow, m.frame.exit = continued, s.place(n)
	case tree.KindThrow:
		m.throw(n, s)
	case tree.KindFail:
		m.fail(s.place(n))
	case tree.KindGroup:
		m.enterGroup(n, s)
	case tree.KindInclude:
		m.include(n, s)
	case tree.KindTest:
		m.test(n, s)
	case tree.KindHook:
		m.group.hooks = append(m.group.hooks, hook{n, s})
	case tree.KindSkip:
		m.skip(s.place(n))
	case tree.KindFocus:
		place := s.place(n)
		m.marks().Focus = &place
	case tree.KindMock:
		m.mock(m.eval(n.Kid(0), s), m.eval(n.Kid(1), s), s.place(n))
	default: // Imports and fixtures are declared when their block starts.
	}
}

// block runs nodes in the given scope.
func (m *machine) block(body []*node, s *scope) *value {
	m.hoist(body, s)
	result := nilValue
	for i, n := range body {
		if n.Is(tree.KindCall) {
			result = m.call(n, s, true)
		} else {
			result = m.eval(n, s)
		}
		if m.flow != onward {
			m.frame.cutShort = m.frame.cutShort || i < len(body)-1
			break
		}
	}
	return result
}

func (m *machine) evalAll(nodes []*node, s *scope) []*value {
	values := make([]*value, 0, len(nodes))
	for _, n := range nodes {
		v := m.eval(n, s)
		if v.Kind == tree.KindSpread && (isLiteral(v.Args[0]) || len(nodes) > 1 && m.isTable(v.Args[0])) {
			values = append(values, v.Args[0].Args...)
		} else {
			values = append(values, v)
		}
	}
	return values
}
