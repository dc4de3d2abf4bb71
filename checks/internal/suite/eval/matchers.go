package eval

import "github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"

// verdict is whether a custom matcher's result says that it passes, or nil if that is not known.
func verdict(result *value) *value {
	if result.IsOp("if") && len(result.Args) == 3 {
		if then, otherwise := verdict(result.Args[1]), verdict(result.Args[2]); then != nil && otherwise != nil {
			if then.Same(trueValue) && otherwise.Same(falseValue) {
				return result.Args[0]
			}
			return choose(result.Args[0], then, otherwise)
		}
	}
	if result.Kind == tree.KindRecord {
		return result.Field("pass")
	}
	return nil
}

// matcher runs a matcher that the test code defines. Any other stays an operator of its name.
func (m *machine) matcher(n *node, s *scope) *value {
	use := n.Kid(1)
	target := m.closures[m.eval(n.Kid(0), s)]
	if target == nil || !m.canFollow(target) {
		return m.eval(use, s)
	}
	operands := m.evalAll(use.Kids, s)
	if passes := verdict(m.invoke(target, operands, s.place(n))); passes != nil {
		return passes
	}
	return op(use.Text, operands...)
}
