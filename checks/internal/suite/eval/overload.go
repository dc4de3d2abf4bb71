package eval

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// name reads a name, which in some languages calls the function that has it.
func (m *machine) name(n *node, s *scope) *value {
	v := m.read(n.Text, s)
	if target := m.closures[v]; m.language.BareCalls && target != nil && target.node.Text == n.Text && m.canFollow(target) {
		return m.invoke(target, nil, s.place(n))
	}
	return v
}

// isField reports whether what is called is data that was read off a record.
func (m *machine) isField(callee *node, v *value) bool {
	return m.language.Accessors && callee.Is(tree.KindMember) && m.closures[v] == nil && m.classes[v] == nil &&
		(v.Kind != tree.KindMember || v.Text != callee.Text)
}

// overload picks, among functions of one name, the last that takes so many
// arguments. Types are not known, but an overload that calls its own name means another.
func (m *machine) overload(target *closure, args []*value) *closure {
	if target == nil || len(target.overloads) == 0 {
		return target
	}
	given := 0
	for _, arg := range args {
		if arg.Kind != tree.KindPair {
			given++
		}
	}
	for _, function := range slices.Backward(append(slices.Clip(target.overloads), target.node)) {
		if candidate := (&closure{node: function, scope: target.scope}); takes(function, given) && m.canFollow(candidate) {
			return candidate
		}
	}
	return target
}

func takes(function *node, count int) bool {
	least, most := 0, 0
	for _, param := range function.Kid(0).Kids {
		switch {
		case param.Is(tree.KindSpread):
			most = count
		case param.Is(tree.KindPair):
			most++
		default:
			least, most = least+1, most+1
		}
	}
	return least <= count && count <= most
}
