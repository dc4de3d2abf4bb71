package golang

import (
	"go/ast"
	"reflect"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// embeddedFile is the content of the one file that a go:embed directive names, or nil.
func embeddedFile(doc *ast.CommentGroup) *tree.Node {
	if doc == nil {
		return nil
	}
	for _, comment := range doc.List {
		if words := strings.Fields(comment.Text); len(words) == 2 && words[0] == "//go:embed" && !strings.Contains(words[1], "*") {
			return tree.Op("embedded", tree.String(strings.Trim(words[1], "\"`")))
		}
	}
	return nil
}

// decodedFields says which keys of a data file the tags of the file's structs read.
func (l *lowerer) decodedFields() (pairs []*tree.Node) {
	ast.Inspect(l.syntax, func(n ast.Node) bool {
		if field, ok := n.(*ast.Field); ok && field.Tag != nil && len(field.Names) == 1 {
			for _, format := range []string{"json", "yaml", "toml"} {
				if key, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get(format), ","); key != "" {
					pairs = append(pairs, tree.Op("decodedAs", tree.String(key), tree.String(field.Names[0].Name)))
				}
			}
		}
		return true
	})
	return pairs
}
