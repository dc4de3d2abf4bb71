package shell

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

const (
	// logPart is how much of the start, and how much of the end, a log keeps.
	logPart   = 4 << 20
	tailBytes = 4 << 10
	tailLines = 40
)

// capture takes a command's output in bounded memory. Escape codes go before
// secrets are masked, since a colour could split a secret.
type capture struct {
	escapes escapeFilter
	masker  *redact.Masker
	masked  io.WriteCloser
	digest  hash.Hash
	live    *liveWriter
	log     *logFile

	mu  sync.Mutex
	end window
}

func (r Runner) newCapture(command Command) (*capture, error) {
	c := &capture{masker: r.Masker, digest: sha256.New(), end: window{size: tailBytes}}
	sinks := []io.Writer{c.digest, &c.end}
	if command.Log != "" {
		var err error
		if c.log, err = createLog(command.Log); err != nil {
			return nil, fmt.Errorf("cannot store a command's output: %w", err)
		}
		sinks = append(sinks, c.log)
	}
	if r.Live != nil && !command.Quiet {
		c.live = &liveWriter{to: r.Live, masker: r.Masker}
		sinks = append(sinks, c.live)
	}
	if command.Tee != nil {
		sinks = append(sinks, command.Tee)
	}
	c.masked = r.Masker.Writer(io.MultiWriter(sinks...))
	return c, nil
}

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, err := c.masked.Write(c.escapes.strip(p)); err != nil {
		return 0, fmt.Errorf("cannot store a command's output: %w", err)
	}
	return len(p), nil
}

func (c *capture) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	err := c.masked.Close()
	if c.live != nil {
		c.live.flush()
	}
	if c.log != nil {
		err = cmp.Or(err, c.log.close())
		c.log = nil
	}
	if err != nil {
		return fmt.Errorf("cannot store a command's output: %w", err)
	}
	return nil
}

func (c *capture) tail() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	lines := strings.Split(strings.TrimRight(string(c.end.bytes()), "\r\n"), "\n")
	if c.end.seen > tailBytes && len(lines) > 1 {
		lines = lines[1:]
	}
	lines = lines[max(len(lines)-tailLines, 0):]
	for i, line := range lines {
		lines[i] = c.masker.Mask(plainLine(line))
	}
	return strings.Join(lines, "\n")
}

func (c *capture) outcome(exitCode int, timedOut bool, duration time.Duration) Outcome {
	if timedOut {
		exitCode = exitTimedOut
	}
	tail := c.tail()
	c.mu.Lock()
	defer c.mu.Unlock()
	return Outcome{
		ExitCode: exitCode, TimedOut: timedOut, Duration: duration,
		Digest: fmt.Sprintf("sha256:%x", c.digest.Sum(nil)), Tail: tail,
	}
}

// window keeps the last size bytes that were written to it.
type window struct {
	size int
	seen int64
	kept []byte
}

func (w *window) Write(p []byte) (int, error) {
	w.seen += int64(len(p))
	if len(w.kept) > 2*w.size {
		w.kept = append(w.kept[:0], w.bytes()...)
	}
	w.kept = append(w.kept, p[max(len(p)-w.size, 0):]...)
	return len(p), nil
}

func (w *window) bytes() []byte { return w.kept[max(len(w.kept)-w.size, 0):] }

// logFile stores the start of the output at once and its end when it closes.
type logFile struct {
	file    *os.File
	written int
	end     window
}

func createLog(name string) (*logFile, error) {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return nil, err
	}
	// An earlier command may have left a link here, to be written through.
	_ = os.Remove(name)
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	return &logFile{file: file, end: window{size: logPart}}, err
}

func (l *logFile) Write(p []byte) (int, error) {
	start := p[:min(len(p), logPart-l.written)]
	if len(start) > 0 {
		if _, err := l.file.Write(start); err != nil {
			return 0, err
		}
		l.written += len(start)
	}
	_, err := l.end.Write(p[len(start):])
	return len(p), err
}

func (l *logFile) close() error {
	if dropped := l.end.seen - logPart; dropped > 0 {
		fmt.Fprintf(l.file, "\n[gauntlet: %d bytes left out]\n", dropped)
	}
	_, err := l.file.Write(l.end.bytes())
	return cmp.Or(err, l.file.Close())
}
