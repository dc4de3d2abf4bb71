package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

const separator = " > "

// group is a file, a class or a describe block.
type group struct {
	parent *group
	// marks holds the group's name and the markers that its tests inherit.
	marks suite.Test
	hooks []hook
}

type hook struct {
	node  *node
	scope *scope
}

// pendingTest waits for the end of its file, when every hook is known.
type pendingTest struct {
	node  *node
	scope *scope
	// heir is the class that inherits the test, if any.
	heir    *scope
	group   *group
	title   string
	row     *row
	guards  []guard
	extents []suite.Extent
}

// run is the state of the test being evaluated.
type run struct {
	test *suite.Test
	// scope holds what hooks and helpers share with the test.
	scope   *scope
	history uint64
	// established holds the hashes of the conditions asserted so far.
	established map[uint64]bool
	// volatile holds what callbacks write to variables. They may do so again
	// after the test has reset one.
	volatile map[*variable]*value
	// floor is the number of guards around the current callback. A failure inside
	// it says that it is never called, and nothing about them.
	floor       int
	lastFailure *value
	hasChildren bool
	// complaints holds the conditions under which a list or a flag has left its first value.
	complaints map[*value][]suite.Guard
	refusals   []refusal
	// written is the last call that made a file hold a result.
	written *value
}

func (m *machine) runFile(name string, file *tree.File) {
	if m.language.Ambient != nil {
		for _, other := range slices.Backward(m.language.Ambient(name, "")) {
			m.adoptHooks(other, name)
		}
	}
	if m.language.Discovers != nil && !m.language.Discovers(name) {
		m.skip(suite.Place{Path: name})
	}
	s := &scope{path: name}
	m.modules[name] = s
	m.hoistConstants(file.Body, s)
	m.block(file.Body, s)
	for _, pending := range withoutOverridden(m.pending) {
		m.runTest(pending)
	}
}

func (m *machine) adoptHooks(from, into string) {
	if from == into || m.module(from) == nil {
		return
	}
	for _, n := range m.load(from).Body {
		if n.Is(tree.KindHook) || n.Is(tree.KindMock) {
			m.eval(n, m.module(from))
		}
	}
}

func (m *machine) title(n *node, s *scope) string {
	if n.Is(tree.KindString) {
		return n.Text
	}
	title := m.constant(n, s)
	if title.Kind == tree.KindString {
		return title.Text
	}
	if title == nilValue || m.row != nil {
		return ""
	}
	return title.String()
}

func join(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + separator + inner
}

func (m *machine) enterGroup(n *node, s *scope) {
	if n.Kid(0) == nil && n.Text != "" || m.run != nil && n.Text != "" {
		return
	}
	if m.run != nil {
		m.test(n, s)
		return
	}
	m.group = &group{parent: m.group, marks: suite.Test{Name: join(m.group.marks.Name, m.title(n.Kid(0), s))}}
	inner := s.child()
	if n.Text != "" {
		m.hoistConstants(n.Kid(1).Kids, inner)
	}
	m.inFrame(nil, suite.Place{}, func() *value { return m.block(n.Kid(1).Kids, inner) })
	m.group = m.group.parent
}

func (m *machine) test(n *node, s *scope) {
	title := m.title(n.Kid(0), s)
	if site := m.frame.site; n.Line == 0 && site.Line > 0 {
		// A test that a runner's alias declares is where the alias is called.
		placed := *n
		placed.Span, n, s = site.Span, &placed, &scope{parent: s, path: site.Path}
	}
	if m.run == nil && m.inVariants(n, s) {
		return
	}
	if m.run == nil {
		m.pending = append(m.pending, pendingTest{node: n, scope: s, group: m.group, title: title, row: m.row, guards: slices.Clone(m.guards), extents: m.extents})
		return
	}
	parent := m.run.test
	name, place := join(parent.Name, title), s.place(n)
	if m.row != nil && parent.Row {
		// The subtest is the row itself, and is named once.
		place = parent.Place
		if strings.HasSuffix(parent.Name, separator+title) {
			name = parent.Name
		}
	}
	row := m.row
	m.row = nil
	m.inChild(name, place, row != nil, func() { m.body(n, s) })
	m.row = row
}

