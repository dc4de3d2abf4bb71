package kotlin

import (
	"bytes"
	"regexp"
)

var (
	// The grammar takes f<T>(x) and f<T> { } for two comparisons.
	typeArguments = regexp.MustCompile(`\w(<[A-Z*][\w .,?*<>]*>)(?:\(| ?\{)`)
	// It takes an annotation of a top-level class for one of its own arguments.
	topAnnotation = regexp.MustCompile(`(?m)^@[\w.]+\(`)
	// It does not know strings with a prefix of dollars.
	dollars = regexp.MustCompile(`[\s(=](\$\$+)"`)
)

// mask spells what the grammar misreads as part of the identifier before it.
func mask(content []byte) []byte {
	masked := bytes.Clone(content)
	fill := func(start, end int, with byte) {
		for at := start; at < end; at++ {
			if masked[at] != '\n' {
				masked[at] = with
			}
		}
	}
	for _, match := range typeArguments.FindAllSubmatchIndex(content, -1) {
		if types := content[match[2]:match[3]]; bytes.Count(types, []byte("<")) == bytes.Count(types, []byte(">")) {
			fill(match[2], match[3], '_')
		}
	}
	done := 0
	for _, match := range topAnnotation.FindAllIndex(content, -1) {
		if open := match[1] - 1; open >= done {
			done = closing(content, open)
			if done < len(content) && !bytes.Contains(content[open:done], []byte("\n")) {
				fill(open, done+1, '_')
			} else if done < len(content) {
				fill(open, done+1, ' ') // An identifier cannot span lines, so these arguments are lost.
			}
		}
	}
	for _, match := range dollars.FindAllSubmatchIndex(content, -1) {
		fill(match[2], match[3], ' ')
	}
	return masked
}

// closing returns the offset of the parenthesis that closes one, or the end of the text.
func closing(content []byte, open int) int {
	depth, quoted := 0, false
	for at := open; at < len(content); at++ {
		switch char := content[at]; {
		case char == '\\':
			at++
		case char == '"':
			quoted = !quoted
		case quoted:
		case char == '(':
			depth++
		case char == ')':
			if depth--; depth == 0 {
				return at
			}
		}
	}
	return len(content)
}
