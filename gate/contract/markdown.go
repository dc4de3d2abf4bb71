package contract

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

var (
	frontMatter = lazyRegexp(`\A---\n[\w-]+:.*\n(?:(?:[\w-]+:|[ \t]|- ).*\n)*(?:---|\.\.\.)\n`)
	// The Markdown parser's time grows with the square of these.
	tooTangled     = lazyRegexp(`(?m)^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){64}`)
	opensBlock     = lazyRegexp(`^\s*(?:$|[-*+#|] |\d+[.)] )`)
	conflictMarker = lazyRegexp(`(?m)^<{7} \S`)
	tightHeading   = lazyRegexp(`^(#{1,6})(\pL.*)$`)
	htmlTitle      = lazyRegexp(`(?is)<(?:h([1-6])|summary)[^>]*>(.*?)</(?:h[1-6]|summary)>`)
	htmlTag        = lazyRegexp(`<[^>]*>`)
)

// maxMarkup bounds the inline markup of one paragraph, for the same reason.
const maxMarkup = 5000

type flattener struct {
	source []byte
	// lineEnds holds the offset of each line end.
	lineEnds []int
	pieces   []piece
	// inNewItem says that the next piece opens a list item.
	inNewItem bool
}

// readMarkdown flattens a document into pieces. Comments and struck-out text
// are left out.
func readMarkdown(source []byte) ([]piece, error) {
	// Without its closing rule, front matter is not taken for a heading.
	if end := len(frontMatter().Find(source)); end > 0 {
		copy(source[end-4:], "   ")
	}
	f := &flattener{source: source}
	for offset, char := range source {
		if char == '\n' {
			f.lineEnds = append(f.lineEnds, offset)
		}
	}
	if err := f.refuseTangles(); err != nil {
		return nil, err
	}
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough)).Parser()
	err := f.children(parser.Parse(text.NewReader(source)), 0)
	return f.pieces, err
}

func (f *flattener) refuseTangles() error {
	if at := tooTangled().FindIndex(f.source); at != nil {
		return errorAt(f.lineAt(at[0]), "lists or quotes are nested 64 deep; flatten them")
	}
	if at := conflictMarker().FindIndex(f.source); at != nil {
		return errorAt(f.lineAt(at[0]), "a merge conflict is left in the file; resolve it")
	}
	markup, number, fenced := 0, 0, false
	for line := range bytes.Lines(f.source) {
		number++
		if fenced = fenced != bytes.HasPrefix(line, []byte("```")); fenced {
			continue
		}
		if opensBlock().Match(line) {
			markup = 0
		}
		for _, char := range line {
			if strings.IndexByte("[*_`<~", char) >= 0 {
				markup++
			}
		}
		if markup > maxMarkup {
			return errorAt(number, "one paragraph has more than %d markup characters; split it, or move it to another file", maxMarkup)
		}
	}
	return nil
}

func (f *flattener) lineAt(offset int) int {
	index, _ := slices.BinarySearch(f.lineEnds, offset)
	return index + 1
}

func (f *flattener) add(next piece) {
	next.item, f.inNewItem = f.inNewItem, false
	f.pieces = append(f.pieces, next)
}

func (f *flattener) children(parent ast.Node, depth int) error {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if err := f.block(node, depth); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) block(node ast.Node, depth int) error {
	switch node := node.(type) {
	case *ast.Heading:
		f.heading(node, depth)
	case *ast.Paragraph, *ast.TextBlock:
		f.paragraph(node, depth)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return f.code(node, depth)
	case *ast.HTMLBlock:
		return f.html(node)
	case *extast.Table:
		f.table(node, depth)
	case *ast.ListItem:
		f.inNewItem = true
		defer func() { f.inNewItem = false }()
		return f.children(node, depth+1)
	default:
		return f.children(node, depth)
	}
	return nil
}

func (f *flattener) rawLines(node ast.Node) (lines []string, first int) {
	for i := range node.Lines().Len() {
		segment := node.Lines().At(i)
		if i == 0 {
			first = f.lineAt(segment.Start)
		}
		lines = append(lines, strings.TrimSuffix(string(segment.Value(f.source)), "\n"))
	}
	return lines, first
}

func (f *flattener) heading(node *ast.Heading, depth int) {
	raw, line := f.rawLines(node)
	content := f.inline(node, line)
	if len(raw) > 0 && node.Level == 2 && !f.hasHashes(node) {
		// A rule that is written right under a paragraph is not meant as a heading.
		named, _ := content.label()
		if len(raw) > 1 || named.rest.String() != "" || strings.HasSuffix(raw[0], ".") || strings.HasSuffix(raw[0], "`") {
			f.paragraph(node, depth)
			return
		}
	}
	f.add(piece{kind: pieceHeading, line: line, level: node.Level, depth: depth, spans: content})
}

