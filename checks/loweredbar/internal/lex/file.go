// Package lex tells code from comments and strings, in any language.
package lex

import (
	"bytes"
	"context"
	"errors"
	"go/scanner"
	"go/token"
	"regexp"
	"sort"
	"strings"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// Span is a range of bytes.
type Span struct{ Start, End int }

// File is a source file in three views, which share their offsets.
type File struct {
	Path string
	// Text is the whole file. Plain has spaces for its comments, and Code also
	// for what stands between the quotes of its strings.
	Text, Plain, Code string
	Comments          []Span

	lineStarts []int
}

// spans holds the comments of a file and the insides of its strings.
type spans struct{ comments, strings []Span }

// Read splits a file: by its grammar where there is one, else by its quotes and
// comment marks.
func Read(ctx context.Context, name string, text []byte) (*File, error) {
	var found spans
	switch language := syntax.LanguageOf(name); {
	case len(text) == 0:
	case language == syntax.Go:
		found = splitGo(text)
	case language == "":
		found = styleOf(name).split(string(text))
	default:
		clean, err := found.parse(ctx, language, text)
		if err != nil && !errors.Is(err, syntax.ErrTooLarge) {
			return nil, err
		}
		if !clean {
			found = styleOf(name).split(string(text))
		}
	}
	file := &File{Path: name, Text: string(text), Comments: found.comments, lineStarts: []int{0}}
	view := bytes.Clone(text)
	file.Plain = blank(view, found.comments)
	file.Code = blank(view, found.strings)
	for at, b := range text {
		if b == '\n' {
			file.lineStarts = append(file.lineStarts, at+1)
		}
	}
	return file, nil
}

func blank(view []byte, spans []Span) string {
	for _, span := range spans {
		for at := span.Start; at < min(span.End, len(view)); at++ {
			if view[at] != '\n' {
				view[at] = ' '
			}
		}
	}
	return string(view)
}

func splitGo(text []byte) (found spans) {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var lexer scanner.Scanner
	lexer.Init(file, text, nil, scanner.ScanComments)
	for {
		pos, kind, literal := lexer.Scan()
		switch at := file.Offset(pos); kind {
		case token.EOF:
			return found
		case token.COMMENT:
			found.comments = append(found.comments, Span{at, min(at+len(literal), len(text))})
		case token.STRING, token.CHAR:
			found.strings = append(found.strings, Span{at + 1, at + len(literal) - 1})
		}
	}
}

// parse reports false when the grammar lost its way over most of the file.
func (s *spans) parse(ctx context.Context, language syntax.Language, text []byte) (clean bool, err error) {
	err = syntax.Parse(ctx, language, text, func(root *syntax.Node) error {
		clean = !root.IsError()
		syntax.Walk(root, func(node *syntax.Node) bool {
			if !node.IsNamed() {
				return false
			}
			switch kind := node.Kind(); {
			case strings.HasSuffix(kind, "comment"):
				s.comments = append(s.comments, Span{int(node.StartByte()), int(node.EndByte())})
			case holdsText(kind):
				s.strings = append(s.strings, Span{int(node.StartByte()), int(node.EndByte())})
			default:
				return true
			}
			return false
		})
		return nil
	})
	return clean, err
}

func holdsText(kind string) bool {
	switch kind {
	case "string_fragment", "multiline_string_fragment", "string_content", "string_literal_content", "raw_string_content",
		"verbatim_string_literal", "heredoc_content", "nowdoc_string", "escape_sequence", "regex_pattern", "jsx_text",
		"char_literal", "character_literal", "uninterpreted", "text":
		return true
	default:
		return false
	}
}

// Lines is the number of lines.
func (f *File) Lines() int { return len(f.lineStarts) }

// LineAt returns the number, from 1, of the line that holds an offset.
func (f *File) LineAt(offset int) int { return sort.SearchInts(f.lineStarts, offset+1) }

// Line returns the span of a line, without its end.
func (f *File) Line(number int) Span {
	if number < len(f.lineStarts) {
		return Span{f.lineStarts[number-1], f.lineStarts[number] - 1}
	}
	return Span{f.lineStarts[number-1], len(f.Text)}
}

// Of returns the span's part of a view.
func (s Span) Of(view string) string { return view[s.Start:s.End] }

// Pattern returns a regular expression that is compiled on first use.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Excerpt shortens a line of source to what a finding can show.
func Excerpt(text string) string {
	const most = 200
	if text = strings.TrimSpace(text); len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}
