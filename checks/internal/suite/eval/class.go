package eval

import (
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// class is a class of the test code, an instance of one, or an imported module.
type class struct {
	// node is nil for a module, and from is then the file that imports it.
	node *node
	from string
	// home is the scope around the class, and members the one inside it.
	home, members *scope
	instance      bool
	including     bool
}

func (m *machine) class(n *node, home *scope) *value {
	v := suite.NewValue(tree.KindName, n.Text)
	members := home.child()
	m.hoistConstants(n.Kid(1).Kids, members)
	m.classes[v] = &class{node: n, home: home, members: members}
	return v
}

func (m *machine) instantiate(of *class, args []*value) *value {
	m.shareAll(args)
	v := op("new", args...)
	m.classes[v] = &class{node: of.node, home: of.home, members: of.members, instance: true}
	return v
}

// classMember returns nil for a member whose value is not known.
func (m *machine) classMember(c *class, owner *value, name string) *value {
	if c.node == nil {
		return m.imported(c.from, owner.Module, name)
	}
	member := c.members.variables[name]
	if member == nil || c.instance && !member.declaration.Is(tree.KindFunc) {
		return nil
	}
	return m.force(member)
}

// include runs the body of a base class as part of the current group.
func (m *machine) include(n *node, s *scope) {
	base := m.classes[m.eval(n.Kid(0), s)]
	if base == nil || base.node == nil || base.including {
		return
	}
	base.including = true
	inherited := base.home.child()
	first := len(m.pending)
	m.block(base.node.Kid(1).Kids, inherited)
	base.including = false
	for name, member := range inherited.variables {
		if own := s.variables[name]; own != nil {
			inherited.variables[name] = own
		} else {
			s.put(name, member)
		}
	}
	for i := range m.pending[first:] {
		m.pending[first+i].heir = s
	}
}
