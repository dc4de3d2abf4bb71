package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// arguments are those of one call.
type arguments struct{ positional, named []*tree.Node }

func (r *reader) arguments(call *lower.Node) (args arguments) {
	list := call.Get("arguments")
	if list.Is("generator_expression") {
		return arguments{positional: []*tree.Node{r.Lower(list)}}
	}
	for _, kid := range list.Kids() {
		if kid.Is("keyword_argument", "dictionary_splat") {
			args.named = append(args.named, r.Lower(kid))
		} else {
			args.positional = append(args.positional, r.Lower(kid))
		}
	}
	return args
}

// get returns an argument by its position, if that is not -1, or by a name.
func (a arguments) get(position int, names ...string) *tree.Node {
	if position >= 0 && position < len(a.positional) {
		return a.positional[position]
	}
	for _, pair := range a.named {
		if pair.Is(tree.KindPair) && slices.Contains(names, pair.Kid(0).Text) {
			return pair.Kid(1)
		}
	}
	return nil
}

func (a arguments) all() []*tree.Node { return slices.Concat(a.positional, a.named) }

func (r *reader) call(n *lower.Node) *tree.Node {
	function := n.Kid(0)
	if function.Text() == "getattr" {
		if known := r.constant(r.dotted(n), n); known != nil {
			return known
		}
	}
	callee, args := r.dotted(function), r.arguments(n)
	name := lastPart(callee)
	if function.Is("attribute") {
		name = function.Kid(1).Text()
	}
	if r.defined[function.Text()] == nil || callee != function.Text() {
		if known := r.libraryCall(callee, name, args, n); known != nil {
			return known
		}
	}
	if !function.Is("attribute") || function.Kid(0).Text() == r.scope.self {
		return tree.Call(r.Lower(function), args.all()...)
	}
	if isSuper(function.Kid(0)) && (hooks[name] != nil || name == "__init__") {
		return tree.Op("inherited", args.all()...)
	}
	if known := r.methodCall(function.Kid(0), name, args); known != nil {
		return known
	}
	return tree.Call(r.Lower(function), args.all()...)
}

