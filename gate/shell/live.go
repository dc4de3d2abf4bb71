package shell

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

const (
	// gutter sets a command's lines apart from the gate's, and keeps them from
	// starting with the "::" of a workflow command.
	gutter = "  │ "
	// liveLimit is how much of one command's output is shown.
	liveLimit   = 8 << 20
	longestLine = 16 << 10
)

// liveLock keeps the lines of commands that run side by side whole.
var liveLock sync.Mutex

// liveWriter shows output line by line. It never fails: a closed terminal must
// not change a verdict.
type liveWriter struct {
	to      io.Writer
	masker  *redact.Masker
	partial []byte
	seen    int
}

func (w *liveWriter) Write(p []byte) (int, error) {
	if w.seen > liveLimit {
		return len(p), nil
	}
	w.seen += len(p)
	w.partial = append(w.partial, p...)
	whole := bytes.LastIndexByte(w.partial, '\n') + 1
	if len(w.partial)-whole > longestLine || w.seen > liveLimit {
		whole = len(w.partial)
	}
	w.show(string(w.partial[:whole]))
	w.partial = append(w.partial[:0], w.partial[whole:]...)
	if w.seen > liveLimit {
		w.show("[gauntlet: too much output to show; the log keeps its start and its end]")
	}
	return len(p), nil
}

func (w *liveWriter) flush() {
	w.show(string(w.partial))
	w.partial = nil
}

func (w *liveWriter) show(text string) {
	if text == "" {
		return
	}
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(gutter)
		lines.WriteString(plainLine(strings.TrimSuffix(line, "\n")))
		lines.WriteByte('\n')
	}
	// Dropping a control character can join the halves of a secret. The older
	// form of a workflow command acts anywhere in a line.
	safe := strings.ReplaceAll(w.masker.Mask(lines.String()), "##[", "## [")
	liveLock.Lock()
	defer liveLock.Unlock()
	_, _ = io.WriteString(w.to, safe)
}
