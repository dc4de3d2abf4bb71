package shell_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

func TestSessionCarriesItsStateThroughEveryEnding(t *testing.T) {
	session := shell.Runner{}.Session(t.TempDir())
	defer session.Close(t.Context())
	const show, state = `echo "${PWD##*/} $A $b $(f)"`, "it's here one\ntwo plain called"
	for _, step := range []struct {
		script   string
		exitCode int
		tail     string
	}{
		{`mkdir "it's here" && cd "it's here"`, 0, ""},
		{`export A=$'one\ntwo'; b=plain; f() { echo called; }`, 0, ""},
		{`false && true`, 1, ""},
		{`cat`, 0, ""},
		{show, 0, state},
		{`echo leaving; exit 3`, 3, "leaving"},
		{show, 0, state},
		{`set -eu`, 0, ""},
		{`{ false; echo unreached; }`, 1, ""},
		{`exec sh -c 'exit 4'`, 4, ""},
		{`false | cat`, 1, ""},
		{`no-such-program 2>/dev/null`, 127, "bash: no-such-program: command not found"},
		{show, 0, state},
	} {
		got, err := session.Run(t.Context(), shell.Command{Script: step.script, Timeout: time.Minute})
		if err != nil || got.ExitCode != step.exitCode || got.Tail != step.tail {
			t.Errorf("%s: exit %d, tail %q, error %v", step.script, got.ExitCode, got.Tail, err)
		}
	}
	if got, _ := session.Run(t.Context(), shell.Command{Script: "sleep 600", Timeout: 50 * time.Millisecond}); !got.TimedOut {
		t.Errorf("got %+v", got)
	}
	if got, _ := session.Run(t.Context(), shell.Command{Script: show}); got.Tail != state {
		t.Errorf("after a time-out: %+v", got)
	}
}

func TestSessionKeepsJobsUntilItCloses(t *testing.T) {
	dir := t.TempDir()
	session := shell.Runner{}.Session(dir)
	log := filepath.Join(dir, "job.log")
	if _, err := session.Launch(t.Context(), shell.Command{Script: `{ echo serving; touch up; exec sleep 600; } &`, Log: log}); err != nil {
		t.Fatal(err)
	}
	job, err := session.Run(t.Context(), shell.Command{Script: `trap 'echo ran >trap' EXIT; until [ -e up ]; do sleep 0.01; done; echo $!`})
	if err != nil || !alive(job.Tail) {
		t.Errorf("job %q is not running: %v", job.Tail, err)
	}
	session.Close(t.Context())
	if alive(job.Tail) || read(t, log) != "serving\n" || read(t, filepath.Join(dir, "trap")) != "ran\n" {
		t.Errorf("job %q, log %q", job.Tail, read(t, log))
	}
}
