package shell

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// The shell reads these from its input. Descriptor 98 carries reports to the
// gate, and 97 is the running statement's output whatever it redirects, so
// that a missing program is always seen.
const (
	sessionStart = `exec 98>&3 3>&-
command_not_found_handle() { builtin echo "bash: $1: command not found" >&97; return 127; }
`
	sessionStatement = `builtin eval -- %s </dev/null >|%s 2>&1 97>&1 98>&-
{ builtin printf '%%d\0cd %%q\n' "$?" "$PWD"; builtin declare -p; builtin declare -f; builtin set +o; builtin printf '\0'; } >&98
`
	// trapTime is how long a shell's EXIT trap may take.
	trapTime = 30 * time.Second
)

// Session is a shell that runs statements one after another, so that the
// folder, variables, functions and jobs of one are there for the next. If a
// statement ends the shell, the next one gets a new shell in the state from
// before that statement. A Session is not safe for concurrent use.
type Session struct {
	runner Runner
	dir    string
	// state is shell text that rebuilds the shell.
	state  string
	shells []*sessionShell
	pumps  []*pump
}

type sessionShell struct {
	tree           *tree
	input, reports *os.File
	finished       chan report
}

type report struct {
	exitCode int
	state    string
}

// Session returns a shell that starts in dir. The caller must close it.
func (r Runner) Session(dir string) *Session {
	return &Session{runner: r, dir: dir}
}

// Run runs one statement, as Runner.Run does, but what it leaves running
// lives until Close. Of the command it does not use Dir, Env, Stdin or Stdout.
// A time-out ends every process of the shell.
func (s *Session) Run(ctx context.Context, command Command) (Outcome, error) {
	started := time.Now()
	output, exitCode, timedOut, err := s.execute(ctx, command)
	if output == nil {
		return Outcome{}, err
	}
	duration := time.Since(started)
	err = cmp.Or(err, s.pumps[len(s.pumps)-1].finish())
	return output.outcome(exitCode, timedOut, duration), err
}

// Launch runs a statement that starts something in the background, whose
// output is captured until Close. It returns a way to read that output's tail.
func (s *Session) Launch(ctx context.Context, command Command) (tail func() string, err error) {
	output, _, _, err := s.execute(ctx, command)
	if err != nil {
		return nil, err
	}
	return output.tail, nil
}

func (s *Session) execute(ctx context.Context, command Command) (_ *capture, exitCode int, timedOut bool, err error) {
	if err := ctx.Err(); err != nil {
		return nil, 0, false, err
	}
	shell, err := s.shell()
	if err != nil {
		return nil, 0, false, err
	}
	output, err := s.runner.newCapture(command)
	if err != nil {
		return nil, 0, false, err
	}
	read, write, err := s.runner.namedPipe()
	if err != nil {
		return nil, 0, false, errors.Join(err, output.Close())
	}
	defer func() {
		closeFiles(write)
		_ = os.Remove(write.Name()) // An empty pipe that is left behind does no harm.
	}()
	s.pumps = append(s.pumps, startPump(read, output))

	fmt.Fprintf(shell.input, sessionStatement, quote(command.Script), quote(write.Name()))
	select {
	case done := <-shell.finished:
		s.state = done.state
		return output, done.exitCode, false, nil
	case <-shell.tree.exited:
	case <-after(command.Timeout):
		timedOut = true
		shell.tree.end()
	case <-ctx.Done():
		shell.tree.end()
	}
	return output, shell.tree.exitCode, timedOut, ctx.Err()
}

// shell returns the living shell, or else starts one.
func (s *Session) shell() (*sessionShell, error) {
	if last := len(s.shells) - 1; last >= 0 && !s.shells[last].tree.hasExited() {
		return s.shells[last], nil
	}
	stdin, input, inputErr := s.runner.pipe()
	reports, reporter, reportErr := s.runner.pipe()
	defer closeFiles(stdin, reporter)
	shell := &sessionShell{input: input, reports: reports, finished: make(chan report, 1)}
	err := cmp.Or(inputErr, reportErr)
	if err == nil {
		cmd := s.runner.bash(s.dir, nil, "-s")
		cmd.Stdin, cmd.ExtraFiles = stdin, []*os.File{reporter}
		shell.tree, err = startTree(cmd, s.runner.User, newMarker())
	}
	if err != nil {
		closeFiles(input, reports)
		return nil, err
	}
	go shell.readReports()
	s.shells = append(s.shells, shell)
	fmt.Fprint(input, shell.tree.marker.prologue(), sessionStart, s.state)
	return shell, nil
}

func (s *sessionShell) readReports() {
	reader := bufio.NewReader(s.reports)
	for {
		status, _ := reader.ReadString(0)
		state, err := reader.ReadString(0)
		exitCode, notNumber := strconv.Atoi(strings.TrimSuffix(status, "\x00"))
		if err != nil || notNumber != nil {
			return
		}
		s.finished <- report{exitCode, strings.TrimSuffix(state, "\x00")}
	}
}

// Close lets the shell run its EXIT trap, unless ctx is cancelled, and then
// stops every process that the session started.
func (s *Session) Close(ctx context.Context) {
	for _, shell := range s.shells {
		closeFiles(shell.input)
		select {
		case <-shell.tree.exited:
		case <-ctx.Done():
		case <-time.After(trapTime):
		}
		shell.tree.end()
		closeFiles(shell.reports)
	}
	for _, pump := range s.pumps {
		_ = pump.finish() // Run reported its own; a background log is no evidence.
		pump.close()
	}
	s.shells, s.pumps = nil, nil
}

// namedPipe makes a pipe that a running shell can open by the write end's name.
func (r Runner) namedPipe() (read, write *os.File, err error) {
	name, err := filepath.Abs(filepath.Join(os.TempDir(), "gauntlet-pipe-"+rand.Text()))
	if err == nil {
		err = syscall.Mkfifo(name, 0o600)
	}
	if err == nil && r.User != nil {
		err = os.Lchown(name, r.User.UID, r.User.GID)
	}
	if err == nil {
		// On macOS os.OpenFile would give a named pipe no deadlines.
		var fd int
		if fd, err = syscall.Open(name, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0); err == nil {
			read = os.NewFile(uintptr(fd), name)
			write, err = os.OpenFile(name, os.O_WRONLY, 0)
		}
	}
	if err != nil {
		closeFiles(read)
		_ = os.Remove(name)
		return nil, nil, fmt.Errorf("cannot make a pipe; set TMPDIR to a writable folder: %w", err)
	}
	return read, write, nil
}

func quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
