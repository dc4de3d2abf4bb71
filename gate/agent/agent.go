// Package agent runs coding agents: any command that reads a prompt on standard
// input, works in its current folder and answers on standard output.
package agent

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// maxAnswer bounds the output that is kept. The answer is at its end.
const maxAnswer = 1 << 20

// Agent is one command in one role.
type Agent struct {
	// Role names the agent in messages, and to itself as $GAUNTLET_ROLE.
	Role string
	// Command is a shell command, or the name of a preset.
	Command string
	// Edits says that the role changes files. A preset is otherwise read-only.
	Edits   bool
	Timeout time.Duration
	Runner  shell.Runner
}

// Call is one prompt for one fresh process.
type Call struct {
	// Dir is where the agent works: an Export's folder, or an empty one.
	Dir    string
	Prompt string
	// Log, if set, is the file that stores the agent's standard error.
	Log string
}

// Tell gives the agent a prompt and returns what it printed. A time-out or a
// failing exit code is an error that names the cause and the cure.
func (a Agent) Tell(ctx context.Context, call Call) (string, error) {
	if err := a.Runner.Grant(call.Dir); err != nil {
		return "", err
	}
	runner := a.Runner
	runner.Env = slices.DeleteFunc(runner.Environ(), givesAway)
	var answer lastBytes
	// Only the answer is judged, so a pipeline ends as it would in the user's shell.
	outcome, err := runner.Run(ctx, shell.Command{
		Script: "set +o pipefail; " + a.Script(), Dir: call.Dir, Stdin: strings.NewReader(call.Prompt), Stdout: &answer,
		Timeout: a.Timeout, Log: call.Log, Quiet: true,
		Env: []string{"GAUNTLET_ROLE=" + a.Role, "GIT_CEILING_DIRECTORIES=" + filepath.Dir(call.Dir)},
	})
	switch {
	case err != nil:
		return "", fmt.Errorf("the %s could not run: %w", a.Role, err)
	case outcome.TimedOut:
		return "", fmt.Errorf("the %s gave no answer in %s; raise agents.timeout if it needs longer", a.Role, a.Timeout)
	case outcome.ExitCode != 0:
		return "", &exitError{a, outcome}
	}
	return answer.String(), nil
}

type exitError struct {
	agent   Agent
	outcome shell.Outcome
}

func (e *exitError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the %s (`%s`) ended with exit code %d; check that it is installed and signed in\n%s",
		e.agent.Role, e.agent.Script(), e.outcome.ExitCode, e.outcome.Tail))
}

// givesAway reports a variable that would lead an agent to the real checkout, to
// withheld trials, or to what the author wrote on the pull request.
func givesAway(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return strings.HasPrefix(name, "GAUNTLET_") ||
		slices.Contains([]string{"PWD", "OLDPWD", "INIT_CWD", "GITHUB_WORKSPACE", "GITHUB_EVENT_PATH", "GITHUB_HEAD_REF", "CLAUDE_PROJECT_DIR"}, name)
}

// FromFlag makes a command that was typed in the current folder work in an
// export, by giving a leading ./ or ../ its full path.
func FromFlag(command string) string {
	here, err := os.Getwd()
	if err != nil || (!strings.HasPrefix(command, "./") && !strings.HasPrefix(command, "../")) {
		return command
	}
	return "'" + strings.ReplaceAll(here, "'", `'\''`) + "'/" + command
}

// lastBytes keeps the end of what is written to it.
type lastBytes struct{ bytes.Buffer }

func (b *lastBytes) Write(p []byte) (int, error) {
	b.Buffer.Write(p)
	b.Next(max(b.Len()-maxAnswer, 0))
	return len(p), nil
}
