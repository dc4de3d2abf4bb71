package eval

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// mostMapped bounds the lists that are computed item by item.
const mostMapped = 1000

// functional evaluates the operators on lists and functions, and hands the others on.
func (m *machine) functional(n *node, s *scope) *value {
	switch n.Text {
	case "mapped", "filtered":
		return m.transform(n.Text, m.withRows(m.eval(n.Kid(0), s)), m.eval(n.Kid(1), s))
	case "items":
		return foldView(n.Text, m.withRows(m.eval(n.Kid(0), s)), nil)
	case "decodedAs":
		m.data.fieldNames[n.Kid(0).Text] = append(m.data.fieldNames[n.Kid(0).Text], n.Kid(1).Text)
		return nilValue
	case "all", "some":
		return quantify(n.Text == "all", m.eval(n.Kid(0), s))
	case "count":
		return m.count(n.Kid(0), s)
	case "generated", "trials", "example":
		return m.property(n, s)
	case "predicate":
		return m.predicateResult(m.eval(n.Kid(0), s), s.place(n))
	case "==", "!=":
		if left := n.Kid(0); n.Kid(1).Is(tree.KindNil) && left.Is(tree.KindOp) && opposites[left.Text] != "" {
			m.eval(left, s)
			return boolean(n.Text == "!=") // A comparison gives true or false, never nothing.
		}
	case "isHelper":
		return boolean(m.closures[m.eval(n.Kid(0), s)] != nil)
	case "fields":
		return m.spreadFields(m.eval(n.Kid(0), s))
	case "load":
		m.runModule(s.path, n.Kid(0).Text)
		return nilValue
	case "matcher":
		return m.matcher(n, s)
	case "same":
		return same(m.eval(n.Kid(0), s), m.eval(n.Kid(1), s))
	case "needsLibraryBase":
		m.needLibraryBase(m.evalAll(n.Kids, s))
		return nilValue
	case "provided":
		return m.provided(m.eval(n.Kid(0), s))
	case "stub":
		return op("stub", m.evalAll(n.Kids, s)...)
	case "decorate":
		return m.decorate(m.forEffect(n.Kid(0), s), m.eval(n.Kid(1), s), s.place(n))
	case "within":
		manager, block := m.forEffect(n.Kid(0), s), m.eval(n.Kid(1), s)
		if m.enter(manager, block, s) {
			return nilValue
		}
		return m.within(manager, block, s.place(n))
	}
	v := m.operator(n, s)
	if v.Kind != tree.KindOp || v.Text != n.Text || len(v.Args) == 0 {
		return v
	}
	if row := v.Args[0]; v.Text == "contains" && row.Kind == tree.KindRecord && m.fixed[row] && row.Plain && v.Arg(1).IsScalar() {
		return boolean(row.Field(v.Args[1].Text) != nil)
	}
	if v.Text == "enumerate" || v.Text == "zip" {
		return m.ofListed(v)
	}
	if v.Text == "%" {
		return cmp.Or(interpolated(v.Args[0], v.Arg(1)), v)
	}
	if v.Text == "contains" {
		return cmp.Or(m.tableHolds(v.Args[0], v.Arg(1)), v)
	}
	return cmp.Or(foldView(v.Text, v.Args[0], v.Args[1:]), foldCollection(v.Text, v.Args[0], v.Args[1:]), m.setOperation(v.Text, v.Args[0], v.Arg(1)), v)
}

// same is an equality that, where an object is expected, also asks for that very object.
func same(subject, expected *value) *value {
	equal := cmp.Or(fold("==", []*value{subject, expected}), op("==", subject, expected))
	if equal.IsOp("==") && (isMadeError(expected) || expected.IsOp("new") || expected.Kind == tree.KindList || expected.Kind == tree.KindRecord) {
		return and(equal, op("identical", subject))
	}
	return equal
}

