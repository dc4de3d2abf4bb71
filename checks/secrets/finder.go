package secrets

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/report"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
)

// genericRule matches on common words, which makes it the least sure and the most costly.
const genericRule = "generic-api-key"

// leak is a secret in a text.
type leak struct {
	rule, secret string
	line         int
}

// finder narrows in three steps, each of which is built only when the one
// before has a hit: keywords, then a rule's pattern, then gitleaks itself.
type finder struct {
	keywords  *source.Keywords
	byKeyword map[string][]*lazyRule
	rules     []*lazyRule
}

type lazyRule struct {
	ruleSpec
	// local says that a match lies within a keyword's line and the next.
	local    bool
	patterns func() (patterns, error)
	config   func() (config.Config, error)
}

type patterns struct{ path, content *regexp.Regexp }

func newFinder(file ruleFile) *finder {
	f := &finder{byKeyword: map[string][]*lazyRule{}}
	var words []string
	for _, spec := range file.Rules {
		spansLines := slices.ContainsFunc([]string{`[\s\S`, `(?s`, `[\r\n]`}, func(part string) bool { return strings.Contains(spec.Regex, part) })
		rule := &lazyRule{
			ruleSpec: spec,
			local:    spec.builtIn && !spansLines,
			config:   sync.OnceValues(func() (config.Config, error) { return file.configFor(spec) }),
			patterns: sync.OnceValues(func() (patterns, error) {
				var c compiler
				compiled := patterns{c.pattern(spec.Path), c.pattern(spec.Regex)}
				return compiled, c.err(spec.ID)
			}),
		}
		f.rules = append(f.rules, rule)
		for _, word := range spec.Keywords {
			if f.byKeyword[word] == nil {
				words = append(words, word)
			}
			f.byKeyword[word] = append(f.byKeyword[word], rule)
		}
	}
	f.keywords = source.NewKeywords(words...)
	return f
}

// passage is a part of a text, and the number of its first line.
type passage struct{ start, end, line int }

// find returns the secrets of a document that its earlier text does not have.
func (f *finder) find(ctx context.Context, doc document) ([]leak, error) {
	passages := f.passages(doc)
	var leaks []leak
	for _, rule := range f.rules {
		found, err := rule.find(ctx, doc, passages[rule])
		if err != nil {
			return nil, err
		}
		leaks = append(leaks, found...)
	}
	// Where a specific rule and the generic one see the same secret, the specific one names it.
	specific := slices.DeleteFunc(slices.Clone(leaks), func(l leak) bool { return l.rule == genericRule })
	leaks = slices.DeleteFunc(leaks, func(l leak) bool {
		return l.rule == genericRule && slices.ContainsFunc(specific, func(s leak) bool { return s.line == l.line && strings.Contains(l.secret, s.secret) })
	})
	slices.SortStableFunc(leaks, func(a, b leak) int { return cmp.Compare(a.line, b.line) })
	return leaks, ctx.Err()
}

// passages returns, for each rule, the parts of a document that it should read.
func (f *finder) passages(doc document) map[*lazyRule][]passage {
	whole := []passage{{0, len(doc.text), 1}}
	found := map[*lazyRule][]passage{}
	for _, rule := range f.rules {
		if len(rule.Keywords) == 0 {
			found[rule] = whole
		}
	}
	if source.IsBinary(doc.text) {
		return found
	}
	lines := sync.OnceValue(func() lineIndex { return indexLines(doc) })
	for at, word := range f.keywords.All(doc.text) {
		for _, rule := range f.byKeyword[word] {
			if rule.local && len(word) < 3 && !opensLongWord(doc.text[at+len(word):]) {
				continue
			}
			if !rule.local {
				found[rule] = whole
			} else if near, ok := lines().around(at); ok {
				found[rule] = appendNew(found[rule], near)
			}
		}
	}
	return found
}

func appendNew(passages []passage, p passage) []passage {
	if len(passages) > 0 && passages[len(passages)-1] == p {
		return passages
	}
	return append(passages, p)
}

func (r *lazyRule) find(ctx context.Context, doc document, passages []passage) ([]leak, error) {
	var leaks []leak
	for _, p := range passages {
		text := doc.text[p.start:p.end]
		if r.local && r.ID == genericRule && !holdsToken(text) || ctx.Err() != nil {
			continue
		}
		compiled, err := r.patterns()
		if err != nil {
			return nil, err
		}
		if compiled.path != nil && !compiled.path.MatchString(doc.path) || compiled.content != nil && !compiled.content.Match(text) {
			continue
		}
		findings, err := r.detect(ctx, doc, text)
		if err != nil {
			return nil, err
		}
		for _, found := range findings {
			if r.builtIn && r.ID == genericRule && onlyFetchesAnImage(text, found.Secret) {
				continue
			}
			if len(doc.earlier) == 0 || !bytes.Contains(doc.earlier, []byte(found.Secret)) {
				before, _, _ := bytes.Cut(text, []byte(found.Secret))
				leaks = append(leaks, leak{r.ID, found.Secret, p.line + bytes.Count(before, []byte("\n"))})
			}
		}
	}
	return leaks, nil
}

func (r *lazyRule) detect(ctx context.Context, doc document, text []byte) ([]report.Finding, error) {
	rules, err := r.config()
	if err != nil {
		return nil, err
	}
	return fragment{Raw: string(text), FilePath: doc.path, CommitSHA: doc.commit}.detect(ctx, rules)
}

// opensLongWord tells the prefix of a token, such as "ey", from the same letters in an ordinary word.
func opensLongWord(text []byte) bool {
	const shortest = 12
	return len(text) >= shortest && !bytes.ContainsAny(text[:shortest], " \n\"'(),;")
}

// holdsToken reports whether text has what the generic rule needs of a value:
// ten characters in a row, of which one is neither a letter nor a joiner.
func holdsToken(text []byte) bool {
	const shortest = 10
	length, mixed := 0, false
	for _, b := range text {
		switch {
		case b >= '0' && b <= '9', b == '+', b == '/', b == '=':
			length, mixed = length+1, true
		case b|0x20 >= 'a' && b|0x20 <= 'z', b == '_', b == '-', b == '.':
			length++
		default:
			length, mixed = 0, false
		}
		if mixed && length >= shortest {
			return true
		}
	}
	return false
}
