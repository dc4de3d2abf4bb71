package eval

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// A test may note what is wrong in a list or a flag, and assert at the end that it
// noted nothing. That asserts the opposite of each condition for a note.

// noteComplaints remembers, for each list or flag that one branch has just written,
// the conditions under which it has left its first value.
func (m *machine) noteComplaints(mark int, condition *value, place suite.Place) {
	if m.run == nil {
		return
	}
	seen := map[*variable]bool{}
	for _, w := range m.journal[mark:] {
		if w.variable == nil || w.old == nil || seen[w.variable] {
			continue
		}
		seen[w.variable] = true
		earlier, now := m.run.complaints[w.old], w.variable.value
		isFresh := w.old == nilValue && now.Arg(1) != nil && (now.Arg(1).Is(tree.KindList) || isNewError(now.Arg(1))) ||
			w.old.Is(tree.KindNumber) && w.old.IsZero() && now.Arg(1).Same(number(1)) || w.old.Is(tree.KindList) && w.old.IsZero() ||
			w.old.Is(tree.KindBool) && now.Arg(1).Is(tree.KindBool)
		if now.IsOp("either") && (earlier != nil || isFresh) {
			m.run.complaints[now] = append(slices.Clip(earlier), suite.Guard{When: condition, Place: place})
		}
	}
}

// noteGathering does the same for a method that adds to a list in place. What else
// is done to the list leaves it unknown, which a condition of true stands for.
func (m *machine) noteGathering(callee *value) {
	list := callee.Arg(0)
	if m.run == nil || callee.Kind != tree.KindMember || list.Kind != tree.KindList || len(list.Args) > 0 || callee.Text == "join" {
		return
	}
	m.noteAdded(list, callee.Text == "append" || callee.Text == "push" || callee.Text == "add")
}

func (m *machine) noteAdded(list *value, adds bool) {
	complaint := suite.Guard{When: trueValue}
	if last := len(m.guards) - 1; adds && !m.stubbed && last >= 0 && !m.guards[last].When.IsOp("raises") {
		complaint = m.guards[last].Guard
	}
	m.run.complaints[list] = append(m.run.complaints[list], complaint)
}

// noteFiltered does the same for what is left of a table once it is filtered.
func (m *machine) noteFiltered(left, items *value, keeps *closure) {
	if m.run == nil || items.Kind != tree.KindList || !isConstant(items) || len(items.Args) > mostMapped {
		return
	}
	for _, item := range items.Args {
		m.run.complaints[left] = append(m.run.complaints[left], suite.Guard{When: m.invoke(keeps, []*value{item}, suite.Place{}), Place: m.rows[item]})
	}
}

// claimNoComplaints takes apart a claim that such a list or flag still has its
// first value, and reports whether it was one.
func (m *machine) claimNoComplaints(claim suite.Claim, guards []guard) bool {
	complaints := m.run.complaints[claim.Subject]
	if complaints == nil || slices.ContainsFunc(complaints, func(g suite.Guard) bool { return g.When == trueValue }) {
		return false
	}
	startsTrue := claim.Subject.Arg(0).Same(trueValue)
	saysNothing := !claim.Negated && (claim.Relation == suite.Empty || (claim.Relation == suite.Equal || claim.Relation == suite.Below) && claim.Expected.IsZero()) ||
		claim.Negated && claim.Relation == suite.Truthy
	if len(complaints) == 1 && claim.Subject.Arg(0).Same(falseValue) && claim.Relation == suite.Truthy && !claim.Negated {
		m.claim(complaints[0].When, complaints[0].Place, guards) // The flag says that something was found.
		return true
	}
	if startsTrue && (claim.Relation != suite.Truthy || claim.Negated) || !startsTrue && !saysNothing {
		return false
	}
	for _, complaint := range complaints {
		m.claim(not(complaint.When), complaint.Place, guards)
	}
	return true
}
