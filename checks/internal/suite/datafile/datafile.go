// Package datafile lowers the files in which tests keep their tables: JSON, JSON
// Lines, YAML, TOML and CSV. Every item and field has its place in the file.
package datafile

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// These bound the work that one file can cause. Past them it is plain input.
const (
	maxBytes = 1 << 20
	maxNodes = 200_000
	maxDepth = 100
)

// Form is how a test reads a file.
type Form int

// The forms.
const (
	// Document is what the format's parser gives: for CSV, a list of lists of texts.
	Document Form = iota
	// Headed is a CSV file as records, with the first line for their keys.
	Headed
	// Lines is a list of the lines that are not blank.
	Lines
)

var extensions = []string{".json", ".yaml", ".yml", ".toml", ".csv", ".tsv", ".jsonl", ".ndjson"}

// HasFormat reports whether a name ends like a file that can be lowered.
func HasFormat(name string) bool { return slices.Contains(extensions, path.Ext(name)) }

var namedAsCases = regexp.MustCompile(`(?i)(^|[._-])(tests?|spec|fixtures?|(test[_-]?)?cases|test[_-]?data)[._-]`)

// Is reports whether a file is test data that may hold a table.
func Is(name string) bool {
	return HasFormat(name) && (suite.IsTestPath(name) || suite.IsFixturePath(name) || namedAsCases.MatchString(path.Base(name)))
}

// Lower returns a file as a literal, or nil if it is too large or cannot be read in that form.
func Lower(name string, content []byte, form Form) *tree.Node {
	if len(content) > maxBytes {
		return nil
	}
	t := newText(content)
	var lowered *tree.Node
	switch extension := path.Ext(name); {
	case form == Lines:
		if slices.Contains([]string{".csv", ".tsv", ".jsonl", ".ndjson"}, extension) {
			lowered = t.lines()
		}
	case extension == ".json":
		lowered = t.json()
	case extension == ".yaml", extension == ".yml":
		lowered = t.yaml()
	case extension == ".toml":
		lowered = t.toml()
	case extension == ".csv":
		lowered = t.csv(',', form == Headed)
	case extension == ".tsv":
		lowered = t.csv('\t', form == Headed)
	}
	if t.nodes > maxNodes {
		return nil
	}
	return lowered
}

// text is a file that is being lowered.
type text struct {
	content []byte
	// starts are the offsets of its lines.
	starts []int
	nodes  int
}

func newText(content []byte) *text {
	t := &text{content: content, starts: []int{0}}
	for at, b := range content {
		if b == '\n' {
			t.starts = append(t.starts, at+1)
		}
	}
	return t
}

// admits counts a node, and reports whether there is room for it.
func (t *text) admits(depth int) bool {
	if t.nodes++; depth > maxDepth {
		t.nodes = maxNodes + 1
	}
	return t.nodes <= maxNodes
}

// span leaves out the separators at both ends of a range.
func (t *text) span(start, end int) tree.Span {
	const separators = " \t\r\n,:"
	end = min(end, len(t.content))
	start = end - len(bytes.TrimLeft(t.content[min(start, end):end], separators))
	end = start + len(bytes.TrimRight(t.content[start:end], separators+"-"))
	return tree.Span{Line: int32(sort.SearchInts(t.starts, start+1)), Start: int32(start), End: int32(end)}
}

func (t *text) lines() *tree.Node {
	lines, at := tree.List(), 0
	for line := range strings.Lines(string(t.content)) {
		if strings.TrimSpace(line) != "" {
			lines.Kids = append(lines.Kids, tree.String(strings.TrimRight(line, "\r\n")).At(t.span(at, at+len(line))))
		}
		at += len(line)
	}
	return lines
}

// record keeps the last of the fields that share a key, as parsers do.
func record(fields []*tree.Node) *tree.Node {
	last := map[string]*tree.Node{}
	for _, field := range fields {
		last[field.Kid(0).Text] = field
	}
	return tree.Record("", slices.DeleteFunc(fields, func(field *tree.Node) bool { return last[field.Kid(0).Text] != field })...)
}
