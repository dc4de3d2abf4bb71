// Package fluent gives library calls their meaning. A reader lowers plain syntax
// first, and Rewrite then offers it each link of each chain of calls. The
// assertion libraries of all languages share one vocabulary of matchers.
package fluent

import (
	"errors"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Link is one step of a chain: a name, a member or a call.
type Link struct {
	Name string
	Args []*tree.Node
	// Types are the type arguments.
	Types  []*tree.Node
	Called bool
	// Span runs from the start of the chain.
	tree.Span
}

// Call is a link in its chain.
type Call struct {
	// Owner is what the links before it came to, or nil for the first.
	Owner *tree.Node
	Link
	// Rest are the links after it. A Step removes those that it accounts for.
	Rest []Link
}

// Step returns the meaning of a call, or nil if it is an ordinary one.
type Step func(*Call) *tree.Node

const typesKey = "<>"

// Types is the argument that holds a call's type arguments.
func Types(types ...*tree.Node) *tree.Node { return tree.Field(typesKey, tree.List(types...)) }

// Arg returns an argument, or nil if there is none; a negative index counts from the end.
func (l Link) Arg(i int) *tree.Node {
	if i < 0 {
		i += len(l.Args)
	}
	if i < 0 || i >= len(l.Args) {
		return nil
	}
	return l.Args[i]
}

// Type returns the first type argument, or else the first argument unless it is a function.
func (l Link) Type() *tree.Node {
	switch {
	case len(l.Types) > 0:
		return l.Types[0]
	case l.Arg(0).Is(tree.KindFunc):
		return nil
	}
	return l.Arg(0)
}

// Block returns the last argument that is a function, or nil.
func (l Link) Block() *tree.Node {
	for _, arg := range slices.Backward(l.Args) {
		if arg.Is(tree.KindFunc) {
			return arg
		}
	}
	return nil
}

// Is reports whether the link has one of the names.
func (l Link) Is(names ...string) bool { return slices.Contains(names, l.Name) }

// After writes the link, with no meaning given, after an owner.
func (l Link) After(owner *tree.Node) *tree.Node {
	n := tree.Name(l.Name)
	if owner != nil {
		n = tree.Member(owner, l.Name)
	}
	if l.Called {
		n = tree.Call(n.At(l.Span), l.Args...)
		if len(l.Types) > 0 {
			n.Kids = append(n.Kids, Types(l.Types...))
		}
	}
	return n.At(l.Span)
}

// On reports whether the call's owner is a name, however qualified, among owners.
func (c *Call) On(owners ...string) bool {
	return (c.Owner.Is(tree.KindName) || c.Owner.Is(tree.KindMember)) && slices.Contains(owners, c.Owner.Text)
}

// Qualified is the call's name after that of its owner, as in "List.of".
func (c *Call) Qualified() string {
	if c.Owner.Is(tree.KindName) || c.Owner.Is(tree.KindMember) {
		return c.Owner.Text + "." + c.Name
	}
	return c.Name
}

// Method looks the call up among words whose first argument is its owner. A
// word ends in the number of the call's own arguments, as in "contains/1".
func (c *Call) Method(words tree.Words) *tree.Node {
	if c.Owner == nil || len(c.Args) > 9 {
		return nil
	}
	return words.Expand(c.Name+"/"+string(rune('0'+len(c.Args))), append([]*tree.Node{c.Owner}, c.Args...)...)
}

// Take removes and returns the rest of the chain.
func (c *Call) Take() []Link {
	rest := c.Rest
	c.Rest = nil
	return rest
}

// Next removes and returns the next link, which has no name at the end of the chain.
func (c *Call) Next() Link {
	if len(c.Rest) == 0 {
		return Link{}
	}
	next := c.Rest[0]
	c.Rest = c.Rest[1:]
	return next
}

// Links takes a chain apart. The root is nil when it starts with a name.
func Links(n *tree.Node) (root *tree.Node, links []Link) {
	for root = n; root != nil; {
		link, callee := Link{Span: root.Span}, root
		if root.Kind == tree.KindCall {
			link.Called, link.Args, callee = true, root.Kids[1:], root.Kid(0)
			if last := lower.Last(link.Args); last.Is(tree.KindPair) && last.Kid(0).Is(tree.KindString) && last.Kid(0).Text == typesKey {
				link.Args, link.Types = link.Args[:len(link.Args)-1], last.Kid(1).Kids
			}
		}
		if !callee.Is(tree.KindName) && !callee.Is(tree.KindMember) {
			break
		}
		link.Name, root = callee.Text, callee.Kid(0)
		links = append(links, link)
	}
	slices.Reverse(links)
	return root, links
}

// Rewrite gives the calls in a file their meaning, innermost first.
func Rewrite(body []*tree.Node, step Step) ([]*tree.Node, error) {
	file := tree.Block(body...)
	limit := 1000 + 50*distinct(file)
	if exceeds(file, limit) {
		return nil, errTangled
	}
	if file = step.rewrite(file); exceeds(file, limit) {
		return nil, errTangled
	}
	dropIdleMocks(file)
	return file.Kids, nil
}

var errTangled = errors.New("its expressions are nested too deeply to follow; simplify them, or list the file under `ignore:`")

func distinct(n *tree.Node) int {
	seen := map[*tree.Node]bool{}
	n.Walk(func(part *tree.Node) bool {
		first := !seen[part]
		seen[part] = true
		return first
	})
	return len(seen)
}

// exceeds guards against meanings that repeat an operand, which double the tree
// at each level of nesting.
func exceeds(n *tree.Node, limit int) bool {
	n.Walk(func(*tree.Node) bool {
		limit--
		return limit > 0
	})
	return limit <= 0
}

// rewrite returns a copy, as a node may stand in several places.
func (step Step) rewrite(n *tree.Node) *tree.Node {
	if n == nil {
		return nil
	}
	if root, links := Links(n); len(links) > 0 {
		return step.chain(step.rewrite(root), links)
	}
	out := *n
	out.Kids = make([]*tree.Node, 0, len(n.Kids))
	for i, kid := range n.Kids {
		switch {
		case i == 0 && (n.Kind == tree.KindBind || n.Kind == tree.KindAssign || n.Kind == tree.KindEach || n.Kind == tree.KindFunc):
			out.Kids = append(out.Kids, step.pattern(kid))
		case n.Kind == tree.KindBlock:
			out.Kids = lower.Append(out.Kids, step.rewrite(kid))
		default:
			out.Kids = append(out.Kids, step.rewrite(kid))
		}
	}
	if n.Kind == tree.KindBlock {
		out.Kids = applyExpectations(out.Kids)
	}
	if n.Kind == tree.KindIf {
		return lower.Branch(out.Kid(0), out.Kid(1), out.Kid(2)).At(n.Span)
	}
	return &out
}

// pattern rewrites what a pattern reads, and not the names that it writes.
func (step Step) pattern(n *tree.Node) *tree.Node {
	if n == nil || n.Kind == tree.KindName {
		return n
	}
	out := *n
	out.Kids = make([]*tree.Node, len(n.Kids))
	for i, kid := range n.Kids {
		if n.Kind == tree.KindList || n.Kind == tree.KindSpread {
			out.Kids[i] = step.pattern(kid)
		} else {
			out.Kids[i] = step.rewrite(kid)
		}
	}
	return &out
}

func (step Step) chain(value *tree.Node, links []Link) *tree.Node {
	whole := links[len(links)-1].Span
	for i, link := range links {
		links[i].Args = make([]*tree.Node, len(link.Args))
		for j, arg := range link.Args {
			links[i].Args[j] = step.rewrite(arg)
		}
	}
	for len(links) > 0 {
		call := Call{Owner: value, Link: links[0], Rest: links[1:]}
		if value = step(&call); value == nil {
			value = call.After(call.Owner)
		}
		if links = call.Rest; value.Line == 0 {
			value.Span = whole
		}
	}
	return value
}

// Declared returns the names of the functions that a file declares. A call of
// one is the file's own, whatever a library means by the name.
func Declared(body []*tree.Node) map[string]bool {
	names := map[string]bool{}
	for _, n := range body {
		switch {
		case n.Is(tree.KindFunc):
			names[n.Text] = true
		case n.Is(tree.KindGroup):
			for name := range Declared(n.Kid(1).Kids) {
				names[name] = true
			}
		}
	}
	return names
}
