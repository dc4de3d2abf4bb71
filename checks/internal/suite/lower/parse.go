package lower

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// maxDepth keeps the recursion of readers and of the evaluator within bounds.
const maxDepth = 5000

var errTooDeep = errors.New("its syntax is nested more than 5000 deep; simplify it, or list it under `ignore:`")

// Source is a parsed file.
type Source struct {
	Root *Node
	// Flaws are the pieces that the grammar could not read, and the places where
	// it had to assume a token.
	Flaws []*Node

	language syntax.Language
	slab     []*Node
}

// Parse reads a file. A syntax error is no error here: see Source.Check.
func Parse(language syntax.Language, content []byte) (*Source, error) {
	return ParseMasked(language, content, content)
}

// ParseMasked reads a file through a mask: a copy of the same length in which
// what the grammar gets wrong is spelled in a way that it gets right. The nodes
// have the text of the file itself. The mask must keep the line ends.
func ParseMasked(language syntax.Language, content, mask []byte) (*Source, error) {
	// A reader has no context, and the parser has a time limit of its own.
	count, at, err := syntax.Flatten(context.Background(), language, mask)
	if err != nil {
		return nil, err
	}
	nodes, text := make([]Node, count), string(content)
	source := &Source{Root: &nodes[0], language: language}
	// path holds the node that is open at each depth, or nil inside a comment.
	var path []*Node
	for i := range nodes {
		flat, n := at(i), &nodes[i]
		if flat.Depth > maxDepth {
			return nil, errTooDeep
		}
		path = append(path[:flat.Depth], nil)
		if i > 0 {
			if n.parent = path[flat.Depth-1]; n.parent == nil || isComment(flat.Kind) {
				continue
			}
			n.parent.adopt(n, flat.Named, source)
		}
		n.Span = tree.Span{Line: flat.Line, Start: flat.Start, End: flat.End}
		n.kind, n.field, n.text = flat.Kind, flat.Field, text[flat.Start:flat.End]
		if flat.Flawed {
			source.Flaws = append(source.Flaws, n)
		}
		if flat.Named {
			path[flat.Depth] = n
		}
	}
	return source, nil
}

func isComment(kind string) bool {
	return strings.HasSuffix(kind, "comment") || kind == "line_continuation"
}

func (n *Node) adopt(child *Node, named bool, source *Source) {
	list := &n.tokens
	if named {
		list = &n.kids
	}
	// Most nodes have one or two children of a sort, so their lists are cut from a slab.
	if *list == nil {
		if len(source.slab) == 0 {
			source.slab = make([]*Node, 1024)
		}
		*list, source.slab = source.slab[:0:2], source.slab[2:]
	}
	*list = append(*list, child)
}

// Fragment reads code that the grammar took for mere tokens, such as a macro's
// arguments. The prefix and suffix make a file of it, and at is where it stands.
func Fragment(language syntax.Language, prefix, code, suffix string, at tree.Span) (*Source, error) {
	source, err := Parse(language, []byte(prefix+code+suffix))
	if err != nil {
		return nil, err
	}
	shift := at.Start - int32(len(prefix))
	source.Root.Walk(func(n *Node) bool {
		n.Span = tree.Span{Line: n.Line + at.Line - 1, Start: min(max(n.Start+shift, at.Start), at.End), End: min(max(n.End+shift, at.Start), at.End)}
		return true
	})
	return source, nil
}

// Check returns an error for the first flaw whose text holds one of the words
// that may be, or switch off, a test. With no words, every flaw counts. Grammars
// lag behind their languages, so other flaws are better read past.
func (s *Source) Check(words ...string) error {
	for _, flaw := range s.Flaws {
		matters := len(words) == 0
		for _, word := range words {
			matters = matters || strings.Contains(flaw.text, word)
		}
		if matters {
			return fmt.Errorf("line %d cannot be read as %s", flaw.Line, s.language)
		}
	}
	return nil
}
