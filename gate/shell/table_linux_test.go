package shell_test

import (
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

func TestADaemonThatShedsItsEnvironmentIsStopped(t *testing.T) {
	command := shell.Command{Script: `env -i PATH="$PATH" bash -c "$(cat <<'END'` + "\n" + daemon + "\nEND\n)\"", Dir: t.TempDir()}
	if got := run(t, shell.Runner{}, command); got.ExitCode != 0 || got.Tail == "" || alive(got.Tail) {
		t.Errorf("after a command: %+v", got)
	}

	session := shell.Runner{}.Session(t.TempDir())
	got, err := session.Run(t.Context(), command)
	lived := alive(got.Tail)
	session.Close(t.Context())
	if err != nil || !lived || alive(got.Tail) {
		t.Errorf("in a session: %+v, %v; alive before it closed = %v", got, err, lived)
	}
}
