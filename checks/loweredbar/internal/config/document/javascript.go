package document

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// module evaluates as much of a JavaScript or TypeScript file as is constant.
type module struct {
	*source
	require  func(specifier string) *Node
	bindings map[string]*Node
	exports  *Node
}

// parseJSON reads JSON as a JavaScript expression, which admits the comments
// and trailing commas that most tools do.
func parseJSON(ctx context.Context, content []byte) (*Node, error) {
	if len(bytes.TrimSpace(content)) == 0 {
		return &Node{Kind: Map, Line: 1}, nil
	}
	root, err := parseModule(ctx, "", slices.Concat([]byte("export default ("), content, []byte("\n)")), nil, &budget{})
	if err == nil && root.Kind != Map && root.Kind != List {
		return nil, errors.New("it holds neither an object nor an array")
	}
	return root, err
}

// parseModule returns a module's default export, or else a map of its named ones.
func parseModule(ctx context.Context, name string, content []byte, read Reader, b *budget) (*Node, error) {
	m := &module{source: &source{budget: b, text: content}, bindings: map[string]*Node{}, exports: &Node{Kind: Map}}
	m.require = func(specifier string) *Node { return importLocal(ctx, name, specifier, read, b) }
	m.bindings["module"] = &Node{Kind: Map, Children: []*Node{{Kind: Map, Key: "exports", Line: 1}}}
	return m.parse(ctx, cmp.Or(syntax.LanguageOf(name), syntax.JavaScript), func(program *sitter.Node) *Node {
		m.run(program)
		root := cmp.Or(m.bindings["module"].Get("exports"), m.exports)
		if root.Kind == Computed && len(m.exports.Children) > 0 {
			return m.exports
		}
		if root.Kind == Map {
			root.Children = append(root.Children, m.exports.Children...)
		}
		return root
	})
}

// copyOf expands shared values, so that the budget counts them all.
func (b *budget) copyOf(node *Node) *Node {
	clone := *node
	clone.Children = nil
	if b.enter() {
		defer b.leave()
		for _, child := range node.Children {
			clone.Children = append(clone.Children, b.copyOf(child))
		}
	}
	return &clone
}

// run carries out statements, and returns the value of the last return.
func (m *module) run(block *sitter.Node) (returned *Node) {
	if !m.enter() {
		return nil
	}
	defer m.leave()
	for _, statement := range children(block) {
		switch statement.Kind() {
		case "import_statement":
			m.bindImports(statement, m.require(unquote(m.field(statement, "source"))))
		case "export_statement":
			m.export(statement)
		case "variable_declarator":
			m.declare(statement)
		case "function_declaration":
			m.bindings[m.field(statement, "name")] = m.eval(statement)
		case "assignment_expression":
			m.assign(statement.ChildByFieldName("left"), m.eval(statement.ChildByFieldName("right")))
		case "call_expression":
			m.mutate(statement)
		case "unary_expression":
			if m.field(statement, "operator") == "delete" {
				m.assign(statement.ChildByFieldName("argument"), nil)
			}
		case "return_statement":
			returned = m.eval(statement)
		case "lexical_declaration", "variable_declaration", "expression_statement", "if_statement", "statement_block":
			m.run(statement)
		}
	}
	return returned
}

func (m *module) export(statement *sitter.Node) {
	declaration := statement.ChildByFieldName("declaration")
	if value := statement.ChildByFieldName("value"); value != nil {
		m.bindings["module"].Children = []*Node{m.eval(value).named("exports")}
		return
	}
	m.run(statement)
	for _, declarator := range children(declaration) {
		if name := m.field(declarator, "name"); m.bindings[name] != nil {
			m.exports.Children = append(m.exports.Children, m.bindings[name].named(name))
		}
	}
}

func (m *module) declare(declarator *sitter.Node) {
	name, value := declarator.ChildByFieldName("name"), m.eval(declarator.ChildByFieldName("value"))
	m.bindings[m.textOf(name)] = value
	for _, part := range children(name) {
		m.bindings[m.textOf(part)] = value.Get(m.textOf(part))
	}
}

func (m *module) bindImports(node *sitter.Node, imported *Node) {
	for _, child := range children(node) {
		switch child.Kind() {
		case "identifier":
			m.bindings[m.textOf(child)] = imported
		case "import_specifier":
			names := children(child)
			m.bindings[m.textOf(names[len(names)-1])] = imported.Get(m.textOf(names[0]))
		default:
			m.bindImports(child, imported)
		}
	}
}

// maxImportDepth also ends a cycle of imports.
const maxImportDepth = 30

// importLocal returns the exports of a local module, or nil.
func importLocal(ctx context.Context, from, specifier string, read Reader, b *budget) *Node {
	if read == nil || !strings.HasPrefix(specifier, ".") || b.depth > maxImportDepth || b.err != nil {
		return nil
	}
	for _, suffix := range []string{"", ".js", ".ts", ".mjs", ".cjs", ".json", "/index.js"} {
		name := path.Join(path.Dir(from), specifier) + suffix
		content, err := Text(name, read)
		if err != nil {
			continue
		}
		b.nodes += len(content)/10 + 1000
		root, err := parseJSON(ctx, content)
		if path.Ext(name) != ".json" {
			root, err = parseModule(ctx, name, content, read, b)
		}
		if err == nil {
			root.setOrigin(name)
			return root
		}
	}
	return nil
}

func (n *Node) setOrigin(name string) {
	if n.Origin == "" {
		n.Origin = name
	}
	for _, child := range n.Children {
		child.setOrigin(name)
	}
}

// member splits a.b or a["b"].
func (m *module) member(node *sitter.Node) (object *Node, key string) {
	return m.eval(node.ChildByFieldName("object")), m.field(node, "property") + unquote(m.field(node, "index"))
}

// assign sets a variable or a field; a nil value deletes it.
func (m *module) assign(target *sitter.Node, value *Node) {
	if target.Kind() == "identifier" {
		m.bindings[m.textOf(target)] = value
	} else if object, key := m.member(target); object.Kind == Map {
		object.set(key, value)
	}
}

func (n *Node) set(key string, value *Node) {
	n.Children = slices.DeleteFunc(slices.Clone(n.Children), func(field *Node) bool { return field.Key == key })
	if value != nil {
		n.Children = append(n.Children, value.named(key))
	}
}

// mutate carries out list.push(...), and exports what is given to Karma's
// config.set(...) and to jest.retryTimes(...).
func (m *module) mutate(call *sitter.Node) {
	object, method := m.member(call.ChildByFieldName("function"))
	if method == "retryTimes" || (method == "set" && object.Kind == Computed) {
		m.exports.set(method, m.list(call.ChildByFieldName("arguments")))
	}
	if method == "push" && object.Kind == List {
		object.Children = append(object.Children, m.list(call.ChildByFieldName("arguments")).Children...)
	}
}
