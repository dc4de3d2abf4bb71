package eval

import (
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// transform maps or filters a list.
func (m *machine) transform(name string, items, function *value) *value {
	target := m.closures[function]
	if target == nil && (m.data.cells[items.Arg(0)] != "" || name == "mapped" && items.Kind == tree.KindList && isConstant(items)) {
		target = m.closures[m.applied(function)]
	}
	if target == nil || !m.canFollow(target) {
		return op(name, items, function)
	}
	if results, known := m.transformEach(name, items, target); known {
		return suite.NewValue(tree.KindList, "", results...)
	}
	item, mark := unknownItem(items), len(m.journal)
	result := m.invoke(target, []*value{item}, suite.Place{})
	m.blur(mark)
	if holds, known := truth(result); name == "filtered" && known && !holds {
		return suite.NewValue(tree.KindList, "")
	}
	if name == "mapped" && result.Same(item) {
		return items
	}
	v := op(name, items, result)
	if name == "filtered" {
		m.noteFiltered(v, items, target)
	} else if m.run != nil {
		m.run.complaints[v] = m.run.complaints[items]
	}
	return v
}

func (m *machine) transformEach(name string, items *value, target *closure) (results []*value, known bool) {
	if !m.readable(items) && (items.Kind != tree.KindOp || !isLiteral(items.Arg(0))) {
		return nil, false
	}
	turns, known := m.turns(items)
	if !known || len(turns) > mostMapped {
		return nil, false
	}
	for i, t := range turns {
		result := m.invoke(target, []*value{t.bound, number(float64(i))}, suite.Place{})
		holds, known := truth(result)
		switch {
		case m.exhausted(), name == "filtered" && !known:
			return nil, false
		case name == "mapped":
			if _, placed := m.rows[result]; (!placed || m.data.cells[t.item] != "") && result != nilValue {
				m.rows[result] = m.rows[t.item]
			}
			results = append(results, result)
		case holds:
			results = append(results, t.bound)
		}
	}
	return results, true
}

// quantify says that all, or some, of a list's items hold. A condition on every
// item is the same claim as a loop that asserts it.
func quantify(all bool, items *value) *value {
	if items.Kind == tree.KindList && isLiteral(items) {
		result, join := boolean(all), or
		if all {
			join = and
		}
		for _, item := range items.Args {
			result = join(result, item)
		}
		return result
	}
	condition := op("each", items)
	if items.IsOp("mapped") {
		condition = items.Args[1]
	}
	if limit := loopLimit(items.Arg(0)); all && limit != nil && items.IsOp("mapped") {
		return op("given", limit, condition)
	}
	if all {
		return condition
	}
	return or(condition, op("other", op("each", items)))
}
