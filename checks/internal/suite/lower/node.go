// Package lower turns a tree-sitter syntax tree into the neutral one. It copies
// the tree into Go once, so that a reader walks it without calls into C, and
// lowers each node by a table of rules.
package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Node is a piece of syntax. Every method accepts a nil node.
type Node struct {
	tree.Span
	kind, field, text string
	// kids are the named children, and tokens the keywords and punctuation.
	// Comments are in neither.
	kids, tokens []*Node
	parent       *Node
}

// Kind is the grammar's name for the node.
func (n *Node) Kind() string {
	if n == nil {
		return ""
	}
	return n.kind
}

// Is reports whether the node is of one of the kinds.
func (n *Node) Is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.kind) }

// Text is the node's source.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Role is the name of the field that the node fills in its parent, or "".
func (n *Node) Role() string {
	if n == nil {
		return ""
	}
	return n.field
}

// Parent is the node around this one.
func (n *Node) Parent() *Node {
	if n == nil {
		return nil
	}
	return n.parent
}

// Kids are the named children.
func (n *Node) Kids() []*Node {
	if n == nil {
		return nil
	}
	return n.kids
}

// Tokens are the children that are keywords or punctuation.
func (n *Node) Tokens() []*Node {
	if n == nil {
		return nil
	}
	return n.tokens
}

// Kid returns a named child; a negative index counts from the end.
func (n *Node) Kid(i int) *Node {
	kids := n.Kids()
	if i < 0 {
		i += len(kids)
	}
	if i < 0 || i >= len(kids) {
		return nil
	}
	return kids[i]
}

// Get follows a path such as "parameters/0/name". Each step is the index of a
// named child, or else a field or, failing that, a kind. Of "a|b", the first
// that is there counts. The path "" is the node itself.
func (n *Node) Get(path string) *Node {
	for path != "" && n != nil {
		var step string
		step, path, _ = strings.Cut(path, "/")
		var found *Node
		for step != "" && found == nil {
			var choice string
			choice, step, _ = strings.Cut(step, "|")
			found = n.child(choice)
		}
		n = found
	}
	return n
}

func (n *Node) child(step string) *Node {
	if step[0] <= '9' {
		if at, err := strconv.Atoi(step); err == nil {
			return n.Kid(at)
		}
	}
	for _, children := range [][]*Node{n.kids, n.tokens} {
		for _, child := range children {
			if child.field == step {
				return child
			}
		}
	}
	for _, kid := range n.kids {
		if kid.kind == step {
			return kid
		}
	}
	return nil
}

// All lists the named children whose field or kind is one of names.
func (n *Node) All(names ...string) []*Node { return n.filter(names, true) }

// Except lists the named children that All does not.
func (n *Node) Except(names ...string) []*Node { return n.filter(names, false) }

func (n *Node) filter(names []string, wanted bool) []*Node {
	var found []*Node
	for _, kid := range n.Kids() {
		if (slices.Contains(names, kid.field) || slices.Contains(names, kid.kind)) == wanted {
			found = append(found, kid)
		}
	}
	return found
}

// Has reports whether a child is, word for word, a keyword or a sign.
func (n *Node) Has(word string) bool {
	is := func(child *Node) bool { return child.text == word }
	return slices.ContainsFunc(n.Tokens(), is) || slices.ContainsFunc(n.Kids(), is)
}

// Walk visits a node and, where visit returns true, its named children.
func (n *Node) Walk(visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	for _, kid := range n.kids {
		kid.Walk(visit)
	}
}

// String shows the shape of a tree, for whoever writes rules for it.
func (n *Node) String() string {
	text := n.Kind()
	if n.Role() != "" {
		text = n.field + ":" + text
	}
	if len(n.Kids()) == 0 {
		return text + strconv.Quote(n.Text())
	}
	for _, kid := range n.kids {
		text += " " + kid.String()
	}
	return "(" + text + ")"
}
