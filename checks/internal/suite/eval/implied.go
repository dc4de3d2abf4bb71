package eval

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// noteUnpacked remembers that a test fails unless a result has a number of items.
func (m *machine) noteUnpacked(whole, count *value) {
	if m.run == nil || !whole.Computed || whole.Kind == tree.KindList {
		return
	}
	if m.timeline.unpacked == nil {
		m.timeline.unpacked = map[*value]*value{}
	}
	m.timeline.unpacked[whole] = count
}

// checkUnpacked adds that to the first check of one of the items.
func (m *machine) checkUnpacked(item suite.Check) {
	whole := item.Subject
	for whole.Is(tree.KindMember) || whole.Is(tree.KindIndex) {
		if whole = whole.Args[0]; m.timeline.unpacked[whole] != nil {
			item.Claim = suite.Claim{Subject: op("len", whole), Relation: suite.Equal, Expected: m.timeline.unpacked[whole]}
			item.Incidental = true
			m.run.test.Checks = append(m.run.test.Checks, item)
			delete(m.timeline.unpacked, whole)
		}
	}
}

// withErrorCaught takes apart a condition on what a helper returns from a handler,
// which is nil when nothing is thrown. It returns nil for any other condition.
func withErrorCaught(condition *value) *value {
	var caught *value
	for part := condition.Arg(0); part != nil && caught == nil; part = part.Arg(0) {
		if part.IsOp("if") && part.Arg(0).IsOp("raises") && part.Arg(2) == nilValue {
			caught = part
		}
	}
	isThere := condition.IsOp("!=") && condition.Arg(1) == nilValue
	if caught == nil || !isThere && (condition.Arg(1) == nilValue || !slices.Contains([]string{"==", "contains", "prefix", "suffix", "matches", "isType"}, condition.Text)) {
		return nil
	}
	if isThere && condition.Args[0] == caught {
		return caught.Args[0]
	}
	return and(caught.Args[0], withFirst(condition, caught, caught.Args[1]))
}

// withFirst replaces a value that is reached through first operands.
func withFirst(v, old, now *value) *value {
	if v == old {
		return now
	}
	first := withFirst(v.Args[0], old, now)
	if v.IsOp("text") && first.IsOp("error") {
		return op("message", first)
	}
	return suite.NewValue(v.Kind, v.Text, append([]*value{first}, v.Args[1:]...)...)
}
