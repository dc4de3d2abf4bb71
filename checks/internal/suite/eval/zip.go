package eval

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (m *machine) zip(lists []*value) ([]turn, bool) {
	lists = m.withResultsListed(lists)
	length := len(lists[0].Args)
	for _, list := range lists {
		if !m.isTable(list) {
			return nil, false
		}
		length = min(length, len(list.Args))
	}
	named := max(0, slices.IndexFunc(lists, func(list *value) bool { return !list.Computed }))
	turns := make([]turn, length)
	for i := range turns {
		parts := make([]*value, len(lists))
		for j, list := range lists {
			parts[j] = list.Args[i]
		}
		turns[i] = turn{suite.NewValue(tree.KindList, "", parts...), parts[named]}
	}
	return turns, true
}

// zipStrict pairs up lists, and asserts that a result is as long as the table beside it.
func (m *machine) zipStrict(n *node, s *scope) *value {
	lists := m.evalAll(n.Kids, s)
	if at := slices.IndexFunc(lists, m.isTable); at >= 0 {
		for _, list := range lists {
			if list.Computed && !m.isTable(list) {
				m.claim(isAsLong(list, lists[at]), s.place(n), m.guards)
			}
		}
	}
	if folded := fold("zip", lists); folded != nil {
		return folded
	}
	return op("zip", lists...)
}

func isAsLong(result, table *value) *value {
	return op("==", op("len", result), number(float64(len(table.Args))))
}

// withResultsListed spells out the items of each result that is known to be as long
// as the table beside it. A shorter one would end the loop early.
func (m *machine) withResultsListed(lists []*value) []*value {
	at := slices.IndexFunc(lists, m.isTable)
	if at < 0 || m.run == nil {
		return lists
	}
	listed := slices.Clone(lists)
	for i, list := range lists {
		if m.isTable(list) || !m.run.established[isAsLong(list, lists[at]).Hash] {
			continue
		}
		items := make([]*value, len(lists[at].Args))
		for j := range items {
			items[j] = suite.NewValue(tree.KindIndex, "", list, number(float64(j)))
		}
		listed[i] = listOf(items...)
	}
	return listed
}
