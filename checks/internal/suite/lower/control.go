package lower

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Subject names the value that Cases chooses by. No program can spell the name.
func Subject() *tree.Node { return tree.Name("·subject") }

// Arm is one case of a switch. The default has no When.
type Arm struct {
	When *tree.Node
	// Body is empty in a case that falls through to the next.
	Body []*tree.Node
	tree.Span
}

// Cases lowers a switch, a match or a when, whose arms test Subject.
func Cases(subject *tree.Node, arms []Arm) *tree.Node {
	var chain, body *tree.Node
	if at := slices.IndexFunc(arms, func(arm Arm) bool { return arm.When == nil }); at >= 0 {
		chain = tree.Block(withoutBreak(arms[at].Body)...)
	}
	for _, arm := range slices.Backward(arms) {
		if len(arm.Body) > 0 {
			body = tree.Block(withoutBreak(arm.Body)...)
		}
		if arm.When != nil {
			chain = Branch(arm.When, body, chain).At(arm.Span)
		}
	}
	return tree.Block(tree.Bind(Subject(), subject), chain)
}

func withoutBreak(body []*tree.Node) []*tree.Node {
	switch last := Last(body); {
	case last.Is(tree.KindBreak):
		return body[:len(body)-1]
	case last.Is(tree.KindBlock):
		last.Kids = withoutBreak(last.Kids)
	}
	return body
}

// Last returns the last of some nodes, or nil.
func Last(nodes []*tree.Node) *tree.Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[len(nodes)-1]
}

// Branch is tree.If. When the other side only fails, the condition is an
// assertion, and so no guard on what the first side checks.
func Branch(condition, then, otherwise *tree.Node) *tree.Node {
	only := otherwise
	for only.Is(tree.KindBlock) && len(only.Kids) == 1 {
		only = only.Kids[0]
	}
	if only.Is(tree.KindFail) {
		return tree.Block(tree.Assert(condition).At(only.Span), then)
	}
	return tree.If(condition, then, otherwise)
}

func connect(operator string, conditions []*tree.Node) *tree.Node {
	switch len(conditions) {
	case 0:
		return nil
	case 1:
		return conditions[0]
	}
	return tree.Op(operator, conditions...)
}

// All is the condition that all of some conditions hold, or nil for none.
func All(conditions ...*tree.Node) *tree.Node { return connect("&&", conditions) }

// Any is the condition that one of some conditions holds, or nil for none.
func Any(conditions ...*tree.Node) *tree.Node { return connect("||", conditions) }

// For is the rule for a loop in the style of C.
func For(start, condition, update, body string) Rule {
	return func(w *Walker, n *Node) *tree.Node {
		turn := append([]*tree.Node{w.At(n, body)}, w.List(n.All(update))...)
		return tree.Block(append(w.List(n.All(start)), tree.Loop(w.At(n, condition), turn...))...)
	}
}

// DoWhile is the rule for a loop that tests its condition last.
func DoWhile(body, condition string) Rule {
	return func(w *Walker, n *Node) *tree.Node { return tree.Loop(nil, w.At(n, body), w.At(n, condition)) }
}

// Range is the numbers from one to another. One that is plainly empty is an
// empty list, as a loop over it checks nothing.
func Range(from, to *tree.Node, inclusive bool) *tree.Node {
	if from.Is(tree.KindNumber) && to.Is(tree.KindNumber) && from.Text == to.Text && !inclusive {
		return tree.List()
	}
	if inclusive {
		to = tree.Op("+", to, tree.Number("1"))
	}
	return tree.Op("range", from, to)
}

// SkipIf skips a test under a condition.
func SkipIf(condition *tree.Node, at tree.Span) *tree.Node {
	return tree.If(condition, tree.Skip().At(at), nil).At(at)
}

// Result makes an expression the value of its function, so that a call is not
// taken to be there for its effect.
func Result(value *tree.Node) *tree.Node {
	if !value.Is(tree.KindCall) || strings.HasPrefix(strings.ToLower(value.Kid(0).Text), "assert") {
		return value
	}
	return tree.Return(value).At(value.Span)
}