func (m *machine) runTest(p pendingTest) {
	test := &suite.Test{Name: join(p.group.marks.Name, p.title), Place: p.scope.place(p.node)}
	test.Root = test.Name
	if p.row != nil {
		test.Name, test.Place, test.Row = join(test.Name, p.row.label), p.row.place, true
		if p.row.skipped {
			test.Skips = append(test.Skips, suite.Skip{Place: p.row.place})
		}
	}
	for _, g := range p.guards {
		test.Skips = append(test.Skips, suite.Skip{When: not(g.When), Place: g.Place})
	}
	var hooks []hook
	for g := p.group; g != nil; g = g.parent {
		hooks = slices.Concat(g.hooks, hooks)
		test.Skips, test.Mocks = append(test.Skips, g.marks.Skips...), append(test.Mocks, g.marks.Mocks...)
		test.Tags = append(test.Tags, g.marks.Tags...)
		if g.marks.Focus != nil {
			test.Focus = g.marks.Focus
		}
	}
	s, mark := p.scope.child(), len(m.journal)
	m.run = &run{test: test, scope: s, established: map[uint64]bool{}, volatile: map[*variable]*value{}, complaints: map[*value][]suite.Guard{}}
	if p.heir != nil {
		m.run.scope = p.heir.child()
	}
	m.guards, m.flow, m.failed, m.testStart = nil, onward, false, m.spent
	m.group, m.extents = &group{}, p.extents
	if p.row != nil {
		m.decorate(suite.NewValue(tree.KindList, "", p.row.marks...), nilValue, p.row.place)
	}
	m.runHooks(hooks, "before")
	m.body(p.node, s)
	m.runHooks(hooks, "after")
	m.cleanUp()
	m.finish(true)
	m.run = nil
	m.undo(mark)
}

func (m *machine) runHooks(hooks []hook, when string) {
	for _, h := range hooks {
		if h.node.Text == when {
			m.inFrame(nil, suite.Place{}, func() *value { return m.eval(h.node.Kid(0), h.scope) })
		}
	}
}

// body runs a test's own statements.
func (m *machine) body(n *node, s *scope) {
	m.inFrame(nil, suite.Place{}, func() *value {
		m.noteUncalled(m.eval(n.Kid(1), s))
		m.noteExit()
		return nilValue
	})
}

func (m *machine) noteExit() {
	if m.flow != onward && m.frame.cutShort {
		exit := m.frame.exit
		m.run.test.Exit = &exit
	}
}

// inRow runs one turn of a table loop inside a test as a test of its own.
func (m *machine) inRow(turn func()) {
	parent, row := m.run, m.row
	first, cutShort := len(m.tests), m.frame.cutShort
	child := m.inChild(join(parent.test.Name, row.label), row.place, true, func() {
		if row.skipped {
			m.skip(row.place)
		}
		turn()
		m.noteExit()
	})
	m.frame.cutShort = cutShort
	if len(child.test.Checks) > 0 || len(m.tests) > first+1 || child.hasChildren || child.test.Exit != nil || len(child.test.Skips) > len(parent.test.Skips) {
		return
	}
	// The loop only prepares the test.
	m.tests = m.tests[:first]
	parent.test.Steps, parent.test.Mocks, parent.history = child.test.Steps, child.test.Mocks, child.history
}

func (m *machine) inChild(name string, place suite.Place, isRow bool, body func()) *run {
	parent := m.run
	child := *parent
	child.hasChildren, child.established = false, maps.Clone(parent.established)
	child.test = &suite.Test{
		Name: name, Root: parent.test.Root, Place: place, Row: isRow, Focus: parent.test.Focus,
		Skips: slices.Clip(parent.test.Skips), Tags: slices.Clip(parent.test.Tags),
		Mocks: slices.Clip(parent.test.Mocks), Steps: slices.Clip(parent.test.Steps),
	}
	m.run = &child
	failed := m.failed
	body()
	m.finish(false)
	m.run, m.failed = parent, failed
	parent.hasChildren = parent.hasChildren || len(child.test.Checks) > 0 || child.hasChildren || !isRow || m.row == nil
	return &child
}

// finish keeps the running test, unless it is only a shell around others.
func (m *machine) finish(outermost bool) {
	test := m.run.test
	if len(test.Checks) > 0 || !m.run.hasChildren || outermost && test.Exit != nil {
		m.tests = append(m.tests, test)
	}
}

// marks is what a marker at the current node applies to.
func (m *machine) marks() *suite.Test {
	if m.run != nil {
		return m.run.test
	}
	return &m.group.marks
}

func (m *machine) skip(place suite.Place) {
	var when *value
	for _, g := range m.guards {
		if when == nil {
			when = g.When
		} else {
			when = and(when, g.When)
		}
	}
	if m.frame.site.Line > 0 && m.run != nil {
		place = m.frame.site
	}
	marks := m.marks()
	marks.Skips = append(marks.Skips, suite.Skip{When: when, Place: place})
	// A return after a skip is not a second reason.
	m.failed = m.failed || when != nil
}

func (m *machine) tag(name *value, place suite.Place) {
	if m.frame.site.Line > 0 && m.run != nil {
		place = m.frame.site
	}
	marks := m.marks()
	marks.Tags = append(marks.Tags, suite.Tag{Name: name.Text, Place: place})
}

func (m *machine) mock(module, name *value, place suite.Place) {
	mock := suite.Mock{Module: module.Module, Name: name.Text[strings.LastIndexAny(name.Text, ".:#")+1:], Place: place}
	if module.Kind == tree.KindString {
		mock.Module = module.Text
	}
	marks := m.marks()
	marks.Mocks = append(marks.Mocks, mock)
}
