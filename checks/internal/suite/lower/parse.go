package lower

import (
	"context"
	"errors"
	"fmt"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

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
}

// Parse reads a file. A syntax error is no error here: see Source.Check.
func Parse(language syntax.Language, content []byte) (*Source, error) {
	source := &Source{language: language}
	// A reader has no context, and syntax.Parse has a time limit of its own.
	err := syntax.Parse(context.Background(), language, content, func(root *syntax.Node) error {
		c := copier{
			source: source, cursor: root.Walk(), grammar: root.Language(), flawed: root.HasError(),
			text: string(content), line: 1, kinds: map[uint16]kind{}, fields: map[uint16]string{},
		}
		defer c.cursor.Close()
		source.Root = c.copy(nil, 0)
		return c.err
	})
	return source, err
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

type kind struct {
	name           string
	named, comment bool
}

// copier asks C for the name of each kind and field only once.
type copier struct {
	source  *Source
	cursor  *sitter.TreeCursor
	grammar *sitter.Language
	flawed  bool
	kinds   map[uint16]kind
	fields  map[uint16]string
	slab    []Node
	err     error

	text string
	// line is the number of the line that holds the byte at offset.
	offset, line int32
}

func (c *copier) copy(parent *Node, depth int) *Node {
	at := c.cursor.Node()
	kind := c.kindOf(at)
	if kind.comment {
		return nil
	}
	n := c.allocate()
	n.kind, n.field, n.parent = kind.name, c.fieldName(), parent
	n.Start, n.End = c.clamp(at.StartByte()), c.clamp(at.EndByte())
	n.Line, n.text = c.lineAt(n.Start), c.text[n.Start:n.End]
	if c.flawed && (kind.name == "ERROR" || n.text == "" && at.IsMissing()) {
		c.source.Flaws = append(c.source.Flaws, n)
	}
	switch {
	case parent != nil && !kind.named:
		parent.tokens = append(parent.tokens, n)
		return n
	case parent != nil:
		parent.kids = append(parent.kids, n)
	}
	if depth > maxDepth {
		c.err = errTooDeep
	} else if c.cursor.GotoFirstChild() {
		for more := true; more; more = c.cursor.GotoNextSibling() {
			c.copy(n, depth+1)
		}
		c.cursor.GotoParent()
	}
	return n
}

func (c *copier) allocate() *Node {
	const slabSize = 256
	if len(c.slab) == 0 {
		c.slab = make([]Node, slabSize)
	}
	n := &c.slab[0]
	c.slab = c.slab[1:]
	return n
}

func (c *copier) clamp(offset uint) int32 { return int32(min(int(offset), len(c.text))) }

func (c *copier) lineAt(offset int32) int32 {
	if offset >= c.offset {
		c.line += int32(strings.Count(c.text[c.offset:offset], "\n"))
	} else {
		c.line -= int32(strings.Count(c.text[offset:c.offset], "\n"))
	}
	c.offset = offset
	return c.line
}

func (c *copier) kindOf(n *syntax.Node) kind {
	id := n.KindId()
	known, found := c.kinds[id]
	if !found {
		name := n.Kind()
		known = kind{name, n.IsNamed(), strings.HasSuffix(name, "comment") || name == "line_continuation"}
		c.kinds[id] = known
	}
	return known
}

func (c *copier) fieldName() string {
	id := c.cursor.FieldId()
	name, found := c.fields[id]
	if !found && id != 0 {
		name = c.grammar.FieldNameForId(id)
		c.fields[id] = name
	}
	return name
}
