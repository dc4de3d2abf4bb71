package subject

import (
	"path"
	"slices"
)

// signature marks the parameters of a function and of the lambdas in it, and
// the type hints that nothing enforces.
func (u *unit) signature() (params, hints map[int]bool) {
	params, hints = map[int]bool{}, map[int]bool{}
	var opens []int
	for i := u.headLine(); i < len(u.tokens); i++ {
		switch text := u.text(i); {
		case text == "(":
			opens = append(opens, i)
		case text == ")" && len(opens) > 0:
			open := opens[len(opens)-1]
			if opens = opens[:len(opens)-1]; u.isArrowAt(i+1) && u.isScript() || functionKeywords[u.text(open-1)] && open > 1 {
				u.markParameters(open, params, hints)
			}
		case u.isArrowAt(i+1) && u.isScript() && u.text(i-1) != ":", u.text(i-1) == "lambda", u.text(i-1) == "|" && (u.text(i-2) == "do" || u.text(i-2) == "{"):
			params[i] = true
		}
	}
	if !u.isPlainFunction() && !u.isMethod {
		return params, hints
	}
	if open := slices.IndexFunc(u.tokens[u.headLine():], func(t token) bool { return t.text == "(" }); open >= 0 {
		if open += u.headLine(); u.home == nil && u.owner != "" {
			// A Go method has its receiver first.
			open = u.markParameters(open, params, hints) + 2
		}
		u.markResultHint(u.markParameters(open, params, hints), hints)
	}
	return params, hints
}

func (u *unit) isArrowAt(i int) bool { return u.text(i) == "=" && u.text(i+1) == ">" }

func (u *unit) isScript() bool {
	return slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts"}, path.Ext(u.path))
}

func (u *unit) hasLooseTypes() bool {
	return slices.Contains([]string{".py", ".ts", ".tsx", ".mts"}, path.Ext(u.path))
}

// markParameters returns the position of the parenthesis that closes the list.
func (u *unit) markParameters(open int, params, hints map[int]bool) int {
	typeFirst := slices.Contains([]string{".java", ".cs", ".php"}, path.Ext(u.path))
	depth, inHint, i := 1, false, open+1
	for ; i < len(u.tokens); i++ {
		text := u.text(i)
		if depth == 1 {
			starts := i == open+1 || u.tokens[i].afterComma
			ends := u.text(i+1) == ")" || u.text(i+1) == "=" || i+1 < len(u.tokens) && u.tokens[i+1].afterComma
			params[i] = starts && !typeFirst || typeFirst && ends && !starts && (u.tokens[i-1].kind == identifier || slices.Contains([]string{"$", ">", "]"}, u.text(i-1)))
			inHint = u.hasLooseTypes() && (text == ":" || inHint && !starts && text != "=")
		}
		if depth += nesting(text); depth == 0 {
			break
		}
		hints[i] = inHint
	}
	return i
}

func (u *unit) markResultHint(closing int, hints map[int]bool) {
	end := map[string]string{"-": ":", ":": "{"}[u.text(closing+1)]
	if u.hasLooseTypes() && (end == ":") == (path.Ext(u.path) == ".py") && end != "" {
		for i := closing + 1; i < len(u.tokens) && u.text(i) != end; i++ {
			hints[i] = true
		}
	}
}
