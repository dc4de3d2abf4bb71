// Package scantest runs scanners over changes that are written as text.
//
// A .txtar file holds one case, or several that each open with "=== name":
//
//	=== skips an existing test
//	Any words of explanation.
//	want: test-skipped cart_test.go
//	-- base/cart_test.go --
//	-- head/cart_test.go --
//	-- both/cart.go --
//
// "want: RULE PATH" expects a blocking finding, and "want: clean" none. "warn:
// RULE PATH" expects one that does not block. "unjudged: WORDS" expects the
// check not to be judged, for a reason that holds the words. Each "set: YAML"
// is a line of the contract's settings.
package scantest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// Case is a change and what the scanners should make of it.
type Case struct {
	Name       string
	Base, Head gittest.Files
	Settings   contract.Settings
	// Want and Warn hold "RULE PATH" for the findings that block and that do not.
	Want, Warn []string
	// Unjudged is part of the reason why the check should not be judged.
	Unjudged string
}

// Load reads the cases in a folder's .txtar files.
func Load(t testing.TB, dir string) []Case {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if err != nil || len(files) == 0 {
		t.Fatalf("%s holds no .txtar file (%v)", dir, err)
	}
	var cases []Case
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		stem := strings.TrimSuffix(filepath.Base(file), ".txtar")
		parts := strings.Split("\n"+string(content), "\n=== ")
		if len(parts) == 1 {
			cases = append(cases, parse(t, stem, string(content)))
		}
		for _, part := range parts[1:] {
			name, text, _ := strings.Cut(part, "\n")
			cases = append(cases, parse(t, stem+"/"+name, strings.TrimRight(text, "\n")+"\n"))
		}
	}
	return cases
}

func parse(t testing.TB, name, text string) Case {
	t.Helper()
	c := Case{Name: name, Base: gittest.Files{}, Head: gittest.Files{}}
	sides := map[string][]gittest.Files{"-- base": {c.Base}, "-- head": {c.Head}, "-- both": {c.Base, c.Head}}
	var header, file string
	var into []gittest.Files
	for line := range strings.Lines(text) {
		marker, closed := strings.CutSuffix(strings.TrimRight(line, "\r\n"), " --")
		if side, path, _ := strings.Cut(marker, "/"); closed && sides[side] != nil {
			into, file, line = sides[side], path, ""
		}
		if into == nil {
			header += line
		}
		for _, files := range into {
			files[file] += line
		}
	}
	c.readHeader(t, header)
	return c
}

func (c *Case) readHeader(t testing.TB, header string) {
	t.Helper()
	settings, clean := "", false
	for line := range strings.Lines(header) {
		switch key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), ": "); {
		case key == "want" && value == "clean":
			clean = true
		case key == "want":
			c.Want = append(c.Want, value)
		case key == "warn":
			c.Warn = append(c.Warn, value)
		case key == "unjudged":
			c.Unjudged = value
		case key == "set":
			settings += value + "\n"
		}
	}
	if !clean && len(c.Want)+len(c.Warn) == 0 && c.Unjudged == "" {
		t.Fatalf("%s expects nothing; give it a `want:` line", c.Name)
	}
	decoder := yaml.NewDecoder(strings.NewReader(settings))
	decoder.KnownFields(true)
	if err := decoder.Decode(&c.Settings); err != nil && settings != "" {
		t.Fatalf("%s: %v", c.Name, err)
	}
}
