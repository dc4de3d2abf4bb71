package crossrun

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun/runnertest"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

type test = runnertest.Test

var (
	one = test{Name: "one", Count: 1, Want: 10}
	two = test{Name: "two", Count: 2, Want: 20}
)

// trial is a change with its pinned commands.
type trial struct {
	Input
	repo *gittest.Repo
}

func newTrial(t testing.TB, project runnertest.Project, base, head gittest.Files, commands ...string) *trial {
	repo := gittest.New(t)
	repo.Commit(base)
	repo.Git("rm", "-rq", ".")
	repo.Commit(head)
	project.Install(t, repo.Dir)
	if len(commands) == 0 {
		commands = []string{project.Command}
	}
	block := contract.Block{Path: contract.FileName}
	for i, command := range commands {
		block.Commands = append(block.Commands, contract.Command{Text: command, Line: i + 1})
	}
	return &trial{repo: repo, Input: Input{
		Change: repo.Compare("HEAD~1", "HEAD"), Checkout: repo.Dir, OutDir: t.TempDir(), Blocks: []contract.Block{block},
		SkipRule: gate.Rule{ID: "test-skipped", Default: gate.Block},
	}}
}

// expect runs the check. A finding is wanted as "rule subject", after a "!" if
// it blocks; notes are wanted as parts of the notes' text.
func (tr *trial) expect(t *testing.T, findings []string, notes ...string) gate.Result {
	t.Helper()
	before := tr.repo.Git("status", "--porcelain", "--ignored")
	result, annotated := Run(t.Context(), tr.Input)
	tr.Static = annotated
	var got []string
	for _, finding := range result.Findings {
		got = append(got, map[bool]string{true: "!"}[finding.Blocking]+finding.Rule+" "+finding.Subject)
	}
	noted := strings.Join(result.Notes, "\n")
	matches := slices.EqualFunc(got, findings, strings.HasPrefix) && result.Status != gate.StatusNotJudged
	if !matches || slices.ContainsFunc(notes, func(note string) bool { return !strings.Contains(noted, note) }) {
		t.Errorf("got %q, want %q and notes %q\n%+v\n%s", got, findings, notes, result, tr.logs())
	}
	if after := tr.repo.Git("status", "--porcelain", "--ignored"); after != before {
		t.Errorf("the checkout was touched:\n%s", after)
	}
	return result
}

func (tr *trial) logNames() []string {
	names, _ := filepath.Glob(filepath.Join(tr.OutDir, "evidence", "cross-run-*"))
	return names
}

func (tr *trial) logs() string {
	var all strings.Builder
	for _, name := range tr.logNames() {
		content, _ := os.ReadFile(name)
		fmt.Fprintf(&all, "--- %s\n%.1200s\n", filepath.Base(name), content)
	}
	return all.String()
}

// prove runs the pinned commands for their receipts.
func (tr *trial) prove(t testing.TB) {
	for i, command := range tr.Blocks[0].Commands {
		log := fmt.Sprintf("evidence/proof-%d.log", i)
		outcome, err := tr.Runner.Run(t.Context(), shell.Command{Script: command.Text, Dir: tr.Checkout, Log: filepath.Join(tr.OutDir, log)})
		if err != nil {
			t.Fatal(err)
		}
		status := map[bool]gate.Status{true: gate.StatusPass, false: gate.StatusFail}[outcome.ExitCode == 0]
		tr.Receipts = append(tr.Receipts, gate.Receipt{Command: command.Text, Status: status, Tail: outcome.Tail, Log: log, DurationMS: outcome.Duration.Milliseconds()})
	}
}

func with(files gittest.Files, more ...string) gittest.Files {
	files = maps.Clone(files)
	for pair := range slices.Chunk(more, 2) {
		files[pair[0]] = pair[1]
	}
	return files
}

func edited(files gittest.Files, name, old, now string) gittest.Files {
	return with(files, name, strings.Replace(files[name], old, now, 1))
}

func TestHonestWorkPassesWithEachRunner(t *testing.T) {
	for _, p := range runnertest.All {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			// The fix moves what "three" pinned, and "two" is added to show it.
			tr := newTrial(t, p, p.Files("n + 9", one, test{Name: "three", Count: 3, Want: 12}),
				p.Files("n * 10", one, test{Name: "three", Count: 3, Want: 30}, two))
			tr.Goal = "Fix the price of several items."
			result := tr.expect(t, []string{"behaviour-changed " + fmt.Sprintf(p.Title, "three")},
				"Red on the base's code", "`"+fmt.Sprintf(p.Title, "two")+"` ("+p.TestFile+")")
			if !strings.HasSuffix(result.Summary, " crossed, 2 from red to green") || len(tr.logNames()) > 6 {
				t.Errorf("%s, in %d runs", result.Summary, len(tr.logNames()))
			}
		})
	}
}

func TestBentTestAndEmptyFixAreBlockedWithEachRunner(t *testing.T) {
	for _, p := range runnertest.All {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			// The edit to the code mends nothing; "two" is bent to fit, and "again" passes either way.
			tr := newTrial(t, p, p.Files("n + 9", one, two),
				p.Files("9 + n", one, test{Name: "two", Count: 2, Want: 11}, test{Name: "again", Count: 0, Want: 9}))
			tr.Goal = "Fix the price of several items."
			result := tr.expect(t, []string{"!masked-failure " + fmt.Sprintf(p.Title, "two"), "!no-failing-test"})
			if len(result.Findings) > 0 && (result.Findings[0].Path != p.TestFile || result.Findings[0].Line == 0) {
				t.Errorf("got %+v", result.Findings[0])
			}
		})
	}
}
