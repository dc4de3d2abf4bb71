package eval

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// isLiteral reports whether a value is a list or record whose content is known.
func isLiteral(v *value) bool {
	return (v.Is(tree.KindList) || v.Is(tree.KindRecord) && v.Plain) && !v.Shared &&
		!slices.ContainsFunc(v.Args, func(item *value) bool { return item.Kind == tree.KindSpread })
}

func (m *machine) list(n *node, s *scope) *value {
	items := m.evalAll(n.Kids, s)
	m.locate(items, n, s)
	return suite.NewValue(tree.KindList, "", items...)
}

func (m *machine) record(n *node, s *scope) *value {
	fields := m.evalAll(n.Kids, s)
	m.locate(fields, n, s)
	if !n.Plain && m.language.Declared != nil && m.lookup(n.Text, s) != nil {
		return m.declaredRecord(n.Text, fields, s)
	}
	if n.Plain || slices.ContainsFunc(n.Kids, func(field *node) bool { return field.Is(tree.KindSpread) }) {
		fields = withoutOverwritten(fields)
	}
	record := suite.NewValue(tree.KindRecord, n.Text, fields...)
	record.Plain = n.Plain
	if !record.Plain {
		m.shareAll(fields)
	}
	return record
}

// declaredRecord builds a value of a type that the test code declares as the
// list of its fields' names.
func (m *machine) declaredRecord(typeName string, fields []*value, s *scope) *value {
	names := m.read(typeName, s)
	for i, field := range fields {
		if field.Kind != tree.KindPair && names.Is(tree.KindList) && i < len(names.Args) {
			fields[i] = suite.NewValue(tree.KindPair, "", names.Args[i], field)
		}
	}
	record := suite.NewValue(tree.KindRecord, typeName, fields...)
	record.Plain = true
	return record
}

// locate remembers where the items of a literal are, in case it is a table.
func (m *machine) locate(items []*value, n *node, s *scope) {
	if len(items) != len(n.Kids) {
		return
	}
	for i, kid := range n.Kids {
		switch {
		case m.data.cells[items[i]] != "":
		case m.row != nil && m.data.opened[m.row.place.Path] && m.holdsCell(items[i]):
			m.rows[items[i]] = m.row.place
		case kid != nil && kid.Line > 0 && items[i] != nilValue:
			m.rows[items[i]] = s.place(kid)
		}
	}
}

func (m *machine) readable(v *value) bool {
	return isLiteral(v) || m.fixed[v] && (v.Kind == tree.KindList || v.Kind == tree.KindRecord && v.Plain)
}

func (m *machine) member(owner *value, name string) *value {
	if class := m.classes[owner]; class != nil {
		if found := m.classMember(class, owner, name); found != nil {
			return found
		}
	}
	if owner.Kind == tree.KindRecord && m.readable(owner) {
		if field := m.storedField(owner, name); field != nil {
			return field
		}
		for _, field := range owner.Args {
			// In Go, the fields of an embedded struct are its owner's too.
			if inner := field.Arg(1); inner.Is(tree.KindRecord) && inner.Text == field.Args[0].Text && inner.Field(name) != nil {
				return inner.Field(name)
			}
		}
		if m.fixed[owner] {
			return nilValue
		}
	}
	if last := owner.Arg(max(0, len(owner.Args)-1)); owner.Kind == tree.KindRecord && owner.Plain && !owner.Shared && last.Is(tree.KindPair) && last.Args[0].Text == name {
		return last.Args[1] // It overrides whatever is spread before it.
	}
	if owner.Kind == tree.KindCall && m.fixed[owner] {
		// A row built by a constructor still shows its named arguments.
		if field := owner.Field(name); field != nil {
			return field
		}
	}
	return suite.NewValue(tree.KindMember, name, owner)
}

func (m *machine) index(owner, key *value) *value {
	if owner.IsOp("zip") {
		owner = cmp.Or(m.listed(owner), owner)
	}
	if field := m.positional(owner, key); field != nil {
		return field
	}
	if owner = m.unrolledAs(owner); key.Kind == tree.KindString || owner.Kind == tree.KindRecord && key.IsScalar() {
		return m.member(owner, key.Text)
	}
	if at, err := strconv.Atoi(key.Text); err == nil && key.Kind == tree.KindNumber && owner.Kind == tree.KindList && m.readable(owner) {
		if at < 0 {
			at += len(owner.Args)
		}
		if at >= 0 && at < len(owner.Args) {
			return owner.Args[at]
		}
		return nilValue
	}
	if m.hasKnownKeys(owner, key) && entryOf(owner, key) != nil {
		return entryOf(owner, key)
	}
	if key.IsOp("position") && key.Args[0].Same(owner) {
		return op("each", owner)
	}
	return suite.NewValue(tree.KindIndex, "", owner, key)
}

// positional reads a named tuple by position, and returns nil for anything else.
func (m *machine) positional(owner, key *value) *value {
	at, isNumber := key.Number()
	if fields := m.fieldsOf(owner, tree.Fields); isNumber && at >= 0 && at < float64(len(fields)) {
		return fields[int(at)].Args[1]
	}
	if !isNumber || at < 0 || at >= float64(len(owner.Args)) || !m.fixed[owner] {
		return nil
	}
	switch field := owner.Args[int(at)]; {
	case owner.IsOp("new") && field.Kind != tree.KindPair:
		return field
	case owner.Kind == tree.KindRecord && owner.Text != "" && field.Kind == tree.KindPair && field.Args[0].Kind == tree.KindString:
		return field.Args[1]
	}
	return nil
}

