package shell

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
)

// marker is a random number that the processes of one tree inherit in two ways.
// A variable works everywhere, but a daemon such as nginx writes its title over
// its environment. On Linux the number is therefore also the limit on file
// locks, which the kernel passes on, shows to anyone and never enforces.
type marker uint64

func newMarker() marker {
	var random [8]byte
	_, _ = rand.Read(random[:]) // It never fails.
	// Large enough to limit nothing, and small enough for bash to read.
	return marker(1<<61 | binary.BigEndian.Uint64(random[:])>>3)
}

func (m marker) variable() string { return fmt.Sprintf("GAUNTLET_PROCESS_%d=1", m) }

// prologue sets the limit where there is one. It adds no line, so that bash's
// line numbers stay those of the script.
func (m marker) prologue() string { return fmt.Sprintf("ulimit -Sx %d 2>/dev/null || :; ", m) }
