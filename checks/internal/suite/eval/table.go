package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// row is one turn of a loop over a table.
type row struct {
	label   string
	place   suite.Place
	skipped bool
	// marks are functions that say whether it runs.
	marks []*value
}

// turn is what a loop binds in one turn, and the table's own item behind it.
type turn struct{ bound, item *value }

func (m *machine) each(n *node, s *scope) {
	items := m.withRows(m.eval(n.Kid(1), s))
	turns, known := m.turns(items)
	if !known || m.exhausted() {
		if !m.overNumbers(n, items, s) {
			m.unknownTurns(n, items, s)
		}
		return
	}
	depth := len(m.guards)
	for i, t := range turns {
		if m.exhausted() {
			// The rest stay in the model as one unknown, so that a lost row is seen.
			rest := make([]*value, 0, len(turns)-i)
			for _, later := range turns[i:] {
				rest = append(rest, later.bound)
			}
			t = turn{op("each", rest...), nilValue}
			m.runTurn(n, t, s)
			break
		}
		m.runTurn(n, t, s)
		if m.endTurn(depth, continued); m.flow != onward {
			break
		}
	}
	m.endTurn(depth, broke)
}

func (m *machine) runTurn(n *node, t turn, s *scope) {
	m.spent += turnCost
	current := &row{label: label(t.item), place: m.rows[t.item], skipped: t.item.IsOp("skipped")}
	if current.skipped && len(t.item.Args) > 1 {
		current.skipped, current.marks = false, t.item.Args[1:]
	}
	if current.place.Line == 0 {
		current.place = s.place(n)
	}
	if m.row != nil {
		current.label, current.skipped = m.row.label+", "+current.label, current.skipped || m.row.skipped
		current.marks = slices.Concat(m.row.marks, current.marks)
	}
	inner := s.child()
	m.fix(t.bound)
	m.destructure(n.Kid(0), t.bound, inner, inner.declare)
	defer func(outer *row) { m.row = outer }(m.row)
	m.row = current
	if tests := len(m.pending) + len(m.tests); m.data.opened[current.place.Path] {
		defer func() {
			if len(m.pending)+len(m.tests) > tests {
				m.data.tables[current.place.Path] = true
			}
		}()
	}
	if m.run == nil {
		m.eval(n.Kid(2), inner)
		return
	}
	m.inRow(func() { m.eval(n.Kid(2), inner) })
}

// fix marks a row, and the records in it, as data that no code changes.
func (m *machine) fix(row *value) {
	if row.IsScalar() || m.fixed[row] {
		return
	}
	m.fixed[row] = true
	for _, part := range row.Args {
		if part.Kind == tree.KindPair {
			part = part.Args[1]
		}
		if isNamedValue(part) {
			m.fixed[part] = true
		}
		if part.Kind == tree.KindRecord && (row.Kind == tree.KindList || part.Text != "") && part.Plain {
			m.fix(part)
		}
	}
}

// turns lists what a loop over items binds, if that is known.
func (m *machine) turns(items *value) ([]turn, bool) {
	if items == nilValue || items.IsOp("entries") && items.Arg(0).IsZero() && items.Arg(0).IsScalar() {
		return nil, true
	}
	view, table := "", items
	if items.Kind == tree.KindOp && len(items.Args) > 0 {
		view, table = items.Text, items.Args[0]
	}
	if view == "zip" {
		return m.zip(items.Args)
	}
	if !slices.Contains([]string{"", "keys", "values", "entries", "enumerate"}, view) || !m.isTable(table) {
		return nil, view != "" && table == nilValue && view != "written" && view != "either" && view != "varying"
	}
	turns := make([]turn, len(table.Args))
	for i, item := range table.Args {
		key, content := number(float64(i)), item
		if item.Kind == tree.KindPair {
			key, content = item.Args[0], item.Args[1]
		}
		if content.IsOp("skipped") && len(content.Args) > 0 {
			content = content.Args[0]
		}
		m.fix(content)
		switch {
		case view == "keys", view == "" && item.Kind == tree.KindPair:
			content = key
		case view == "entries", view == "enumerate":
			content = suite.NewValue(tree.KindList, "", key, content)
		}
		turns[i] = turn{content, item}
	}
	return turns, true
}

// isTable accepts a list that was shared once it had items: other code reads
// such a list far more often than it changes it.
func (m *machine) isTable(v *value) bool {
	if v.Kind != tree.KindList && (v.Kind != tree.KindRecord || !v.Plain) {
		return false
	}
	return (!v.Shared || len(v.Args) > 0) && !slices.ContainsFunc(v.Args, func(item *value) bool { return item.Kind == tree.KindSpread })
}

func unknownItem(items *value) *value {
	switch {
	case items.IsOp("filtered"), items.IsOp("slice"):
		return unknownItem(cmp.Or(items.Arg(0), nilValue))
	case items.IsOp("mapped") && len(items.Args) == 2 && items.Args[1].Computed:
		return items.Args[1]
	case len(items.Args) != 1:
	case items.IsOp("entries"), items.IsOp("enumerate"):
		return suite.NewValue(tree.KindList, "", op("position", items.Args[0]), op("each", items.Args[0]))
	case items.IsOp("values"):
		return op("each", items.Args[0])
	}
	return op("each", items)
}

// label names a row by its title if it has one, and else by its first value.
func label(item *value) string {
	const limit = 60
	if item.Kind == tree.KindRecord {
		for _, key := range []string{"name", "title", "desc", "description", "Name", "testCase", "id"} {
			if title := item.Field(key); title.Is(tree.KindString) {
				return title.Text
			}
		}
	}
	for !item.IsScalar() && len(item.Args) > 0 && !item.Is(tree.KindCall) {
		if item.Kind == tree.KindRecord && item.Args[0].Kind == tree.KindPair {
			item = item.Args[0].Args[1]
		} else {
			item = item.Args[0]
		}
	}
	text := item.Text
	if !item.Is(tree.KindString) {
		text = item.String()
	}
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return text
}

// isNamedValue reports whether a row's field is a constant, a newly made error or
// a text with something in it. A table's author does not mean these to be zero.
func isNamedValue(field *value) bool {
	switch {
	case field.Kind == tree.KindCall:
		callee := field.Args[0]
		return strings.Contains(strings.ToLower(callee.Module+callee.Text), "err") || callee.Text == "Sprintf"
	case field.IsOp("+"):
		return slices.ContainsFunc(field.Args, func(part *value) bool { return part.Kind == tree.KindString && part.Text != "" || isNamedValue(part) })
	}
	return field.Kind == tree.KindName || field.Kind == tree.KindMember && !field.Computed
}
