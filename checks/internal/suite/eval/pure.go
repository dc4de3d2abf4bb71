package eval

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// readers are the standard functions that leave their arguments as they are.
var readers = wordSet("sorted reversed set frozenset dict sum min max repr print")

func isBuiltin(callee *value) bool { return callee.Kind == tree.KindName && callee.Module == "" }

// onlyReads reports whether a call can neither change its arguments nor call them.
func onlyReads(callee *value, args []*value) bool {
	return (isBuiltin(callee) && readers[callee.Text] || callee.Module == "json" && callee.Text == "dumps") &&
		len(args) > 0 && !slices.ContainsFunc(args, func(arg *value) bool {
		return arg.Kind == tree.KindPair && arg.Args[1].Kind == tree.KindFunc || arg.Kind == tree.KindFunc
	})
}

func text(content string) *value { return suite.NewValue(tree.KindString, content) }

// listed returns what a loop over a table of the test's own would bind, or nil.
func (m *machine) listed(v *value) *value {
	table := v
	if v.Kind == tree.KindOp {
		table = v.Arg(0)
	}
	if !isLiteral(table) {
		return nil
	}
	turns, known := m.turns(v)
	if !known || len(turns) > mostMapped {
		return nil
	}
	items := make([]*value, len(turns))
	for i, t := range turns {
		items[i] = t.bound
	}
	return listOf(items...)
}

// ofListed is a view of tables, with the views among its operands computed.
func (m *machine) ofListed(view *value) *value {
	tables := slices.Clone(view.Args)
	for i, table := range tables {
		if table.Kind == tree.KindOp {
			tables[i] = cmp.Or(m.listed(table), table)
		}
	}
	return op(view.Text, tables...)
}

// pureCall computes a standard function or method of known values, or returns nil.
func (m *machine) pureCall(callee *value, args []*value) *value {
	if !m.language.PythonLibrary {
		return nil
	}
	owner, items := callee.Arg(0), (*value)(nil)
	if len(args) > 0 {
		items = m.listed(args[0])
	}
	switch isMethod := callee.Kind == tree.KindMember; {
	case isMethod && owner.Kind == tree.KindString && callee.Text == "join" && items != nil:
		return joined(items, owner)
	case isMethod && owner.Kind == tree.KindString && m.data.cells[owner] == "":
		return textMethod(owner.Text, callee.Text, args)
	case isMethod && isLiteral(owner) && len(owner.Args) > 0 && callee.Text == "copy" && len(args) == 0:
		duplicate := suite.NewValue(owner.Kind, owner.Text, owner.Args...)
		duplicate.Plain = owner.Plain
		return duplicate
	case isMethod && callee.Text == "get" && len(args) > 0 && args[0].Kind == tree.KindList && m.hasKnownKeys(owner, args[0]):
		return cmp.Or(entryOf(owner, args[0]), listOf(args...).Arg(1), nilValue)
	case isBuiltin(callee) && (callee.Text == "int" || callee.Text == "float") && len(args) == 1 && args[0].Kind == tree.KindString && m.data.cells[args[0]] == "":
		if n, err := strconv.ParseFloat(args[0].Text, 64); err == nil {
			return number(n)
		}
	case items == nil:
	case isMethod && isBuiltin(owner) && owner.Text == "dict" && callee.Text == "fromkeys":
		var fields []*value
		for _, key := range items.Args {
			fields = append(fields, suite.NewValue(tree.KindPair, "", key, cmp.Or(listOf(args...).Arg(1), nilValue)))
		}
		return recordOf(fields...)
	case !isBuiltin(callee) || len(args) > 1:
	case callee.Text == "dict" && args[0].Kind == tree.KindRecord:
		return recordOf(args[0].Args...)
	case callee.Text == "dict":
		return foldCollection("record", items, nil)
	case callee.Text == "sum" && !slices.ContainsFunc(items.Args, func(item *value) bool { return item.Kind != tree.KindNumber }):
		return fold("+", slices.Concat([]*value{number(0), number(0)}, items.Args))
	}
	return nil
}