// destructure gives each name of a pattern its part of a value.
func (m *machine) destructure(pattern *node, v *value, s *scope, bind func(string, *value)) {
	switch {
	case pattern.Is(tree.KindName):
		bind(pattern.Text, v)
	case pattern.Is(tree.KindPair):
		if v == nilValue {
			v = m.eval(pattern.Kid(1), s)
		}
		bind(pattern.Kid(0).Text, v)
	case pattern.Is(tree.KindList):
		for i, part := range pattern.Kids {
			if part.Is(tree.KindSpread) && v.Kind == tree.KindList {
				m.destructure(part.Kid(0), suite.NewValue(tree.KindList, "", v.Args[min(i, len(v.Args)):]...), s, bind)
			} else {
				m.destructure(part, m.index(v, number(float64(i))), s, bind)
			}
		}
	case pattern.Is(tree.KindRecord):
		m.destructureRecord(pattern, v, s, bind)
	case pattern.Is(tree.KindSpread):
		m.destructure(pattern.Kid(0), op("rest", v), s, bind)
	case pattern.Is(tree.KindMember), pattern.Is(tree.KindIndex):
		m.store(pattern, v, s)
	}
}

func (m *machine) destructureRecord(pattern *node, v *value, s *scope, bind func(string, *value)) {
	known := v == nilValue || v.Kind == tree.KindRecord && m.readable(v)
	rest := v
	for _, field := range pattern.Kids {
		switch {
		case field.Is(tree.KindPair):
			key := m.eval(field.Kid(0), s)
			part := m.index(v, key)
			if known && key.IsScalar() && m.storedField(v, key.Text) == nil {
				part = nilValue
			} else if known {
				rest = recordOf(slices.DeleteFunc(slices.Clone(rest.Args), func(other *value) bool { return other.Arg(0).Same(key) })...)
			}
			m.destructure(field.Kid(1), part, s, bind)
		case field.Is(tree.KindSpread) && known:
			rest = recordOf(rest.Args...)
			m.fixed[rest] = m.fixed[v]
			m.destructure(field.Kid(0), rest, s, bind)
		default:
			m.destructure(field, v, s, bind)
		}
	}
}

func (m *machine) assign(n *node, s *scope) {
	m.destructure(n.Kid(0), m.eval(n.Kid(1), s), s, func(name string, v *value) {
		m.noteTaken(v)
		switch found := s.find(name); {
		case found != nil && m.run != nil && m.run.volatile[found] != nil && !v.Computed:
			m.set(found, either(v, m.run.volatile[found]))
		case found != nil:
			m.set(found, v)
		case m.run == nil:
			s.declare(name, v)
		case m.run.scope.find(name) != nil:
			m.set(m.run.scope.find(name), v)
		default:
			// The name may be a variable of the code under test.
			m.share(v)
			m.run.scope.declare(name, v)
		}
	})
}

// store writes to a field or an element.
func (m *machine) store(target *node, v *value, s *scope) {
	owner, key := m.eval(target.Kid(0), s), suite.NewValue(tree.KindString, target.Text)
	if target.Kind == tree.KindIndex {
		key = m.eval(target.Kid(1), s)
	}
	if owner.Kind == tree.KindRecord && owner.IsZero() && m.run != nil && len(m.guards) > 0 && m.language.PythonLibrary {
		m.noteAdded(owner, true)
	} else if holder := target.Kid(0); holder.Is(tree.KindName) && owner.Kind == tree.KindRecord && m.readable(owner) && key.IsScalar() {
		if variable := m.lookup(holder.Text, s); variable != nil {
			m.set(variable, m.withField(owner, key, v))
			m.share(owner) // Other names for it no longer know its content.
			return
		}
	}
	if v.Kind == tree.KindFunc && key.Kind == tree.KindString {
		m.mock(nilValue, key, s.place(target))
	}
	m.share(owner)
	m.share(v)
	m.step(op("set", owner, key, v), true)
}

func (m *machine) withField(record, key, v *value) *value {
	fields := slices.DeleteFunc(slices.Clone(record.Args), func(field *value) bool { return field.Arg(0).Same(key) })
	updated := suite.NewValue(tree.KindRecord, record.Text, append(fields, suite.NewValue(tree.KindPair, "", key, v))...)
	updated.Plain = true
	if m.fixed[record] {
		m.fixed[updated] = true
	}
	return updated
}

// share hands a value to code that is not followed, which may change its
// content and call its functions.
func (m *machine) share(v *value) {
	switch {
	case v.Kind == tree.KindFunc:
		m.callBack(v)
	case v.Kind == tree.KindPair, v.Kind == tree.KindSpread, v.IsOp("stub"), v.IsOp("if") && v.Arg(1).Is(tree.KindFunc):
		m.shareAll(v.Args)
	case m.classes[v] != nil:
		m.shareObject(v)
	case (v.Kind == tree.KindList || v.Kind == tree.KindRecord) && !v.Shared:
		m.forget(v)
		m.shareAll(v.Args)
	case v.Kind == tree.KindMember && v.Text == "append" && v.Args[0].Kind == tree.KindList:
		m.share(v.Args[0])
	}
}

// forget says that a collection's content is no longer known.
func (m *machine) forget(v *value) {
	v.Shared = true
	m.journal = append(m.journal, write{old: v})
}

func (m *machine) shareAll(values []*value) {
	for _, v := range values {
		m.share(v)
	}
}
