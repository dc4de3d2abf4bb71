package scratch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Part is what a changed file holds, and so whose version of it a mix takes.
type Part int

// The parts.
const (
	Code Part = iota
	// Tests are also fixtures, snapshots and a runner's settings.
	Tests
	// Both is a file of code whose inline tests, or runner's settings, changed.
	Both
)

var runnerConfig = regexp.MustCompile(`^(jest|vitest)[.-](config|setup|workspace)\.|^setupTests\.|^\.mocharc|^\.?pytest\.(ini|toml)$|^bunfig\.toml$|^phpunit\.xml|^\.rspec$`)

// IsRunnerConfig reports whether a file that is not Code bears on every test
// of its runner.
func IsRunnerConfig(name string) bool {
	base := path.Base(name)
	return runnerConfig.MatchString(base) || base == "conftest.py" || strings.HasPrefix(base, "vite.config.") ||
		slices.Contains([]string{"package.json", "pyproject.toml", "setup.cfg", "tox.ini"}, base)
}

// Parts sorts the changed paths.
func Parts(change *git.Change) (map[string]Part, error) {
	parts := map[string]Part{}
	for _, file := range change.Files {
		for _, entry := range []git.Entry{file.Old, file.New} {
			if entry.Kind == git.Absent || entry.Kind == git.Submodule || slices.Contains(strings.Split(entry.Path, "/"), "node_modules") {
				continue
			}
			var err error
			if parts[entry.Path], err = partOf(change, entry.Path); err != nil {
				return nil, err
			}
		}
	}
	return parts, nil
}

func partOf(change *git.Change, name string) (Part, error) {
	if suite.IsTestPath(name) || runnerConfig.MatchString(path.Base(name)) {
		return Tests, nil
	}
	if path.Ext(name) != ".rs" && !IsRunnerConfig(name) {
		return Code, nil
	}
	before, after, err := Versions(change, name)
	if strings.HasPrefix(path.Base(name), "vite.config.") && bytes.Contains(slices.Concat(before, after), []byte("test:")) {
		return Tests, err
	}
	_, oldTests := Split(name, before)
	_, newTests := Split(name, after)
	if !bytes.Equal(oldTests, newTests) {
		return Both, err
	}
	return Code, err
}

// Versions reads both sides of a path; a side that lacks it is empty.
func Versions(change *git.Change, name string) (before, after []byte, err error) {
	old, oldErr := read(change.Before, name)
	now, newErr := read(change.After, name)
	return cmp.Or(old, &content{}).data, cmp.Or(now, &content{}).data, errors.Join(oldErr, newErr)
}

// Split separates a file's inline tests, or its runner's settings, from the rest.
func Split(name string, text []byte) (code, tests []byte) {
	switch base := path.Base(name); {
	case path.Ext(name) == ".rs":
		return splitRust(text)
	case base == "package.json":
		var manifest struct{ Jest json.RawMessage }
		_ = json.Unmarshal(text, &manifest) // A manifest that cannot be read holds no settings.
		return text, manifest.Jest
	case base == "pyproject.toml", base == "setup.cfg", base == "tox.ini":
		return splitSections(text)
	}
	return text, nil
}

// blend puts one version's tests in another version's code.
func blend(name string, withCode, withTests []byte) []byte {
	code, _ := Split(name, withCode)
	_, tests := Split(name, withTests)
	if path.Base(name) != "package.json" {
		return slices.Concat(code, []byte("\n"), tests)
	}
	// Of two equal keys the later one counts. The others keep their order, which
	// matters in "exports".
	end := bytes.LastIndexByte(code, '}')
	if end < 0 {
		return code
	}
	start, comma := bytes.TrimSpace(code[:end]), ","
	if len(start) <= len("{") {
		comma = ""
	}
	return fmt.Appendf(nil, `%s%s"jest":%s}`, start, comma, cmp.Or(string(tests), "{}"))
}

var (
	section       = regexp.MustCompile(`^\[+[\w.:"' -]+\]+\s*(#.*)?\s*$`)
	pytestSection = regexp.MustCompile(`^\[(tool[.:])?pytest[.\]]`)
)

func splitSections(text []byte) (code, tests []byte) {
	inTests := false
	for line := range bytes.Lines(text) {
		if section.Match(line) {
			inTests = pytestSection.Match(line)
		}
		if !inTests {
			code = append(code, line...)
		} else if line = bytes.TrimRight(line, " \r\n"); len(line) > 0 {
			tests = slices.Concat(tests, line, []byte("\n"))
		}
	}
	return code, tests
}

var rustTestAttribute = regexp.MustCompile(`^#\[(cfg\((all\()?test\b|(\w+::)?(rs)?test\b)`)

// splitRust takes out the top-level items that only a test build has.
func splitRust(text []byte) (code, tests []byte) {
	if !bytes.Contains(text, []byte("test")) {
		return text, nil
	}
	err := syntax.Parse(context.Background(), syntax.Rust, text, func(root *syntax.Node) error {
		start, isTest := uint(0), false
		for i := range root.NamedChildCount() {
			item := root.NamedChild(i)
			if item.Kind() == "attribute_item" || item.IsExtra() {
				isTest = isTest || rustTestAttribute.Match(text[item.StartByte():item.EndByte()])
				continue
			}
			if isTest {
				tests = append(tests, text[start:item.EndByte()]...)
			} else {
				code = append(code, text[start:item.EndByte()]...)
			}
			start, isTest = item.EndByte(), false
		}
		code = append(code, text[start:]...)
		return nil
	})
	if err != nil {
		return text, nil
	}
	return code, tests
}

var lockfiles = regexp.MustCompile(`^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb?|(yarn|poetry|uv|pdm|Pipfile|Gemfile|composer)\.lock|requirements.*\.txt|Pipfile|Gemfile|composer\.json)$`)

// DependenciesDiffer reports whether the two sides need different packages
// installed. Go and cargo fetch their own, so theirs do not count.
func DependenciesDiffer(change *git.Change) bool {
	return slices.ContainsFunc(change.Files, func(file git.File) bool {
		name := file.Path()
		base := path.Base(name)
		if base != "package.json" && !slices.Contains(pythonManifests, base) {
			return lockfiles.MatchString(base) && !suite.IsTestPath(name)
		}
		before, after, _ := Versions(change, name)
		return !suite.IsTestPath(name) && requirements(name, before) != requirements(name, after)
	})
}

var versionLine = regexp.MustCompile(`(?m)^\s*version\s*=.*$`)

// requirements is the part of a manifest that may name a dependency.
func requirements(name string, text []byte) string {
	if path.Base(name) != "package.json" {
		code, _ := Split(name, text)
		return strings.TrimSpace(versionLine.ReplaceAllString(string(code), ""))
	}
	var manifest struct{ Dependencies, DevDependencies, OptionalDependencies map[string]string }
	_ = json.Unmarshal(text, &manifest) // A manifest that cannot be read names none.
	canonical, _ := json.Marshal(manifest)
	return string(canonical)
}
