package contract

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

func (f *flattener) inline(parent ast.Node, line int) spans {
	collector := inlineCollector{flattener: f, line: line}
	collector.collect(parent, spanText)
	return collector.spans
}

type inlineCollector struct {
	*flattener
	line  int
	spans spans
}

func (c *inlineCollector) write(kind spanKind, text string) {
	if last := len(c.spans) - 1; last >= 0 && c.spans[last].kind == kind && kind < spanCode {
		c.spans[last].text += text
	} else if text != "" || kind == spanBreak {
		c.spans = append(c.spans, span{kind: kind, text: text, line: c.line})
	}
}

func (c *inlineCollector) collect(parent ast.Node, style spanKind) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			c.line = c.lineAt(node.Segment.Start)
			c.write(style, string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(node.Value(c.source))))))
			if node.SoftLineBreak() || node.HardLineBreak() {
				c.write(spanBreak, "")
			}
		case *ast.CodeSpan:
			c.codeSpan(node)
		case *ast.Emphasis:
			if node.Level == 2 {
				c.collect(node, spanBold)
			} else {
				c.collect(node, style)
			}
		case *ast.AutoLink:
			c.write(style, string(node.Label(c.source)))
		case *ast.Link:
			c.collect(node, style)
			if target := string(node.Destination); !strings.HasPrefix(target, "#") && !strings.HasSuffix(c.spans[max(len(c.spans)-1, 0):].String(), target) {
				c.write(style, " ("+target+")")
			}
		case *ast.RawHTML:
			// "List<String>" is text to its writer, though a tag to Markdown.
			if tag := string(node.Segments.Value(c.source)); !markupTag().MatchString(tag) {
				c.write(style, tag)
			}
		case *extast.Strikethrough:
		default:
			c.collect(node, style)
		}
	}
}

var markupTag = lazyRegexp(`^<(?:!--|/?(?:a|b|i|u|em|strong|br|span|sub|sup|kbd|code|img)\b)`)

func (c *inlineCollector) codeSpan(node *ast.CodeSpan) {
	var code strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if part, ok := child.(*ast.Text); ok {
			if code.Len() == 0 {
				c.line = c.lineAt(part.Segment.Start)
			}
			code.Write(part.Value(c.source))
		}
	}
	c.write(spanCode, strings.NewReplacer("\\\n", " ", "\n", " ").Replace(code.String()))
}
