package contract

import (
	"slices"
	"strings"
)

type pieceKind int

const (
	pieceText pieceKind = iota
	pieceHeading
	pieceCode
	pieceRow
)

// A piece is one block of the document. A flat list of them is easier to cut
// into sections than the Markdown tree, since labels sit inside lists and
// paragraphs.
type piece struct {
	kind pieceKind
	line int
	// level is a heading's level.
	level int
	// depth counts the lists around the piece.
	depth int
	// item marks the first piece of a list item, and task one with a tick box.
	item, task bool
	spans      spans
	// raw holds the source lines of a paragraph or of a code block.
	raw []string
	// info holds the words after a code block's opening fence.
	info []string
	// disowned marks a code block under a title such as "Example".
	disowned bool
	// cells and columns are a table row's content and its column titles.
	cells   []spans
	columns []string
}

type spanKind int

const (
	spanText spanKind = iota
	spanBold
	spanCode
	spanBreak
)

type span struct {
	kind spanKind
	text string
	line int
}

type spans []span

// String gives the text on one line, with no markup but backticks.
func (s spans) String() string {
	var text strings.Builder
	for _, part := range s {
		switch part.kind {
		case spanCode:
			text.WriteString("`" + part.text + "`")
		case spanBreak:
			text.WriteByte(' ')
		default:
			text.WriteString(part.text)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func (s spans) lines() []spans {
	var lines []spans
	start := 0
	for i, part := range s {
		if part.kind == spanBreak {
			lines, start = append(lines, s[start:i]), i+1
		}
	}
	return append(lines, s[start:])
}

// withText returns the spans from index at on, with other text in the first.
func (s spans) withText(at int, text string) spans {
	rest := slices.Clone(s[at:])
	rest[0].text = text
	return rest
}

func (p piece) text() string {
	if p.kind == pieceCode {
		return strings.Join(p.raw, "\n")
	}
	return p.spans.String()
}

var (
	tickBox    = lazyRegexp(`^\s*(?:\[[ xX✓✔~-]?\]|[☐☑☒✅⬜✔✓❌]\x{fe0f}?)(?:\s+|$)`)
	decoration = lazyRegexp(`^[^\pL]*$`)
	labelEnd   = lazyRegexp(`^\s*(?:\([^()]*\))?\s*(?:[:：=—–]|-\s)`)
	plainLabel = lazyRegexp(`(?s)^([^:：=]{1,60})[:：=](.*)$`)
)

// A label is the name with which a paragraph or list item opens.
type label struct {
	name string
	rest spans
	bold bool
}

// label reads "**Name:** rest", "**Name**: rest", "**Name**" or "Name: rest".
func (s spans) label() (_ label, found bool) {
	at := slices.IndexFunc(s, func(part span) bool { return part.kind != spanText || !decoration().MatchString(part.text) })
	if at < 0 || s[at].kind == spanCode || s[at].kind == spanBreak {
		return label{}, false
	}
	bold := s[at].kind == spanBold
	if match := plainLabel().FindStringSubmatch(s[at].text); match != nil {
		return label{name: match[1], rest: s.withText(at, match[2]), bold: bold}, true
	}
	if !bold {
		return label{}, false
	}
	named := label{name: s[at].text, rest: s[at+1:], bold: true}
	if len(named.rest) > 0 && named.rest[0].kind == spanText {
		if end := labelEnd().FindString(named.rest[0].text); end != "" {
			named.rest = named.rest.withText(0, named.rest[0].text[len(end):])
			return named, true
		}
	}
	remainder := named.rest.lines()[0].String()
	standsAlone := remainder == "" || parenthesis().FindString(remainder) == remainder
	return named, standsAlone || strings.HasSuffix(named.name, ".") || exactTopic(named.name) == topicProofs
}
