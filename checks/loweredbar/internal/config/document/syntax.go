package document

import (
	"context"
	"fmt"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// source is a file parsed by tree-sitter.
type source struct {
	*budget
	text []byte
}

// parse calls build with the file's syntax tree, unless that has errors.
func (s *source) parse(ctx context.Context, language syntax.Language, build func(root *sitter.Node) *Node) (*Node, error) {
	var built *Node
	err := syntax.Parse(ctx, language, s.text, func(root *sitter.Node) error {
		if root.HasError() {
			return fmt.Errorf("line %d: syntax error", lineOf(firstError(root)))
		}
		built = s.copyOf(build(root))
		return s.err
	})
	return built, err
}

func firstError(node *sitter.Node) *sitter.Node {
	for _, child := range children(node) {
		if child.HasError() && !node.IsError() {
			return firstError(child)
		}
	}
	return node
}

func lineOf(node *sitter.Node) int { return int(node.StartPosition().Row) + 1 }

// children returns a node's named children, less comments.
func children(node *sitter.Node) []*sitter.Node {
	if node == nil {
		return nil
	}
	cursor := node.Walk()
	defer cursor.Close()
	var named []*sitter.Node
	for _, child := range node.NamedChildren(cursor) {
		if child.Kind() != "comment" {
			named = append(named, &child)
		}
	}
	return named
}

func (s *source) textOf(node *sitter.Node) string {
	if node == nil {
		return ""
	}
	return node.Utf8Text(s.text)
}

func (s *source) field(node *sitter.Node, name string) string {
	return s.textOf(node.ChildByFieldName(name))
}

func (s *source) computed(node *sitter.Node) *Node {
	return &Node{Kind: Computed, Text: s.textOf(node), Line: lineOf(node)}
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\/`, `/`, `\n`, "\n", `\t`, "\t")

func unquote(literal string) string {
	if len(literal) < 2 || !strings.ContainsAny(literal[:1], "\"'`") {
		return literal
	}
	return unescaper.Replace(literal[1 : len(literal)-1])
}