// Raises asserts that statements throw, and has the error as its value.
func Raises(body []*tree.Node, errorType, message *tree.Node) *tree.Node {
	return tree.Assert(tree.Op("raises", tree.Func("", nil, body...), errorType, message))
}

// Data declares a class that only holds its constructor's arguments, so that the
// rows of a table can be made of it.
func Data(name string, params []*tree.Node) *tree.Node {
	record := tree.Record(name)
	record.Plain = true
	for _, param := range params {
		if param.Is(tree.KindPair) {
			param = param.Kid(0)
		}
		record.Kids = append(record.Kids, tree.Field(param.Text, tree.Name(param.Text)))
	}
	return tree.Func(name, params, record)
}

const yielded = "·yielded"

// Yield adds an item to the list that Generator returns.
func Yield(item *tree.Node) *tree.Node { return Push(tree.Name(yielded), item) }

// Push adds an item to the list in a variable. The item keeps its place.
func Push(list, item *tree.Node) *tree.Node {
	return tree.Assign(list, tree.Op("append", list, tree.Spread(tree.List(item))))
}

// Generator makes a function's body return what it yields, if it yields.
func Generator(body []*tree.Node) []*tree.Node {
	yields := false
	tree.Block(body...).Walk(func(n *tree.Node) bool {
		yields = yields || n.Dotted() == yielded
		return !yields && n.Kind != tree.KindFunc && n.Kind != tree.KindMember
	})
	if !yields {
		return body
	}
	ReplaceReturns(body, func(n *tree.Node) { n.Kids = []*tree.Node{tree.Name(yielded)} })
	return slices.Concat([]*tree.Node{tree.Bind(tree.Name(yielded), tree.List())}, body, []*tree.Node{tree.Name(yielded)})
}

// ReplaceReturns calls replace on each return that leaves a function's own body.
func ReplaceReturns(body []*tree.Node, replace func(*tree.Node)) {
	tree.Block(body...).Walk(func(n *tree.Node) bool {
		if n.Kind == tree.KindReturn {
			replace(n)
			return false
		}
		return n.Kind != tree.KindFunc && n.Kind != tree.KindTest && n.Kind != tree.KindHook && n.Kind != tree.KindFixture
	})
}

// DeclareLocals is for languages in which assigning to a variable declares it
// throughout its function. It declares each where no outer function has.
func DeclareLocals(n *tree.Node, isLocal func(name string) bool) {
	declareLocals(n, isLocal, map[string]int{})
}

func declareLocals(n *tree.Node, isLocal func(string) bool, visible map[string]int) {
	n.Walk(func(inner *tree.Node) bool {
		if !hasLocals(inner) {
			return true
		}
		body := Last(inner.Kids)
		var names []string
		declare := func(name string) { names, visible[name] = append(names, name), visible[name]+1 }
		if inner.Kind == tree.KindFunc {
			patternNames(inner.Kid(0), declare)
		}
		var declarations []*tree.Node
		body.Walk(func(statement *tree.Node) bool {
			if statement.Kind == tree.KindAssign {
				patternNames(statement.Kid(0), func(name string) {
					if isLocal(name) && visible[name] == 0 {
						declare(name)
						declarations = append(declarations, tree.Bind(tree.Name(name), nil))
					}
				})
			}
			return !hasLocals(statement)
		})
		declareLocals(body, isLocal, visible)
		body.Kids = append(declarations, body.Kids...)
		for _, name := range names {
			visible[name]--
		}
		return false
	})
}

func hasLocals(n *tree.Node) bool {
	return n.Kind == tree.KindFunc || n.Kind == tree.KindTest || n.Kind == tree.KindHook || n.Kind == tree.KindFixture || n.Kind == tree.KindGroup
}

func patternNames(pattern *tree.Node, found func(string)) {
	switch {
	case pattern.Is(tree.KindName):
		found(pattern.Text)
	case pattern.Is(tree.KindPair) && pattern.Kid(0) != nil:
		found(pattern.Kid(0).Text)
	case pattern.Is(tree.KindList), pattern.Is(tree.KindSpread):
		for _, part := range pattern.Kids {
			patternNames(part, found)
		}
	}
}
