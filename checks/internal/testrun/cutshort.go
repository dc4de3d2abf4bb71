package testrun

import (
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	nodePassedFile = regexp.MustCompile(`^(?:ok \d+ - |✔ )(.+\.[cm]?[jt]s)(?: \([\d.]+ms\))?$`)
	nodePassCount  = regexp.MustCompile(`^((?:#|ℹ) pass )(\d+)$`)
	pytestOpening  = regexp.MustCompile(`^=+ test session starts =+$`)
	pytestItems    = regexp.MustCompile(`\b\d+ items?\b|\[\d+\]`)
)

// withoutEmptyFiles corrects the count of `node --test`, which takes a file that
// exits before its first test for one test that passed. A file that does not
// use node:test is a test by itself.
func withoutEmptyFiles(lines []string, place Place) []string {
	lines = slices.Clone(lines)
	empty := 0
	for i, line := range lines {
		if file := nodePassedFile.FindStringSubmatch(line); file != nil && declaresNodeTests(place, file[1]) {
			empty++
		} else if count := nodePassCount.FindStringSubmatch(line); count != nil {
			passed, _ := strconv.Atoi(count[2]) // Too many digits give the largest number.
			lines[i], empty = count[1]+strconv.Itoa(max(passed-empty, 0)), 0
		}
	}
	return lines
}

func declaresNodeTests(place Place, printed string) bool {
	text, err := fs.ReadFile(place.Files, place.resolve(printed))
	return err == nil && strings.Contains(string(text), "node:test")
}

// endsWhileCollecting reports whether pytest started, and was gone before it had found its tests.
func endsWhileCollecting(lines []string) bool {
	start := slices.IndexFunc(lines, pytestOpening.MatchString)
	return start >= 0 && !slices.ContainsFunc(lines[start:], pytestItems.MatchString)
}
