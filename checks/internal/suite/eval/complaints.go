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
		isFresh := w.old == nilValue && now.Arg(1).Is(tree.KindList) || w.old.Is(tree.KindList) && w.old.IsZero() ||
			w.old.Is(tree.KindBool) && now.Arg(1).Is(tree.KindBool)
		if now.IsOp("either") && (earlier != nil || isFresh) {
			m.run.complaints[now] = append(slices.Clip(earlier), suite.Guard{When: condition, Place: place})
		}
	}
}

// claimNoComplaints takes apart a claim that such a list or flag still has its
// first value, and reports whether it was one.
func (m *machine) claimNoComplaints(claim suite.Claim, guards []guard) bool {
	complaints := m.run.complaints[claim.Subject]
	if complaints == nil {
		return false
	}
	startsTrue := claim.Subject.Args[0].Same(trueValue)
	saysNothing := !claim.Negated && (claim.Relation == suite.Empty || claim.Relation == suite.Equal && claim.Expected.IsZero()) ||
		claim.Negated && claim.Relation == suite.Truthy
	if startsTrue && (claim.Relation != suite.Truthy || claim.Negated) || !startsTrue && !saysNothing {
		return false
	}
	for _, complaint := range complaints {
		m.claim(not(complaint.When), complaint.Place, guards)
	}
	return true
}
