package testrun

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// RunWhole runs a command whose runner is not known. Its tests are those of
// the JUnit XML that it writes; without any, the command is the one test.
func RunWhole(ctx context.Context, workspace Workspace, scope script.Scope, command string) (Report, error) {
	// The file system's clock is coarser than ours, so it is asked for the time.
	mark := path.Join(SupportDir, "started")
	if err := workspace.Root.WriteFile(mark, []byte(command), 0o644); err != nil {
		return Report{}, err
	}
	started, err := workspace.Root.Stat(mark)
	if err != nil {
		return Report{}, err
	}
	outcome, err := workspace.Exec(ctx, scope.Script(command))
	if err != nil {
		return Report{}, err
	}
	place := Place{Root: workspace.Root.Name(), Files: workspace.Root.FS(), Dir: scope.Dir}
	cases := FindJUnit(place, started.ModTime().Add(-time.Nanosecond))
	switch {
	case len(cases) > 0:
	case outcome.ExitCode == 0:
		cases = []Case{{Name: command, Status: Passed}}
	case missingCode.MatchString(outcome.Tail) || couldNotStart(command, outcome):
		cases = []Case{failure(".", "", outcome.Tail)}
	default:
		cases = []Case{{Name: command, Status: Failed, Message: outcome.Tail}}
	}
	return Report{Cases: cases, Outcome: outcome, Crashed: cases[0].Name == "" && couldNotStart(command, outcome)}, nil
}

// couldNotStart reports whether a command failed for want of a program, script
// or target, and so says nothing about the code.
func couldNotStart(command string, outcome shell.Outcome) bool {
	const notExecutable, notFound = 126, 127
	return outcome.ExitCode == notExecutable || outcome.ExitCode == notFound ||
		script.Missing(command, outcome.ExitCode, outcome.Tail) != "" ||
		slices.ContainsFunc([]string{"Missing script", "No rule to make target", "Script not found", "ERR_PNPM_NO_SCRIPT", ": cd: "},
			func(sign string) bool { return strings.Contains(outcome.Tail, sign) })
}

// RunForStatus runs any command as one test.
func RunForStatus(ctx context.Context, workspace Workspace, scope script.Scope, command string) (Report, error) {
	// The mixed files are staged, or a check for a clean tree would fail on them.
	outcome, err := workspace.Exec(ctx, "git add --all >/dev/null 2>&1\n"+scope.Script(command))
	result := Case{Name: command, Status: Passed}
	if outcome.ExitCode != 0 {
		result.Status, result.Message = Failed, outcome.Tail
	}
	if couldNotStart(command, outcome) {
		result.Status = Absent
	}
	return Report{Cases: []Case{result}, Outcome: outcome}, err
}
