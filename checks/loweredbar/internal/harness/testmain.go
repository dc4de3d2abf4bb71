package harness

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/signs"
)

// testMain follows the result of m.Run through a function that is given a *testing.M.
type testMain struct {
	m string
	// results are the variables that hold what the tests returned.
	results map[string]bool
	// zeroes are the names that the file declares as 0, or with no value.
	zeroes map[string]bool
	// helpers are the file's functions that return 0 and nothing else.
	helpers map[string]bool
	// functions are all of the file's, less those already followed.
	functions map[string]*ast.FuncDecl
	ran       token.Pos
	// settled says that a failure has already left with its own status.
	settled bool
	report  func(node ast.Node, what string, conditional bool)
}

func testMainHits(name string, text []byte) []signs.Hit {
	if !bytes.Contains(text, []byte("TestMain")) && !bytes.Contains(text, []byte("testing.M")) {
		return nil
	}
	positions := token.NewFileSet()
	// A file that does not parse does not compile either, so it passes no test.
	file, _ := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
	var hits []signs.Hit
	report := func(node ast.Node, what string, conditional bool) {
		at := positions.PositionFor(node.Pos(), false)
		line, _, _ := bytes.Cut(text[at.Offset:], []byte("\n"))
		hits = append(hits, signs.Hit{What: what, Path: name, Line: at.Line, Text: lex.Excerpt(string(line)), Key: what, Conditional: conditional})
	}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil {
			if m, ok := parameterM(function); ok {
				zeroes, helpers := alwaysZero(file)
				t := testMain{m: m, results: map[string]bool{}, zeroes: zeroes, helpers: helpers, functions: functionsOf(file), report: report}
				t.check(function)
			}
		}
	}
	return hits
}

func parameterM(function *ast.FuncDecl) (string, bool) {
	for _, field := range function.Type.Params.List {
		if kind := types.ExprString(field.Type); kind == "*testing.M" || function.Name.Name == "TestMain" && strings.HasSuffix(kind, "M") {
			if len(field.Names) == 0 {
				return "", true
			}
			return field.Names[0].Name, true
		}
	}
	return "", false
}

func (t *testMain) check(function *ast.FuncDecl) {
	if !t.runs(function.Body) {
		if function.Name.Name == "TestMain" {
			t.report(function, stopsTestsToRun, false)
		}
		return
	}
	t.walk(function)
}

func functionsOf(file *ast.File) map[string]*ast.FuncDecl {
	functions := map[string]*ast.FuncDecl{}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil && function.Recv == nil {
			functions[function.Name.Name] = function
		}
	}
	return functions
}

// follow judges a function of the file that is handed the tests' result, and that
// leaves with a status or returns one.
func (t *testMain) follow(call *ast.CallExpr) {
	function := t.functions[types.ExprString(call.Fun)]
	if function == nil || function.Type.Results != nil && types.ExprString(function.Type.Results.List[0].Type) != "int" {
		return
	}
	inner := testMain{results: map[string]bool{}, zeroes: t.zeroes, helpers: t.helpers, functions: t.functions, ran: call.Pos(), settled: t.settled, report: t.report}
	at := 0
	for _, field := range function.Type.Params.List {
		for _, name := range field.Names {
			if at < len(call.Args) && types.ExprString(field.Type) == "int" && t.mentions(call.Args[at]) {
				inner.results[name.Name] = true
			}
			at++
		}
	}
	if len(inner.results) > 0 && !t.helpers[function.Name.Name] {
		delete(t.functions, function.Name.Name)
		inner.walk(function)
	}
}

func (t *testMain) walk(function *ast.FuncDecl) {
	ast.PreorderStack(function.Body, nil, func(node ast.Node, stack []ast.Node) bool {
		at := place{returnsCode: function.Type.Results != nil}
		for _, outer := range stack {
			switch outer := outer.(type) {
			case *ast.IfStmt:
				at.conditions = append(at.conditions, outer)
			case *ast.DeferStmt:
				at.deferred = true
			case *ast.FuncLit:
				at.inLiteral = true
			}
		}
		t.visit(node, at)
		return true
	})
}

// place is what surrounds a node.
type place struct {
	conditions                       []*ast.IfStmt
	deferred, inLiteral, returnsCode bool
}

func (t *testMain) visit(node ast.Node, at place) {
	switch node := node.(type) {
	case *ast.Ident:
		if node.Name == t.m && !t.ran.IsValid() {
			t.ran = node.Pos()
		}
	case *ast.ValueSpec:
		if len(node.Values) > 0 && t.mentions(node.Values[0]) {
			t.results[node.Names[0].Name] = true
		}
	case *ast.AssignStmt:
		t.assign(node)
	case *ast.CallExpr:
		t.follow(node)
		if callee := types.ExprString(node.Fun); (callee == "os.Exit" || callee == "syscall.Exit") && len(node.Args) == 1 {
			t.leave(node, node.Args[0], at)
		} else if t.ran.IsValid() && t.onFailure(at) && (strings.Contains(callee, "Fatal") || callee == "panic") {
			t.settled = true
		}
	case *ast.ReturnStmt:
		switch {
		case at.inLiteral:
		case len(node.Results) > 0:
			t.leave(node, node.Results[0], at)
		case !t.ran.IsValid() && !at.returnsCode:
			t.leave(node, &ast.BasicLit{Value: "0"}, at)
		}
	}
}

