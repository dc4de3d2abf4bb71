// Package shell runs the change's commands under bash: without the gate's
// credentials, within a time limit, and with their output masked and bounded.
package shell

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

// Runner holds what every command of a round shares. The zero value runs
// commands as the caller, in the caller's environment, and shows nothing.
type Runner struct {
	// Env is the caller's environment; nil means os.Environ. The gate's own
	// credentials and the like are always taken out of it: see Environ.
	Env []string
	// User, if set, is who commands run as. That needs root.
	User   *User
	Masker *redact.Masker
	// Live receives output as it comes, in whole lines that hold no escape
	// code and cannot act as a workflow command.
	Live io.Writer
}

// User is an account other than the gate's own.
type User struct {
	UID, GID int
}

// Command is one bash script. It runs with pipefail and without errexit.
type Command struct {
	Script string
	Dir    string
	// Env holds more variables ("NAME=value"). They are passed as they are.
	Env []string
	// Stdin is the script's input; nil means none.
	Stdin io.Reader
	// Stdout, if set, takes standard output, masked. The log, tail, digest and
	// live output then hold standard error alone.
	Stdout io.Writer
	// Tee, if set, receives all that the digest covers, however long it is.
	Tee io.Writer
	// Timeout is the time limit; zero means none.
	Timeout time.Duration
	// Log, if set, is the file that stores the start and the end of the output.
	Log string
	// Quiet keeps the output from the runner's Live.
	Quiet bool
}

// Outcome is how a command ended.
type Outcome struct {
	// ExitCode is 128 plus the signal for a command that a signal ended. It is
	// never 0 after a time-out.
	ExitCode int
	TimedOut bool
	Duration time.Duration
	// Digest is "sha256:" and the digest of the whole output, masked and
	// without escape codes.
	Digest string
	// Tail is the last lines of the output, masked and safe for a terminal.
	Tail string
}

// Run runs a command to its end, then stops whatever it left running. A
// command that fails or times out is an outcome and no error. An error means
// that it could not start, that its output could not be stored, or that ctx
// was cancelled.
func (r Runner) Run(ctx context.Context, command Command) (Outcome, error) {
	process, err := r.Start(ctx, command)
	if err != nil {
		return Outcome{}, err
	}
	defer process.Stop()
	return process.Wait()
}

// Grant hands a scratch folder and all in it to the runner's user, and lets
// that user pass through the folder's parent. It follows no link. Without a
// user it does nothing.
func (r Runner) Grant(dir string) error {
	if r.User == nil {
		return nil
	}
	parent, err := os.Stat(filepath.Dir(dir))
	if err == nil && parent.Mode()&0o001 == 0 {
		err = os.Chmod(filepath.Dir(dir), parent.Mode()|0o011)
	}
	if err == nil {
		err = filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			return os.Lchown(name, r.User.UID, r.User.GID)
		})
	}
	if err != nil {
		return fmt.Errorf("cannot hand %s to user %d: %w", dir, r.User.UID, err)
	}
	return nil
}