// provided is what a function returns, or any other value as it is.
func (m *machine) provided(v *value) *value {
	if target := m.closures[v]; target != nil && m.canFollow(target) {
		return m.invoke(target, nil, suite.Place{})
	}
	return v
}

func (m *machine) forEffect(n *node, s *scope) *value {
	if n.Is(tree.KindCall) {
		return m.call(n, s, true)
	}
	return m.eval(n, s)
}

// foldView computes a part or a form of a value where it can, and else returns nil.
func foldView(name string, of *value, rest []*value) *value {
	switch {
	case name == "option" && len(rest) == 1 && of.Kind == tree.KindRecord:
		return cmp.Or(of.Field(rest[0].Text), nilValue)
	case name == "either" && len(rest) == 1 && of == nilValue:
		return rest[0]
	case name == "either" && len(rest) == 1 && of.IsScalar():
		return of
	case name == "option":
		return nilValue
	case name == "arguments" && of.Kind == tree.KindList:
		return of
	case name == "positional" && of.Kind == tree.KindRecord:
		fields := slices.Clone(of.Args)
		for i, field := range fields {
			fields[i] = cmp.Or(field.Arg(1), field)
		}
		return suite.NewValue(tree.KindList, "", fields...)
	case name == "positional":
		return of
	case name == "whole":
		if n, isNumber := of.Number(); isNumber && n != math.Trunc(n) {
			return number(math.Trunc(n))
		}
		return of
	case name == "without" && len(rest) == 1 && of.Kind == tree.KindRecord && isLiteral(of):
		left := suite.NewValue(tree.KindRecord, of.Text, slices.DeleteFunc(slices.Clone(of.Args), func(field *value) bool { return field.Arg(0).Same(rest[0]) })...)
		left.Plain = true
		return left
	case name == "without":
		return of
	case name == "arguments":
		return suite.NewValue(tree.KindList, "", of)
	case (name == "text" || name == "message") && isMadeError(of) && len(of.Args) == 2 && of.Args[1].Kind == tree.KindString:
		return of.Args[1]
	case name == "text" && of.IsOp("error"):
		return op("message", of)
	case name == "text" && (of.Kind == tree.KindString || of.Kind == tree.KindNumber):
		return suite.NewValue(tree.KindString, of.Text)
	case name == "items" && of.Kind == tree.KindRecord:
		return op("entries", of)
	case name == "items":
		return of
	case (name == "len" || name == "empty") && of.IsOp("keys"):
		return op(name, of.Args...)
	case name == "*" && len(rest) == 1:
		return repeated(of, rest[0])
	case name == "power" && len(rest) == 1:
		return foldBinary("**", of, rest[0])
	case name == "slice" && of.Kind == tree.KindList && isLiteral(of):
		return slice(of.Args, rest)
	}
	return nil
}

// repeated is a list or a text times a number, or nil for anything else.
func repeated(of, times *value) *value {
	n, _ := times.Number()
	switch {
	case n < 1 || n*float64(len(of.Args)+len(of.Text)) > mostMapped || n > mostMapped:
		return nil
	case of.Kind == tree.KindString:
		return suite.NewValue(tree.KindString, strings.Repeat(of.Text, int(n)))
	case of.Kind == tree.KindList && isLiteral(of):
		return suite.NewValue(tree.KindList, "", slices.Repeat(of.Args, int(n))...)
	}
	return nil
}

func slice(items, bounds []*value) *value {
	limits := []int{0, len(items)}
	for i, bound := range bounds {
		at, isNumber := bound.Number()
		switch {
		case bound == nilValue:
			continue
		case !isNumber || i >= len(limits):
			return nil
		case at < 0:
			at += float64(len(items))
		}
		limits[i] = int(max(0, min(at, float64(len(items)))))
	}
	return suite.NewValue(tree.KindList, "", items[min(limits[0], limits[1]):limits[1]]...)
}

