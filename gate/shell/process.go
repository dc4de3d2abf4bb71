package shell

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"time"
)

// exitTimedOut is the status that timeout(1) gives.
const exitTimedOut = 124

// Process is a command that was started in the background.
type Process struct {
	tree    *tree
	output  *capture
	pumps   []*pump
	done    chan struct{}
	outcome Outcome
	err     error
	unwatch func() bool
	stop    sync.Once
}

// Start starts a command and does not wait for it. The caller must call Stop,
// even when the command has ended: it may have left other processes behind.
// Cancelling ctx ends them all.
func (r Runner) Start(ctx context.Context, command Command) (*Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	output, err := r.newCapture(command)
	if err != nil {
		return nil, err
	}
	p := &Process{output: output, done: make(chan struct{})}
	started := time.Now()
	if err := p.launch(r, command); err != nil {
		p.closePumps()
		return nil, errors.Join(err, output.Close())
	}
	p.unwatch = context.AfterFunc(ctx, p.tree.end)
	go p.supervise(ctx, started, command.Timeout)
	return p, nil
}

func (p *Process) launch(r Runner, command Command) (err error) {
	// The child has its own copies of these ends once it has started.
	var stdin, stdout, stderr *os.File
	defer func() { closeFiles(stdin, stdout, stderr) }()
	if stderr, err = p.pipeTo(r, p.output); err != nil {
		return err
	}
	stdout = stderr
	if command.Stdout != nil {
		if stdout, err = p.pipeTo(r, r.Masker.Writer(command.Stdout)); err != nil {
			return err
		}
	}
	mark := newMarker()
	cmd := r.bash(command.Dir, command.Env, "-c", "--", mark.prologue()+command.Script)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if command.Stdin != nil {
		var feed *os.File
		if stdin, feed, err = r.pipe(); err != nil {
			return err
		}
		cmd.Stdin = stdin
		go func() {
			_, _ = io.Copy(feed, command.Stdin) // A command need not read its input.
			closeFiles(feed)
		}()
	}
	p.tree, err = startTree(cmd, r.User, mark)
	return err
}

func (p *Process) pipeTo(r Runner, sink io.WriteCloser) (*os.File, error) {
	read, write, err := r.pipe()
	if err == nil {
		p.pumps = append(p.pumps, startPump(read, sink))
	}
	return write, err
}

func (p *Process) supervise(ctx context.Context, started time.Time, timeout time.Duration) {
	defer close(p.done)
	timedOut := false
	select {
	case <-p.tree.exited:
	case <-after(timeout):
		timedOut = true
		p.tree.end()
	}
	duration := time.Since(started)
	p.err = ctx.Err()
	for _, pump := range p.pumps {
		p.err = cmp.Or(p.err, pump.finish())
	}
	p.outcome = p.output.outcome(p.tree.exitCode, timedOut, duration)
}

// after is time.After, but never fires for zero.
func after(timeout time.Duration) <-chan time.Time {
	if timeout <= 0 {
		return nil
	}
	return time.After(timeout)
}

// Done is closed when the script has ended and its output is stored.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the script to end. Its results mean what those of Run do.
func (p *Process) Wait() (Outcome, error) {
	<-p.done
	return p.outcome, p.err
}

// Tail is the last lines of the output so far, masked and safe for a terminal.
func (p *Process) Tail() string { return p.output.tail() }

// Stop ends the script and every process that it started, and waits for that.
// It may be called more than once.
func (p *Process) Stop() {
	p.stop.Do(func() {
		p.unwatch()
		p.tree.end()
		<-p.done
		p.closePumps()
	})
}

func (p *Process) closePumps() {
	for _, pump := range p.pumps {
		pump.close()
	}
}
