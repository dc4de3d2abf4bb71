package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (l *lowerer) functionBody(signature *ast.FuncType, body *ast.BlockStmt) []*tree.Node {
	var nodes, names []*tree.Node
	if signature.Results != nil {
		for _, result := range signature.Results.List {
			for _, name := range result.Names {
				names = append(names, tree.Name(name.Name))
				nodes = append(nodes, tree.Bind(tree.Name(name.Name), l.zero(result.Type)))
			}
		}
	}
	nodes = append(nodes, l.statements(body.List)...)
	if only := tree.Block(nodes...).Kid(0); only.Is(tree.KindReturn) && only.Kid(0).Is(tree.KindOp) && only.Kid(0).Text == "ref" && signature.Params.NumFields() == 1 {
		only.Kids[0] = only.Kid(0).Kid(0) // Nothing writes through the pointer that ptr(v) makes.
	}
	if len(names) > 0 {
		tree.Block(nodes...).Walk(func(n *tree.Node) bool {
			if n.Kind == tree.KindReturn && n.Kid(0) == nil {
				n.Kids[0] = tuple(names)
			}
			return n.Kind != tree.KindFunc
		})
	}
	return nodes
}

func (l *lowerer) statements(list []ast.Stmt) []*tree.Node {
	nodes := make([]*tree.Node, 0, len(list))
	for i, statement := range list {
		switch s := statement.(type) {
		case *ast.DeclStmt:
			if general, ok := s.Decl.(*ast.GenDecl); ok {
				nodes = append(nodes, l.declaration(general)...)
			}
		case *ast.DeferStmt:
			// A deferred function sees what the rest of the block leaves behind.
			if function, isLiteral := s.Call.Fun.(*ast.FuncLit); isLiteral {
				deferred, rest := tree.Block(l.expr(s.Call)), tree.Block(l.statements(list[i+1:])...)
				if forgetsPanic(function) {
					return append(nodes, tree.Try(rest, nil, tree.Catch("", []*tree.Node{tree.Name(anyPanic)}).At(l.span(s))))
				}
				return append(nodes, tree.Try(rest, deferred))
			}
			nodes = append(nodes, tree.Bind(nil, l.expr(s.Call)))
		default:
			if n := l.statement(statement); n != nil {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

func (l *lowerer) block(b *ast.BlockStmt) *tree.Node { return tree.Block(l.statements(b.List)...) }

func (l *lowerer) statement(statement ast.Stmt) *tree.Node {
	switch s := statement.(type) {
	case *ast.ExprStmt:
		lowered := l.expr(s.X)
		return cmp.Or(l.expectedCall(s.X, lowered), lowered)
	case *ast.AssignStmt:
		return l.assignment(s)
	case *ast.IncDecStmt:
		return tree.Assign(l.expr(s.X), tree.Op(s.Tok.String()[:1], l.expr(s.X), tree.Number("1")))
	case *ast.BlockStmt:
		return l.block(s)
	case *ast.LabeledStmt:
		return l.statement(s.Stmt)
	case *ast.GoStmt:
		if l.abandoned[s] {
			return tree.Inert("runs in a goroutine that nothing waits for", l.expr(s.Call))
		}
		return l.expr(s.Call)
	case *ast.SendStmt:
		return tree.Op("send", l.expr(s.Chan), l.expr(s.Value))
	case *ast.ReturnStmt:
		return tree.Return(tuple(l.exprs(s.Results))).At(l.span(s))
	case *ast.BranchStmt:
		return l.jump(s)
	case *ast.IfStmt:
		return scoped(l.statement(s.Init), tree.If(l.expr(s.Cond), l.block(s.Body), l.statement(s.Else)).At(l.span(s)))
	case *ast.ForStmt:
		return scoped(l.statement(s.Init), tree.Loop(l.expr(s.Cond), l.block(s.Body), l.statement(s.Post)))
	case *ast.RangeStmt:
		if found := l.search(s); found != nil {
			return found
		}
		pattern, items := tree.List(l.expr(s.Key), l.expr(s.Value)), tree.Op("entries", l.expr(s.X))
		if keys := items.Kid(0); keys.Is(tree.KindOp) && keys.Text == "keys" {
			pattern, items = cmp.Or(pattern.Kid(1), pattern.Kid(0)), keys
		}
		return tree.Each(pattern, items, l.statements(s.Body.List)...).At(l.span(s))
	case *ast.SwitchStmt:
		return l.valueSwitch(s)
	case *ast.TypeSwitchStmt:
		return l.typeSwitch(s)
	case *ast.SelectStmt:
		return l.selection(s)
	}
	return nil
}

func scoped(first, then *tree.Node) *tree.Node {
	if first == nil {
		return then
	}
	return tree.Block(first, then)
}

func tuple(values []*tree.Node) *tree.Node {
	switch len(values) {
	case 0:
		return nil
	case 1:
		return values[0]
	}
	return tree.List(values...)
}

func (l *lowerer) jump(s *ast.BranchStmt) *tree.Node {
	switch s.Tok {
	case token.BREAK:
		return tree.Break().At(l.span(s))
	case token.CONTINUE:
		return tree.Continue().At(l.span(s))
	case token.GOTO:
		return tree.Return(nil).At(l.span(s)) // What it jumps over is not reached.
	default:
		return nil
	}
}

func (l *lowerer) assignment(s *ast.AssignStmt) *tree.Node {
	target, value := tuple(l.exprs(s.Lhs)), tuple(l.exprs(s.Rhs))
	if assertion, ok := s.Rhs[0].(*ast.TypeAssertExpr); ok && len(s.Lhs) == 2 && len(s.Rhs) == 1 {
		value = tree.List(value, tree.Op("isType", value, tree.Name(typeName(assertion.Type))))
	}
	if lookup, ok := s.Rhs[0].(*ast.IndexExpr); ok && len(s.Lhs) == 2 && len(s.Rhs) == 1 {
		value = tree.List(value, tree.Op("contains", l.expr(lookup.X), l.expr(lookup.Index)))
	}
	for i, right := range s.Rhs {
		if name, ok := s.Lhs[min(i, len(s.Lhs)-1)].(*ast.Ident); ok && l.isAsserter(right) {
			l.asserters[name.Name] = true
		}
	}
	l.noteReturnedAsserters(s)
	if target.Is(tree.KindName) && l.isSpare(s.Rhs[0]) {
		l.spares[target.Text] = true
	}
	switch s.Tok {
	case token.DEFINE:
		return tree.Bind(target, value)
	case token.ASSIGN:
		if target.Dotted() == "_" {
			return tree.Block(value)
		}
		return tree.Assign(target.At(l.span(s)), value)
	default:
		return tree.Assign(target, tree.Op(strings.TrimSuffix(s.Tok.String(), "="), target, value))
	}
}

// clause is one case of a switch or select; the default has no condition.
type clause struct {
	condition *tree.Node
	body      []*tree.Node
	span      tree.Span
}

// chain lowers cases to Ifs. A break in one leaves only the switch.
func chain(clauses []clause) *tree.Node {
	var result *tree.Node
	for _, c := range clauses {
		if c.condition == nil {
			result = tree.Block(c.body...)
		}
	}
	for _, c := range slices.Backward(clauses) {
		if c.condition != nil {
			result = tree.If(c.condition, tree.Block(c.body...), result).At(c.span)
		}
	}
	breaks := false
	result.Walk(func(n *tree.Node) bool {
		breaks = breaks || n.Kind == tree.KindBreak
		return n.Kind != tree.KindLoop && n.Kind != tree.KindEach
	})
	if breaks {
		return tree.Loop(nil, result)
	}
	return result
}

func (l *lowerer) cases(body *ast.BlockStmt, test func(ast.Expr) *tree.Node) *tree.Node {
	var clauses []clause
	for _, statement := range body.List {
		c, ok := statement.(*ast.CaseClause)
		if !ok {
			continue
		}
		var condition *tree.Node
		for _, option := range c.List {
			if condition == nil {
				condition = test(option)
			} else {
				condition = tree.Op("||", condition, test(option))
			}
		}
		clauses = append(clauses, clause{condition, l.statements(c.Body), l.span(c)})
	}
	return chain(clauses)
}

// switched names the value of a switch; no Go name can collide with it.
const switched = "switch value"

func (l *lowerer) valueSwitch(s *ast.SwitchStmt) *tree.Node {
	return tree.Block(l.statement(s.Init), tree.Bind(tree.Name(switched), l.expr(s.Tag)), l.cases(s.Body, func(option ast.Expr) *tree.Node {
		if s.Tag == nil {
			return l.expr(option)
		}
		return tree.Op("==", tree.Name(switched), l.expr(option))
	}))
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt) *tree.Node {
	name, subject := tree.Name(switched), l.statement(s.Assign)
	if subject.Is(tree.KindBind) {
		name, subject = subject.Kid(0), subject.Kid(1)
	}
	return tree.Block(l.statement(s.Init), tree.Bind(name, subject), l.cases(s.Body, func(option ast.Expr) *tree.Node {
		return tree.Op("isType", name, tree.Name(typeName(option)))
	}))
}

// selection lowers a select. The cases that only fail, such as a time-out, come
// first, so that the last case is the one that the test waits for.
func (l *lowerer) selection(s *ast.SelectStmt) *tree.Node {
	var failing, others []clause
	for _, statement := range s.Body.List {
		c, ok := statement.(*ast.CommClause)
		if !ok {
			continue
		}
		body := l.statements(c.Body)
		option := clause{body: append([]*tree.Node{l.statement(c.Comm)}, body...), span: l.span(c)}
		if slices.ContainsFunc(body, func(n *tree.Node) bool { return n.Is(tree.KindFail) }) {
			failing = append(failing, option)
		} else {
			others = append(others, option)
		}
	}
	clauses := slices.Concat(failing, others)
	for i := range len(clauses) - 1 {
		clauses[i].condition = tree.Call(tree.Name("select"), tree.Number(strconv.Itoa(i)))
	}
	return chain(clauses)
}
