package subject

import (
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
)

// container is a class, or anything else that holds methods.
type container struct {
	// shell is what is left of it without its methods and constants.
	shell unit
	// names are all that it declares, and so all that a change to its state may alter.
	names []string
	// open says that code elsewhere may call its methods without naming them.
	open bool
}

var (
	containerKeywords = set("class struct interface enum trait impl module object record namespace mod")
	closingKeywords   = set("end rescue ensure else where")
	reflectionWords   = set("getattr send public_send __send__ method_missing getMethod GetMethod call_user_func call_user_func_array")
	// protocolMethods are called by a language or its standard library.
	protocolMethods = set(`constructor initialize new init toString ToString toJSON valueOf equals Equals hashCode GetHashCode compareTo CompareTo
		iterator GetEnumerator Dispose close invoke call run then render each to_s to_str to_h to_a to_json as_json inspect hash eql coerce method_missing
		jsonSerialize offsetGet offsetSet offsetExists getIterator
		String GoString Error Unwrap Is As Format Read Write Close Len Less Swap Equal ServeHTTP RoundTrip Scan Value Set LogValue`)
	plainDecorators = set("dataclass staticmethod classmethod property cached_property JvmStatic inline must_use")
)

// partsOf cuts the classes among units into their members, so that a change to
// one method is not taken for a change to the others.
func partsOf(units []unit) []unit {
	var parts []unit
	for _, u := range units {
		parts = append(parts, u.parts(0)...)
	}
	return parts
}

func (u *unit) parts(depth int) []unit {
	const deepest = 8
	name, inherits := u.heading()
	if name == "" || depth == deepest {
		return []unit{*u}
	}
	home := &container{names: append([]string{name}, u.declares...)}
	home.open = inherits || u.reflects()
	var rest []token
	var members []unit
	for _, piece := range u.pieces() {
		if piece.tokens[0].indent <= u.tokens[0].indent {
			rest = append(rest, piece.tokens...)
		} else if inner, _ := piece.heading(); inner != "" {
			members = append(members, piece.parts(depth+1)...)
		} else if member := piece.memberName(); member != "" {
			piece.declares, piece.owner, piece.home = []string{member}, name, home
			piece.isMethod = member != name && piece.has("(")
			home.names = append(home.names, member)
			members = append(members, piece)
		} else {
			rest = append(rest, piece.tokens...)
		}
	}
	for i := range members {
		members[i].scope = suite.Mix(members[i].scope, suite.HashText(name))
		members[i].hash = members[i].meaning()
	}
	home.shell = newUnit(u.path, rest)
	shell := home.shell
	shell.declares = home.names
	if u.text(u.headLine()) == "namespace" {
		shell.declares = []string{name}
	}
	return append(members, shell)
}

// headLine is the first token of the first line that is no decorator.
func (u *unit) headLine() int {
	for i, t := range u.tokens {
		if t.indent >= 0 && t.indent <= u.tokens[0].indent && t.kind != symbol {
			return i
		}
	}
	return 0
}

// heading returns the name of the class that a unit is, or "", and whether it
// has a supertype.
func (u *unit) heading() (name string, inherits bool) {
	start := u.headLine()
	for i := start; i < len(u.tokens) && (i == start || u.tokens[i].indent < 0); i++ {
		text := u.text(i)
		switch {
		case name == "" && (text == "(" && u.text(i-1) != "pub" || text == "=" || functionKeywords[text]):
			return "", false
		case name == "" && containerKeywords[text] && !containerKeywords[u.text(i+1)]:
			i = u.skipGenerics(i + 1)
			if i < len(u.tokens) && u.tokens[i].kind == identifier {
				name = u.text(i)
			} else if text == "object" || text == "class" {
				name = text // A companion, or Ruby's `class << self`.
			}
		case name != "" && text == "for":
			return u.text(i + 1), true
		case name != "" && (text == "extends" || text == "implements" || text == "(" || text == "<" && path.Ext(u.path) == ".rb"),
			name != "" && text == ":" && path.Ext(u.path) != ".py":
			return name, true
		}
	}
	return name, name != "" && (u.has("include") || u.has("extend"))
}

func (u *unit) skipGenerics(i int) int {
	for depth := 0; i < len(u.tokens) && (depth > 0 || u.text(i) == "<") && u.tokens[i].indent < 0; i++ {
		depth += strings.Count(u.text(i), "<") - strings.Count(u.text(i), ">")
	}
	return i
}

