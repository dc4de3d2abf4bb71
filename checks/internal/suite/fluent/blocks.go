package fluent

import (
	"cmp"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Body returns the statements of a function that is called where it is written.
func Body(function *tree.Node) []*tree.Node {
	if function.Is(tree.KindFunc) {
		return function.Kid(1).Kids
	}
	return []*tree.Node{tree.Call(function)}
}

// Pattern is what a function makes of one value: its parameter, or its parameters as parts.
func Pattern(function *tree.Node) *tree.Node {
	params := function.Kid(0)
	switch only := params.Kid(0); {
	case params == nil, len(params.Kids) != 1:
		return params
	case only.Is(tree.KindPair):
		return tree.Name(only.Kid(0).Text)
	default:
		return only
	}
}

// Each lowers a loop that is written as a call, such as items.forEach(function).
func Each(items, function *tree.Node) *tree.Node {
	if !function.Is(tree.KindFunc) {
		return tree.Each(lower.Subject(), items, tree.Call(function, lower.Subject()))
	}
	body := Body(function)
	lower.ReplaceReturns(body, func(n *tree.Node) {
		if value := n.Kid(0); value != nil {
			*n = *tree.Block(value, tree.Continue().At(n.Span))
		} else {
			n.Kind, n.Kids = tree.KindContinue, nil
		}
	})
	return tree.Each(Pattern(function), items, body...)
}

// Holds reports whether there is a node of a kind inside another.
func Holds(n *tree.Node, kind tree.Kind) (found bool) {
	n.Walk(func(part *tree.Node) bool {
		found = found || part.Kind == kind
		return !found
	})
	return found
}

// Swallow runs statements and forgets whatever they throw.
func Swallow(body ...*tree.Node) *tree.Node {
	return tree.Try(tree.Block(body...), nil, tree.Catch("", nil))
}

const expects = "·expects"

// Expects is a statement which says that the rest of its block throws. Either
// the error's type or a condition on lower.Subject, the error, may be nil.
func Expects(errorType, condition *tree.Node) *tree.Node {
	return tree.Op(expects, errorType, condition)
}

func applyExpectations(body []*tree.Node) []*tree.Node {
	isExpectation := func(n *tree.Node) bool { return n.Kind == tree.KindOp && n.Text == expects }
	first := slices.IndexFunc(body, isExpectation)
	if first < 0 {
		return body
	}
	var errorType *tree.Node
	var rest, checks []*tree.Node
	// An expectation that follows the code that throws is never reached.
	end := len(body)
	for end > first && isExpectation(body[end-1]) {
		end--
	}
	if end == first {
		end = len(body)
	}
	for _, n := range body[first:end] {
		if !isExpectation(n) {
			rest = append(rest, n)
		} else if errorType = cmp.Or(n.Kid(0), errorType); n.Kid(1) != nil {
			checks = append(checks, tree.Assert(n.Kid(1)).At(n.Span))
		}
	}
	thrown := tree.Bind(lower.Subject(), lower.Raises(rest, errorType, nil).At(body[first].Span))
	return slices.Concat(body[:first], []*tree.Node{thrown}, checks)
}
