package shell

import (
	"bytes"
	"strings"
	"unicode"
)

const (
	escape = 0x1b
	bell   = 0x07
)

type escapeState int

const (
	inText escapeState = iota
	afterEscape
	inControlSequence
	inControlString
)

// escapeFilter removes terminal escape sequences from a stream. A line end
// always ends a sequence, so an unfinished one cannot swallow later output.
type escapeFilter struct {
	state escapeState
	text  []byte
}

// strip returns p without escape sequences, valid until the next call.
func (f *escapeFilter) strip(p []byte) []byte {
	if f.state == inText && bytes.IndexByte(p, escape) < 0 {
		return p
	}
	f.text = f.text[:0]
	for _, b := range p {
		switch {
		case b == escape:
			f.state = afterEscape
		case f.state == inText || b == '\n':
			f.state, f.text = inText, append(f.text, b)
		default:
			f.state = f.state.next(b)
		}
	}
	return f.text
}

func (s escapeState) next(b byte) escapeState {
	switch {
	case s == afterEscape && b == '[':
		return inControlSequence
	case s == afterEscape && strings.IndexByte("]PX^_", b) >= 0:
		return inControlString
	case s == afterEscape && b >= ' ' && b <= '/',
		s == inControlSequence && b >= ' ' && b <= '?',
		s == inControlString && b != bell:
		return s
	default:
		return inText
	}
}

// plainLine keeps what a terminal would show of a line that redraws itself,
// and drops the characters that move the cursor or reorder text.
func plainLine(line string) string {
	line = strings.TrimRight(line, "\r")
	return strings.Map(func(r rune) rune {
		if r != '\t' && (unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)) {
			return -1
		}
		return r
	}, line[strings.LastIndexByte(line, '\r')+1:])
}
