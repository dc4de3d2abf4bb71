package proof_test

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/checks/proof"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// input makes a block of each text, with a command a line.
func input(t testing.TB, blocks ...string) proof.Input {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"web/a.test.js": "one\n", "web/a.js": "code\n", "tests/package-lock.json": "{}"})
	in := proof.Input{Dir: repo.Dir, OutDir: t.TempDir(), Revision: "abc", Change: repo.Compare("HEAD", ""), MissingHint: "Try native."}
	for _, text := range blocks {
		block := contract.Block{Path: contract.FileName}
		for i, line := range strings.Split(text, "\n") {
			block.Commands = append(block.Commands, contract.Command{Text: line, Line: i + 1})
		}
		in.Blocks = append(in.Blocks, block)
	}
	return in
}

// outline gives each receipt's status, then each finding's rule.
func outline(result gate.Result) string {
	var words []string
	for _, receipt := range result.Receipts {
		if receipt.Setup {
			words = append(words, "("+string(receipt.Status)+")")
		} else {
			words = append(words, string(receipt.Status))
		}
	}
	for _, finding := range result.Findings {
		words = append(words, finding.Rule)
	}
	return strings.Join(words, " ")
}

func TestJudgement(t *testing.T) {
	for name, c := range map[string]struct {
		setup, blocks []string
		want, reason  string
	}{
		"a failure does not stop the rest": {blocks: []string{"test -d x && test -d web\nfalse | cat\nexit 2\ntest -d web"},
			want: "fail fail fail pass proof-failed proof-failed proof-failed"},
		"state carries on in a block only": {blocks: []string{"cd web\nexport A=a.js\ntest -f \"$A\"", `test -d "web$A"`}, want: "(pass) (pass) pass pass"},
		"a failed cd fails":                {blocks: []string{"cd gone\ntest -d web"}, want: "fail pass proof-failed"},
		"each setup starts afresh":         {setup: []string{"cd web && touch made", "true"}, blocks: []string{"test -f web/made"}, want: "(pass) (pass) pass"},
		"failed setup":                     {setup: []string{"echo why; false; true"}, blocks: []string{"false"}, want: "(pass) (not_judged)", reason: "setup command `false`"},
		"missing program":                  {blocks: []string{"no-such-tool check\nfalse"}, want: "not_judged fail proof-failed", reason: "`no-such-tool`, which is not installed"},
		"missing program at status 0":      {blocks: []string{`test -z "$(no-such-tool -l 2>/dev/null)"`}, want: "not_judged", reason: "Try native."},
		"missing script is the change's":   {blocks: []string{"./check.sh"}, want: "fail proof-failed"},
		"vacuous":                          {blocks: []string{"false || true\ntest -d web\necho ok"}, want: "not_applicable pass not_applicable proof-vacuous proof-vacuous"},
		"a trap hides a failure":           {blocks: []string{"trap 'exit 0' ERR\ntest -d gone"}, want: "not_applicable pass proof-vacuous"},
		"a trap's function hides one":      {blocks: []string{"end() { exit 0; }\ntrap end EXIT\ntest -d web || exit 1"}, want: "(pass) not_applicable pass proof-vacuous"},
		"a trap that tidies up":            {blocks: []string{"trap 'rm -f made' EXIT\ntest -d web"}, want: "(pass) pass"},
		"every turn of a loop counts":      {blocks: []string{"for d in gone web; do test -d $d; done\nfor d in tests web; do test -d $d; done"}, want: "fail pass proof-failed"},
		"a heading is not vacuous":         {blocks: []string{"echo files\ntest -d web"}, want: "(pass) pass"},
		"background alone proves nothing":  {blocks: []string{"false &\nsleep 0"}, want: "(not_applicable) (pass) proof-vacuous"},
		"rewritten once":                   {blocks: []string{"echo two >web/a.test.js && ls\necho three >web/a.test.js && ls"}, want: "pass pass tests-rewritten"},
		"deleted by setup":                 {setup: []string{"rm web/a.test.js"}, blocks: []string{"ls"}, want: "(pass) pass tests-rewritten"},
		"honest writes":                    {blocks: []string{"echo one | tee web/a.test.js web/a.js web/new.test.js tests/package-lock.json && ls"}, want: "pass"},
	} {
		t.Run(name, func(t *testing.T) {
			in := input(t, c.blocks...)
			in.Settings.Setup = c.setup
			result := proof.Run(t.Context(), in)
			if got := outline(result); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if (result.Status == gate.StatusNotJudged) != (c.reason != "") || !strings.Contains(result.Reason, c.reason) {
				t.Errorf("status %s, reason %q", result.Status, result.Reason)
			}
		})
	}
}