func (f *flattener) hasHashes(node *ast.Heading) bool {
	return bytes.HasSuffix(bytes.TrimRight(f.source[:node.Lines().At(0).Start], " \t"), []byte("#"))
}

// paragraph starts a new piece at each line that opens with a label or a tick
// box, since people seldom leave a blank line between those.
func (f *flattener) paragraph(node ast.Node, depth int) {
	raw, first := f.rawLines(node)
	// inFields says that the line before was a field such as "Owner: me".
	open, inFields := false, false
	for _, line := range f.inline(node, first).lines() {
		if len(line) == 0 {
			continue
		}
		next := piece{line: line[0].line, depth: depth, spans: slices.Clone(line)}
		if at := next.line - first; at >= 0 && at < len(raw) {
			next.raw = []string{raw[at]}
		}
		if box := tickBox().FindString(line[0].text); box != "" && line[0].kind == spanText {
			next.task, next.spans = true, line.withText(0, line[0].text[len(box):])
		}
		if match := tightHeading().FindStringSubmatch(line.String()); match != nil && exactTopic(match[2]) != topicNone {
			f.add(piece{kind: pieceHeading, line: next.line, level: len(match[1]), spans: spans{{text: match[2]}}})
			open = false
			continue
		}
		named, labelled := next.spans.label()
		inFields = inFields && labelled && len(strings.Fields(named.name)) <= 2 && !strings.HasPrefix(named.rest.String(), "//")
		if !open || next.task || inFields || (labelled && (named.bold || exactTopic(named.name) != topicNone)) {
			f.add(next)
			open, inFields = true, labelled && !named.bold
			continue
		}
		last := &f.pieces[len(f.pieces)-1]
		last.spans = append(append(last.spans, span{kind: spanBreak}), line...)
		last.raw = append(last.raw, next.raw...)
	}
}

func (f *flattener) code(node ast.Node, depth int) error {
	raw, line := f.rawLines(node)
	block := piece{kind: pieceCode, line: line, depth: depth, raw: raw}
	if fenced, ok := node.(*ast.FencedCodeBlock); ok && len(raw) > 0 {
		if fenced.Info != nil {
			block.info = strings.Fields(string(fenced.Info.Segment.Value(f.source)))
		}
		if f.runsOn(fenced, raw) {
			return errorAt(line-1, "this code block is not closed, so it swallows the sections after it; add the closing fence")
		}
	}
	f.add(block)
	return nil
}

// runsOn reports whether a fence that lacks its end has taken in a section.
func (f *flattener) runsOn(node *ast.FencedCodeBlock, raw []string) bool {
	after := f.source[min(node.Lines().At(len(raw)-1).Stop, len(f.source)):]
	return len(bytes.TrimSpace(after)) == 0 && slices.ContainsFunc(raw, func(line string) bool {
		return (strings.HasPrefix(line, "##") || strings.HasPrefix(line, "**")) && exactTopic(line) != topicNone
	})
}

func (f *flattener) html(node *ast.HTMLBlock) error {
	raw, line := f.rawLines(node)
	content := strings.Join(raw, "\n")
	if node.HTMLBlockType == ast.HTMLBlockType2 {
		if !node.HasClosure() && !strings.Contains(content, "-->") {
			return errorAt(line, "this comment is not closed, so it hides the rest of the file; add -->")
		}
		return nil
	}
	for _, match := range htmlTitle().FindAllStringSubmatch(content, -1) {
		title := spans{{kind: spanBold, text: htmlTag().ReplaceAllString(match[2], ""), line: line}}
		if match[1] == "" {
			f.add(piece{line: line, spans: title})
		} else {
			f.add(piece{kind: pieceHeading, line: line, level: int(match[1][0] - '0'), spans: title})
		}
	}
	if at := slices.IndexFunc(raw, func(line string) bool { return strings.HasPrefix(line, "```") }); at >= 0 && !strings.Contains(content, "<!--") {
		return errorAt(line+at, "this code block is part of the HTML above it and is not read as code; put a blank line before it")
	}
	return nil
}

func (f *flattener) table(node *extast.Table, depth int) {
	var columns []string
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		next := piece{kind: pieceRow, depth: depth, columns: columns}
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			_, line := f.rawLines(cell)
			next.line = max(next.line, line)
			content := f.inline(cell, line)
			next.cells = append(next.cells, content)
			next.spans = slices.Concat(next.spans, content, spans{{kind: spanBreak}})
		}
		if row != node.FirstChild() {
			f.add(next)
			continue
		}
		for _, cell := range next.cells {
			columns = append(columns, strings.ToLower(cell.String()))
		}
	}
}
