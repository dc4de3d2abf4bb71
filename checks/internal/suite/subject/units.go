package subject

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
)

// unit is one top-level declaration or statement of a source file.
type unit struct {
	path   string
	tokens []token
	// declares lists the names that it declares, the outermost first.
	declares []string
	// owner is the type that a method belongs to, and home the class that it is written in.
	owner    string
	home     *container
	isMethod bool
	// scope is a hash of the classes around it.
	scope uint64
	// hash is equal for units that differ only in the names of their locals.
	hash uint64
}

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var (
	functionKeywords = set("func def function fn fun")
	typeKeywords     = set("class struct interface enum trait type module object record mod")
	variableKeywords = set("const var let val static")
	importKeywords   = set("import from package use using require require_relative")
	branchKeywords   = set("if elif elsif unless case when match catch except rescue throw raise panic ? for while")
	otherKeywords    = set("switch return else new with await yield in of not and or synchronized lock foreach async mut pub export default")
)

// split cuts a file at each line that starts in the first column.
func split(name, text string) []unit {
	tokens := tokenize(name, text)
	var units []unit
	start, depth := 0, 0
	for i := 0; i <= len(tokens); i++ {
		if i == len(tokens) || i > start && startsUnit(tokens, start, i, depth) {
			if i > start {
				units = append(units, newUnit(name, tokens[start:i]))
			}
			start, depth = i, 0
		}
		if i < len(tokens) && tokens[i].kind == symbol {
			depth += strings.Count("([", tokens[i].text) - strings.Count(")]", tokens[i].text)
		}
	}
	return units
}

func startsUnit(tokens []token, start, at, depth int) bool {
	t := tokens[at]
	if t.indent != 0 || t.text == "end" || t.kind == symbol && t.text != "@" && t.text != "#" && t.text != "$" {
		return false
	}
	if depth > 0 && !functionKeywords[t.text] {
		return false
	}
	// A decorator belongs to what follows it.
	line := at - 1
	for line > start && tokens[line].indent != 0 {
		line--
	}
	return tokens[line].text != "@" && tokens[line].text != "#"
}

func newUnit(name string, tokens []token) unit {
	u := unit{path: name, tokens: tokens}
	isGroup := len(tokens) > 1 && tokens[1].text == "(" && (variableKeywords[tokens[0].text] || tokens[0].text == "type")
	for i, t := range tokens {
		switch {
		case t.kind != identifier || isKeyword(t.text):
		case u.declaresAt(i), isGroup && t.indent > 0 && t.indent <= 4:
			u.declares = append(u.declares, t.text)
		}
	}
	if len(tokens) > 4 && tokens[0].text == "func" && tokens[1].text == "(" {
		if end := slices.IndexFunc(tokens, func(t token) bool { return t.text == ")" || t.text == "[" }); end > 0 {
			u.owner, u.isMethod = tokens[end-1].text, true
		}
	}
	u.hash = u.meaning()
	return u
}

func isKeyword(word string) bool {
	return functionKeywords[word] || typeKeywords[word] || variableKeywords[word] || branchKeywords[word] || otherKeywords[word]
}

func (u *unit) text(i int) string {
	if i < 0 || i >= len(u.tokens) || u.tokens[i].kind == quoted {
		return ""
	}
	return u.tokens[i].text
}

// declaresAt reports whether a name is declared for use from outside its unit.
func (u *unit) declaresAt(i int) bool {
	before, after := u.text(i-1), u.text(i+1)
	switch {
	case functionKeywords[before], typeKeywords[before] && u.text(i-2) != ".", before == "." && u.text(i-2) == "self" && u.text(i-3) == "def":
		return true
	case variableKeywords[before]:
		return u.tokens[i-1].indent <= 0 && i <= 3 || before == "static" || u.text(i) == strings.ToUpper(u.text(i))
	case i == 0:
		return after == "=" || after == ":"
	case before == "." && u.text(i-2) == "exports":
		return after == "="
	}
	return after == "(" && before != "." && before != "new" && before != "@" && u.opensBodyAfter(i+1)
}

// opensBodyAfter reports whether a parameter list is that of a method.
func (u *unit) opensBodyAfter(open int) bool {
	const longestSignature = 80
	name := u.tokens[open-1]
	before := u.text(open - 2)
	if before == ")" && u.text(0) == "func" && len(u.declares) == 0 {
		return true
	}
	if branchKeywords[before] || before == "return" || name.indent < 0 && (open < 2 || u.tokens[open-2].kind != identifier && before != ">" && before != "]") {
		return false
	}
	depth := 0
	for i := open; i < min(len(u.tokens), open+longestSignature); i++ {
		if u.text(i) == "(" {
			depth++
		} else if u.text(i) == ")" {
			if depth--; depth == 0 {
				next := u.text(i + 1)
				return next == "{" && u.text(0) != "func" || next == "throws" || next == ":" && name.indent > 0 || next == "=" && u.text(i+2) == ">"
			}
		}
	}
	return false
}

func (u *unit) isImport() bool { return importKeywords[u.text(0)] }

// isPlainFunction reports whether a unit does nothing unless it is called by name.
func (u *unit) isPlainFunction() bool {
	if u.owner != "" || len(u.declares) == 0 || u.declares[0] == "init" || strings.HasPrefix(u.declares[0], "__") {
		return false
	}
	for i := 0; otherKeywords[u.text(i)] || functionKeywords[u.text(i)]; i++ {
		if functionKeywords[u.text(i)] {
			return true
		}
	}
	return false
}

// isConstant reports whether a unit only gives a name to a literal.
func (u *unit) isConstant() bool {
	return len(u.declares) == 1 && len(u.tokens) <= 6 && u.text(len(u.tokens)-2) == "=" && u.tokens[len(u.tokens)-1].kind >= numeral
}

func (u *unit) branches() (count int) {
	for i, t := range u.tokens {
		// No test names an operator's method, so its loss counts like a branch's.
		isOperator := u.text(i-1) == "def" && (t.kind == symbol || strings.HasPrefix(t.text, "__") && t.text != "__init__")
		if t.kind != quoted && branchKeywords[t.text] || isOperator {
			count++
		}
	}
	return count
}

// shapeAfter hashes the start of a declaration less its name, so it survives a rename.
func (u *unit) shapeAfter(name string) (hash uint64) {
	const window = 40
	at := slices.IndexFunc(u.tokens, func(t token) bool { return t.text == name })
	for i := at + 1; i < min(len(u.tokens), at+window); i++ {
		if t := u.tokens[i]; t.indent >= 0 && t.indent <= 4 && i > at+8 && (functionKeywords[t.text] || t.text == "}") {
			break
		} else if t.text != name {
			hash = suite.Mix(hash, suite.HashText(t.text))
		}
	}
	return hash
}

// deprecates lists the functions in a unit that warn that they are deprecated.
func (u *unit) deprecates() (names []string) {
	current := ""
	for i, t := range u.tokens {
		switch {
		case t.kind != identifier:
		case functionKeywords[u.text(i-1)]:
			current = t.text
		case current != "" && strings.Contains(t.text, "eprecat"):
			names, current = append(names, current), ""
		}
	}
	return names
}
