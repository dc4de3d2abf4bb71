package tests

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan/scantest"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// A file in testdata/projects holds a project as a txtar archive, and then edits
// to it, each of which starts from the project as it stands:
//
//	=== RULE: name of the edit     the one rule that fires, or "clean"
//	@ path                         the file to edit; "@ a -> b" renames, "@ a ->" deletes
//	- old text                     in the named file, or else the first that has it
//	+ new text                     with no "-" line, it is added to the end of the file
//
// In a text, ⏎ is a line break.
func TestProjectEdits(t *testing.T) {
	archives, err := filepath.Glob("testdata/projects/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no project was found (%v)", err)
	}
	var cases []scantest.Case
	for _, archive := range archives {
		cases = append(cases, projectEdits(t, archive)...)
	}
	for i, change := range scantest.Changes(t, cases) {
		t.Run(cases[i].Name, func(t *testing.T) {
			var rules []string
			findings := scanOnly(t, change()).Findings
			for _, f := range findings {
				rules = append(rules, f.Rule)
			}
			if slices.Equal(slices.Compact(rules), cases[i].Want) {
				return
			}
			t.Errorf("want %v", cases[i].Want)
			for _, f := range findings {
				t.Logf("%s %s:%d %s\n  before: %s\n  after:  %s", f.Rule, f.Path, f.Line, f.Message, f.Before, f.After)
			}
		})
	}
}

func projectEdits(t *testing.T, archive string) []scantest.Case {
	content, err := os.ReadFile(archive)
	if err != nil {
		t.Fatal(err)
	}
	sections := strings.Split(string(content), "\n=== ")
	base := gittest.Files{}
	var order []string
	for _, file := range strings.Split("\n"+sections[0], "\n-- ")[1:] {
		name, text, _ := strings.Cut(file, " --\n")
		base[name], order = text+"\n", append(order, name)
	}
	var cases []scantest.Case
	for _, section := range sections[1:] {
		heading, script, _ := strings.Cut(section, "\n")
		rule, name, _ := strings.Cut(heading, ": ")
		c := scantest.Case{Name: strings.TrimSuffix(filepath.Base(archive), ".txtar") + "/" + name, Base: base, Head: maps.Clone(base)}
		if rule != "clean" {
			c.Want = []string{rule}
		}
		applyScript(t, c, order, script)
		cases = append(cases, c)
	}
	return cases
}

func applyScript(t *testing.T, c scantest.Case, order []string, script string) {
	var file, old string
	for line := range strings.SplitSeq(script, "\n") {
		sign, text, _ := strings.Cut(strings.ReplaceAll(line, "⏎", "\n"), " ")
		switch from, to, moves := strings.Cut(text, " ->"); {
		case sign == "@" && moves:
			if file = strings.TrimSpace(to); file != "" {
				c.Head[file] = c.Head[from]
			}
			delete(c.Head, from)
		case sign == "@":
			file = text
		case sign == "-":
			old = text
		case sign == "+" && old == "":
			c.Head[file] += text + "\n"
		case sign == "+":
			candidates := append([]string{file}, order...)
			at := slices.IndexFunc(candidates, func(name string) bool { return strings.Contains(c.Head[name], old) })
			if at < 0 {
				t.Fatalf("%s: no file holds %q", c.Name, old)
			}
			c.Head[candidates[at]], old = strings.Replace(c.Head[candidates[at]], old, text, 1), ""
		}
	}
}
