package python

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func skipIf(condition *tree.Node) *tree.Node { return tree.If(condition, tree.Skip(), nil) }

// marker lowers a mark of pytest or unittest to a function that does what the
// mark does. It returns nil for any other name. A mark that is not called has no args.
func (r *reader) marker(dotted string, args *arguments) *tree.Node {
	if !strings.HasPrefix(dotted, "pytest.mark.") && !strings.HasPrefix(dotted, "unittest.") {
		return nil
	}
	var given arguments
	if args != nil {
		given = *args
	}
	condition := given.get(0, "condition")
	if condition.Is(tree.KindString) && dotted != "unittest.skipIf" {
		condition = tree.Op("evaluated", condition)
	}
	var body []*tree.Node
	switch name := lastPart(dotted); {
	case name == "skip", name == "expectedFailure", (name == "xfail" || name == "skipif") && condition == nil:
		body = append(body, tree.Skip())
	case name == "skipif", name == "skipIf", name == "xfail":
		body = append(body, skipIf(condition))
	case name == "skipUnless":
		body = append(body, skipIf(tree.Not(condition)))
	case name == "usefixtures":
		for _, fixture := range given.positional {
			body = append(body, tree.Name(fixture.Text))
		}
	case strings.HasPrefix(dotted, "unittest."):
		return nil
	default:
		body = append(body, tree.Tag(tree.String(name)))
	}
	return tree.Func("", nil, append(body, tree.Nil())...)
}

// row lowers pytest.param.
func row(args arguments) *tree.Node {
	values := tree.List(args.positional...)
	if len(args.positional) == 1 && !args.get(0).Is(tree.KindSpread) {
		values = args.get(0)
	}
	if marks := args.get(-1, "marks"); marks != nil {
		return tree.Op("skipped", values, marks)
	}
	return values
}

func (r *reader) fixture(n, decorator *lower.Node) *tree.Node {
	args, name := r.arguments(decorator), n.Get("name").Text()
	if given := args.get(-1, "name"); given.Is(tree.KindString) {
		name = given.Text
	}
	yielded := tree.Name("yielded value")
	s := &scope{fixture: name}
	s.yielding = func(value *tree.Node) *tree.Node { return r.assign(yielded, value) }
	params, body := r.function(n, nil, s)
	if s.yields {
		body = append(withTeardown(body, yielded), yielded)
	}
	declared := []*tree.Node{tree.Fixture(name, slices.Concat(requested(params), body)...)}
	if values := args.get(-1, "params"); values != nil {
		declared = append(declared, tree.Bind(tree.Variants(name), values))
	}
	if automatic := args.get(-1, "autouse"); automatic != nil && automatic.Text != "false" {
		declared = append(declared, tree.Before(tree.Name(name)))
	}
	return lower.Several(declared...)
}

// withTeardown puts off what follows a fixture's yield until the test is over.
func withTeardown(body []*tree.Node, yielded *tree.Node) []*tree.Node {
	at := slices.IndexFunc(body, func(statement *tree.Node) (yields bool) {
		statement.Walk(func(n *tree.Node) bool {
			yields = yields || n.Is(tree.KindAssign) && n.Kid(0) == yielded
			return !yields
		})
		return yields
	})
	if at < 0 {
		return body
	}
	statement := body[at]
	if statement.Is(tree.KindTry) && statement.Kid(1) != nil {
		statement.Kids[1] = tree.Later(statement.Kids[1])
	}
	if block := statement.Kid(1).Kid(1); statement.Is(tree.KindOp) && statement.Text == "within" {
		block.Kids = withTeardown(block.Kids, yielded)
	}
	return append(slices.Clip(body[:at+1]), tree.Later(body[at+1:]...))
}

// requested reads a function's fixtures, which run even if it never uses them.
func requested(params []*tree.Node) []*tree.Node {
	var reads []*tree.Node
	for _, param := range params {
		if param.Is(tree.KindName) {
			reads = append(reads, param)
		} else if param.Is(tree.KindPair) {
			reads = append(reads, tree.Bind(tree.Name(param.Kid(0).Text), param.Kid(1)))
		}
	}
	return reads
}

// classMarks lowers the decorators of a class, which also reach inherited tests.
func (r *reader) classMarks(decorators []*lower.Node) []*tree.Node {
	var marks []*tree.Node
	for _, decorator := range decorators {
		if r.calleeOf(decorator) != parametrize {
			marks = append(marks, tree.Before(tree.Op("decorate", r.Lower(decorator)).At(decorator.Span)))
		}
	}
	return marks
}

