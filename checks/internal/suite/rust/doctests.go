package rust

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var (
	docAssertion = regexp.MustCompile(`(?m)^[ \t]*//[/!].*(?:\bassert\w*!|should_panic)`)
	includedDocs = regexp.MustCompile(`(?m)^[ \t]*#!?\[doc *= *include_str!\("([^"]+)"\)\]`)
	docPrefix    = regexp.MustCompile(`^[ \t]*//[/!]`)
	hiddenPrefix = regexp.MustCompile(`^[ \t]*#(?: |\r?\n|$)`)
	documented   = regexp.MustCompile(`^(?:\s*(?://|#).*\n)*.*?\b(?:fn|struct|enum|trait|type|mod|static|macro_rules!) +(\w+)`)
)

// example is a fenced block in documentation.
type example struct {
	// info is what follows the opening fence.
	info string
	// code has spaces for the marks of comments and hidden lines, so that it keeps its place.
	code string
	tree.Span
}

// examples finds the fenced blocks in doc comments, or with inComments unset, in Markdown.
func examples(text string, inComments bool) []example {
	var found []example
	var open *example
	var code strings.Builder
	var at tree.Span
	for line := range strings.Lines(text) {
		at = tree.Span{Line: at.Line + 1, Start: at.End, End: at.End + int32(len(line))}
		width := len(docPrefix.FindString(line))
		if !inComments {
			width = 0
		} else if width == 0 {
			open = nil
			continue
		}
		rest := strings.TrimSpace(line[width:])
		switch isFence := strings.HasPrefix(rest, "```") || strings.HasPrefix(rest, "~~~"); {
		case isFence && open == nil:
			open = &example{info: strings.TrimLeft(rest, "`~"), Span: tree.Span{Line: at.Line + 1, Start: at.End}}
			code.Reset()
		case isFence:
			open.code, open.End = code.String(), at.Start
			found, open = append(found, *open), nil
		case open != nil:
			if hiddenPrefix.MatchString(line[width:]) {
				width += strings.IndexByte(line[width:], '#') + 1
			}
			code.WriteString(strings.Repeat(" ", width) + line[width:])
		}
	}
	return found
}

// isCheck reports whether rustdoc runs an example, and it asserts something. One
// that only shows how a call is written is documentation, free to come and go.
func (e example) isCheck() bool {
	words := strings.FieldsFunc(e.info, func(char rune) bool { return char == ',' || char == ' ' })
	runs := !slices.ContainsFunc(words, func(word string) bool {
		return word != "rust" && word != "should_panic" && word != "standalone_crate" && !strings.HasPrefix(word, "edition") && !strings.HasPrefix(word, "ignore-")
	})
	return runs && (strings.Contains(e.code, "assert") || slices.Contains(words, "should_panic"))
}

// docTests lowers the examples of a source file, and of the Markdown that it includes.
func (r *reader) docTests(text string) []*tree.Node {
	var tests []*tree.Node
	for _, e := range examples(text, true) {
		title := "the module"
		if item := documented.FindStringSubmatch(text[e.End:]); item != nil && !strings.Contains(text[e.Start:e.End], "//!") {
			title = item[1]
		}
		tests = lower.Append(tests, r.docTest(title, e))
	}
	for _, match := range includedDocs.FindAllStringSubmatchIndex(text, -1) {
		name := text[match[2]:match[3]]
		at := tree.Span{Line: int32(1 + strings.Count(text[:match[0]], "\n")), Start: int32(match[0]), End: int32(match[1])}
		for _, e := range examples(string(r.content(path.Join(path.Dir(r.name), name))), false) {
			tests = lower.Append(tests, placeAt(r.docTest(path.Base(name), e), at))
		}
	}
	return tests
}

func (r *reader) docTest(title string, e example) *tree.Node {
	if !e.isCheck() {
		return nil
	}
	block := r.fragment("", e.code, "", e.Span)
	if block == nil {
		return nil
	}
	r.survey(block)
	body := r.items(block)
	if main := slices.IndexFunc(body, func(n *tree.Node) bool { return n.Is(tree.KindFunc) && n.Text == "main" }); main >= 0 {
		body = append(body, cmp.Or(body[main].Kid(1), tree.Nil()))
	}
	if strings.Contains(e.info, "should_panic") {
		body = []*tree.Node{lower.Raises(body, nil, nil).At(e.Span)}
	}
	return tree.Test(tree.String("doc test of "+title), body...).At(e.Span)
}
