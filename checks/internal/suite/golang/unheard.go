package golang

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// This file finds the code whose failures never reach the runner.

// anyPanic is the type of what a recover catches.
const anyPanic = "any panic"

var failures = strings.Fields("Error Errorf Fatal Fatalf Fail FailNow")

// mentions reports whether code uses any of the names.
func mentions(code ast.Node, names ...string) bool {
	for n := range ast.Preorder(code) {
		if name, ok := n.(*ast.Ident); ok && slices.Contains(names, name.Name) {
			return true
		}
	}
	return false
}

// noteMuted finds the file's types that stand in for a testing.T and fail nothing.
func (l *lowerer) noteMuted(functions []*ast.FuncDecl) {
	for _, d := range functions {
		if d.Recv == nil || len(d.Recv.List) != 1 || d.Body == nil || !slices.Contains(failures, d.Name.Name) || d.Type.Results != nil {
			continue
		}
		passesOn := mentions(d.Body, failures...) || mentions(d.Body, "panic") || writes(d.Body)
		if !passesOn {
			l.muted[typeName(d.Recv.List[0].Type)] = true
		}
	}
}

// writes reports whether code keeps something where other code can read it.
func writes(code ast.Node) bool {
	for n := range ast.Preorder(code) {
		switch s := n.(type) {
		case *ast.AssignStmt:
			if s.Tok != token.DEFINE && typeName(s.Lhs[0]) != "_" {
				return true
			}
		case *ast.IncDecStmt, *ast.SendStmt:
			return true
		}
	}
	return false
}

// forgetsPanic reports whether a deferred function recovers and at most logs it.
func forgetsPanic(deferred *ast.FuncLit) bool {
	if !mentions(deferred.Body, "recover") || writes(deferred.Body) {
		return false
	}
	for n := range ast.Preorder(deferred.Body) {
		if call, ok := n.(*ast.CallExpr); ok && !slices.Contains([]string{"recover", "Log", "Logf", "Printf", "Println", "Stack"}, typeName(call.Fun)) {
			return false
		}
	}
	return true
}

var namesWaiting = regexp.MustCompile(`^(?i:wait|await|poll|retry|sleep|eventually)|[a-z](Wait|Await|Until|Ready|Eventually)`)

// isAbandoned reports whether the statement at an index of a test's body starts a
// goroutine that gives no sign of its end, and that nothing later could wait for.
func isAbandoned(body []ast.Stmt, at int) bool {
	started, ok := body[at].(*ast.GoStmt)
	if !ok {
		return false
	}
	if _, isLiteral := started.Call.Fun.(*ast.FuncLit); !isLiteral || writes(started) || mentions(started, "close", "Done", "Close", "Unlock", "Signal", "Broadcast", "cancel", "Store", "Add") {
		return false
	}
	for _, later := range body[at+1:] {
		for n := range ast.Preorder(later) {
			if unary, ok := n.(*ast.UnaryExpr); ok && unary.Op == token.ARROW {
				return false
			}
			if call, ok := n.(*ast.CallExpr); ok && namesWaiting.MatchString(typeName(call.Fun)) {
				return false
			}
		}
		if mentions(later, "Sleep", "Wait", "Eventually", "Read", "Write", "Dial", "Accept") {
			return false
		}
	}
	return true
}

// endsByStartingGoroutine reports whether a body's last act is a go statement,
// with nothing deferred that could wait for it.
func endsByStartingGoroutine(body *ast.BlockStmt) bool {
	if body == nil || len(body.List) == 0 {
		return false
	}
	_, starts := body.List[len(body.List)-1].(*ast.GoStmt)
	for _, statement := range body.List[:len(body.List)-1] {
		ast.Inspect(statement, func(n ast.Node) bool {
			_, defers := n.(*ast.DeferStmt)
			name, isName := n.(*ast.Ident)
			starts = starts && !defers && (!isName || name.Name != "Cleanup")
			return starts
		})
	}
	return starts
}

// noteAbandoned finds the goroutines of a test that it does not wait for.
func (l *lowerer) noteAbandoned(body *ast.BlockStmt) {
	for i, statement := range body.List {
		if isAbandoned(body.List, i) || i == len(body.List)-1 && endsByStartingGoroutine(body) {
			l.abandoned[statement] = true
		}
	}
}
