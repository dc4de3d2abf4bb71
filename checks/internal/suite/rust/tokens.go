package rust

import (
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// token is a word, a literal or a sign of a macro's input, or a group in brackets.
type token struct {
	// text is the source, with the brackets of a group.
	text  string
	inner []token
	// source is the text from the token's start to the end of the input.
	source string
	tree.Span
}

func (t token) isGroup() bool { return t.text != "" && strings.ContainsAny(t.text[:1], "([{") }

var (
	rawStringStart = regexp.MustCompile(`^[bc]?r(#*)"`)
	simpleToken    = regexp.MustCompile(`^(?s:[bc]?"(?:[^"\\]|\\.)*"|b?'(?:[^'\\]|\\.[^']*)'|\d\w*(?:\.\d\w*)?(?:[-+]\d+\b)?|[$']?\w+|=>|::|->|==|.)`)
)

// tokenize cuts text, which stands at a place, into token trees.
func tokenize(text string, at tree.Span) []token {
	stack := []token{{}}
	line := at.Line
	for offset := 0; offset < len(text); {
		rest := text[offset:]
		width, counts := measure(rest)
		t := token{text: rest[:width], source: rest, Span: tree.Span{Line: line, Start: min(at.Start+int32(offset), at.End)}}
		offset, line = offset+width, line+int32(strings.Count(t.text, "\n"))
		switch top := len(stack) - 1; {
		case !counts:
			continue
		case t.isGroup():
			stack = append(stack, t)
			continue
		case top > 0 && strings.ContainsAny(t.text[:1], ")]}"):
			t, stack = stack[top], stack[:top]
			t.text = t.source[:len(t.source)-len(rest)+1]
		}
		t.End = min(at.Start+int32(offset), at.End)
		stack[len(stack)-1].inner = append(stack[len(stack)-1].inner, t)
	}
	return stack[0].inner
}

// measure returns the width of the next token, and whether it is more than space or a comment.
func measure(text string) (width int, counts bool) {
	through := func(from int, end string) int {
		if at := strings.Index(text[from:], end); at >= 0 {
			return from + at + len(end)
		}
		return len(text)
	}
	switch {
	case text[0] <= ' ':
		return 1, false
	case strings.IndexByte("()[]{},;.&!", text[0]) >= 0:
		return 1, true
	case strings.HasPrefix(text, "//"):
		return through(0, "\n"), false
	case strings.HasPrefix(text, "/*"):
		return through(2, "*/"), false
	}
	if raw := rawStringStart.FindStringSubmatch(text); raw != nil {
		return through(len(raw[0]), `"`+raw[1]), true
	}
	return max(1, len(simpleToken.FindString(text))), true
}

// splitAt cuts tokens at a separator, and leaves out empty parts.
func splitAt(tokens []token, separator string) [][]token {
	var parts [][]token
	start := 0
	for i := 0; i <= len(tokens); i++ {
		if i == len(tokens) || tokens[i].text == separator {
			if i > start {
				parts = append(parts, tokens[start:i])
			}
			start = i + 1
		}
	}
	return parts
}

func lastOf(tokens []token) token {
	if len(tokens) == 0 {
		return token{}
	}
	return tokens[len(tokens)-1]
}

// spell returns the source of a run of tokens.
func spell(tokens []token) string {
	if len(tokens) == 0 {
		return ""
	}
	first, last := tokens[0], lastOf(tokens)
	return first.source[:len(first.source)-len(last.source)+len(last.text)]
}

func spanOf(tokens []token) tree.Span {
	if len(tokens) == 0 {
		return tree.Span{}
	}
	return tree.Span{Line: tokens[0].Line, Start: tokens[0].Start, End: lastOf(tokens).End}
}