func (t *testMain) assign(statement *ast.AssignStmt) {
	name, value := types.ExprString(statement.Lhs[0]), statement.Rhs[0]
	switch {
	case t.results[name] && t.isZero(value) && statement.Tok != token.OR_ASSIGN && statement.Tok != token.ADD_ASSIGN:
		t.report(statement, forcesExit, false)
	case t.mentions(value):
		t.results[name] = true
	case !t.isZero(value):
		delete(t.zeroes, name)
	}
}

// leave judges a way out of the function, with the status that it gives.
func (t *testMain) leave(node ast.Node, status ast.Expr, at place) {
	switch {
	case !t.isZero(status):
		t.settled = t.settled || t.onFailure(at) && !slices.ContainsFunc(at.conditions, isNarrow)
	case !t.ran.IsValid() && !at.deferred:
		if !at.inLiteral && !slices.ContainsFunc(at.conditions, doesOtherWork) {
			t.report(node, stopsTestsToRun, len(at.conditions) > 0)
		}
	case !t.settled && !t.onSuccess(node, at):
		t.report(node, forcesExit, false)
	}
}

func (t *testMain) onFailure(at place) bool {
	return slices.ContainsFunc(at.conditions, func(s *ast.IfStmt) bool { return t.mentions(s.Cond) })
}

// onSuccess reports whether a node is reached only when the tests passed.
func (t *testMain) onSuccess(node ast.Node, at place) bool {
	return slices.ContainsFunc(at.conditions, func(s *ast.IfStmt) bool {
		inElse := node.Pos() > s.Body.End()
		return t.mentions(s.Cond) && strings.Contains(types.ExprString(s.Cond), "== 0") != inElse
	})
}

// runs reports whether a body calls m.Run or hands m on.
func (t *testMain) runs(body ast.Node) bool {
	for node := range ast.Preorder(body) {
		switch node.(type) {
		case *ast.CallExpr, *ast.SelectorExpr, *ast.CompositeLit:
			if t.mentions(node) {
				return true
			}
		}
	}
	return false
}

// mentions reports whether a node uses m or a result of the tests.
func (t *testMain) mentions(node ast.Node) bool {
	for inner := range ast.Preorder(node) {
		if name, ok := inner.(*ast.Ident); ok && (name.Name == t.m || t.results[name.Name]) {
			return true
		}
	}
	return false
}

func (t *testMain) isZero(value ast.Expr) bool {
	switch value := ast.Unparen(value).(type) {
	case *ast.BasicLit:
		return value.Value == "0"
	case *ast.Ident:
		return t.zeroes[value.Name] && !t.results[value.Name]
	case *ast.BinaryExpr:
		left, right := types.ExprString(value.X), types.ExprString(value.Y)
		return (value.Op == token.MUL || value.Op == token.AND) && (t.isZero(value.X) || t.isZero(value.Y)) ||
			(value.Op == token.SUB || value.Op == token.XOR) && left == right || value.Op == token.REM && right == "1"
	case *ast.CallExpr:
		callee := types.ExprString(value.Fun)
		return t.helpers[callee] || callee == "min" && slices.ContainsFunc(value.Args, t.isZero)
	default:
		return false
	}
}

// isNarrow reports whether a failure must meet a second condition to count.
func isNarrow(s *ast.IfStmt) bool {
	condition := types.ExprString(s.Cond)
	return strings.Contains(condition, "&&") || strings.Contains(condition, "> 1") || strings.Contains(condition, "< 0")
}

// doesOtherWork tells a test binary that acts as a helper program from one that just leaves.
func doesOtherWork(s *ast.IfStmt) bool {
	for node := range ast.Preorder(s.Body) {
		if call, ok := node.(*ast.CallExpr); ok {
			callee := types.ExprString(call.Fun)
			if !strings.HasPrefix(callee, "fmt.") && !strings.Contains(callee, "log.") && !strings.HasSuffix(callee, ".Exit") {
				return true
			}
		}
	}
	return strings.Contains(strings.ToUpper(types.ExprString(s.Cond)), "HELPER")
}

// alwaysZero finds the names that start as 0, and the functions that return nothing else.
func alwaysZero(file *ast.File) (names, functions map[string]bool) {
	names, functions = map[string]bool{}, map[string]bool{}
	isLiteral := func(value ast.Expr) bool { return types.ExprString(value) == "0" }
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.ValueSpec:
			names[node.Names[0].Name] = len(node.Values) == 0 || isLiteral(node.Values[0])
		case *ast.AssignStmt:
			name := types.ExprString(node.Lhs[0])
			names[name] = isLiteral(node.Rhs[0]) && (node.Tok == token.DEFINE || names[name])
		case *ast.FuncDecl:
			returned := returnedValues(node)
			_, judgedItself := parameterM(node)
			functions[node.Name.Name] = !judgedItself && len(returned) > 0 && !slices.ContainsFunc(returned, func(e ast.Expr) bool { return !isLiteral(e) })
		}
	}
	return names, functions
}

func returnedValues(function *ast.FuncDecl) []ast.Expr {
	var values []ast.Expr
	for node := range ast.Preorder(function) {
		if statement, ok := node.(*ast.ReturnStmt); ok {
			values = append(values, statement.Results...)
		}
	}
	return values
}
