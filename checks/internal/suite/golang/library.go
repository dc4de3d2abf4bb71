package golang

import (
	"go/ast"
	"go/token"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// libraryCall lowers the functions that tables and expected values are made with.
func libraryCall(name string, args []*tree.Node) *tree.Node {
	if len(args) == 0 {
		return nil
	}
	switch first := args[0]; name {
	case "slices.Concat":
		all := tree.List()
		for _, arg := range args {
			all.Kids = append(all.Kids, tree.Spread(arg))
		}
		return all
	case "slices.Sorted", "slices.Collect":
		if first.Is(tree.KindOp) && first.Text == "keys" {
			return first // A map has no order to lose.
		}
	case "regexp.MatchString":
		return tree.List(tree.Op("matches", args[len(args)-1], first), tree.Nil())
	case "os.ReadFile", "ioutil.ReadFile":
		return tree.Op("readBack", tree.Call(tree.Member(tree.Name("os"), "ReadFile"), first))
	case "flag.Bool":
		// A flag that is off may be set by any run; one that is on is as good as always on.
		if len(args) > 1 && args[1].Is(tree.KindBool) && args[1].Text == "true" {
			return args[1]
		}
	case "cmp.Comparer":
		if result := first.Kid(1).Kid(0).Kid(0); first.Is(tree.KindFunc) && len(first.Kid(1).Kids) == 1 && result.Is(tree.KindBool) && result.Text == "true" {
			return tree.Call(tree.Name("IgnoreAll"))
		}
	}
	return nil
}

// search lowers a loop that only looks for a value in a list. It returns nil for any other.
func (l *lowerer) search(loop *ast.RangeStmt) *tree.Node {
	item, isName := loop.Value.(*ast.Ident)
	if !isName || len(loop.Body.List) != 1 || typeName(loop.Key) != "_" {
		return nil
	}
	branch, ok := loop.Body.List[0].(*ast.IfStmt)
	if !ok || branch.Init != nil || branch.Else != nil || mentions(branch.Body, item.Name) {
		return nil
	}
	test, ok := branch.Cond.(*ast.BinaryExpr)
	if !ok || test.Op != token.EQL {
		return nil
	}
	own, wanted := test.X, test.Y
	if mentions(wanted, item.Name) {
		own, wanted = wanted, own
	}
	found := l.block(branch.Body)
	if last := len(found.Kids) - 1; found.Kid(last).Is(tree.KindBreak) {
		found.Kids = found.Kids[:last]
	}
	_, isItem := own.(*ast.Ident)
	notes := len(found.Kids) == 1 && (found.Kid(0).Is(tree.KindReturn) && found.Kid(0).Kid(0).Is(tree.KindBool) || found.Kid(0).Is(tree.KindAssign) && found.Kid(0).Kid(1).Is(tree.KindBool))
	if !isItem || typeName(own) != item.Name || mentions(wanted, item.Name) || !notes {
		return nil
	}
	return tree.If(tree.Op("contains", l.expr(loop.X), l.expr(wanted)), found, nil).At(l.span(loop))
}

// trimmedTables keeps what an init function does to a table that the file declares.
func trimmedTables(body []*tree.Node) (kept []*tree.Node) {
	for _, n := range body {
		name, value := n.Kid(0), n.Kid(1)
		if n.Is(tree.KindAssign) && name.Is(tree.KindName) && value.Is(tree.KindOp) && value.Kid(0).Dotted() == name.Text {
			kept = append(kept, n)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return []*tree.Node{tree.Before(kept...)}
}
