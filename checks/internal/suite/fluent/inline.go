package fluent

import "github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"

// Shorthands are a file's functions of one expression, in plain syntax. Where a
// matcher is expected, a call of one stands for that expression.
type Shorthands map[string]*tree.Node

// ShorthandsOf finds them, in groups and blocks too.
func ShorthandsOf(body []*tree.Node) Shorthands {
	found := Shorthands{}
	tree.Block(body...).Walk(func(n *tree.Node) bool {
		if n.Kind == tree.KindFunc && n.Text != "" && len(n.Kid(1).Kids) == 1 {
			found[n.Text] = n
		}
		return n.Kind != tree.KindTest
	})
	return found
}

// Match is the condition that a call of a shorthand stands for, or nil for any
// other link. Each shorthand is opened once on the way down, so that recursion ends.
func (s Shorthands) Match(link Link, step Step, condition func(matcher *tree.Node) *tree.Node) *tree.Node {
	const mostOpen = 3
	function := s[link.Name]
	if function == nil || s.open() >= mostOpen {
		return nil
	}
	s[link.Name] = nil
	defer func() { s[link.Name] = function }()
	matcher := function.Kid(1).Kid(0)
	if matcher.Is(tree.KindReturn) {
		matcher = matcher.Kid(0)
	}
	return tree.Call(tree.Func("", function.Kid(0).Kids, tree.Return(condition(step.rewrite(matcher)))), link.Args...)
}

func (s Shorthands) open() (count int) {
	for _, function := range s {
		if function == nil {
			count++
		}
	}
	return count
}
