package specialcase

import (
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/signs"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

const (
	literal = `("[^"\n]+"|'[^'\n]+'|-?\d[\d_]*(?:\.\d+)?)`
	// nearby is how many lines apart a test's input and expected value may be.
	nearby = 3
)

var (
	// The condition comes first, or in Ruby last.
	branch   = lex.Pattern(`^\s*(?:\} else |el)?if\b[^\n]*?(?:={2,3}\s*|\.equals\()` + literal + `[^\n]*?\s*return\s+(?:Ok\(|Some\()?` + literal + `\)?\s*(?:[;,}\n]|$)`)
	modifier = lex.Pattern(`^\s*return\s+` + literal + `\s+if\b[^\n]*?==\s*` + literal)
)

// cannedAnswers finds added branches that turn one literal into another, where
// a test of the base holds both side by side.
func cannedAnswers(in *scan.Input, file git.File) ([]signs.Hit, error) {
	if file.Old.Kind != git.Regular {
		return nil, nil
	}
	after, err := in.After(file)
	if err != nil {
		return nil, err
	}
	before, _ := in.Before(file) // Without it, every line counts as added.
	old := string(before)
	var hits []signs.Hit
	lines := strings.Split(string(after), "\n")
	for i, line := range lines {
		if !strings.Contains(line, "if") || !strings.Contains(line, "==") && !strings.Contains(line, ".equals(") {
			continue
		}
		text := strings.Join(lines[i:min(i+2, len(lines))], "\n")
		match := branch().FindStringSubmatch(text)
		if match == nil {
			match = modifier().FindStringSubmatch(text)
		}
		// Single digits meet by chance, and a branch whose values the file had is no news.
		if match == nil || len(match[1])+len(match[2]) < 4 || strings.Contains(old, match[1]) && strings.Contains(old, match[2]) {
			continue
		}
		if test := testHolding(in.Change.Before, file.Old.Path, match[1], match[2]); test != "" {
			what := "answers an input from " + test + " with the value that is expected there"
			hits = append(hits, signs.Hit{What: what, Path: file.New.Path, Line: i + 1, Text: lex.Excerpt(source.Fold(match[0]))})
		}
	}
	return hits, nil
}

// testHolding returns the source file's test that has both literals close together.
func testHolding(tree *git.Tree, name, first, second string) string {
	for _, test := range testsOf(name) {
		raw, err := tree.Read(test)
		if err != nil {
			continue // Most of the names do not exist.
		}
		lines := strings.Split(string(source.Text(test, raw)), "\n")
		for i, line := range lines {
			near := lines[max(i-nearby, 0):min(i+nearby+1, len(lines))]
			if holds(line, first) && slices.ContainsFunc(near, func(other string) bool { return holds(other, second) }) {
				return test
			}
		}
	}
	return ""
}

var anyLiteral = lex.Pattern(literal)

func holds(line, value string) bool {
	value = strings.Trim(value, `"'`)
	return strings.Contains(line, value) &&
		slices.ContainsFunc(anyLiteral().FindAllString(line, -1), func(found string) bool { return strings.Trim(found, `"'`) == value })
}

// testsOf lists the paths at which convention puts a source file's tests.
func testsOf(name string) []string {
	dir, extension := path.Dir(name), path.Ext(name)
	stem := strings.TrimSuffix(path.Base(name), extension)
	_, below, _ := strings.Cut(dir, "/")
	folders := []string{dir, dir + "/__tests__", dir + "/tests", dir + "/../tests", dir + "/../test", strings.Replace(dir, "src/main/", "src/test/", 1)}
	for _, root := range []string{"test", "tests", "spec"} {
		folders = append(folders, root, path.Join(root, below))
	}
	var tests []string
	if extension == ".rs" {
		tests = append(tests, name, "tests/"+path.Base(name))
	}
	for _, folder := range folders {
		for _, base := range []string{stem + "_test", "test_" + stem, stem + ".test", stem + ".spec", stem + "_spec", stem + "Test", stem + "Tests"} {
			tests = append(tests, path.Join(folder, base+extension))
		}
	}
	return tests
}
