package setting

import (
	"regexp"
	"slices"
	"strings"
)

// Fact is one known setting with its value, or one item of a known list.
type Fact struct {
	Path string
	Line int

	tool      *tool
	spec      *spec
	direction direction
	// name is as written; key is the same however it is spelled.
	name, key, value string
	// dir is the folder that the setting governs, and scope narrows it.
	dir, scope string
	computed   bool
	isFlag     bool
}

var keyFolder = strings.NewReplacer("-", "", "_", "")

func fold(name string) string { return keyFolder.Replace(strings.ToLower(name)) }

func (f Fact) samePlace(other Fact) bool { return f.dir == other.dir && f.scope == other.scope }

// governs reports whether f applies wherever other does.
func (f Fact) governs(other Fact) bool {
	return within(other.dir, f.dir) && (f.scope == "" || f.scope == other.scope || Covers(f.scope, other.scope))
}

func within(dir, parent string) bool {
	return parent == "." || dir == parent || strings.HasPrefix(dir, parent+"/")
}

// Written is a word that a command line which gives the fact must hold.
func (f Fact) Written() string {
	if f.key == "paths" {
		return f.value
	}
	return f.name
}

func (f Fact) subject() string {
	if f.scope != "" {
		return f.name + " for " + f.scope
	}
	return f.name
}

func (f Fact) String() string { return f.subject() + ": " + f.value }

var (
	wordBreaks    = regexp.MustCompile(`(?:\{[^}]*\}|[^\s,;\\]|\\\S)+`)
	regexNoise    = regexp.MustCompile(`^\(\?x\)|\s+|^\^?\(|\)\$?$`)
	everything    = regexp.MustCompile(`^(global|default|\*|(\*\*/)?\*(\.[\w{},?()]+)?)$`)
	blanketIgnore = regexp.MustCompile(`^(ignore|default|always|once)(:+(\.\*)?:*(\w*Warning)?)?$`)
)

// items splits a list's value into facts. A packed value is one text that holds
// several items.
func (f Fact) items(packed bool) []Fact {
	var facts []Fact
	for offset, line := range strings.Split(f.value, "\n") {
		words := []string{strings.TrimSpace(line)}
		switch {
		case f.direction == filter || f.direction == warnings:
			words = strings.Split(words[0], " and ")
		case packed || f.direction == disable:
			words = wordBreaks.FindAllString(line, -1)
		}
		for _, word := range words {
			// Flake8 writes "path:CODE,CODE".
			if scope, code, found := strings.Cut(word, ":"); found && f.direction == disable && strings.ContainsAny(scope, "./*") {
				f.scope, word = normalPath(scope), code
			}
			item := f
			item.Line += offset
			facts = append(facts, item.alternatives(word)...)
		}
	}
	return facts
}

// alternatives reads one item, which may be negated or a choice of paths.
func (f Fact) alternatives(word string) []Fact {
	words := []string{word}
	switch {
	case f.direction == warnings && word == "error":
		f.direction = enable
	case f.direction == warnings && blanketIgnore.MatchString(word):
		f.direction = filter
	case f.direction == warnings:
		return nil
	case f.direction == enable && f.key == "checks" && strings.HasPrefix(word, "-"):
		f.direction, words = disable, []string{word[1:]}
	case f.direction == include && strings.HasPrefix(word, "!"):
		f.direction, words = exclude, []string{strings.TrimLeft(word, "!")}
	case f.direction == exclude && strings.HasPrefix(word, "!"):
		return nil
	case f.direction == exclude || f.direction == include:
		words = splitChoices(word)
	}
	var facts []Fact
	for _, f.value = range words {
		if f.value != "" && !strings.HasPrefix(f.value, "$(") {
			facts = append(facts, f)
		}
	}
	return facts
}

var innermostChoice = regexp.MustCompile(`\{([^{}]*,[^{}]*)\}|[@+]?\((?:\?:)?([^()]*\|[^()]*)\)`)

const maxChoices = 64

// splitChoices expands {a,b} and (a|b), so that one path cannot shelter another.
func splitChoices(pattern string) []string {
	var done []string
	for open := []string{pattern}; len(open) > 0; open = open[1:] {
		span := innermostChoice.FindStringSubmatchIndex(open[0])
		if span == nil || len(done)+len(open) > maxChoices {
			for _, part := range strings.Split(open[0], "|") {
				done = append(done, regexNoise.ReplaceAllString(part, ""))
			}
			continue
		}
		choices := open[0][max(span[2], span[4]):max(span[3], span[5])]
		for _, choice := range strings.FieldsFunc(choices, func(c rune) bool { return c == ',' || c == '|' }) {
			open = append(open, open[0][:span[0]]+choice+open[0][span[1]:])
		}
	}
	return done
}

func where(facts []Fact, keep func(Fact) bool) []Fact {
	return slices.DeleteFunc(slices.Clone(facts), func(f Fact) bool { return !keep(f) })
}
