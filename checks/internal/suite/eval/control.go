package eval

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// guard is a condition that holds at the current node.
type guard struct {
	suite.Guard
	// until is the kind of exit that the guard comes from.
	until flow
}

// arm is the outcome of one side of a branch whose condition is unknown.
type arm struct {
	value  *value
	flow   flow
	failed bool
	// exits are the guards that exits inside it put on what follows.
	exits []guard
	exit  suite.Place
}

type forked struct{ then, otherwise *value }

func (m *machine) branch(n *node, s *scope) *value {
	condition := m.eval(n.Kid(0), s)
	if holds, known := m.decide(condition); known && holds {
		return m.eval(n.Kid(1), s)
	} else if known {
		return m.eval(n.Kid(2), s)
	}
	values := m.fork(condition, s.place(n), n.Kid(1), n.Kid(2), s)
	return choose(condition, values.then, values.otherwise)
}

// decide is truth, with what a table's rows settle.
func (m *machine) decide(condition *value) (holds, known bool) {
	if holds, known = truth(condition); known {
		return holds, known
	}
	if m.language.EmptyIsFalse && m.readable(condition) {
		return len(condition.Args) > 0, true
	}
	if (condition.IsOp("==") || condition.IsOp("!=")) && len(condition.Args) == 2 {
		equal, known := m.compareFields(condition.Args[0], condition.Args[1])
		return equal == condition.IsOp("=="), known
	}
	if (condition.IsOp("&&") || condition.IsOp("||")) && len(condition.Args) == 2 {
		first, knownFirst := m.decide(condition.Args[0])
		second, knownSecond := m.decide(condition.Args[1])
		decisive := condition.IsOp("||")
		if knownFirst && first == decisive || knownSecond && second == decisive {
			return decisive, true
		}
		return !decisive, knownFirst && knownSecond
	}
	if condition.IsOp("isType") && len(condition.Args) == 2 {
		return hasType(condition.Args[0], condition.Args[1])
	}
	if condition.IsOp("!") && len(condition.Args) == 1 {
		holds, known = m.decide(condition.Args[0])
		return !holds, known
	}
	return true, m.fixed[condition] && isNamedValue(condition)
}

// compareFields settles how a table's author means a row to branch.
func (m *machine) compareFields(field, other *value) (equal, known bool) {
	if !m.fixed[field] || !isNamedValue(field) {
		return false, false
	}
	return field.Same(other), other.IsScalar() && other.IsZero() || other.Kind == tree.KindName && field.Kind == tree.KindName && other.Module == field.Module && field.Module != ""
}

// fork runs both sides of a branch.
func (m *machine) fork(condition *value, place suite.Place, then, otherwise *node, s *scope) forked {
	mark, opposite := len(m.journal), not(condition)
	first := m.arm(condition, place, then, s)
	second := arm{value: nilValue}
	if otherwise != nil {
		second = m.arm(opposite, place, otherwise, s)
	}
	if len(m.journal) > mark {
		m.blur(mark)
		if otherwise == nil {
			m.noteComplaints(mark, condition, place)
		}
	}
	if first.flow != onward && second.flow != onward {
		m.flow = min(first.flow, second.flow)
	} else {
		m.keepExits(condition, first)
		m.keepExits(opposite, second)
	}
	return forked{first.value, second.value}
}

func (m *machine) arm(condition *value, place suite.Place, body *node, s *scope) arm {
	depth, failed, cutShort := len(m.guards), m.failed, m.frame.cutShort
	m.guards = append(m.guards, guard{Guard: suite.Guard{When: condition, Place: place}})
	m.failed = false
	result := arm{value: m.eval(body, s)}
	result.flow, result.failed, result.exit = m.flow, m.failed, place
	result.exits = slices.Clone(m.guards[depth+1:])
	m.guards, m.flow, m.failed, m.frame.cutShort = m.guards[:depth], onward, failed, cutShort
	return result
}

// keepExits guards what follows a branch with the ways in which it leaves.
func (m *machine) keepExits(condition *value, taken arm) {
	if taken.failed {
		return
	}
	if taken.flow != onward {
		m.guards = append(m.guards, guard{suite.Guard{When: not(condition), Exit: true, Place: taken.exit}, taken.flow})
		return
	}
	for _, inner := range taken.exits {
		inner.When = or(not(condition), inner.When)
		m.guards = append(m.guards, inner)
	}
}

// endTurn drops the guards that last for one turn of a loop, or for the loop.
func (m *machine) endTurn(depth int, upTo flow) {
	kept := slices.DeleteFunc(m.guards[depth:], func(g guard) bool { return g.until <= upTo })
	m.guards = m.guards[:depth+len(kept)]
	if m.flow <= upTo {
		m.flow = onward
	}
}

func (m *machine) loop(n *node, s *scope) {
	if m.countedLoop(n, s) {
		return
	}
	condition := trueValue
	if n.Kid(0) != nil {
		condition = m.eval(n.Kid(0), s)
	}
	if holds, known := truth(condition); !known || holds {
		m.unlessIdle(condition, s.place(n), func() { m.repeat(n.Kid(1), s) })
	}
}

// unlessIdle runs a loop that may make no turn. A check that no turn bears on
// is inside it only so as to depend on that.
func (m *machine) unlessIdle(over *value, place suite.Place, loop func()) {
	checks, steps := m.checkCount(), m.stepCount()
	_, isCounted := turnsOver(over)
	if loop(); m.run == nil || !over.Computed || isCounted || over.Arg(0).IsOp("turn") {
		return
	}
	for i := checks; i < m.checkCount(); i++ {
		check, varies := &m.run.test.Checks[i], false
		for _, v := range []*value{check.Subject, check.Expected} {
			v.Walk(func(part *value) {
				varies = varies || part.Kind == tree.KindOp && slices.Contains([]string{"each", "position", "varying", "either"}, part.Text)
			})
		}
		if !varies && check.After == steps && len(check.Guards) == 0 {
			check.Guards = []suite.Guard{{When: op("turns", over), Place: place}}
		}
	}
}

// repeat runs a body once for any number of turns, so whatever it writes is
// unknown throughout.
func (m *machine) repeat(body *node, s *scope) {
	body.Walk(func(n *node) bool {
		if n.Kind == tree.KindAssign && n.Kid(0).Is(tree.KindName) {
			if v := s.find(n.Kid(0).Text); v != nil && v.value != nil && !v.value.Computed {
				m.set(v, op("varying", v.value))
			}
		}
		return n.Kind != tree.KindFunc
	})
	depth, mark := len(m.guards), len(m.journal)
	m.repeating++
	m.eval(body, s)
	m.repeating--
	m.endTurn(depth, broke)
	m.blur(mark)
}

func (m *machine) throw(n *node, s *scope) {
	if thrown := m.eval(n.Kid(0), s); !m.stubbed || m.isTripwire(thrown) {
		m.fail(s.place(n))
	}
	m.flow, m.frame.exit = returned, s.place(n)
}
