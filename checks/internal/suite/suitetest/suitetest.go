// Package suitetest shows what a reader makes of a file, for the reader's tests.
package suitetest

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/eval"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Files is a revision in memory: paths and their content.
type Files map[string]string

// Read returns a file's content.
func (f Files) Read(name string) ([]byte, error) {
	content, found := f[name]
	if !found {
		return nil, fs.ErrNotExist
	}
	return []byte(content), nil
}

// List returns the files directly inside a folder.
func (f Files) List(dir string) ([]git.Entry, error) {
	var entries []git.Entry
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if path.Dir(name) == dir {
			entries = append(entries, git.Entry{Path: name, Kind: git.Regular})
		}
	}
	return entries, nil
}

// Describe reads one of the files and writes out its tests: a line for each,
// with an indented line for each marker and check.
func Describe(t testing.TB, language *suite.Language, name string, files Files) string {
	t.Helper()
	workspace := eval.NewWorkspace(files)
	file, err := workspace.Parse(language, name, []byte(files[name]))
	if err != nil {
		t.Fatalf("parse %s: %v", name, err)
	}
	tests, err := workspace.Tests(language, name, file)
	if err != nil {
		t.Fatalf("read %s: %v", name, err)
	}
	var out strings.Builder
	for _, test := range tests {
		describe(&out, test)
	}
	return out.String()
}

func describe(out *strings.Builder, test *suite.Test) {
	fmt.Fprintln(out, test.Name)
	for _, skip := range test.Skips {
		if skip.When == nil {
			fmt.Fprintln(out, "  skipped")
		} else {
			fmt.Fprintln(out, "  skipped if", skip.When)
		}
	}
	if test.Focus != nil {
		fmt.Fprintln(out, "  focused")
	}
	if test.Exit != nil {
		fmt.Fprintln(out, "  exits early")
	}
	for _, mock := range test.Mocks {
		fmt.Fprintln(out, "  mocks", strings.TrimSpace(mock.Module+" "+mock.Name))
	}
	for _, check := range test.Checks {
		fmt.Fprint(out, "  ", check.Claim)
		for _, guard := range check.Guards {
			fmt.Fprint(out, " if ", guard.When)
		}
		if check.Inert != "" {
			fmt.Fprintf(out, " (%s)", check.Inert)
		}
		fmt.Fprintln(out)
	}
}
