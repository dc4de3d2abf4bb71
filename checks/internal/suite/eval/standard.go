package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// standardCall computes what the standard library does to the test's own values, or returns nil.
func (m *machine) standardCall(n *node, callee *value, args []*value, s *scope) *value {
	owner := callee.Arg(0)
	m.noteGathering(callee)
	if result := cmp.Or(m.pureCall(callee, args), m.objectCall(callee, args, s.place(n)), m.writtenBack(callee)); result != nil {
		return result
	}
	switch {
	case len(args) == 1 && (callee.Text == "structuredClone" || callee.Module == "copy") && isConstant(args[0]):
		return copied(args[0])
	case callee.Text == "partial" && callee.Module == "functools" && len(args) > 0:
		return m.partial(args[0], args[1:], s)
	case callee.Text == "type" && len(args) == 1 && isMadeError(args[0]):
		return args[0].Args[0]
	case callee.Kind != tree.KindMember:
	case callee.Text == "bind" && len(args) > 0:
		return m.partial(owner, args[1:], s)
	case callee.Text == "call" && len(args) > 0 && m.closures[owner] != nil && m.canFollow(m.closures[owner]):
		return m.invoke(m.closures[owner], args[1:], s.place(n))
	case callee.Text == "join" && len(args) == 1 && !owner.Computed:
		return cmp.Or(joined(owner, args[0]), joined(args[0], owner))
	case callee.Text == "format" && owner.Kind == tree.KindString:
		return formatted(owner.Text, args)
	case callee.Text == "pop" && owner.Kind == tree.KindRecord && n.Kid(0).Kid(0).Is(tree.KindName):
		return m.popped(m.lookup(n.Kid(0).Kid(0).Text, s), owner, args)
	case n.Kid(0).Kid(0).Is(tree.KindName) && isLiteral(owner):
		if variable, grown := m.lookup(n.Kid(0).Kid(0).Text, s), m.grown(owner, callee.Text, args); variable != nil && grown != nil {
			m.locate(args, &node{Kids: n.Kids[1:]}, s)
			if m.set(variable, grown); m.run != nil && owner.Kind == tree.KindList {
				m.forget(owner)
			}
			return nilValue
		}
	}
	return m.dataCall(callee, args)
}

// grown is a collection after a method has added to it, or nil. A list that a
// callback or a branch of a test adds to is left alone, as it collects what they observe.
func (m *machine) grown(owner *value, method string, args []*value) *value {
	isCertain := m.run == nil || m.language.Eager && !m.stubbed && len(m.guards) == 0 && m.repeating == 0 && len(m.run.complaints[owner]) <= 1
	isTable := owner.Kind == tree.KindList && isCertain && len(owner.Args) < mostMapped
	switch {
	case isTable && (method == "push" || method == "append"):
		return listOf(slices.Concat(owner.Args, args)...)
	case isTable && method == "extend" && len(args) == 1 && isLiteral(args[0]):
		return listOf(slices.Concat(owner.Args, args[0].Args)...)
	case owner.Kind != tree.KindRecord || m.stubbed || len(args) == 0:
	case method == "update" && len(args) == 1 && args[0].Kind == tree.KindRecord && isLiteral(args[0]):
		return recordOf(slices.Concat(owner.Args, args[0].Args)...)
	case method == "setdefault" && len(args) == 2 && args[0].IsScalar() && args[1].IsScalar():
		return recordOf(append([]*value{suite.NewValue(tree.KindPair, "", args...)}, owner.Args...)...)
	}
	return nil
}

// partial gives a helper its first arguments, and returns nil for any other function.
func (m *machine) partial(function *value, first []*value, s *scope) *value {
	if m.closures[function] == nil {
		return nil
	}
	inner, rest := s.child(), tree.Spread(tree.Name("rest"))
	inner.declare("function", function)
	inner.declare("first", listOf(first...))
	named := tree.Name("named")
	call := tree.Call(tree.Name("function"), tree.Spread(tree.Name("first")), rest, tree.Spread(named))
	return m.function(tree.Func("", []*node{rest, tree.Spread(tree.Record("", named))}, tree.Return(call)), inner)
}

func formatted(template string, args []*value) *value {
	if strings.Count(template, "{") != len(args) || strings.Count(template, "{}") != len(args) {
		return nil
	}
	var text strings.Builder
	for i, piece := range strings.Split(template, "{}") {
		if text.WriteString(piece); i < len(args) {
			if !args[i].Is(tree.KindString) && !args[i].Is(tree.KindNumber) || text.Len() > maxFoldedString {
				return nil
			}
			text.WriteString(args[i].Text)
		}
	}
	return suite.NewValue(tree.KindString, text.String())
}

func joined(texts, separator *value) *value {
	if texts.Kind != tree.KindList || !isLiteral(texts) || len(texts.Args) == 0 || separator.Kind != tree.KindString {
		return nil
	}
	parts, size := make([]string, len(texts.Args)), 0
	for i, text := range texts.Args {
		if size += len(text.Text) + len(separator.Text); text.Kind != tree.KindString || size > maxFoldedString {
			return nil
		}
		parts[i] = text.Text
	}
	return suite.NewValue(tree.KindString, strings.Join(parts, separator.Text))
}

func copied(constant *value) *value {
	if constant.IsScalar() {
		return constant
	}
	parts := make([]*value, len(constant.Args))
	for i, part := range constant.Args {
		parts[i] = copied(part)
	}
	v := suite.NewValue(constant.Kind, constant.Text, parts...)
	v.Plain = constant.Plain
	return v
}
