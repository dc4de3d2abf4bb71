package eval

import (
	"slices"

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
	v, c := suite.NewValue(tree.KindName, n.Text), &class{node: n, home: home}
	c.members, m.classes[v] = m.membersOf(c), c
	c.members.declare(tree.Own("this").Text, v)
	return v
}

// membersOf makes a new set of a class's members, with those that it inherits.
func (m *machine) membersOf(c *class) *scope {
	members, body := c.home.child(), c.node.Kid(1)
	body.Walk(func(n *node) bool {
		if field := n.Kid(0); n.Kind == tree.KindAssign && field.Is(tree.KindName) && tree.IsOwn(field.Text) {
			members.declare(field.Text, suite.NewValue(tree.KindName, tree.Disown(field.Text)))
		}
		return true
	})
	m.hoistConstants(body.Kids, members)
	c.including = true
	for _, n := range body.Kids {
		if !n.Is(tree.KindInclude) {
			continue
		}
		base := m.eval(n.Kid(0), c.home)
		if parent := m.classes[base]; parent == nil || parent.node == nil {
			m.step(base, false)
		} else if !parent.including && !m.exhausted() {
			inherit(members, m.membersOf(parent))
		}
	}
	c.including = false
	return members
}

// inherit joins two sets of members, in which those of the heir override.
func inherit(heir, inherited *scope) {
	for name, member := range inherited.variables {
		if tree.IsOverridden(name) {
			continue
		}
		if own := heir.variables[name]; own != nil {
			if above := tree.Overridden(tree.Disown(name)).Text; tree.IsOwn(name) && heir.variables[above] == nil {
				heir.put(above, member)
			}
			inherited.variables[name] = own
		} else {
			heir.put(name, member)
		}
	}
}

func (m *machine) instantiate(of *class, args []*value, site suite.Place) *value {
	v, c := op("new", args...), &class{node: of.node, home: of.home, members: m.membersOf(of), instance: true}
	m.classes[v] = c
	c.members.declare(tree.Own("this").Text, v)
	if constructor := c.members.variables[tree.Own(tree.Constructor).Text]; constructor != nil {
		if target := m.closures[m.force(constructor)]; target != nil && m.canFollow(target) {
			m.invoke(target, args, site)
			return v
		}
	}
	m.shareAll(args)
	return v
}

// classMember returns nil for a member whose value is not known.
func (m *machine) classMember(c *class, owner *value, name string) *value {
	if c.node == nil {
		return m.imported(c.from, owner.Module, name)
	}
	if member := c.members.variables[tree.Own(name).Text]; member != nil {
		if recorded := m.recorded(m.force(member)); recorded != nil && owner.Shared {
			return recorded
		}
		if v := m.force(member); !owner.Shared || v.Kind == tree.KindFunc || v.Kind == tree.KindCall || v.Kind == tree.KindList && v.Shared && len(v.Args) == 0 {
			return v
		}
		return nil
	}
	member := c.members.variables[name]
	if member == nil || c.instance && !member.declaration.Is(tree.KindFunc) {
		return nil
	}
	return m.force(member)
}

// shareObject hands a class or an instance to code that may call its methods
// and write its fields.
func (m *machine) shareObject(v *value) {
	c := m.classes[v]
	if c.node == nil || v.Shared {
		return
	}
	v.Shared = true
	m.journal = append(m.journal, write{old: v})
	for _, n := range c.node.Kid(1).Kids {
		if n.Is(tree.KindFunc) && tree.IsOwn(n.Text) && (!c.instance || tree.Disown(n.Text) != tree.Constructor) {
			steps := m.stepCount()
			m.callBack(m.force(c.members.variables[n.Text]))
			m.noteRecorders(n, steps)
		}
	}
}

// withoutOverridden leaves out the inherited tests that a class declares anew.
func withoutOverridden(tests []pendingTest) []pendingTest {
	type address struct {
		group *group
		title string
	}
	own := map[address]bool{}
	for _, p := range tests {
		if p.heir == nil && p.group.parent != nil {
			own[address{p.group, p.title}] = true
		}
	}
	return slices.DeleteFunc(tests, func(p pendingTest) bool { return p.heir != nil && own[address{p.group, p.title}] })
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
	inherit(s, inherited)
	for i := range m.pending[first:] {
		m.pending[first+i].heir = s
	}
}

// needLibraryBase marks a class that runners find only as the heir of a library's
// class, such as TestCase, when all of its ancestors are test code.
func (m *machine) needLibraryBase(bases []*value) {
	var root *class
	for i := 0; i < len(bases) && i < maxCallDepth*maxCallDepth; i++ {
		base := m.classes[bases[i]]
		if base == nil && (bases[i].Text == "object" || bases[i].Text == "ABC") {
			continue
		}
		if base == nil || base.node == nil || base.members.variables["__test__"] != nil {
			return
		}
		root = base
		for _, n := range base.node.Kid(1).Kids {
			if n.Is(tree.KindInclude) {
				bases = append(bases, m.eval(n.Kid(0), base.home))
			}
		}
	}
	if root != nil {
		// Settings may still name the class, so its tests stay compared.
		m.marks().Skips = append(m.marks().Skips, suite.Skip{When: op("no TestCase"), Place: root.home.place(root.node)})
	}
}
