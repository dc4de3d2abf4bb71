package python

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var operatorSigns = map[string]string{
	"operator.eq": "==", "operator.ne": "!=", "operator.lt": "<", "operator.le": "<=", "operator.gt": ">", "operator.ge": ">=",
	"operator.is_": "is", "operator.is_not": "is not",
}

// operatorFunction lowers a comparison of the operator module, or returns nil.
func operatorFunction(dotted string) *tree.Node {
	if operatorSigns[dotted] == "" {
		return nil
	}
	a, b := tree.Name("left side"), tree.Name("right side")
	return tree.Func("", []*tree.Node{a, b}, compare(operatorSigns[dotted], a, b))
}

// tableCall lowers the standard functions that make one table of others, or returns nil.
func tableCall(callee string, args arguments) *tree.Node {
	position, item := tree.Name("the position"), tree.Name("the item")
	switch start := args.get(1, "start"); {
	case callee == "zip" && len(args.positional) > 1 && isTrue(args.get(-1, "strict")):
		return tree.Op("zipStrict", args.positional...)
	case callee == "zip" && (len(args.positional) > 1 || args.get(0).Is(tree.KindSpread)):
		return tree.Op("zip", args.positional...)
	case callee == "filter" && len(args.positional) == 2 && !args.get(0).Is(tree.KindNil):
		return tree.Op("filtered", args.get(1), args.get(0))
	case callee == "map" && len(args.positional) > 2:
		return tree.Op("mapped", tree.Op("zip", args.positional[1:]...), tree.Func("", []*tree.Node{item}, tree.Call(args.get(0), tree.Spread(item))))
	case callee == "enumerate" && start != nil:
		return tree.Op("mapped", tree.Op("enumerate", args.get(0)), tree.Func("", []*tree.Node{tree.List(position, item)}, tree.List(tree.Op("+", position, start), item)))
	case callee == "itertools.starmap" && len(args.positional) == 2:
		return tree.Op("mapped", args.get(1), tree.Func("", []*tree.Node{item}, tree.Call(args.get(0), tree.Spread(item))))
	case callee == "itertools.chain.from_iterable" && len(args.positional) == 1:
		return tree.Op("flat", args.get(0))
	}
	return nil
}

// setMethod lowers a comparison of sets that is written as a method, or returns nil.
func setMethod(name string, owner func() *tree.Node, other *tree.Node) *tree.Node {
	asSet := func(n *tree.Node) *tree.Node {
		if n.Is(tree.KindList) || isCallOf(n, "set") {
			return n
		}
		return tree.Call(tree.Name("set"), n)
	}
	switch name {
	case "issubset":
		return tree.Op("<=", asSet(owner()), asSet(other))
	case "issuperset":
		return tree.Op(">=", asSet(owner()), asSet(other))
	case "isdisjoint":
		return tree.Not(tree.Op("&", asSet(owner()), asSet(other)))
	}
	return nil
}

func isTrue(n *tree.Node) bool { return n.Is(tree.KindBool) && n.Text == "true" }

func (r *reader) testSetOnClass(callee string, args arguments, place tree.Span) *tree.Node {
	if callee != "setattr" || r.scope.function != nil {
		return nil
	}
	return installedTest(args.get(1), args.get(2), place)
}

// installedTest lowers a test that is set on a class or a module under a computed
// name. It returns nil for any other name.
func installedTest(name, function *tree.Node, place tree.Span) *tree.Node {
	start := name
	for start.Is(tree.KindOp) || start.Is(tree.KindCall) || start.Is(tree.KindMember) {
		start = start.Kid(0)
	}
	if !start.Is(tree.KindString) || !strings.HasPrefix(start.Text, "test_") {
		return nil
	}
	kept := tree.Name("installed test")
	return tree.Block(tree.Bind(kept, function), tree.If(tree.Op("isFunction", kept),
		tree.Block(tree.Op("redeclares", name), tree.Test(name, tree.Op("runAsTest", kept)).At(place)), nil))
}
