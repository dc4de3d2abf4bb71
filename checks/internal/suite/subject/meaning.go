package subject

import (
	"path"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
)

// meaning hashes a unit without what cannot alter its behaviour: the names of
// locals and parameters, spare parentheses, and type hints that nothing enforces.
func (u *unit) meaning() (hash uint64) {
	hash = u.scope
	params, hints := u.signature()
	locals := map[string]uint64{}
	for i, t := range u.tokens {
		if t.kind == identifier && locals[t.text] == 0 && (params[i] || u.bindsLocalAt(i) && !u.declaresAt(i)) && !isKeyword(t.text) {
			locals[t.text] = uint64(len(locals) + 1)
		}
	}
	indented, brackets := path.Ext(u.path) == ".py", 0
	var levels []int32
	for i, t := range u.tokens {
		switch {
		case hints[i], (u.text(i) == "(" || u.text(i) == ")") && (hints[i+1] || !u.groupsAt(i)):
		case t.kind == identifier && locals[t.text] != 0 && (params[i] || !u.isKey(i)):
			hash = suite.Mix(hash, locals[t.text])
		case t.kind == identifier && (t.text == "let" || t.text == "const" || t.text == "val") && i > 1:
			hash = suite.Mix(hash, suite.HashText("var")+uint64(t.kind))
		default:
			hash = suite.Mix(hash, suite.HashText(t.text)+uint64(t.kind))
		}
		if indented && t.indent >= 0 && brackets == 0 {
			// Only the depth of a statement counts, not the width of a step.
			for len(levels) > 0 && levels[len(levels)-1] >= t.indent {
				levels = levels[:len(levels)-1]
			}
			levels = append(levels, t.indent)
			hash += uint64(len(levels))
		}
		brackets += nesting(u.text(i))
	}
	return hash
}

// isKey reports whether a name is a field's, even if a local has the same.
func (u *unit) isKey(i int) bool {
	before, after := u.text(i-1), u.text(i+1)
	listed := before == "{" || u.tokens[i].afterComma
	return before == "." || listed && (after == ":" && u.text(i+2) != "=" || after == "}" || before == "{" && i+1 < len(u.tokens) && u.tokens[i+1].afterComma)
}

func nesting(text string) int {
	switch text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// groupsAt reports whether a parenthesis is next to an operator, where it may
// decide the order of evaluation. Formatters add and drop the others.
func (u *unit) groupsAt(i int) bool {
	beside := u.text(i + 1)
	if u.text(i) == "(" {
		beside = u.text(i - 1)
	}
	return strings.ContainsAny(beside, "+-*/%&|!.")
}

// bindsLocalAt reports whether a local variable or a parameter is introduced.
func (u *unit) bindsLocalAt(i int) bool {
	before, after := u.text(i-1), u.text(i+1)
	switch {
	case variableKeywords[before], before == "mut", before == "for", after == ":" && u.text(i+2) == "=":
		return true
	case after == "=" && u.text(i+2) != "=":
		isTyped := i > 0 && u.tokens[i].indent < 0 && (u.tokens[i-1].kind == identifier || before == ">" || before == "]" || before == "$" && u.tokens[i-1].indent > 0)
		return u.tokens[i].indent > 0 && functionKeywords[u.text(u.headLine())] || isTyped && u.isMethod && before != "static"
	}
	return false
}
