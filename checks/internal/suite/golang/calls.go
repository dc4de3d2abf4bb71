package golang

import (
	"cmp"
	"go/ast"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (l *lowerer) call(e *ast.CallExpr) *tree.Node {
	args := l.exprs(e.Args)
	if e.Ellipsis.IsValid() {
		args[len(args)-1] = tree.Spread(args[len(args)-1])
	}
	known := cmp.Or(l.ginkgoCall(e, args), l.gomegaCall(e, args), l.otherLibraryCall(e, args))
	if known != nil {
		return known.At(l.span(e))
	}
	switch callee := ast.Unparen(e.Fun).(type) {
	case *ast.Ident:
		known = l.builtin(callee.Name, args)
		if _, isSlice := firstOf(e.Args).(*ast.ArrayType); isSlice && callee.Name == "make" && len(args) > 1 && args[1].Is(tree.KindNumber) && args[1].Text == "0" {
			known = tree.List()
		}
	case *ast.SelectorExpr:
		known = l.selectorCall(callee, args)
		if (known.Is(tree.KindAssert) || known.Is(tree.KindFail)) && (l.isSpare(callee.X) || len(e.Args) > 0 && l.isSpare(e.Args[0])) {
			known = tree.Inert("reports to a testing.T that no runner reads", known.At(l.span(e)))
		}
	case *ast.ArrayType, *ast.MapType, *ast.InterfaceType:
		known = tuple(args)
	}
	if known == nil {
		known = tree.Call(l.callee(e.Fun), args...)
	}
	if known.Line == 0 {
		known.At(l.span(e))
	}
	return known
}

func firstOf(args []ast.Expr) ast.Expr {
	if len(args) == 0 {
		return nil
	}
	return args[0]
}

// callee leaves out the type arguments of a generic function.
func (l *lowerer) callee(e ast.Expr) *tree.Node {
	if generic, ok := e.(*ast.IndexExpr); ok && l.isType(generic.Index) {
		e = generic.X
	}
	return l.expr(e)
}

// isType tells a type argument from an index by its looks.
func (l *lowerer) isType(e ast.Expr) bool {
	switch t := e.(type) {
	case *ast.ArrayType, *ast.MapType, *ast.StarExpr, *ast.StructType, *ast.InterfaceType:
		return true
	case *ast.Ident:
		name := typeName(e)
		return conversions[name] || name == "bool" || name == "error" || ast.IsExported(name) || l.types[name] != nil
	case *ast.SelectorExpr:
		return l.imports[typeName(t.X)] != ""
	}
	return false
}

func (l *lowerer) builtin(name string, args []*tree.Node) *tree.Node {
	switch {
	case strings.Contains(name, "int") && conversions[name] && len(args) == 1 && args[0].Is(tree.KindName):
		return tree.Op("whole", args[0])
	case name == "delete" && len(args) == 2 && args[0].Is(tree.KindName):
		return tree.Block(tree.Assign(args[0], tree.Op("without", args...)), tree.Call(tree.Name(name), args...))
	case conversions[name] && len(args) == 1:
		return args[0]
	case name == "panic":
		return tree.Throw(tuple(args))
	case name == "append", name == "len":
		return tree.Op(name, args...)
	case name == "recover":
		return tree.Op("error")
	}
	return nil
}

func (l *lowerer) selectorCall(callee *ast.SelectorExpr, args []*tree.Node) *tree.Node {
	name := callee.Sel.Name
	if l.isAsserter(callee.X) && (len(args) == 0 || !l.testers[args[0].Dotted()] || l.imports[typeName(callee.X)] == "") {
		if name == "Run" {
			return l.subtest(args)
		}
		if known := assertion(name, args); known != nil {
			return known
		}
	}
	if l.isTester(callee.X) {
		return l.testerCall(name, args)
	}
	if owner, ok := callee.X.(*ast.Ident); ok && l.imports[owner.Name] != "" {
		return packageCall(l.imports[owner.Name], name, args)
	}
	if name == "AssertExpectations" {
		return tree.Assert(tree.Op(name, l.expr(callee.X)))
	}
	if len(args) == 0 && name == "Error" {
		return tree.Op("message", l.expr(callee.X))
	}
	if len(args) == 1 && name == "Equal" && l.imports["time"] != "" {
		return tree.Op("==", l.expr(callee.X), args[0])
	}
	if len(args) == 1 && name == "MatchString" {
		return tree.Op("matches", args[0], l.expr(callee.X))
	}
	return nil
}

func packageCall(module, name string, args []*tree.Node) *tree.Node {
	library := packageName(module)
	switch {
	case (library == "assert" || library == "require") && len(args) > 0 && name != "New" && !strings.HasPrefix(name, "ObjectsAre"):
		if strings.HasPrefix(module, "gotest.tools") && (name == "Equal" || name == "DeepEqual") && len(args) > 2 {
			return tree.Assert(tree.Op("compared", args[1:]...))
		}
		if known := assertion(name, args[1:]); known != nil {
			return known
		}
		if strings.Contains(module, "testify") || strings.HasPrefix(module, "gotest.tools") {
			return tree.Assert(tree.Op(name, args[1:]...))
		}
	case library == "suite" && name == "Run":
		return runsSuite()
	case module == "log" && (strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Panic")):
		return tree.Fail()
	case module == "runtime" && name == "Goexit", module == "os" && name == "Exit" && len(args) == 1 && args[0].Text == "0":
		return tree.Return(nil)
	case path.Base(module) == "cmp" && len(args) > 2 && (name == "Diff" || name == "Equal"):
		equal := tree.Op("compared", append([]*tree.Node{args[1], args[0]}, args[2:]...)...)
		if name == "Diff" {
			return tree.Op("difference", equal)
		}
		return equal
	case library == "gomock" && name == "Any":
		return tree.Op("any")
	case library == "gomock" && name == "Eq" && len(args) == 1:
		return args[0]
	}
	return cmp.Or(libraryCall(library+"."+name, args), idioms.Expand(library+"."+name, args...))
}

// assertion lowers one of testify's assertions, without its *testing.T.
func assertion(name string, args []*tree.Node) *tree.Node {
	if _, listed := assertions[name]; !listed {
		name = strings.TrimSuffix(name, "f")
	}
	if (name == "NoFileExists" || name == "NoDirExists") && len(args) > 0 {
		failure := tree.Index(tree.Call(tree.Name("Stat"), args[0]), tree.Number("1"))
		return tree.Assert(idioms.Expand("os.IsNotExist", failure))
	}
	if name == "EventuallyWithT" && len(args) > 0 {
		return tree.Call(args[0], tree.Op("tester"))
	}
	if name == "Fail" || name == "FailNow" {
		return tree.Fail()
	}
	if condition := assertions.Expand(name, args...); condition != nil {
		return tree.Assert(condition)
	}
	return nil
}

func (l *lowerer) testerCall(name string, args []*tree.Node) *tree.Node {
	switch name {
	case "Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow":
		return tree.Fail()
	case "Skip", "Skipf", "SkipNow":
		return tree.Skip()
	case "Log", "Logf", "Helper", "Parallel":
		return tree.Nil()
	case "Run":
		return l.subtest(args)
	}
	return nil
}

// asValue lowers an assertion or a method of testing.T that is passed around, as
// assert.NoError is in a table. It returns nil for anything else.
func (l *lowerer) asValue(e *ast.SelectorExpr) *tree.Node {
	params := []*tree.Node{tree.Name("first"), tree.Name("second"), tree.Name("third"), tree.Name("fourth")}
	var meaning *tree.Node
	switch owner, _ := e.X.(*ast.Ident); {
	case owner == nil:
	case l.testers[owner.Name] && slices.Contains([]string{"Errorf", "Fatal", "Fatalf", "FailNow", "Skipf"}, e.Sel.Name):
		meaning = l.testerCall(e.Sel.Name, nil)
	case strings.Contains(l.imports[owner.Name], "testify/") && assertions[e.Sel.Name] != "":
		meaning = assertion(e.Sel.Name, params[1:])
	}
	if meaning == nil {
		return nil
	}
	return tree.Func("", params, meaning.At(l.span(e)))
}

func (l *lowerer) subtest(args []*tree.Node) *tree.Node {
	if len(args) != 2 {
		return nil
	}
	if body := args[1]; body.Is(tree.KindFunc) {
		return tree.Test(args[0], l.bindTester(body.Kid(0).Kids, body.Kid(1).Kids)...)
	}
	return tree.Test(args[0], tree.Call(args[1], tree.Op("tester")))
}

// isTester reports whether an expression is a *testing.T: t, s.T() or x.t.
func (l *lowerer) isTester(e ast.Expr) bool {
	switch owner := e.(type) {
	case *ast.Ident:
		return l.testers[owner.Name]
	case *ast.SelectorExpr:
		return owner.Sel.Name == "t" || owner.Sel.Name == "T" || owner.Sel.Name == "tb" || l.hasField(owner.Sel.Name, "TB")
	case *ast.CallExpr:
		return len(owner.Args) == 0 && (typeName(owner.Fun) == "T" || typeName(owner.Fun) == "GinkgoT")
	}
	return false
}

// isAsserter reports whether an expression has testify's assertions as methods:
// a suite, s.Require() or assert.New(t).
func (l *lowerer) isAsserter(e ast.Expr) bool {
	switch owner := e.(type) {
	case *ast.Ident:
		return l.asserters[owner.Name]
	case *ast.SelectorExpr:
		return l.hasField(owner.Sel.Name, "Assertions")
	case *ast.CallExpr:
		callee, ok := owner.Fun.(*ast.SelectorExpr)
		if !ok {
			return false
		}
		library := typeName(callee.X)
		return len(owner.Args) == 0 && (callee.Sel.Name == "Require" || callee.Sel.Name == "Assert") ||
			callee.Sel.Name == "New" && (library == "assert" || library == "require" || library == "is")
	}
	return false
}

// noteReturnedAsserters marks the variables that a helper of this file fills with testify's assertions.
func (l *lowerer) noteReturnedAsserters(s *ast.AssignStmt) {
	call, isCall := s.Rhs[0].(*ast.CallExpr)
	if !isCall || !l.isTester(firstOf(call.Args)) {
		return
	}
	for _, declaration := range l.syntax.Decls {
		if helper, ok := declaration.(*ast.FuncDecl); ok && helper.Name.Name == typeName(call.Fun) && helper.Type.Results != nil {
			for i, result := range helper.Type.Results.List {
				if typeName(result.Type) == "Assertions" && i < len(s.Lhs) {
					l.asserters[typeName(s.Lhs[i])] = true
				}
			}
		}
	}
}

// hasField reports whether a struct of the file has a field of a name and a type.
func (l *lowerer) hasField(name, kind string) bool { return l.fields[[2]string{name, kind}] }

// isSpare reports whether an expression is a testing.T that the test made itself.
func (l *lowerer) isSpare(e ast.Expr) bool {
	switch made := e.(type) {
	case *ast.Ident:
		return l.spares[made.Name]
	case *ast.UnaryExpr:
		literal, ok := made.X.(*ast.CompositeLit)
		return ok && (isTestingT(literal.Type) || l.isSpare(literal))
	case *ast.CompositeLit:
		return l.muted[typeName(made.Type)]
	case *ast.CallExpr:
		return typeName(made.Fun) == "new" && len(made.Args) == 1 && isTestingT(made.Args[0])
	}
	return false
}

func isTestingT(t ast.Expr) bool {
	selector, ok := t.(*ast.SelectorExpr)
	return ok && typeName(selector.X) == "testing" && selector.Sel.Name == "T"
}
