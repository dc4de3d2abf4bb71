package lower

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Mark is an annotation or an attribute. A named argument is a tree.Field.
type Mark struct {
	Name string
	Args []*tree.Node
	tree.Span
}

// Marks are those of one declaration.
type Marks []Mark

// Find returns the first mark with one of the names, or nil.
func (marks Marks) Find(names ...string) *Mark {
	for i := range marks {
		if slices.Contains(names, marks[i].Name) {
			return &marks[i]
		}
	}
	return nil
}

// Named returns a named argument, or nil. The mark may be nil.
func (m *Mark) Named(names ...string) *tree.Node {
	if m == nil {
		return nil
	}
	return Named(m.Args, names...)
}

// Named returns the value of the first argument with one of the names, or nil.
func Named(args []*tree.Node, names ...string) *tree.Node {
	for _, arg := range args {
		if arg.Is(tree.KindPair) && arg.Kid(0).Is(tree.KindString) && slices.Contains(names, arg.Kid(0).Text) {
			return arg.Kid(1)
		}
	}
	return nil
}

// Positional returns the arguments that have no name.
func Positional(args []*tree.Node) []*tree.Node {
	return slices.DeleteFunc(slices.Clone(args), func(arg *tree.Node) bool { return arg.Is(tree.KindPair) })
}

// Simple is the last part of a qualified name, without its type arguments.
func Simple(name string) string {
	if end := strings.IndexAny(name, "<(["); end >= 0 {
		name = name[:end]
	}
	return strings.Trim(name[strings.LastIndexAny(name, ".:\\")+1:], "? \t\n`")
}
