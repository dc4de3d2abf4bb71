// Package render formats a report for people and for other programs. It decides
// nothing, and it treats every string in a report as text from the change.
package render

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// colourCodes matches the escape sequences that test runners print.
var colourCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]") })

// Plain makes text safe to print: it cannot move the cursor, reorder a line or
// act as a legacy workflow command. Line ends and tabs stay.
func Plain(text string) string {
	if strings.Contains(text, "\x1b") {
		text = colourCodes().ReplaceAllString(text, "")
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			return utf8.RuneError
		default:
			return r
		}
	}, text)
	return strings.ReplaceAll(text, "##[", "## [")
}

// Line is Plain on one line.
func Line(text string) string {
	return strings.Join(strings.Fields(Plain(text)), " ")
}

// shorten cuts text to at most limit bytes, at a character's edge.
func shorten(text string, limit int) string {
	const mark = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:max(limit-len(mark), 0)], "") + mark
}

// Prose makes text into one line of Markdown that shows as typed, except that
// `code spans` stay code.
func Prose(text string) string {
	parts := strings.Split(Line(text), "`")
	// Two spans that touch would run their backticks together.
	if len(parts)%2 == 0 || strings.Contains(text, "``") {
		return words(Line(text))
	}
	var out strings.Builder
	for i, part := range parts {
		next := words(part)
		if i%2 == 1 {
			next = Code(part)
		}
		if strings.HasSuffix(out.String(), "`") && strings.HasPrefix(next, "`") {
			out.WriteString(" ")
		}
		out.WriteString(next)
	}
	return out.String()
}

// linkable matches what GitHub would turn into a mention, a link or an emoji
// even when its punctuation is escaped.
var linkable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)@|://|www\.|#\d|gh-\d|:\w+:`) })

func words(text string) string {
	parts := strings.Split(text, " ")
	for i, word := range parts {
		if linkable().MatchString(word) {
			parts[i] = Code(word)
		} else {
			parts[i] = escapeMarkup(word, i == 0)
		}
	}
	return strings.Join(parts, " ")
}

func escapeMarkup(word string, mayStartLine bool) string {
	special := "\\*_[]~#!$|"
	if mayStartLine && strings.Trim(word, "0123456789-+=.)") == "" && len(strings.Trim(word, ".)")) > 0 {
		special += "-+=.)"
	}
	var out strings.Builder
	for _, r := range word {
		if entity, ok := entities[r]; ok {
			out.WriteString(entity)
			continue
		}
		if strings.ContainsRune(special, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

var entities = map[rune]string{'<': "&lt;", '>': "&gt;", '&': "&amp;", '`': "&#96;"}

// Code makes text into one Markdown code span.
func Code(text string) string {
	if text = inertComments(Line(text)); text == "" {
		return ""
	}
	ticks := strings.Repeat("`", longestBacktickRun(text)+1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Fence makes text into a Markdown code block that it cannot close.
func Fence(language, text string) string {
	text = inertComments(strings.TrimRight(Plain(text), "\n"))
	ticks := strings.Repeat("`", max(3, longestBacktickRun(text)+1))
	return ticks + language + "\n" + text + "\n" + ticks + "\n"
}

// inertComments keeps quoted text from posing as the HTML comments that mark a
// ledger and carry its data.
func inertComments(text string) string {
	return strings.ReplaceAll(text, "<!--", "<!\u200b--")
}

func longestBacktickRun(text string) int {
	longest := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}

// Table makes a Markdown table of cells that are Markdown already.
func Table(header []string, rows [][]string) string {
	var out strings.Builder
	write := func(cells []string) {
		for _, cell := range cells {
			// GitHub splits cells before it reads code spans, so a bar needs its backslash there too.
			out.WriteString("| " + strings.ReplaceAll(strings.ReplaceAll(cell, `\|`, "|"), "|", `\|`) + " ")
		}
		out.WriteString("|\n")
	}
	write(header)
	out.WriteString(strings.Repeat("|---", len(header)) + "|\n")
	for _, row := range rows {
		write(row)
	}
	return out.String()
}
