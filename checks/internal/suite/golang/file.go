package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// lowerer turns one Go file into the neutral tree.
type lowerer struct {
	positions *token.File
	syntax    *ast.File
	// imports maps local names to import paths.
	imports map[string]string
	// types holds the types that the file declares, at any depth.
	types map[string]ast.Expr
	// testers holds the names of variables that are a *testing.T or the like, and
	// asserters those with testify's methods.
	testers, asserters map[string]bool
	// spares holds those of the current function that no runner reads.
	spares map[string]bool
	// fields holds the name and the type of each field of those types.
	fields map[[2]string]bool
	// muted holds the types that stand in for a testing.T and fail nothing.
	muted map[string]bool
	// abandoned holds the go statements that nothing waits for.
	abandoned map[ast.Stmt]bool
	// dotted lists the packages that are imported without a name.
	dotted []string
	// matchers, entries and lateHooks hold the nodes made of Gomega's matchers, and
	// of Ginkgo's Entry and JustBeforeEach.
	matchers, entries, lateHooks map[*tree.Node]bool
	hasSpecs                     bool

	path    string
	content []byte
	// files is nil when the file is read alone.
	files suite.Neighbours
	// started says which suites a test starts.
	started map[string]bool
}

func newLowerer(positions *token.File, syntax *ast.File) *lowerer {
	return &lowerer{
		positions: positions, syntax: syntax,
		imports: map[string]string{}, types: map[string]ast.Expr{},
		testers: map[string]bool{"t": true}, asserters: map[string]bool{}, spares: map[string]bool{},
		fields: map[[2]string]bool{}, muted: map[string]bool{}, abandoned: map[ast.Stmt]bool{},
		matchers: map[*tree.Node]bool{}, entries: map[*tree.Node]bool{}, lateHooks: map[*tree.Node]bool{}, started: map[string]bool{},
	}
}

func (l *lowerer) span(n ast.Node) tree.Span {
	// A //line directive must not move a finding.
	line := l.positions.PositionFor(n.Pos(), false).Line
	return tree.Span{Line: int32(line), Start: int32(l.positions.Offset(n.Pos())), End: int32(l.positions.Offset(n.End()))}
}

func (l *lowerer) file(name string) []*tree.Node {
	body := append(l.constraints(name), l.decodedFields()...)
	var functions []*ast.FuncDecl
	for _, declaration := range l.syntax.Decls {
		if general, ok := declaration.(*ast.GenDecl); ok {
			l.noteTypes(general)
		}
	}
	for _, declaration := range l.syntax.Decls {
		switch d := declaration.(type) {
		case *ast.GenDecl:
			body = append(body, l.declaration(d)...)
		case *ast.FuncDecl:
			functions = append(functions, d)
		}
	}
	l.noteMuted(functions)
	for _, function := range functions {
		if function.Body != nil {
			body = append(body, l.function(function)...)
		}
	}
	if l.hasSpecs {
		body = append(body, l.unlessStarted("RunSpecs"))
	}
	return body
}

func (l *lowerer) noteTypes(d *ast.GenDecl) {
	for _, spec := range d.Specs {
		if t, ok := spec.(*ast.TypeSpec); ok {
			l.types[t.Name.Name] = t.Type
			for _, field := range fieldsOf(t.Type) {
				for _, name := range field.Names {
					l.fields[[2]string{name.Name, typeName(field.Type)}] = true
				}
			}
		}
	}
}

func fieldsOf(t ast.Expr) []*ast.Field {
	if structure, ok := t.(*ast.StructType); ok {
		return structure.Fields.List
	}
	return nil
}

func (l *lowerer) declaration(d *ast.GenDecl) []*tree.Node {
	l.noteTypes(d)
	var nodes []*tree.Node
	for _, spec := range d.Specs {
		switch s := spec.(type) {
		case *ast.ImportSpec:
			nodes = append(nodes, l.importSpec(s))
		case *ast.TypeSpec:
			if structure, ok := s.Type.(*ast.StructType); ok {
				nodes = append(nodes, tree.Bind(tree.Name(s.Name.Name), fieldList(structure)))
			}
		case *ast.ValueSpec:
			if file := embeddedFile(cmp.Or(s.Doc, d.Doc)); file != nil {
				nodes = append(nodes, tree.Bind(tree.Name(s.Names[0].Name), file))
				continue
			}
			nodes = append(nodes, l.valueSpec(s, d.Tok == token.CONST)...)
		}
	}
	return nodes
}

func (l *lowerer) importSpec(s *ast.ImportSpec) *tree.Node {
	module, _ := strconv.Unquote(s.Path.Value) // The parser has checked it.
	local := packageName(module)
	if s.Name != nil {
		local = s.Name.Name
	}
	l.imports[local] = module
	if local == "." {
		local, l.dotted = "*", append(l.dotted, module)
	}
	return tree.Import(local, module, "")
}

func packageName(module string) string {
	name := path.Base(module)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" {
		name = path.Base(path.Dir(module))
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	return name
}

func (l *lowerer) valueSpec(s *ast.ValueSpec, constant bool) []*tree.Node {
	var nodes []*tree.Node
	for i, name := range s.Names {
		var value *tree.Node
		switch {
		case len(s.Values) == len(s.Names):
			value = l.expr(s.Values[i])
		case len(s.Values) == 1:
			value = tree.Index(l.expr(s.Values[0]), tree.Number(strconv.Itoa(i)))
		case constant:
			value = tree.Op("constant", tree.String(name.Name))
		default:
			value = l.zero(s.Type)
		}
		if name.Name != "_" {
			value = tree.Bind(tree.Name(name.Name), value).At(l.span(s))
		}
		nodes = append(nodes, value)
	}
	return nodes
}

