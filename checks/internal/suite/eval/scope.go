package eval

import (
	"path"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// scope holds the variables of one block.
type scope struct {
	parent *scope
	// path is the file that the block is in.
	path      string
	variables map[string]*variable
	// wildcards are the modules whose exports are all visible.
	wildcards []string
}

type variable struct {
	value *value
	// declaration gives the value on first use, in the scope home.
	declaration *node
	home        *scope
	// overloads are the functions declared earlier under the same name.
	overloads []*node
	// resolving guards against a declaration that refers to itself.
	resolving bool
}

// write is one entry of the journal: a variable's old value, or a value that
// was not yet shared.
type write struct {
	variable *variable
	old      *value
}

func (s *scope) child() *scope { return &scope{parent: s, path: s.path} }

func (s *scope) place(n *node) suite.Place { return suite.Place{Path: s.path, Span: n.Span} }

func (s *scope) put(name string, v *variable) {
	if s.variables == nil {
		s.variables = map[string]*variable{}
	}
	s.variables[name] = v
}

func (s *scope) declare(name string, v *value) { s.put(name, &variable{value: v}) }

func (s *scope) find(name string) *variable {
	for ; s != nil; s = s.parent {
		if v := s.variables[name]; v != nil && !v.resolving {
			return v
		}
	}
	return nil
}

// hoist declares what is visible throughout a block.
func (m *machine) hoist(body []*node, s *scope) {
	for _, n := range body {
		switch {
		case n.Is(tree.KindImport) && n.Text == "*":
			s.wildcards = append(s.wildcards, n.Kid(0).Text)
		case n == nil || n.Text == "":
		case n.Kind == tree.KindFunc && s.variables[n.Text] != nil && s.variables[n.Text].declaration.Is(tree.KindFunc):
			earlier := s.variables[n.Text]
			s.put(n.Text, &variable{declaration: n, home: s, overloads: append(earlier.overloads, earlier.declaration)})
		case n.Kind == tree.KindImport, n.Kind == tree.KindFixture, n.Kind == tree.KindFunc, n.Kind == tree.KindGroup:
			s.put(n.Text, &variable{declaration: n, home: s})
		}
	}
}

// hoistConstants makes the variables of a file or class readable before, or
// without, running it.
func (m *machine) hoistConstants(body []*node, s *scope) {
	m.hoist(body, s)
	for _, n := range body {
		if (n.Is(tree.KindBind) || n.Is(tree.KindAssign)) && n.Kid(0).Is(tree.KindName) {
			s.put(n.Kid(0).Text, &variable{declaration: n, home: s})
		}
	}
}

// read returns what a name stands for.
func (m *machine) read(name string, s *scope) *value {
	if v := m.lookup(name, s); v != nil {
		return m.force(v)
	}
	return suite.NewValue(tree.KindName, tree.Disown(name))
}

func (m *machine) lookup(name string, s *scope) *variable {
	found := s.find(name)
	if m.run != nil && (found == nil || found.declaration.Is(tree.KindFixture)) {
		// Fixtures, and fields that a base class uses, belong to the running test.
		if own := m.run.scope.find(name); own != nil && (found == nil || own.declaration.Is(tree.KindFixture)) {
			return own
		}
	}
	if found != nil {
		return found
	}
	for outer := s; outer != nil; outer = outer.parent {
		for _, module := range outer.wildcards {
			if v := m.exported(s.path, module, name); v != nil {
				return v
			}
		}
	}
	return m.ambient(s.path, name)
}

func (m *machine) force(v *variable) *value {
	if v.value != nil {
		return v.value
	}
	if v.resolving {
		return nilValue
	}
	v.resolving = true
	var result *value
	switch n := v.declaration; n.Kind {
	case tree.KindImport:
		result = m.importedAs(n, v.home.path)
	case tree.KindFunc:
		result = m.function(n, v.home)
		m.closures[result].overloads = v.overloads
	case tree.KindGroup:
		result = m.class(n, v.home)
	case tree.KindFixture:
		result = m.inFrame(n, suite.Place{}, func() *value { return m.eval(n.Kid(0), v.home) })
	default:
		result = m.constant(n.Kid(1), v.home)
	}
	v.resolving = false
	m.set(v, result)
	return result
}

// constant evaluates a top-level initializer, whose calls are not steps of the
// test that happens to read it.
func (m *machine) constant(n *node, s *scope) *value {
	defer func(outer *run) { m.run = outer }(m.run)
	m.run = nil
	return m.eval(n, s)
}

func (m *machine) set(v *variable, to *value) {
	m.journal = append(m.journal, write{v, v.value})
	v.value = to
}

func (m *machine) undo(mark int) {
	for _, w := range slices.Backward(m.journal[mark:]) {
		if w.variable != nil {
			w.variable.value = w.old
		} else {
			w.old.Shared = false
		}
	}
	m.journal = m.journal[:mark]
}

// importedAs evaluates an import. A default export that test code does not give
// stands for its module, under the name that the importer chose.
func (m *machine) importedAs(n *node, from string) *value {
	module, export := n.Kid(0).Text, n.Kid(1).Text
	if export != tree.DefaultExport || m.exported(from, module, export) != nil {
		return m.imported(from, module, export)
	}
	namespace := suite.NewValue(tree.KindName, n.Text)
	namespace.Module, m.classes[namespace] = module, &class{from: from}
	return namespace
}

func (m *machine) imported(from, module, export string) *value {
	if export == "" {
		namespace := suite.NewValue(tree.KindName, path.Base(module))
		namespace.Module = module
		m.classes[namespace] = &class{from: from}
		return namespace
	}
	if v := m.exported(from, module, export); v != nil {
		return m.force(v)
	}
	name := suite.NewValue(tree.KindName, export)
	name.Module = module
	return name
}

// exported finds a name in another file of test code.
func (m *machine) exported(from, module, name string) *variable {
	if m.language.Resolve == nil {
		return nil
	}
	for _, candidate := range m.language.Resolve(from, module) {
		if v := m.declaredIn([]string{candidate}, name); v != nil {
			return v
		}
		if v := m.declaredInFolder(candidate, name); v != nil {
			return v
		}
	}
	return nil
}

func (m *machine) ambient(from, name string) *variable {
	if m.language.Ambient != nil {
		if v := m.declaredIn(m.language.Ambient(from, name), name); v != nil {
			return v
		}
	}
	return m.declaredInFolder(path.Dir(from), name)
}

func (m *machine) declaredInFolder(dir, name string) *variable {
	if m.language.Declared == nil {
		return nil
	}
	files, err := m.workspace.declaring(m.language, dir, name)
	if err != nil {
		m.err = err
	}
	return m.declaredIn(files, name)
}

func (m *machine) declaredIn(files []string, name string) *variable {
	for _, file := range files {
		if module := m.module(file); module != nil {
			if v := module.find(name); v != nil && (m.language.Declared == nil || !v.declaration.Is(tree.KindImport)) {
				return v
			}
			if v := m.reexported(module, name); v != nil {
				return v
			}
		}
	}
	return nil
}

// reexported finds a name among the modules whose exports a module passes on.
func (m *machine) reexported(module *scope, name string) *variable {
	wildcards := module.wildcards
	if m.language.Declared != nil || len(wildcards) == 0 {
		return nil
	}
	module.wildcards = nil // Modules may import each other.
	defer func() { module.wildcards = wildcards }()
	for _, other := range wildcards {
		if v := m.exported(module.path, other, name); v != nil {
			return v
		}
	}
	return nil
}

// module returns the top-level scope of a file of test code, or nil.
func (m *machine) module(name string) *scope {
	if s, loaded := m.modules[name]; loaded {
		return s
	}
	m.modules[name] = nil
	if file := m.load(name); file != nil {
		m.modules[name] = &scope{path: name}
		m.hoistConstants(file.Body, m.modules[name])
	}
	return m.modules[name]
}

func (m *machine) load(name string) *tree.File {
	file, err := m.workspace.supportFile(m.language, name)
	if err != nil {
		m.err = err
	}
	return file
}