// textMethod computes a method of a string, or returns nil.
func textMethod(of, method string, args []*value) *value {
	if slices.ContainsFunc(args, func(arg *value) bool { return arg.Kind != tree.KindString }) {
		return nil
	}
	var parts []string
	switch {
	case len(args) == 0 && method == "lower":
		return text(strings.ToLower(of))
	case len(args) == 0 && method == "upper":
		return text(strings.ToUpper(of))
	case len(args) == 0 && method == "strip":
		return text(strings.TrimSpace(of))
	case len(args) == 1 && method == "removeprefix":
		return text(strings.TrimPrefix(of, args[0].Text))
	case len(args) == 1 && method == "removesuffix":
		return text(strings.TrimSuffix(of, args[0].Text))
	case len(args) == 0 && method == "split":
		parts = strings.Fields(of)
	case len(args) == 0 && method == "splitlines" && of != "":
		parts = strings.Split(strings.TrimSuffix(of, "\n"), "\n")
	case len(args) == 1 && method == "split" && args[0].Text != "":
		parts = strings.Split(of, args[0].Text)
	}
	if len(parts) == 0 || len(parts) > mostMapped {
		return nil
	}
	items := make([]*value, len(parts))
	for i, part := range parts {
		items[i] = text(part)
	}
	return listOf(items...)
}

// isKnown reports whether a value is written out. Unlike a constant, it may have
// been handed to other code, as a tuple or a row often is.
func isKnown(v *value) bool {
	return v.IsScalar() || v.Kind == tree.KindList && len(v.Args) > 0 && !slices.ContainsFunc(v.Args, func(part *value) bool { return !isKnown(part) })
}

// hasKnownKeys reports whether it is certain which entry of a record a key finds, if any.
func (m *machine) hasKnownKeys(record, key *value) bool {
	return record.Kind == tree.KindRecord && m.readable(record) && isKnown(key) &&
		!slices.ContainsFunc(record.Args, func(field *value) bool { return field.Kind != tree.KindPair || !isKnown(field.Args[0]) })
}

func entryOf(record, key *value) *value {
	for _, field := range slices.Backward(record.Args) {
		if field.Args[0].Same(key) {
			return field.Args[1]
		}
	}
	return nil
}

// tableHolds says whether a table holds an item, or returns nil if that is not known.
func (m *machine) tableHolds(table, item *value) *value {
	if item == nil || !isKnown(item) {
		return nil
	}
	items := m.listed(table)
	if items == nil || len(items.Args) > 0 && !isKnown(items) || table.Kind == tree.KindRecord && table.Text != "" {
		return nil
	}
	return boolean(slices.ContainsFunc(items.Args, item.Same))
}

// setOperation computes the difference or the union of two tables, or returns nil.
func (m *machine) setOperation(name string, a, b *value) *value {
	if b == nil || name != "-" && name != "|" {
		return nil
	}
	sides := []*value{a, b}
	for i, side := range sides {
		if side.Kind == tree.KindCall && side.Arg(1) != nil && m.listed(side.Args[1]) != nil {
			side = m.withRows(side)
		}
		if sides[i] = m.listed(side); sides[i] == nil || !isKnown(sides[i]) {
			return nil
		}
	}
	left := slices.DeleteFunc(slices.Clone(sides[0].Args), func(item *value) bool { return slices.ContainsFunc(sides[1].Args, item.Same) })
	if name == "|" {
		left = append(left, sides[1].Args...)
	}
	return listOf(left...)
}

// interpolated fills the %s and %d of a template, or returns nil.
func interpolated(template, values *value) *value {
	if template.Kind != tree.KindString || values == nil || strings.ContainsAny(template.Text, "{}") {
		return nil
	}
	args := []*value{values}
	if values.Kind == tree.KindList {
		args = values.Args
	}
	plain := strings.NewReplacer("%s", "{}", "%d", "{}").Replace(template.Text)
	if strings.Contains(plain, "%") {
		return nil
	}
	return formatted(plain, args)
}

// popped takes an entry out of a record in a variable and returns it, or returns nil.
func (m *machine) popped(holder *variable, record *value, args []*value) *value {
	if holder == nil || len(args) == 0 || !m.hasKnownKeys(record, args[0]) || m.stubbed {
		return nil
	}
	m.set(holder, recordOf(slices.DeleteFunc(slices.Clone(record.Args), func(field *value) bool { return field.Args[0].Same(args[0]) })...))
	return cmp.Or(entryOf(record, args[0]), listOf(args...).Arg(1), nilValue)
}
