// Package signs finds telltale pieces of code that a change adds.
package signs

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
)

// window bounds the text around a word that a sign's patterns see.
const window = 160

// Sign is a telltale piece of code. The search starts from a word, so a file
// without one costs no pattern and no parse.
type Sign struct {
	// What finishes the sentence "This ...".
	What string
	// Words are separated by "|". Before must match the line up to the word, and
	// Then the text that follows it.
	Words, Before, Then string
	// Bare says that no dot stands before the word, which is quicker to see than Before.
	Bare bool
	// In chooses files by path, and When judges a match by its surroundings.
	// Either may be nil.
	In   func(path string) bool
	When func(Site) bool
}

// Set is the signs of one language.
type Set struct {
	words  *source.Keywords
	byWord map[string][]*compiled
}

type compiled struct {
	Sign
	before, then func() *regexp.Regexp
}

// NewSet returns a set that is built on first use.
func NewSet(lists ...func() []Sign) func() *Set {
	return sync.OnceValue(func() *Set {
		set := &Set{byWord: map[string][]*compiled{}}
		var words []string
		for _, list := range lists {
			for _, sign := range list() {
				c := &compiled{sign, lex.Pattern(`(?:` + sign.Before + `)$`), lex.Pattern(`^.(?:` + sign.Then + `)`)}
				for word := range strings.SplitSeq(sign.Words, "|") {
					words = append(words, word)
					set.byWord[word] = append(set.byWord[word], c)
				}
			}
		}
		slices.Sort(words)
		set.words = source.NewKeywords(slices.Compact(words)...)
		return set
	})
}

// Hit is a sign that was seen.
type Hit struct {
	What, Path string
	Line       int
	Text       string
	// Key is the same for a hit that was only moved or laid out anew.
	Key string
	// Conditional says that an `if` at the start of the run leads here.
	Conditional bool
}

// Find returns the signs in a file's code.
func (s *Set) Find(ctx context.Context, name string, text []byte) ([]Hit, error) {
	if !s.each(name, text, func(*compiled, string, lex.Span) bool { return false }) {
		return nil, nil
	}
	file, err := lex.Read(ctx, name, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var hits []Hit
	s.each(name, []byte(file.Plain), func(sign *compiled, word string, span lex.Span) bool {
		site := Site{File: file, Span: span, Word: word}
		line := file.LineAt(span.Start)
		repeated := len(hits) > 0 && hits[len(hits)-1].Line == line
		if file.Code[span.Start] == word[0] && !repeated && (sign.When == nil || sign.When(site)) {
			hits = append(hits, Hit{
				What: sign.What, Path: name, Line: line, Text: lex.Excerpt(file.Line(line).Of(file.Text)),
				Key: sign.What + word, Conditional: underTopLevelIf(site),
			})
		}
		return ctx.Err() == nil
	})
	return hits, ctx.Err()
}

var underTopLevelIf = Has(Site.Outer, `^\s*if\b`)

// each visits the matches while visit returns true, and reports whether it was stopped.
func (s *Set) each(name string, text []byte, visit func(*compiled, string, lex.Span) bool) bool {
	applies := map[*compiled]bool{}
	for at, word := range s.words.All(text) {
		end := at + len(word)
		if string(text[at:end]) != word || at > 0 && isWordByte(text[at-1]) && isWordByte(word[0]) {
			continue
		}
		for _, sign := range s.byWord[word] {
			if _, known := applies[sign]; !known {
				applies[sign] = sign.In == nil || sign.In(name)
			}
			if !applies[sign] {
				continue
			}
			if length, ok := sign.match(text, at, end); ok && !visit(sign, word, lex.Span{Start: at, End: end + length}) {
				return true
			}
		}
	}
	return false
}

func (c *compiled) match(text []byte, at, end int) (length int, ok bool) {
	if c.Bare && at > 0 && text[at-1] == '.' {
		return 0, false
	}
	// The word's last byte goes along, so that a pattern can ask for a boundary.
	then := c.then().FindIndex(text[end-1 : min(end+window, len(text))])
	if then == nil {
		return 0, false
	}
	start := at
	for start > max(at-window, 0) && text[start-1] != '\n' {
		start--
	}
	return then[1] - 1, c.Before == "" || c.before().Match(text[start:at])
}

func isWordByte(b byte) bool {
	return b == '_' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}
