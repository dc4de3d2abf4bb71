package golang

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var ginkgoNodes = strings.Fields("Describe Context When It Specify DescribeTable DescribeTableSubtree Entry")

// calleeIn returns the name of a function that a library may declare, or "".
func (l *lowerer) calleeIn(callee ast.Expr, library string) string {
	switch e := callee.(type) {
	case *ast.Ident:
		if slices.ContainsFunc(l.dotted, func(module string) bool { return strings.Contains(module, library) }) {
			return e.Name
		}
	case *ast.SelectorExpr:
		if owner, ok := e.X.(*ast.Ident); ok && strings.Contains(l.imports[owner.Name], library) {
			return e.Sel.Name
		}
	}
	return ""
}

func (l *lowerer) ginkgoCall(e *ast.CallExpr, args []*tree.Node) *tree.Node {
	name, at := l.calleeIn(e.Fun, "onsi/ginkgo"), l.span(e.Fun)
	switch name {
	case "":
		return nil
	case "Fail", "AbortSuite":
		return tree.Fail()
	case "Skip":
		return tree.Skip()
	case "GinkgoT", "GinkgoTB":
		return tree.Op("tester")
	case "GinkgoHelper", "GinkgoRecover", "RegisterFailHandler":
		return tree.Nil()
	case "RunSpecs":
		return runsSuite()
	case "By":
		return tree.Block(called(args[min(1, len(args)):])...)
	case "BeforeEach", "BeforeAll", "BeforeSuite":
		return tree.Before(called(args)...)
	case "JustBeforeEach":
		hook := tree.Before(called(args)...)
		l.lateHooks[hook] = true
		return hook
	case "AfterEach", "JustAfterEach", "AfterAll", "AfterSuite":
		return tree.After(called(args)...)
	}
	var markers []*tree.Node
	switch prefix := name[0]; {
	case slices.Contains(ginkgoNodes, name):
	case !slices.Contains(ginkgoNodes, name[1:]) || !strings.ContainsRune("FPX", rune(prefix)):
		return nil
	case prefix == 'F':
		name, markers = name[1:], []*tree.Node{tree.Focus().At(at)}
	default:
		name, markers = name[1:], []*tree.Node{tree.Skip().At(at)}
	}
	if len(args) == 0 {
		return nil
	}
	decorators, rest := l.decorators(e.Args[1:], args[1:])
	return l.ginkgoNode(name, args[0], append(markers, decorators...), rest, l.span(e))
}

// decorators separates the arguments that say how a node runs from the others.
func (l *lowerer) decorators(written []ast.Expr, args []*tree.Node) (markers, rest []*tree.Node) {
	for i, arg := range written {
		at := l.span(arg)
		if call, ok := arg.(*ast.CallExpr); ok {
			arg = call.Fun
		}
		switch l.calleeIn(arg, "onsi/ginkgo") {
		case "Pending":
			markers = append(markers, tree.Skip().At(at))
		case "Focus":
			markers = append(markers, tree.Focus().At(at))
		case "Label":
			for _, label := range args[i].Kids[min(1, len(args[i].Kids)):] {
				markers = append(markers, tree.Tag(label).At(at))
			}
		case "Ordered", "Serial", "OncePerOrdered", "ContinueOnFailure", "Offset", "FlakeAttempts", "MustPassRepeatedly",
			"NodeTimeout", "SpecTimeout", "GracePeriod", "EntryDescription":
		default:
			rest = append(rest, args[i])
		}
	}
	return markers, rest
}

// called is the body of the first of a node's arguments.
func called(args []*tree.Node) []*tree.Node {
	switch {
	case len(args) == 0:
		return nil
	case args[0].Is(tree.KindFunc):
		return args[0].Kid(1).Kids
	}
	return []*tree.Node{tree.Call(lower.Last(args))}
}

func (l *lowerer) ginkgoNode(name string, title *tree.Node, markers, args []*tree.Node, at tree.Span) *tree.Node {
	switch name {
	case "It", "Specify":
		if len(args) == 0 {
			markers = append(markers, tree.Skip().At(at))
		}
		return tree.Test(title, append(markers, called(args)...)...)
	case "Entry":
		// A row is its title, a function that applies its markers, and its arguments.
		row := tree.List(append([]*tree.Node{title, tree.Func("", nil, markers...)}, args...)...)
		l.entries[row] = true
		return row
	case "DescribeTable", "DescribeTableSubtree":
		return l.ginkgoTable(name, title, markers, args, at)
	}
	l.hasSpecs = true
	return tree.Group(title, append(markers, l.withLateHooks(called(args))...)...)
}

func (l *lowerer) ginkgoTable(name string, title *tree.Node, markers, args []*tree.Node, at tree.Span) *tree.Node {
	if len(args) == 0 {
		return nil
	}
	rows := tree.List()
	for _, arg := range args[1:] {
		switch {
		case l.entries[arg], arg.Is(tree.KindSpread):
			rows.Kids = append(rows.Kids, arg)
		case !arg.Is(tree.KindFunc):
			rows.Kids = append(rows.Kids, tree.Spread(arg))
		}
	}
	mark, given := tree.Name("entry markers"), tree.Spread(tree.Name("entry arguments"))
	body := slices.Concat(markers, []*tree.Node{tree.Call(mark), tree.Call(args[0], given)})
	each := tree.Test(title, body...)
	if name == "DescribeTableSubtree" {
		each = tree.Group(title, body...)
	}
	l.hasSpecs = true
	return tree.Each(tree.List(tree.Name("_"), mark, given), rows, each.At(at))
}

// withLateHooks moves each JustBeforeEach into the tests, as it runs after the
// BeforeEach of inner groups too.
func (l *lowerer) withLateHooks(body []*tree.Node) []*tree.Node {
	var hooks, rest []*tree.Node
	for _, n := range body {
		if l.lateHooks[n] {
			hooks = append(hooks, tree.Call(tree.Func("", nil, n.Kid(0))))
		} else {
			rest = append(rest, n)
		}
	}
	if len(hooks) > 0 {
		tree.Block(rest...).Walk(func(n *tree.Node) bool {
			if n.Kind == tree.KindTest {
				n.Kid(1).Kids = slices.Concat(hooks, n.Kid(1).Kids)
			}
			return n.Kind != tree.KindTest
		})
	}
	return rest
}
