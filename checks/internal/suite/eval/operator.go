package eval

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (m *machine) operator(n *node, s *scope) *value {
	switch n.Text {
	case "&&", "||":
		result := m.eval(n.Kid(0), s)
		for _, next := range n.Kids[min(1, len(n.Kids)):] {
			result = m.shortCircuit(n, result, next, s)
		}
		return result
	case "raises":
		return m.raises(n, s)
	case "error":
		if len(n.Kids) > 0 {
			defer func(outer string) { m.inert = outer }(m.inert)
			m.inert = swallowed
			return op("error", m.attempt(n.Kid(0), s))
		}
	case "watch":
		return op("error", m.attempt(n.Kid(0), s))
	case "later":
		m.cleanUpLater(m.eval(n.Kid(0), s))
		return nilValue
	case "unpacked":
		whole := m.eval(n.Kid(0), s)
		m.noteUnpacked(whole, m.eval(n.Kid(1), s))
		return whole
	case "identity":
		v, marker := m.eval(n.Kid(0), s), m.eval(n.Kid(1), s)
		if holds, known := isSentinel(v, marker); known {
			return boolean(holds)
		}
		return op("is", v, marker)
	case "isFunction":
		return boolean(m.closures[m.eval(n.Kid(0), s)] != nil)
	case "redeclares":
		title := m.title(n.Kid(0), s)
		if m.run == nil && title != "" && m.group.parent == nil {
			m.pending = slices.DeleteFunc(m.pending, func(p pendingTest) bool { return p.title == title && p.group == m.group })
		}
		return nilValue
	case "runAsTest":
		m.runAsTest(m.eval(n.Kid(0), s), s)
		return nilValue
	case "unlessRaising":
		if m.timeline.expectsError {
			return nilValue
		}
		return m.eval(n.Kid(0), s)
	case "tagged":
		m.tag(m.eval(n.Kid(0), s), s.place(n))
		return nilValue
	case "compared":
		if operands := m.evalAll(n.Kids, s); len(operands) > 1 {
			return compared(operands)
		}
	case "readBack":
		return m.readBack(m.eval(n.Kid(0), s))
	case "ref":
		return m.reference(n.Kid(0), s)
	case "zipStrict":
		return m.zipStrict(n, s)
	}
	return m.applyOperator(n, s)
}

// applyOperator evaluates an operator that takes all of its operands as values.
func (m *machine) applyOperator(n *node, s *scope) *value {
	operands := m.evalAll(n.Kids, s)
	// A branch may take an error class to exist; an assertion asks whether it does.
	asksForClass := n == m.asserted && slices.ContainsFunc(operands, namesError)
	if len(operands) == 2 && (n.Text == "==" || n.Text == "!=") && !asksForClass {
		if equal := m.objectsEqual(operands[0], operands[1], s.place(n)); equal != nil && n.Text == "!=" {
			return not(equal)
		} else if equal != nil {
			return equal
		}
	}
	if folded := fold(n.Text, operands); folded != nil {
		return folded
	}
	for _, operand := range operands {
		if operand.Kind == tree.KindFunc {
			m.callBack(operand)
		}
	}
	return op(n.Text, operands...)
}

// shortCircuit evaluates the right side of && or ||, which may be an assertion.
func (m *machine) shortCircuit(n *node, left *value, right *node, s *scope) *value {
	reached, join := left, and
	if m.language.EmptyIsFalse && n.Text == "||" && m.readable(left) && left.IsZero() {
		return m.eval(right, s)
	}
	if n.Text == "||" {
		reached, join = not(left), or
	}
	holds, known := truth(reached)
	if left.IsOp("isType") && !known {
		if is, decided := m.decide(left); decided {
			return m.shortCircuit(n, boolean(is), right, s)
		}
	}
	if known && !holds {
		return left
	} else if known {
		return m.eval(right, s)
	}
	return join(left, m.fork(reached, s.place(n), right, nil, s).then)
}

// reference takes an address, after which a variable's value is unknown.
func (m *machine) reference(target *node, s *scope) *value {
	v := m.eval(target, s)
	if target.Is(tree.KindName) && (v.IsScalar() || v.IsZero()) {
		if variable := s.find(target.Text); variable != nil {
			v = op("written", v)
			m.set(variable, v)
		}
	}
	return v
}

// readBack sees through a golden file that the test always rewrites before reading it.
func (m *machine) readBack(read *value) *value {
	const lookBack = 16
	if m.run == nil || read.Arg(1) == nil {
		return read
	}
	steps := m.run.test.Steps
	for _, step := range slices.Backward(steps[max(0, len(steps)-lookBack):]) {
		if step.Same(read) || read.Args[1].Holds(step.Value) {
			continue
		}
		if step.Arg(0) != nil && step.Args[0].Text == "WriteFile" && step.Arg(1).Same(read.Args[1]) && !step.Guarded && step.Arg(2) != nil && step.Args[2].Computed {
			return suite.NewValue(tree.KindList, "", step.Args[2], nilValue)
		}
		break
	}
	return read
}