// count lists the numbers below a limit, where the limit is a table's length or 0.
func (m *machine) count(limit *node, s *scope) *value {
	v := m.eval(limit, s)
	n, known := v.Number()
	if !known || n > mostMapped || n > 0 && !limit.Is(tree.KindOp) {
		return op("count", v)
	}
	var numbers []*value
	for i := range int(n) {
		numbers = append(numbers, number(float64(i)))
	}
	return suite.NewValue(tree.KindList, "", numbers...)
}

// decorate passes a function through a decorator of the test code, or through a
// list of them. Any other decorator is taken to leave it as it is.
func (m *machine) decorate(decorator, function *value, site suite.Place) *value {
	if decorator.Kind == tree.KindList {
		for _, each := range decorator.Args {
			function = m.decorate(each, function, site)
		}
	}
	if target := m.closures[decorator]; target != nil && m.canFollow(target) {
		if result := m.invoke(target, []*value{function}, site); m.closures[result] != nil {
			return result
		}
	}
	return function
}

// within runs a block under a context manager.
func (m *machine) within(manager, block *value, site suite.Place) *value {
	if target := m.closures[manager]; target != nil && m.canFollow(target) {
		return m.invoke(target, []*value{block}, site)
	}
	if target := m.closures[block]; target != nil {
		m.invoke(target, []*value{manager}, suite.Place{})
	}
	return nilValue
}

// namedRest is the record of the named arguments that no parameter takes.
func namedRest(params []*node, args []*value) *value {
	rest := suite.NewValue(tree.KindRecord, "", slices.DeleteFunc(slices.Clone(args), func(arg *value) bool {
		return arg.Kind != tree.KindPair || slices.ContainsFunc(params, func(param *node) bool { return parameterName(param) == arg.Args[0].Text })
	})...)
	rest.Plain = true
	return rest
}

// loopLimit returns the condition under which a loop over a part of a list
// reaches one of the list's items, or nil for a whole list.
func loopLimit(items *value) *value {
	switch {
	case items.IsOp("filtered") && len(items.Args) == 2:
		return items.Args[1]
	case items.IsOp("slice") && slices.ContainsFunc(items.Args[1:], func(bound *value) bool { return !bound.IsZero() }):
		return op("among", items.Args[1:]...)
	}
	return nil
}

// unknownTurns runs a loop once, for any item of a list that is not known.
func (m *machine) unknownTurns(n *node, items *value, s *scope) {
	limit, body := loopLimit(items), n.Kid(2)
	if list := items.Arg(0); items.IsOp("entries") && m.run != nil && m.run.complaints[list] != nil && alwaysFails(body.Kid(0)) {
		m.claim(op("empty", list), s.place(n), m.guards)
		return
	}
	for last := body; last != nil && limit == nil; last = last.Kid(lastIndex(last)) {
		if last.Is(tree.KindBreak) {
			limit = op("among", number(1))
		} else if !last.Is(tree.KindBlock) {
			break
		}
	}
	depth, inner := len(m.guards), s.child()
	if limit != nil {
		m.guards = append(m.guards, guard{Guard: suite.Guard{When: limit, Place: s.place(n)}})
	}
	m.destructure(n.Kid(0), unknownItem(items), inner, inner.declare)
	m.unlessIdle(items, s.place(n), func() { m.repeat(body, inner) })
	if limit != nil {
		m.guards = slices.Delete(m.guards, depth, depth+1)
	}
}

// callEither calls a function that a condition chose, once on each side of it.
func (m *machine) callEither(choice *value, args []*value, n *node, s *scope) *value {
	inner := s.child()
	name := func(text string, v *value) *node {
		inner.declare(text, v)
		return tree.Name(text)
	}
	all := tree.Spread(name("the arguments", suite.NewValue(tree.KindList, "", args...)))
	first, second := tree.Call(name("first choice", choice.Args[1]), all), tree.Call(name("second choice", choice.Args[2]), all)
	return m.eval(tree.If(name("the condition", choice.Args[0]), first.At(n.Span), second.At(n.Span)).At(n.Span), inner)
}