func (u *unit) reflects() bool {
	for i := range u.tokens {
		if reflectionWords[u.text(i)] || u.text(i) == "this" && u.text(i+1) == "[" || u.text(i) == ">" && (u.text(i+1) == "$" || u.text(i+1) == "{") && u.text(i-1) == "-" {
			return true
		}
	}
	return false
}

// pieces cuts a class at each line of its own level, and of the level below.
func (u *unit) pieces() []unit {
	base, level := u.tokens[0].indent, int32(-1)
	var lines []int
	depth := 0
	for i, t := range u.tokens {
		if t.indent >= 0 && depth <= 0 {
			lines = append(lines, i)
			if t.indent > base && (level < 0 || t.indent < level) {
				level = t.indent
			}
		}
		if t.kind == symbol {
			depth += strings.Count("([", t.text) - strings.Count(")]", t.text)
		}
	}
	var pieces []unit
	start, decorated := 0, false
	for _, i := range lines {
		t := u.tokens[i]
		if t.indent > level {
			continue
		}
		decorates := t.indent == level && u.decoratesAt(i)
		continues := t.indent == level && !decorates && (t.kind == symbol || closingKeywords[t.text])
		if i > start && !decorated && !continues {
			pieces, start = append(pieces, newUnit(u.path, u.tokens[start:i])), i
		}
		decorated = decorates && !u.declaresOnLine(i)
	}
	return append(pieces, newUnit(u.path, u.tokens[start:]))
}

func (u *unit) decoratesAt(i int) bool {
	return u.text(i) == "@" && path.Ext(u.path) != ".rb" || u.text(i) == "#" && u.text(i+1) == "[" || u.text(i) == "[" && path.Ext(u.path) == ".cs"
}

// declaresOnLine reports whether what a decorator applies to is on its own line.
func (u *unit) declaresOnLine(start int) bool {
	depth := 0
	for i := start + 2; i < len(u.tokens) && u.tokens[i].indent < 0; i++ {
		if depth == 0 && u.text(start) == "@" && u.tokens[i].kind == identifier && u.text(i-1) != "." && u.text(i-1) != ":" {
			return true
		}
		depth += nesting(u.text(i))
	}
	return false
}

// memberName returns the name of a method or a constant, and "" for anything else.
func (u *unit) memberName() string {
	name, isFunction := "", false
	start := u.headLine()
	for i := start; i < len(u.tokens) && (i == start || u.tokens[i].indent < 0); i++ {
		switch text := u.text(i); {
		case text == "<":
			i = max(i, u.skipGenerics(i)-1)
		case functionKeywords[text]:
			name, isFunction = "", true
		case text == "(" && name == "pub":
		case text == "(":
			needsKeyword := slices.Contains([]string{".py", ".rb", ".rs", ".kt", ".php"}, path.Ext(u.path))
			if isFunction || !needsKeyword && (u.has("{") || u.has("=")) {
				return name
			}
			return ""
		case (text == "=" || text == ":") && !isFunction:
			if len(name) > 1 && name == strings.ToUpper(name) && !u.has("(") {
				return name
			}
			return ""
		case u.tokens[i].kind == identifier && (!isFunction || name == "" || u.text(i-1) == "."):
			name = text
		}
	}
	if !isFunction {
		return ""
	}
	return name
}

// isImplicit reports whether a method runs without a caller that names it.
func (u *unit) isImplicit() bool {
	if u.owner == "" || len(u.declares) == 0 {
		return false
	}
	name := u.declares[0]
	if name == u.owner || protocolMethods[name] || strings.HasPrefix(name, "__") || strings.HasPrefix(name, "Marshal") || strings.HasPrefix(name, "Unmarshal") {
		return true
	}
	if u.home == nil {
		return false
	}
	if u.home.shell.has("for") && u.home.shell.has("impl") || u.home.shell.has("enum") || u.has("override") || u.has("operator") {
		return true
	}
	for i := range u.headLine() + 1 {
		if u.tokens[i].indent >= 0 && u.decoratesAt(i) && !plainDecorators[u.text(i+1)] && !plainDecorators[u.text(i+2)] {
			return true
		}
	}
	return false
}
