package eval

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/datafile"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// stored is what a machine knows of data files. What a test loads from one stays
// an unknown, as input does, until a loop needs its rows.
type stored struct {
	// plain holds the files whose loops only prepare tests; they are not opened.
	plain map[string]bool
	// opened holds the files that a loop took rows from, and tables those whose rows are tests.
	opened, tables map[string]bool

	paths     map[string]string
	documents map[document]*value
	// cells maps the values that come from a file to its path.
	cells map[*value]string
	// unrolled holds the lists and records that a loop has gone over.
	unrolled map[*value]bool
	// loads maps the hashes of the calls that fetch a file's rows to its path.
	loads map[uint64]string
	// decodedBy maps what a decoder wrote through a pointer to its call.
	decodedBy map[*value]*value
	// consumed counts the rows that were taken off a reader before its loop.
	consumed map[*value]int
	// fieldNames maps a file's keys to the fields that they are decoded into.
	fieldNames map[string][]string
}

type document struct {
	path string
	form datafile.Form
}

func newStored(plain map[string]bool) stored {
	return stored{
		plain: plain, opened: map[string]bool{}, tables: map[string]bool{}, paths: map[string]string{}, documents: map[document]*value{},
		cells: map[*value]string{}, unrolled: map[*value]bool{}, loads: map[uint64]string{}, decodedBy: map[*value]*value{},
		consumed: map[*value]int{}, fieldNames: map[string][]string{},
	}
}

// withRows puts the content of data files into what a loop is about to go over.
func (m *machine) withRows(items *value) *value {
	if content := m.content(items); content != nil {
		name := m.data.cells[content]
		if m.data.plain[name] || content.IsScalar() {
			return items
		}
		m.data.opened[name], m.data.unrolled[content] = true, true
		// An emptied table gives no tests, and must not pass for input.
		m.data.tables[name] = m.data.tables[name] || len(content.Args) == 0
		cmp.Or(m.data.decodedBy[origin(items)], items).Walk(func(part *value) {
			if part.Kind == tree.KindCall {
				m.data.loads[part.Hash] = name
			}
		})
		return content
	}
	if made := items.Arg(0); items.IsOp("enumerate") && made.Is(tree.KindCall) && made.Args[0].Text == "Map" {
		items = made // A Map's positions are its keys.
	}
	if items.Kind == tree.KindCall {
		return cmp.Or(m.assembled(items), items)
	}
	isView := items.Kind == tree.KindOp && slices.Contains([]string{"keys", "values", "entries", "enumerate", "zip", "slice", "+"}, items.Text)
	if !isView && items.Kind != tree.KindList {
		return items
	}
	var parts []*value
	changed := false
	for _, part := range items.Args {
		now := []*value{part}
		if isView {
			now[0] = m.withRows(part)
		} else if part.Kind == tree.KindSpread {
			if spread := m.withRows(part.Args[0]); m.isTable(spread) {
				now = spread.Args
			}
		}
		parts, changed = append(parts, now...), changed || len(now) != 1 || now[0] != part
	}
	switch {
	case !changed:
		return items
	case !isView:
		return suite.NewValue(tree.KindList, "", parts...)
	}
	return cmp.Or(fold(items.Text, parts), foldView(items.Text, parts[0], parts[1:]), op(items.Text, parts...))
}

// origin is the value that another is a field or an element of.
func origin(v *value) *value {
	for v.Kind == tree.KindMember || v.Kind == tree.KindIndex || v.IsOp("len") && len(v.Args) == 1 {
		v = v.Args[0]
	}
	return v
}

