// Package tree is the small syntax that every reader lowers its language to.
//
// Every node is an expression: a Block has the value of its last node, and an
// If that of the branch taken. A nil node is an absent one and is always
// allowed. Syntax with no node of its own becomes an Op named after it, so that
// the calls and assertions inside it are still seen.
package tree

import "slices"

// Kind says what a node is. The constructors document the shape of each.
type Kind uint8

// The kinds of node.
const (
	KindNil Kind = iota
	KindBool
	KindNumber
	KindString
	KindName
	KindMember
	KindIndex
	KindCall
	KindOp
	KindList
	KindRecord
	KindPair
	KindSpread
	KindFunc

	KindBlock
	KindBind
	KindAssign
	KindImport
	KindIf
	KindEach
	KindLoop
	KindTry
	KindCatch
	KindReturn
	KindBreak
	KindContinue
	KindThrow

	KindGroup
	KindInclude
	KindTest
	KindHook
	KindFixture
	KindAssert
	KindFail
	KindSkip
	KindFocus
	KindMock
	KindInert
)

// Span is a place in a file: a line from 1, and a range of bytes.
type Span struct {
	Line, Start, End int32
}

// Node is one piece of syntax.
type Node struct {
	Kind Kind
	// Plain marks a Record whose fields no code under test computes.
	Plain bool
	Span
	Text string
	Kids []*Node
}

// File is a lowered file.
type File struct {
	Body []*Node
	// Inline lists the test code in a file that also holds source code. A change
	// outside these spans is a change to the source.
	Inline []Span
}

// At sets where a node is. Tests, assertions, failures, skips, calls, branches
// and the elements of lists need it, as findings quote them.
func (n *Node) At(span Span) *Node {
	if n != nil {
		n.Span = span
	}
	return n
}

// Kid returns a child, or nil if there is none.
func (n *Node) Kid(i int) *Node {
	if n == nil || i < 0 || i >= len(n.Kids) {
		return nil
	}
	return n.Kids[i]
}

// Is reports whether a node is present and of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Walk visits a node and, where visit returns true, its children.
func (n *Node) Walk(visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	for _, kid := range n.Kids {
		kid.Walk(visit)
	}
}

// Dotted returns "a.b.c" for members of a name, and "" for anything else.
func (n *Node) Dotted() string {
	switch {
	case n.Is(KindName):
		return n.Text
	case n.Is(KindMember):
		if owner := n.Kid(0).Dotted(); owner != "" {
			return owner + "." + n.Text
		}
	}
	return ""
}

// Holds reports whether a node, or one inside it, is of one of the kinds.
func (n *Node) Holds(kinds ...Kind) (found bool) {
	n.Walk(func(part *Node) bool {
		found = found || slices.Contains(kinds, part.Kind)
		return !found
	})
	return found
}
