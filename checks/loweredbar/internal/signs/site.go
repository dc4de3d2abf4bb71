package signs

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
)

// Site is where a sign matched.
type Site struct {
	File *lex.File
	Span lex.Span
	Word string
}

// Match is the word with what its pattern took after it.
func (s Site) Match() string { return s.Span.Of(s.File.Plain) }

// Rest is the statement or definition after the match, without comments.
func (s Site) Rest() string { return s.rest(s.File.Plain) }

// RestCode is Rest without the text of strings.
func (s Site) RestCode() string { return s.rest(s.File.Code) }

func (s Site) rest(view string) string {
	return view[s.Span.End:max(s.File.Statement(s.Span.Start).End, s.Span.End)]
}

// Context is the line of the match, and the opening line of each block around it.
func (s Site) Context() string {
	const reach = 400
	line := s.File.Line(s.File.LineAt(s.Span.Start))
	lines := []string{s.File.Plain[max(line.Start, s.Span.Start-reach):s.Span.Start] + " " + s.File.Plain[s.Span.End:max(min(line.End, s.Span.End+reach), s.Span.End)]}
	for _, opening := range s.File.Enclosing(s.Span.Start) {
		lines = append(lines, opening.Of(s.File.Plain))
	}
	return strings.Join(lines, "\n")
}

// Outer is the whole of the outermost block around the match.
func (s Site) Outer() string {
	start := max(s.File.Line(s.File.LineAt(s.Span.Start)).Start, s.Span.Start-window)
	if openings := s.File.Enclosing(s.Span.Start); len(openings) > 0 {
		start = openings[len(openings)-1].Start
	}
	return s.File.Statement(start).Of(s.File.Plain)
}

// Test judges a site.
type Test = func(Site) bool

// Has tests whether a part of the site matches an expression.
func Has(part func(Site) string, expression string) Test {
	pattern := lex.Pattern(expression)
	return func(s Site) bool { return pattern().MatchString(part(s)) }
}

// Lacks is the opposite of Has.
func Lacks(part func(Site) string, expression string) Test {
	has := Has(part, expression)
	return func(s Site) bool { return !has(s) }
}

// All holds when every test does.
func All(tests ...Test) Test {
	return func(s Site) bool { return !slices.ContainsFunc(tests, func(test Test) bool { return !test(s) }) }
}

// Any holds when one of the tests does.
func Any(tests ...Test) Test {
	return func(s Site) bool { return slices.ContainsFunc(tests, func(test Test) bool { return test(s) }) }
}
