package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Text is the rule for a string whose children are its parts: plain text of
// the listed kinds, escape sequences, and expressions that are interpolated.
func Text(plain ...string) Rule {
	return func(w *Walker, n *Node) *tree.Node {
		var parts []*tree.Node
		for _, kid := range n.kids {
			switch {
			case kid.kind == "escape_sequence":
				parts = append(parts, tree.String(Unescape(kid.text)))
			case slices.Contains(plain, kid.kind):
				parts = append(parts, tree.String(kid.text))
			default:
				parts = append(parts, w.Lower(kid))
			}
		}
		return Join(parts...)
	}
}

// Join makes one string of parts, which is a literal if they all are.
func Join(parts ...*tree.Node) *tree.Node {
	var joined []*tree.Node
	var run strings.Builder
	for _, part := range parts {
		if part.Is(tree.KindString) {
			run.WriteString(part.Text)
		} else if part != nil {
			if run.Len() > 0 || len(joined) == 0 {
				joined = append(joined, tree.String(run.String()))
			}
			joined = append(joined, part)
			run.Reset()
		}
	}
	if run.Len() > 0 || len(joined) == 0 {
		joined = append(joined, tree.String(run.String()))
	}
	if len(joined) == 1 {
		return joined[0]
	}
	return tree.Op("+", joined...)
}

// Unescape resolves the backslash escapes that most languages share, and leaves
// the others as they are.
func Unescape(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		if char, _, tail, err := strconv.UnquoteChar(text[len(before):], '"'); err == nil {
			out.WriteRune(char)
			text = tail
		} else if after != "" && strings.ContainsAny(after[:1], "'`$") {
			text = after
		} else {
			out.WriteByte('\\')
			text = after
		}
	}
}

// Dedent takes the common margin, and blank first and last lines, off a block of
// text, so that indenting it changes nothing.
func Dedent(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	margin := len(text)
	for _, line := range lines {
		if content := strings.TrimLeft(line, " \t"); content != "" {
			margin = min(margin, len(line)-len(content))
		}
	}
	for i, line := range lines {
		if lines[i] = ""; strings.TrimSpace(line) != "" {
			lines[i] = line[margin:]
		}
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}
