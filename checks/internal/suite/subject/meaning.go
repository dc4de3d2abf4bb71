package subject

import (
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
)

// meaning hashes a unit without what cannot alter its behaviour: the names of
// locals and parameters, spare parentheses, and type hints that nothing enforces.
func (u *unit) meaning() (hash uint64) {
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

// signature marks the parameters of a plain function, and its type hints.
func (u *unit) signature() (params, hints map[int]bool) {
	open := slices.IndexFunc(u.tokens, func(t token) bool { return t.text == "(" })
	if !u.isPlainFunction() || open < 0 {
		return nil, nil
	}
	params, hints = map[int]bool{}, map[int]bool{}
	unenforced := slices.Contains([]string{".py", ".ts", ".tsx", ".mts"}, path.Ext(u.path))
	depth, inHint, i := 1, false, open+1
	for ; i < len(u.tokens); i++ {
		text := u.text(i)
		if depth == 1 {
			params[i] = i == open+1 || u.tokens[i].afterComma
			inHint = unenforced && (text == ":" || inHint && !params[i] && text != "=")
		}
		if depth += nesting(text); depth == 0 {
			break
		}
		hints[i] = inHint
	}
	if end := map[string]string{"-": ":", ":": "{"}[u.text(i+1)]; unenforced && (end == ":") == (path.Ext(u.path) == ".py") && end != "" {
		for i++; i < len(u.tokens) && u.text(i) != end; i++ {
			hints[i] = true
		}
	}
	return params, hints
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
		return u.tokens[i].indent > 0 && functionKeywords[u.text(0)]
	}
	return false
}
