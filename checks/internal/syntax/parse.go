package syntax

import (
	"context"
	"errors"
	"fmt"
	"time"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

const (
	maxSize = 4 << 20
	maxTime = 20 * time.Second
	// chunkSize bounds what the binding copies each time the parser steps back.
	chunkSize = 16 << 10
)

// The errors for input that is past the limits.
var (
	ErrTooLarge = errors.New("the file is larger than 4 MiB, the most that is parsed; split it, or list it under `ignore:`")
	ErrTooSlow  = errors.New("the file took more than 20 seconds to parse; simplify it, or list it under `ignore:`")
)

// Node is a node of a syntax tree.
type Node = sitter.Node

// Parse parses text and calls use with its root. No node may be kept after use
// returns. A syntax error is no error here: the tree holds what could be read,
// and root.HasError tells. Parse is safe for concurrent use.
func Parse(ctx context.Context, language Language, text []byte, use func(root *Node) error) error {
	grammar := language.grammar()
	if grammar == nil {
		return fmt.Errorf("there is no grammar for the language %q", language)
	}
	if len(text) > maxSize {
		return ErrTooLarge
	}
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(sitter.NewLanguage(grammar)); err != nil {
		return fmt.Errorf("load the %s grammar: %w", language, err)
	}

	deadline := time.Now().Add(maxTime)
	tree := parser.ParseWithOptions(
		func(at int, _ sitter.Point) []byte { return text[min(at, len(text)):min(at+chunkSize, len(text))] },
		nil,
		&sitter.ParseOptions{ProgressCallback: func(sitter.ParseState) (stop bool) {
			return ctx.Err() != nil || time.Now().After(deadline)
		}},
	)
	if tree == nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		return ErrTooSlow
	}
	defer tree.Close()
	return use(tree.RootNode())
}

// Walk visits root and the nodes under it in source order, and passes over the
// children of a node for which visit returns false. Depth costs no stack.
func Walk(root *Node, visit func(*Node) bool) {
	cursor := root.Walk()
	defer cursor.Close()
	for {
		if visit(cursor.Node()) && cursor.GotoFirstChild() {
			continue
		}
		for !cursor.GotoNextSibling() {
			if !cursor.GotoParent() {
				return
			}
		}
	}
}