func (r *reader) libraryCall(callee, name string, args arguments, n *lower.Node) *tree.Node {
	if marker := r.marker(callee, &args); marker != nil {
		return marker
	}
	if test := r.testSetOnClass(callee, args, n.Span); test != nil {
		return test
	}
	switch {
	case callee == "pytest.skip", callee == "pytest.xfail", name == "skipTest":
		return tree.Skip()
	case callee == "pytest.fail", callee == "self.fail":
		return tree.Fail()
	case callee == "pytest.importorskip":
		return tree.Block(skipIf(tree.Op("missing", args.get(0, "modname"))).At(n.Span), tree.Op("module", args.get(0, "modname")))
	case callee == "pytest.param":
		return row(args)
	case callee == "pytest.approx":
		return tree.Op("approx", args.get(0, "expected"), tolerance(args.get(1, "rel"), args.get(2, "abs")))
	case callee == "math.isclose", callee == "numpy.isclose", callee == "numpy.allclose":
		return near(args)
	case strings.HasPrefix(callee, "numpy.testing.") && strings.Contains(name, "close"):
		return tree.Assert(near(args))
	case expectsError(callee), observers[name] != "" && (strings.HasPrefix(name, "assert") || strings.HasPrefix(callee, "pytest.")):
		return expectation(callee, args, n.Span)
	case callee == "range" && len(args.positional) > 1:
		return tree.Op("range", args.positional...)
	case callee == "hypothesis.given":
		return tree.Op("generated", args.all()...)
	case callee == "hypothesis.settings":
		return tree.Func("", nil, tree.Op("trials", args.get(-1, "max_examples")))
	case callee == "hypothesis.example":
		return tree.Op("example")
	case callee == "hypothesis.assume":
		return tree.If(tree.Not(args.get(0)), tree.Return(nil).At(n.Span), nil).At(n.Span)
	case (callee == "list" || callee == "set") && len(args.all()) == 0:
		return tree.List()
	case callee == "issubclass" && len(args.positional) == 2 && r.scope.function.Get("name").Text() == "__exit__":
		return tree.Op("is", args.positional...)
	case callee == "operator.attrgetter", callee == "operator.itemgetter":
		return getter(args.positional)
	case callee == "dataclasses.field":
		return fieldDefault(args)
	case callee == "asyncio.gather" && isTrue(args.get(-1, "return_exceptions")):
		return tree.Inert("has its failure caught", tree.Call(tree.Name("gather"), args.all()...))
	case (name == "addCleanup" || name == "addAsyncCleanup" || name == "addfinalizer") && len(args.positional) > 0:
		return cleanUp(args, n)
	case callee == "threading.Thread":
		return tree.Inert("fails only its own thread", tree.Call(tree.Name("Thread"), args.all()...))
	case name == "applymarker", name == "add_marker":
		return tree.Op("decorate", args.get(0))
	case name == "getfixturevalue" && args.get(0).Is(tree.KindString):
		return tree.Name(args.get(0).Text)
	case (callee == "dict" || callee == "types.SimpleNamespace") && len(args.positional) == 0:
		return tree.Record("", args.named...)
	case callee == "dict" && len(args.positional) == 1 && len(args.named) > 0:
		return tree.Record("", append([]*tree.Node{tree.Spread(args.get(0))}, args.named...)...)
	case callee == "mock.call":
		return tree.List(args.all()...)
	case callee == "setattr" && args.get(1).Is(tree.KindString) && args.get(2) != nil && args.get(2).Kind <= tree.KindString:
		return tree.Assign(tree.Member(args.get(0), args.get(1).Text), args.get(2))
	case callee == "collections.namedtuple" && len(args.all()) == 2:
		return namedTuple(args.get(0, "typename"), args.get(1, "field_names"))
	case callee == "contextlib.nullcontext":
		return tree.Func("", []*tree.Node{tree.Name(blockName)}, tree.Call(tree.Name(blockName), args.get(0)))
	case callee == "getattr" && len(args.positional) == 2:
		return tree.Index(args.get(0), args.get(1))
	case callee == "re.search" && len(args.all()) == 2:
		return searches(args.get(1), args.get(0))
	}
	if known := cmp.Or(tableCall(callee, args), mockCall(callee, args, n.Span), r.matcherCall(callee, args, n)); known != nil {
		return known
	}
	if known := assertion(name, args); known != nil {
		return known
	}
	if arity, listed := arities[callee]; listed && len(args.positional) == arity && len(args.named) == 0 {
		return functions.Expand(callee, args.positional...)
	}
	return nil
}

// getter is a function that reads one key of a value, or a list of several.
func getter(keys []*tree.Node) *tree.Node {
	item, parts := tree.Name("the item"), tree.List()
	for _, key := range keys {
		parts.Kids = append(parts.Kids, tree.Index(item, key))
	}
	if len(keys) == 1 {
		parts = parts.Kid(0)
	}
	return tree.Func("", []*tree.Node{item}, parts)
}

// cleanUp puts off a call, whose arguments are evaluated at once.
func cleanUp(args arguments, n *lower.Node) *tree.Node {
	function, given := tree.Name("clean-up"), tree.Name("clean-up arguments")
	rest := arguments{args.positional[1:], args.named}
	return tree.Block(tree.Bind(function, args.get(0)), tree.Bind(given, tree.List(rest.all()...)), tree.Later(tree.Call(function, tree.Spread(given)).At(n.Span)))
}

// tolerance adds a relative and an absolute one: either makes a check looser.
func tolerance(relative, absolute *tree.Node) *tree.Node {
	switch {
	case relative == nil:
		return absolute
	case absolute == nil:
		return relative
	}
	return tree.Op("+", relative, absolute)
}

func near(args arguments) *tree.Node {
	return tree.Op("near", args.get(0), args.get(1), tolerance(args.get(2, "rel_tol", "rtol"), args.get(3, "abs_tol", "atol")))
}