// content returns the data that a value loads from a file, or nil.
func (m *machine) content(v *value) *value {
	switch {
	case v.Kind == tree.KindName && strings.Contains(v.Module, "/") && datafile.HasFormat(v.Module):
		whole := m.document(m.findData([]string{v.Module}), datafile.Document)
		if m.classes[v] != nil || v.Text == tree.DefaultExport {
			return whole
		}
		return m.part(whole, v.Text)
	case v.Kind == tree.KindIndex && v.Args[0].Kind == tree.KindCall && v.Args[0].Args[0].Text == "ReadAll":
		return m.content(v.Args[0]) // Go returns an error beside the rows.
	case v.Kind == tree.KindMember:
		return m.part(m.content(v.Args[0]), v.Text)
	case v.Kind == tree.KindIndex && v.Args[1].IsScalar():
		return m.part(m.content(v.Args[0]), v.Args[1].Text)
	case m.data.decodedBy[v] != nil:
		return m.content(m.data.decodedBy[v])
	case v.Kind == tree.KindCall:
		return m.loaded(v)
	}
	return nil
}

func (m *machine) part(whole *value, key string) *value {
	if at, err := strconv.Atoi(key); err == nil && at >= 0 && whole.Is(tree.KindList) {
		return whole.Arg(at)
	}
	if whole.Is(tree.KindRecord) {
		return m.storedField(whole, key)
	}
	return nil
}

// loaded returns the data that a call gives, or nil.
func (m *machine) loaded(call *value) *value {
	callee := call.Args[0]
	if name := simplified(callee.Text); callee.Kind == tree.KindMember && (getters[name] || views[name]) {
		if whole := m.content(callee.Args[0]); whole != nil && views[name] {
			return whole
		} else if whole != nil && len(call.Args) > 1 {
			return m.part(whole, call.Args[1].Text)
		}
	}
	form, loads := formOf(call)
	if !loads {
		return nil
	}
	whole := m.document(m.fileNamedIn(call), form)
	if skipped := m.data.consumed[call]; skipped > 0 && whole.Is(tree.KindList) {
		return m.adopt(suite.NewValue(tree.KindList, "", whole.Args[min(skipped, len(whole.Args)):]...), m.data.cells[whole])
	}
	return whole
}

func (m *machine) document(name string, form datafile.Form) *value {
	key := document{name, form}
	if _, known := m.data.documents[key]; !known && name != "" {
		content, err := m.workspace.read(name)
		if m.data.documents[key] = nil; err != nil {
			m.err = err
		} else if lowered := datafile.Lower(name, content, form); lowered != nil {
			m.data.documents[key] = m.literal(lowered, name)
		}
	}
	return m.data.documents[key]
}

// literal evaluates a piece of a data file.
func (m *machine) literal(n *node, name string) *value {
	switch n.Kind {
	case tree.KindNil:
		return nilValue
	case tree.KindNumber:
		return m.adopt(suite.ParseNumber(n.Text), name)
	default:
	}
	parts := make([]*value, len(n.Kids))
	for i, kid := range n.Kids {
		if parts[i] = m.literal(kid, name); parts[i] != nilValue && kid.Line > 0 {
			m.rows[parts[i]] = suite.Place{Path: name, Span: kid.Span}
		}
	}
	v := suite.NewValue(n.Kind, n.Text, parts...)
	v.Plain = n.Plain
	return m.adopt(v, name)
}

func (m *machine) adopt(v *value, name string) *value {
	if m.data.cells[v] = name; !v.IsScalar() {
		m.fixed[v] = true
	}
	return v
}

// unrolledAs returns the table that a value loads, once a loop has gone over it.
// Such a loop may count, and look its rows up.
func (m *machine) unrolledAs(v *value) *value {
	if len(m.data.unrolled) > 0 {
		if content := m.content(v); m.data.unrolled[content] {
			return content
		}
	}
	return v
}

// holdsCell reports whether a row was put together from the cells of a file.
func (m *machine) holdsCell(row *value) bool {
	return slices.ContainsFunc(row.Args, func(part *value) bool {
		return m.data.cells[part] != "" || (part.Kind == tree.KindPair || part.Kind == tree.KindList) && m.holdsCell(part)
	})
}