func TestReceiptAndFinding(t *testing.T) {
	const command = "(printf 'broken'; exit 3)"
	in := input(t, command)
	result := proof.Run(t.Context(), in)
	got := result.Receipts[0]
	want := gate.Receipt{
		Command: command, Source: contract.FileName + ":1", Status: gate.StatusFail, ExitCode: 3, DurationMS: got.DurationMS,
		Revision: "abc", Tail: "broken", Log: "evidence/proof-01.log", OutputDigest: "sha256:f526795c95399cea27c055c842c3d6ab018ed0fa4f66f701c28ab22dec28237b",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if log, err := os.ReadFile(filepath.Join(in.OutDir, got.Log)); err != nil || string(log) != "broken" {
		t.Errorf("log %q: %v", log, err)
	}
	if f := result.Findings[0]; !f.Blocking || f.Path != contract.FileName || f.Line != 1 || f.Detail != "broken" {
		t.Errorf("got %+v", f)
	}
}

func TestTimeOutFails(t *testing.T) {
	in := input(t, "sleep 600 && ls")
	in.Settings.Timeout = 50 * time.Millisecond
	result := proof.Run(t.Context(), in)
	if outline(result) != "fail proof-failed" || !strings.Contains(result.Findings[0].Message, "within 50ms") {
		t.Errorf("got %+v", result)
	}
}

func TestBackgroundLivesUntilTheRoundEnds(t *testing.T) {
	in := input(t, "sleep 600 &\necho $! | tee pid && ls >/dev/null", "ps -p $(cat pid)")
	var stop func()
	in.Cleanup = func(f func()) { stop = f }
	result := proof.Run(t.Context(), in)
	alive := func() bool {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", result.Receipts[1].Tail).Output()
		return len(state) > 0 && !strings.Contains(string(state), "Z")
	}
	before := alive()
	stop()
	if outline(result) != "(not_applicable) pass pass" || !before || alive() {
		t.Errorf("%s; alive before %v, after %v", outline(result), before, alive())
	}
}

func TestHookErrorAndCancelAreNotJudged(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	in := input(t, "curl app\nls\nls web")
	in.BeforeCommand = func(text string) error {
		if text == "ls web" {
			cancel()
		}
		return map[string]error{"curl app": errors.New("the app died")}[text]
	}
	result := proof.Run(ctx, in)
	if outline(result) != "not_judged pass" || !strings.Contains(result.Reason, "the app died") || !strings.Contains(result.Reason, "cancelled") {
		t.Errorf("%s: %s", outline(result), result.Reason)
	}
}

// BenchmarkAgainstBash reports the time of a proof over that of plain bash.
func BenchmarkAgainstBash(b *testing.B) {
	for name, command := range map[string]string{
		"three seconds": "sleep 3 && test -d web",
		"one gigabyte":  "head -c 1000000000 < <(yes 'ok  example.test/shop/cart  0.012s')",
	} {
		b.Run(name, func(b *testing.B) {
			in := input(b, command)
			in.Runner = shell.Runner{Masker: &redact.Masker{}, Live: io.Discard}
			in.Runner.Masker.Add("a-value-to-look-for", "and-another")
			var plain, gated time.Duration
			for b.Loop() {
				started := time.Now()
				bash := exec.Command("bash", "-c", command+` >"$0"`, filepath.Join(in.OutDir, "plain"))
				bash.Dir = in.Dir
				if err := bash.Run(); err != nil {
					b.Fatal(err)
				}
				plain += time.Since(started)
				started = time.Now()
				if got := outline(proof.Run(b.Context(), in)); got != "pass" {
					b.Fatal(got)
				}
				gated += time.Since(started)
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(gated)/float64(plain), "x-bash")
			b.ReportMetric(float64(memory.Sys)/1e6, "MB")
		})
	}
}
