package shell_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gauntlet-gate/gauntlet/gate/redact"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

func run(t testing.TB, runner shell.Runner, command shell.Command) shell.Outcome {
	t.Helper()
	outcome, err := runner.Run(t.Context(), command)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func alive(pid string) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	return len(state) > 0 && !bytes.Contains(state, []byte("Z"))
}

func TestOutcomeAndLog(t *testing.T) {
	log := filepath.Join(t.TempDir(), "evidence", "one.log")
	got := run(t, shell.Runner{}, shell.Command{Script: `echo $WORD; echo err >&2; (exit 7) | cat`, Env: []string{"WORD=out"}, Log: log})
	want := shell.Outcome{ExitCode: 7, Duration: got.Duration, Tail: "out\nerr", Digest: fmt.Sprintf("sha256:%x", sha256.Sum256([]byte("out\nerr\n")))}
	if got != want || read(t, log) != "out\nerr\n" {
		t.Errorf("got %+v and log %q, want %+v", got, read(t, log), want)
	}
}

func TestInputAndSeparateOutput(t *testing.T) {
	var stdout bytes.Buffer
	got := run(t, shell.Runner{}, shell.Command{Script: `cat; echo aside >&2`, Stdin: strings.NewReader("answer"), Stdout: &stdout})
	if stdout.String() != "answer" || got.Tail != "aside" {
		t.Errorf("stdout %q, tail %q", stdout.String(), got.Tail)
	}
}

func TestEnvironmentLacksTheGatesCredentials(t *testing.T) {
	runner := shell.Runner{Env: []string{
		"KEEP=1", "GITHUB_SHA=abc", "GITHUB_TOKEN=the-gates-own-value", "ALIAS=Bearer the-gates-own-value", "INPUT_PR=1",
		"GAUNTLET_SIGNING_KEY=1", "GITHUB_OUTPUT=/file", "ACTIONS_RUNTIME_TOKEN=1", "GIT_DIR=.git",
		"HEADER=basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:the-gates-own-value")),
	}}
	if got := runner.Environ(); !slices.Equal(got, []string{"KEEP=1", "GITHUB_SHA=abc"}) {
		t.Errorf("got %q", got)
	}
	if got := run(t, runner, shell.Command{Script: `echo "$KEEP$GITHUB_TOKEN$ALIAS"`}); got.Tail != "1" {
		t.Errorf("the command saw %q", got.Tail)
	}
}

func TestLiveOutputIsInertAndMasked(t *testing.T) {
	var live bytes.Buffer
	runner := shell.Runner{Live: &live, Masker: &redact.Masker{}}
	runner.Masker.Add("zebra-crossing")
	run(t, runner, shell.Command{Script: `printf '::error::x\na #\033[0m#[group]b\n10%%\r::warning::y\r\n\033]0;title\007zebra\033[1m-crossing zebra\b-crossing'`})
	if want := "  │ ::error::x\n  │ a ## [group]b\n  │ ::warning::y\n  │ *** ***\n"; live.String() != want {
		t.Errorf("got %q, want %q", live.String(), want)
	}
}

func TestLongOutputIsCapped(t *testing.T) {
	log := filepath.Join(t.TempDir(), "long.log")
	var live bytes.Buffer
	got := run(t, shell.Runner{Live: &live}, shell.Command{Script: `echo first; head -c 30000000 /dev/zero; printf '\nlast\n'`, Log: log})
	stored := read(t, log)
	if len(stored) > 9<<20 || !strings.HasPrefix(stored, "first") || !strings.HasSuffix(stored, "last\n") || !strings.Contains(stored, "bytes left out") {
		t.Errorf("the log has %d bytes", len(stored))
	}
	if got.Tail != "last" || !strings.Contains(live.String(), "too much output") {
		t.Errorf("tail %q", got.Tail)
	}
}

// daemon leaves its session and its parent, keeps the pipe open, and prints its id.
const daemon = `(perl -MPOSIX -e '$|=1; setsid; print "$$\n"; open F, ">ready"; sleep 600' &); until [ -e ready ]; do sleep 0.01; done; `

func TestChildThatKeepsThePipeIsNotWaitedForAndIsStopped(t *testing.T) {
	got := run(t, shell.Runner{}, shell.Command{Script: daemon, Dir: t.TempDir()})
	if got.ExitCode != 0 || got.Tail == "" || alive(got.Tail) {
		t.Errorf("got %+v", got)
	}
}

func TestTimeOutIsNeverAPass(t *testing.T) {
	got := run(t, shell.Runner{}, shell.Command{Script: `trap 'exit 0' TERM; sleep 600 & wait`, Timeout: 200 * time.Millisecond})
	if !got.TimedOut || got.ExitCode == 0 {
		t.Errorf("got %+v", got)
	}
}

func TestCancelEndsTheWholeTree(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	process, err := shell.Runner{}.Start(ctx, shell.Command{Script: daemon + `trap '' TERM; env -i sleep 600 & echo $! $$ up; wait`, Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	for !strings.HasSuffix(process.Tail(), "up") {
		time.Sleep(10 * time.Millisecond)
	}
	pids := strings.Fields(process.Tail())[:3]
	if !alive(pids[0]) {
		t.Error("the daemon is not seen; is ps installed?")
	}
	cancel()
	_, err = process.Wait()
	process.Stop()
	if !errors.Is(err, context.Canceled) || slices.ContainsFunc(pids, alive) {
		t.Errorf("error %v, processes %v", err, pids)
	}
}

func TestAnotherUser(t *testing.T) {
	runner := shell.Runner{User: &shell.User{UID: 54321, GID: 54321}}
	dir := t.TempDir()
	err := runner.Grant(dir)
	if os.Geteuid() != 0 {
		if err == nil {
			t.Error("a folder was given away without root")
		}
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	got := run(t, runner, shell.Command{Dir: dir, Script: daemon + `id -u >/dev/stdout; test -r /proc/$PPID/environ || echo denied`})
	if lines := strings.Fields(got.Tail); len(lines) != 3 || alive(lines[0]) || lines[1] != "54321" || lines[2] != "denied" {
		t.Errorf("got %q", got.Tail)
	}
}
