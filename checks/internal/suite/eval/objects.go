package eval

import (
	"cmp"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// ownMember returns a member of an instance of a class of the test code, or nil.
func (m *machine) ownMember(object *value, name string) *value {
	if c := m.classes[object]; c != nil && c.instance && c.members.variables[tree.Own(name).Text] != nil {
		return m.force(c.members.variables[tree.Own(name).Text])
	}
	return nil
}

// fieldsOf lists the names and values of a data class's instance, or returns nil.
func (m *machine) fieldsOf(object *value, list string) (fields []*value) {
	for _, name := range cmp.Or(m.ownMember(object, list), nilValue).Args {
		fields = append(fields, suite.NewValue(tree.KindPair, "", name, m.member(object, name.Text)))
	}
	return fields
}

// objectsEqual computes an equality that the test code defines, or that the kinds
// of its sides settle. It returns nil for any other.
func (m *machine) objectsEqual(a, b *value, site suite.Place) *value {
	if m.language.DistinctNil && (a == nilValue && isSomething(b) || b == nilValue && isSomething(a)) {
		return falseValue
	}
	for _, sides := range [][]*value{{a, b}, {b, a}} {
		if method := m.closures[m.ownMember(sides[0], tree.Equality)]; method != nil && m.canFollow(method) {
			return m.invoke(method, sides[1:], site)
		}
	}
	ours, theirs := m.fieldsOf(a, tree.ComparedFields), m.fieldsOf(b, tree.ComparedFields)
	if ours == nil || len(ours) != len(theirs) || m.classes[a].node != m.classes[b].node {
		return nil
	}
	all := trueValue
	for i := range ours {
		sides := []*value{ours[i].Args[1], theirs[i].Args[1]}
		all = and(all, cmp.Or(fold("==", sides), op("==", sides...)))
	}
	return all
}

// isSomething reports whether a value cannot be nil.
func isSomething(v *value) bool {
	return v != nilValue && v.IsScalar() || namesError(v) || isMadeError(v) || v.IsOp("new") || v.IsOp("approx") || v.IsOp("regex")
}

// objectCall computes the standard functions on a data class's instance, or returns nil.
func (m *machine) objectCall(callee *value, args []*value, site suite.Place) *value {
	object := callee.Arg(0)
	if len(args) > 0 && (callee.Module == "dataclasses" || callee.Kind == tree.KindName && callee.Text == "vars") {
		object, args = args[0], args[1:]
	}
	fields := m.fieldsOf(object, tree.Fields)
	switch {
	case fields == nil:
	case slices.Contains([]string{"asdict", "_asdict", "vars"}, callee.Text):
		return recordOf(fields...)
	case callee.Text == "astuple":
		return foldView("positional", suite.NewValue(tree.KindRecord, "", fields...), nil)
	case callee.Text == "replace" && callee.Module != "", callee.Text == "_replace":
		return m.instantiate(m.classes[object], recordOf(slices.Concat(fields, args)...).Args, site)
	}
	return nil
}

// enter runs a block under a context manager that a class of the test code defines,
// and reports whether the manager is one.
func (m *machine) enter(manager, block *value, s *scope) bool {
	exit := m.closures[m.ownMember(manager, "__exit__")]
	if exit == nil || !m.canFollow(exit) {
		return false
	}
	inner := s.child()
	inner.declare("block", block)
	inner.declare("entered", m.provided(cmp.Or(m.ownMember(manager, "__enter__"), manager)))
	run, thrown := tree.Call(tree.Name("block"), tree.Name("entered")), []*value{nilValue, nilValue, nilValue}
	if last := exit.node.Kid(1).Kid(lastIndex(exit.node.Kid(1))); last.Is(tree.KindReturn) && last.Kid(0).Is(tree.KindBool) && last.Kid(0).Text == "true" {
		thrown[1] = m.eval(tree.Op("error", run), inner)
		thrown[0] = suite.NewValue(tree.KindMember, "__class__", thrown[1])
	} else {
		m.eval(run, inner)
	}
	m.invoke(exit, thrown, suite.Place{})
	return true
}

// runAsTest calls a function with the fixtures that its parameters name.
func (m *machine) runAsTest(function *value, s *scope) {
	target := m.closures[function]
	if target == nil || !m.canFollow(target) {
		return
	}
	var args []*value
	for _, param := range target.node.Kid(0).Kids {
		if param.Is(tree.KindName) {
			args = append(args, m.read(param.Text, s))
		}
	}
	m.invoke(target, args, suite.Place{})
}