func (l *lowerer) function(d *ast.FuncDecl) []*tree.Node {
	clear(l.spares)
	clear(l.asserters)
	name, span := d.Name.Name, l.span(d)
	if d.Recv != nil && len(d.Recv.List) == 1 {
		return l.method(d)
	}
	if hasTestPrefix(name, "Test") {
		l.noteAbandoned(d.Body)
	}
	params := l.parameters(d.Type.Params)
	body := l.functionBody(d.Type, d.Body)
	function := tree.Func(name, params, body...).At(span)
	switch {
	case name == "TestMain", name == "init":
		return trimmedTables(body)
	case (hasTestPrefix(name, "Test") || hasTestPrefix(name, "Fuzz")) && len(params) == 1:
		return []*tree.Node{function, tree.Test(tree.String(name), l.bindTester(params, body)...).At(span)}
	case hasTestPrefix(name, "Example"):
		if output := l.exampleOutput(d); output != nil {
			// The output is compared however the function returns.
			return []*tree.Node{tree.Test(tree.String(name), tree.Call(tree.Func("", nil, body...)), output).At(span)}
		}
	}
	if last := len(d.Type.Params.List) - 1; last > 0 && typeName(d.Type.Params.List[last].Type) == "error" {
		function = takingResults(function)
	}
	return []*tree.Node{function}
}

// takingResults lets a function be given all the results of one call, as in must(Parse(text)).
func takingResults(function *tree.Node) *tree.Node {
	given := tree.Name("given arguments")
	results := tree.If(tree.Op("==", tree.Op("len", given), tree.Number("1")), tree.Index(given, tree.Number("0")), given)
	body := append([]*tree.Node{tree.Bind(function.Kid(0), results)}, function.Kid(1).Kids...)
	return tree.Func(function.Text, []*tree.Node{tree.Spread(given)}, body...).At(function.Span)
}

// bindTester gives every *testing.T the same value, whatever it is called.
func (l *lowerer) bindTester(params, body []*tree.Node) []*tree.Node {
	if len(params) == 0 {
		return body
	}
	return append([]*tree.Node{tree.Bind(params[0], tree.Op("tester"))}, body...)
}

// method lowers a method, which in a testify suite may be a test.
func (l *lowerer) method(d *ast.FuncDecl) []*tree.Node {
	owner := typeName(d.Recv.List[0].Type)
	params := l.parameters(d.Recv)
	receiver := params[0].Text
	isSuite := embeds(l.types[owner], "Suite") || strings.HasSuffix(owner, "Suite")
	l.asserters[receiver] = isSuite || embeds(l.types[owner], ".Assertions")
	if !l.testers[receiver] && (embeds(l.types[owner], "testing.T") || embeds(l.types[owner], "testing.TB")) {
		l.testers[receiver] = true
		defer delete(l.testers, receiver)
	}
	params = append(params, l.parameters(d.Type.Params)...)
	method := tree.Func(owner+"."+d.Name.Name, params, l.functionBody(d.Type, d.Body)...).At(l.span(d))
	if !isSuite || !strings.HasPrefix(d.Name.Name, "Test") {
		return []*tree.Node{method}
	}
	instance := tree.Record(owner)
	instance.Plain = true
	body := []*tree.Node{tree.Bind(params[0], instance)}
	for _, setup := range []string{"SetupSuite", "SetupTest"} {
		body = append(body, tree.Call(tree.Member(params[0], setup)))
	}
	body = append(body, method.Kid(1))
	return []*tree.Node{method, tree.Group(tree.String(owner), l.unlessStarted(owner), tree.Test(tree.String(d.Name.Name), body...).At(l.span(d)))}
}

// embeds reports whether a struct embeds a type whose name has a suffix.
func embeds(t ast.Expr, suffix string) bool {
	return slices.ContainsFunc(fieldsOf(t), func(field *ast.Field) bool {
		return len(field.Names) == 0 && strings.HasSuffix(types.ExprString(field.Type), suffix)
	})
}

func (l *lowerer) parameters(fields *ast.FieldList) []*tree.Node {
	var params []*tree.Node
	for _, field := range fields.List {
		if len(field.Names) == 0 {
			params = append(params, tree.Name("_"))
		}
		for _, name := range field.Names {
			switch typeName(field.Type) {
			case "T", "TB", "F", "B", "TestingT", "C":
				l.testers[name.Name] = true
			case "Assertions":
				l.asserters[name.Name] = true
			}
			param := tree.Name(name.Name)
			if _, variadic := field.Type.(*ast.Ellipsis); variadic {
				param = tree.Spread(param)
			}
			params = append(params, param)
		}
	}
	return params
}

func hasTestPrefix(name, prefix string) bool {
	rest, found := strings.CutPrefix(name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return found && !unicode.IsLower(next)
}

// exampleOutput is the check that an example's last comment makes, or nil.
func (l *lowerer) exampleOutput(d *ast.FuncDecl) *tree.Node {
	var last *ast.CommentGroup
	for _, comment := range l.syntax.Comments {
		if comment.Pos() > d.Body.Pos() && comment.End() < d.Body.End() {
			last = comment
		}
	}
	label, output, found := strings.Cut(last.Text(), ":")
	relation := map[string]string{"output": "==", "unordered output": "unordered"}[strings.ToLower(strings.TrimSpace(label))]
	if !found || relation == "" {
		return nil
	}
	return tree.Assert(tree.Op(relation, tree.Op("output"), tree.String(strings.TrimSpace(output)))).At(l.span(last))
}
