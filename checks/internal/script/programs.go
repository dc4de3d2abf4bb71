package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// Programs lists the programs that text calls by a literal name, less the
// shell's builtins and the functions that text defines.
func Programs(text string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil
	}
	var called, defined []string
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			defined = append(defined, node.Name.Value)
		case *syntax.CallExpr:
			if len(node.Args) > 0 {
				called = append(called, node.Args[0].Lit())
			}
		}
	}
	return slices.DeleteFunc(called, func(name string) bool { return name == "" || interp.IsBuiltin(name) || slices.Contains(defined, name) })
}
