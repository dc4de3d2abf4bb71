package subject

import (
	"path"
	"slices"
)

// SameCode reports whether two versions of a file differ in comments and
// layout alone.
func SameCode(name string, before, after []byte) bool {
	indented := path.Ext(name) == ".py"
	return slices.EqualFunc(tokenize(name, string(before)), tokenize(name, string(after)), func(a, b token) bool {
		return a.text == b.text && a.kind == b.kind && (!indented || a.indent == b.indent || a.indent < 0 || b.indent < 0)
	})
}
