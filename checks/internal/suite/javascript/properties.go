package javascript

import (
	"slices"
	"strconv"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// fastCheck lowers the functions of fast-check that decide what is tried, or returns nil.
func fastCheck(path string, args []*tree.Node, place tree.Span) *tree.Node {
	switch path {
	case "fc.assert":
		return tree.Block(trials(argument(args, 1)), argument(args, 0))
	case "fc.pre":
		return tree.If(tree.Not(argument(args, 0)), tree.Return(nil).At(place), nil).At(place)
	case "fc.property", "fc.asyncProperty":
		if len(args) == 0 {
			return nil
		}
		generators, predicate := args[:len(args)-1], args[len(args)-1]
		tried := tree.Call(predicate)
		for i := range generators {
			tried.Kids = append(tried.Kids, tree.Op("drawn", tree.Number(strconv.Itoa(i))))
		}
		// A predicate with no assertion of its own fails by returning false.
		if predicate.Is(tree.KindFunc) && !predicate.Holds(tree.KindAssert, tree.KindFail, tree.KindThrow) {
			tried = tree.Op("predicate", tried).At(predicate.Span)
		}
		return tree.Block(tree.Op("generated", slices.Clone(generators)...), tried)
	}
	return nil
}

func trials(options *tree.Node) *tree.Node {
	return tree.Op("trials", tree.Op("option", options, tree.String("numRuns")))
}

// propertyMarks lowers the arguments of test.prop.
func propertyMarks(args []*tree.Node) *tree.Node {
	if len(args) == 0 || args[0] == nil {
		return nil
	}
	return tree.Block(trials(argument(args, 1)), tree.Op("generated", args[0].Kids...))
}
