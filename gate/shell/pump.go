package shell

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"
)

const (
	// lingerTime is how long output may trail the end of a script, as that of
	// `> >(tee log)` does. Without such a child the pipe ends at once.
	lingerTime = 250 * time.Millisecond
	// largestPipe bounds what a pipe can hold when its writer has ended.
	largestPipe = 1 << 20
)

// pump copies a pipe into a sink.
type pump struct {
	pipe     *os.File
	finished chan struct{}
	err      error
}

// pipe makes a pipe that the runner's user can also open as /dev/stdout.
func (r Runner) pipe() (read, write *os.File, err error) {
	if read, write, err = os.Pipe(); err != nil {
		return nil, nil, fmt.Errorf("cannot make a pipe: %w", err)
	}
	if r.User != nil {
		_ = write.Chown(r.User.UID, r.User.GID) // Only Linux has, or needs, an owner here.
	}
	return read, write, nil
}

func startPump(pipe *os.File, sink io.WriteCloser) *pump {
	p := &pump{pipe: pipe, finished: make(chan struct{})}
	go func() {
		p.copy(sink)
		p.err = cmp.Or(p.err, sink.Close())
		close(p.finished)
		// A child that lives on must neither block on the pipe nor die of it.
		_ = pipe.SetReadDeadline(time.Time{})
		_, _ = io.Copy(io.Discard, pipe)
	}()
	return p
}

func (p *pump) copy(sink io.Writer) {
	buffer := make([]byte, 64<<10)
	deliver := func(n int) {
		if n > 0 && p.err == nil {
			_, p.err = sink.Write(buffer[:n])
		}
	}
	var err error
	for err == nil {
		var n int
		n, err = p.pipe.Read(buffer)
		deliver(n)
	}
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return
	}
	// On a busy machine the deadline can pass with output still in the pipe.
	if raw, err := p.pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			for total, n := 0, 1; n > 0 && total < largestPipe; total += n {
				n, _ = syscall.Read(int(fd), buffer)
				deliver(n)
			}
		})
	}
}

// finish takes what was written so far and closes the sink, even if some
// process still holds the pipe open.
func (p *pump) finish() error {
	select {
	case <-p.finished:
	case <-time.After(lingerTime):
		_ = p.pipe.SetReadDeadline(time.Now())
		<-p.finished
	}
	return p.err
}

func (p *pump) close() {
	closeFiles(p.pipe)
	<-p.finished
}

// closeFiles closes pipes, where nothing can be lost. Nil ones are fine.
func closeFiles(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