func assertion(name string, args arguments) *tree.Node {
	first, second := args.get(0, "first", "expr", "member", "obj", "text"), args.get(1, "second", "container", "cls", "expected_regex")
	switch name {
	case "assertAlmostEqual", "assertAlmostEquals", "assertNotAlmostEqual", "assert_almost_equal", "assert_array_almost_equal":
		condition := tree.Op("near", first, second, tolerance(toPlaces(args.get(2, "places", "decimal")), args.get(-1, "delta")))
		if strings.Contains(name, "Not") {
			condition = tree.Not(condition)
		}
		return tree.Assert(condition)
	case "assertRegex", "assertRegexpMatches":
		return tree.Assert(searches(first, second))
	case "assertNotRegex":
		return tree.Assert(tree.Not(searches(first, second)))
	case "assertTrue", "assert_":
		return tree.Assert(truthOf(first))
	}
	if sign := comparisons[name]; sign != "" {
		return tree.Assert(compare(sign, first, second))
	}
	if condition := assertions.Expand(name, first, second, args.get(2)); condition != nil {
		return tree.Assert(condition)
	}
	return nil
}

// methodCall lowers the methods of mocks, errors, strings and dicts, or returns nil.
func (r *reader) methodCall(owner *lower.Node, name string, args arguments) *tree.Node {
	switch arity, listed := arities["."+name]; {
	case mockAssertions[name] != "":
		return tree.Assert(mockAssertions.Expand(name, append([]*tree.Node{r.Lower(owner)}, args.all()...)...))
	case name == "match" && (r.errors[owner.Text()] || expectsError(r.dotted(owner.Get("function")))):
		return tree.Assert(searches(tree.Op("message", r.Lower(owner)), args.get(0)))
	case listed && len(args.all()) == arity:
		return functions.Expand("."+name, r.Lower(owner), args.get(0))
	case len(args.all()) == 1:
		return setMethod(name, func() *tree.Node { return r.Lower(owner) }, args.get(0))
	}
	return nil
}

// stub is a stand-in. Its first operand tells it from its like.
func stub(name *tree.Node, behaviour []*tree.Node) *tree.Node {
	return tree.Block(tree.Call(tree.Name("stub"), behaviour...), tree.Op("stub", name))
}

// nameStub names a stand-in after its variable, and reports whether n is one.
func nameStub(n *tree.Node, name string) bool {
	for n.Is(tree.KindBlock) {
		n = n.Kid(len(n.Kids) - 1)
	}
	isStub := n.Is(tree.KindOp) && n.Text == "stub"
	if isStub && n.Kid(0) == nil {
		n.Kids[0] = tree.Name("stub " + name)
	}
	return isStub
}

func mockCall(callee string, args arguments, place tree.Span) *tree.Node {
	var owner, name *tree.Node
	switch callee {
	case "mock.Mock", "mock.MagicMock", "mock.AsyncMock", "mock.NonCallableMock", "mock.create_autospec":
		return stub(nil, args.all())
	case "mock.patch":
		name = args.get(0, "target")
	case "mock.patch.object", "monkeypatch.setattr", "setattr":
		if owner, name = args.get(0, "target"), args.get(1, "attribute", "name"); owner.Is(tree.KindString) {
			owner, name = nil, owner
		}
	case "mock.patch.multiple":
		var mocks []*tree.Node
		for _, pair := range args.named {
			mocks = append(mocks, tree.Mock(nil, pair.Kid(0)).At(place))
		}
		return tree.Block(mocks...)
	default:
		return nil
	}
	spies := args.get(-1, "wraps") != nil && args.get(-1, "return_value", "side_effect") == nil
	if name.Is(tree.KindString) {
		name = tree.String(lastPart(name.Text))
	}
	behaviour := slices.DeleteFunc(args.all(), func(arg *tree.Node) bool { return arg == owner || arg == args.get(0) })
	value := stub(tree.Op("patched", name), behaviour)
	if spies {
		return value
	}
	return tree.Block(tree.Mock(owner, name).At(place), value)
}
