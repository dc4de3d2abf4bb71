package scantest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// Run checks every case in a folder.
func Run(t *testing.T, dir string, scanners ...scan.Scanner) {
	t.Helper()
	RunCases(t, Load(t, dir), scanners...)
}

// RunCases fails on each finding that is missing and each that is surplus.
func RunCases(t *testing.T, cases []Case, scanners ...scan.Scanner) {
	t.Helper()
	for i, change := range Changes(t, cases) {
		t.Run(cases[i].Name, func(t *testing.T) {
			cases[i].check(t, scan.Run(t.Context(), change(), cases[i].Settings, scanners))
		})
	}
}

func (c Case) check(t *testing.T, result gate.Result) {
	if (result.Status != gate.StatusPass) != (c.Unjudged != "") || !strings.Contains(result.Reason, c.Unjudged) {
		t.Errorf("status is %s (%s); want unjudged: %q", result.Status, result.Reason, c.Unjudged)
	}
	wanted := map[bool][]string{true: c.Want, false: c.Warn}
	seen := map[bool][]string{}
	label := map[bool]string{true: "want", false: "warn"}
	for _, f := range result.Findings {
		key := f.Rule + " " + f.Path
		seen[f.Blocking] = append(seen[f.Blocking], key)
		if !slices.Contains(wanted[f.Blocking], key) {
			t.Errorf("surplus %s: %s:%d: %s\n  before: %s\n  after:  %s", label[f.Blocking], key, f.Line, f.Message, f.Before, f.After)
		}
	}
	for blocking, keys := range wanted {
		for _, key := range keys {
			if !slices.Contains(seen[blocking], key) {
				t.Errorf("missing %s: %s", label[blocking], key)
			}
		}
	}
}

// Changes stores all the cases in one repository, and returns for each a
// function that gives its change.
func Changes(t testing.TB, cases []Case) []func() *git.Change {
	t.Helper()
	repo := gittest.New(t)
	var stream bytes.Buffer
	for _, c := range cases {
		writeCommit(&stream, c.Base)
		writeCommit(&stream, c.Head)
	}
	load := exec.CommandContext(t.Context(), "git", "fast-import", "--quiet")
	load.Dir, load.Stdin = repo.Dir, &stream
	load.Env = append(load.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	if out, err := load.CombinedOutput(); err != nil {
		t.Fatalf("git fast-import: %v\n%s", err, out)
	}
	commits := strings.Fields(repo.Git("rev-list", "--reverse", "--topo-order", "main"))
	shared := repo.Compare("main", "main")

	changes := make([]func() *git.Change, len(cases))
	for i := range cases {
		changes[i] = func() *git.Change { return between(t, *shared, commits[2*i], commits[2*i+1]) }
	}
	return changes
}

func between(t testing.TB, change git.Change, base, head string) *git.Change {
	var errs [3]error
	change.BaseTip, change.Base, change.Head = base, base, head
	change.Before, errs[0] = change.TreeAt(t.Context(), base)
	change.After, errs[1] = change.TreeAt(t.Context(), head)
	change.Standing = change.Before
	change.Files, errs[2] = change.Before.Diff(t.Context(), change.After)
	if err := errors.Join(errs[:]...); err != nil {
		t.Error(err)
	}
	return &change
}

func writeCommit(stream *bytes.Buffer, files gittest.Files) {
	stream.WriteString("commit refs/heads/main\ncommitter test <test@example.invalid> 0 +0000\ndata 0\ndeleteall\n")
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for name, content := range files {
		fmt.Fprintf(stream, "M 100644 inline \"%s\"\ndata %d\n%s\n", quote.Replace(name), len(content), content)
	}
}
