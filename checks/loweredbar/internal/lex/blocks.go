package lex

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// reach bounds how far a search for structure goes, which keeps work linear.
const reach = 16 << 10

// Indent is the width of a line's leading white space.
func Indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// Close returns the offset after the bracket that closes the one at an offset.
func (f *File) Close(open int) int {
	depth, limit := 0, min(open+reach, len(f.Code))
	for at := open; at < limit; at++ {
		if depth += nesting(f.Code[at]); depth == 0 {
			return at + 1
		}
	}
	return limit
}

func nesting(b byte) int {
	switch b {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	default:
		return 0
	}
}

// Statement returns the span from an offset to the end of the statement or
// definition that it is in, with any block that this opens.
func (f *File) Statement(from int) Span {
	indent := Indent(f.Line(f.LineAt(from)).Of(f.Code))
	depth, limit := 0, min(from+reach, len(f.Code))
	for at := from; at < limit; at++ {
		depth += nesting(f.Code[at])
		ends := f.Code[at] == ';' && !f.indented() || f.Code[at] == '\n' && !continues(f.Code[at+1:limit], indent)
		if depth <= 0 && ends {
			return Span{from, at}
		}
	}
	return Span{from, limit}
}

// continues reports whether the next line of code belongs to a statement.
func continues(rest string, indent int) bool {
	for line := range strings.Lines(rest) {
		if code := strings.TrimSpace(line); code != "" {
			return Indent(line) > indent || code[0] == '{' ||
				Indent(line) == indent && (strings.HasPrefix(code, "rescue") || strings.HasPrefix(code, "ensure"))
		}
	}
	return false
}

// indented reports whether layout, and not brackets, shows the file's blocks.
func (f *File) indented() bool {
	language := syntax.LanguageOf(f.Path)
	return language == syntax.Python || language == syntax.Ruby
}

// Enclosing returns the opening line of each block around an offset, innermost
// first. It is empty at the top level.
func (f *File) Enclosing(offset int) []Span {
	if f.indented() {
		return f.enclosingByIndent(offset)
	}
	var openings []Span
	for at, depth := offset-1, 0; at >= max(offset-reach, 0); at-- {
		if depth += nesting(f.Code[at]); depth > 0 {
			depth = 0
			number := f.LineAt(at)
			if number > 1 && strings.TrimSpace(f.Code[f.Line(number).Start:at]) == "" {
				number--
			}
			openings = append(openings, Span{max(f.Line(number).Start, at-reach), at + 1})
		}
	}
	return openings
}

func (f *File) enclosingByIndent(offset int) []Span {
	var openings []Span
	number := f.LineAt(offset)
	indent := Indent(f.Line(number).Of(f.Code))
	for ; number > 0 && indent > 0 && offset-f.Line(number).Start < reach; number-- {
		line := f.Line(number).Of(f.Code)
		code := strings.TrimSpace(line)
		if code != "" && Indent(line) < indent && nesting(code[0]) >= 0 && strings.Trim(code, `"'`) != "" {
			indent = Indent(line)
			openings = append(openings, f.Line(number))
		}
	}
	return openings
}