func (r *reader) test(n *lower.Node, decorators []*lower.Node) *tree.Node {
	name, s := n.Get("name").Text(), &scope{}
	params, body := r.function(n, decorators, s)
	callable := tree.Func(name, params, body...)
	var prelude []*tree.Node
	if r.scope.class != nil {
		callable.Text, prelude = tree.Own(name).Text, r.skipIfDeleted(r.scope.class.name+"."+name)
	}
	if s.yields || n.Has("async") && r.scope.class != nil && r.scope.class.synchronous && len(decorators) == 0 {
		prelude = append(prelude, tree.Skip().At(n.Span))
	}
	injected := params
	for _, decorator := range slices.Backward(decorators) {
		switch callee := r.calleeOf(decorator); {
		case tables[callee], r.madeTable(decorator) != nil:
		case strings.HasPrefix(callee, "mock.patch") && r.injects(callee, decorator) && len(injected) > 0:
			prelude, injected = append(prelude, tree.Bind(injected[0], r.Lower(decorator))), injected[1:]
		case r.mayWrap(decorator):
			body = []*tree.Node{r.wrapped(decorator, injected, body)}
		default:
			prelude = append(prelude, tree.Op("decorate", r.Lower(decorator)).At(decorator.Span))
		}
	}
	place := n.Span
	if len(decorators) > 0 {
		place = n.Parent().Span
	}
	test := tree.Test(tree.String(name), slices.Concat(prelude, requested(injected), body)...).At(place)
	if r.scope.class != nil {
		decorators = slices.Concat(decorators, r.scope.class.decorators)
	}
	for _, decorator := range slices.Backward(slices.Concat(decorators, r.generatedTables(params))) {
		test = r.tabled(test, decorator, params)
	}
	return lower.Several(callable, test)
}

// wrapped runs a test's body through a decorator, which may supply some of its parameters.
func (r *reader) wrapped(decorator *lower.Node, params, body []*tree.Node) *tree.Node {
	var optional, args []*tree.Node
	if r.scope.class != nil {
		optional, args = []*tree.Node{tree.Name("the instance")}, []*tree.Node{tree.Name("self")}
	}
	for _, param := range params {
		if param.Is(tree.KindName) {
			param = tree.Field(param.Text, param)
		}
		optional = append(optional, param)
	}
	return tree.Call(tree.Op("decorate", r.Lower(decorator), tree.Func("", optional, body...)).At(decorator.Span), args...)
}

// injects reports whether a patch passes its stand-in to the test.
func (r *reader) injects(callee string, decorator *lower.Node) bool {
	args := r.arguments(decorator)
	return callee == "mock.patch" && args.get(1, "new") == nil || callee == "mock.patch.object" && args.get(2, "new") == nil
}

// mayWrap reports whether a decorator is a function of the test code, which
// decides whether and how the test runs.
func (r *reader) mayWrap(decorator *lower.Node) bool {
	for decorator.Is("call") {
		decorator = decorator.Kid(0)
	}
	return r.defined[decorator.Text()].Is("function_definition") || r.ownImports[decorator.Text()] || r.ownModules[decorator.Get("object").Text()] != ""
}

// tabled runs a test once for each row of a decorator's table, if it has one.
func (r *reader) tabled(test *tree.Node, decorator *lower.Node, params []*tree.Node) *tree.Node {
	var rows *tree.Node
	if made := r.madeTable(decorator); made != nil {
		rows, decorator = r.madeRows(decorator, made), made
	}
	callee := r.calleeOf(decorator)
	if !tables[callee] {
		return test
	}
	args := r.arguments(decorator)
	if callee == "ddt.data" {
		pattern := tree.List(params...)
		if len(params) == 1 {
			pattern = params[0]
		}
		return tree.Each(pattern, tree.List(args.positional...), test).At(decorator.Span)
	}
	if callee != parametrize {
		return tree.Each(tree.List(params...), args.get(0), test).At(decorator.Span)
	}
	names, indirect := r.columns(decorator), args.get(2, "indirect")
	pattern := tree.List()
	var body []*tree.Node
	for _, name := range names {
		target := tree.Name(name)
		if isIndirect(indirect, name) {
			target = tree.Name("row of " + name)
			body = append(body, tree.Fixture(tree.Variant(name).Text, target))
		}
		pattern.Kids = append(pattern.Kids, target)
	}
	if len(names) == 1 && r.argnames(decorator).Is(tree.KindString) {
		pattern = pattern.Kid(0)
	}
	if rows == nil {
		rows = r.rowsOf(decorator)
	}
	return tree.Each(pattern, rows, append(body, test)...).At(decorator.Span)
}

func isIndirect(setting *tree.Node, name string) bool {
	return setting.Is(tree.KindBool) && setting.Text == "true" ||
		setting.Is(tree.KindList) && slices.ContainsFunc(setting.Kids, func(listed *tree.Node) bool { return listed.Text == name })
}
