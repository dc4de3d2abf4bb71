package golang

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// runsSuite is the call by which a test starts those of a testify or Ginkgo suite.
func runsSuite() *tree.Node { return tree.Assert(tree.Op(suite.StartsOthers, tree.Op("tester"))) }

var (
	comments        = regexp.MustCompile(`(?m)^[ \t]*(?://.*|(?s:/\*.*?\*/))`)
	declarationLine = regexp.MustCompile(`(?m)^(?:func|var|type) `)
)

// unlessStarted marks tests as never found unless a test of the package leads to
// a name: that of their suite, or RunSpecs.
func (l *lowerer) unlessStarted(name string) *tree.Node {
	started, known := l.started[name]
	if !known {
		started = l.files == nil || !strings.HasSuffix(l.path, "_test.go") || isReached(name, topLevel(l.content)) || isReached(name, l.packageDeclarations())
		l.started[name] = started
	}
	if started {
		return nil
	}
	return tree.Unlisted()
}

func (l *lowerer) packageDeclarations() (all [][]byte) {
	for _, file := range testFiles(l.files, path.Dir(l.path)) {
		all = append(all, topLevel(l.files.Content(file))...)
	}
	return all
}

func testFiles(files suite.Neighbours, dir string) []string {
	return slices.DeleteFunc(files.Paths(dir), func(name string) bool { return !strings.HasSuffix(name, "_test.go") })
}

// topLevel cuts a file into its declarations, each without its keyword.
func topLevel(content []byte) (declarations [][]byte) {
	for _, text := range declarationLine.Split(string(comments.ReplaceAll(content, nil)), -1)[1:] {
		declarations = append(declarations, []byte(text))
	}
	return declarations
}

// isReached reports whether a test mentions a name, or a declaration that leads to it.
func isReached(name string, declarations [][]byte) bool {
	names := []string{name}
	for i := 0; i < len(names); i++ {
		word := regexp.MustCompile(`\b` + regexp.QuoteMeta(names[i]) + `\b`)
		for _, text := range declarations {
			user := identifier(text)
			if user == "" || slices.Contains(names, user) || !bytes.Contains(text, []byte(names[i])) || !word.Match(text) {
				continue
			}
			if user == "init" || user == "_" && bytes.Contains(text, []byte("Suite(")) || hasTestPrefix(user, "Test") && bytes.HasPrefix(text[len(user):], []byte("(")) {
				return true
			}
			if user != "_" {
				names = append(names, user)
			}
		}
	}
	return false
}

// governs lists a package's test files when a file starts fewer suites than it did.
func governs(name string, before, after []byte, files suite.Neighbours) []string {
	starters := func(content []byte) (count int) {
		if bytes.Contains(content, []byte("suite.Run(")) || bytes.Contains(content, []byte("RunSpecs(")) {
			for _, text := range topLevel(content) {
				if bytes.HasPrefix(text, []byte("Test")) {
					count += bytes.Count(text, []byte("suite.Run(")) + bytes.Count(text, []byte("RunSpecs("))
				}
			}
		}
		return count
	}
	if starters(after) >= starters(before) {
		return nil
	}
	return testFiles(files, path.Dir(name))
}
