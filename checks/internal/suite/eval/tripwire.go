package eval

import (
	"regexp"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var (
	forbids  = regexp.MustCompile(`(?i)\b(should|must) ?(not|n't|never) (be |have been |have )?(call|reach|run|invok|happen|execut|get here)|^unreachable\b`)
	requires = regexp.MustCompile(`(?i)^expect(ed)?\b`)
)

// isTripwire reports whether an error that a callback throws is there to fail the
// test, and is not the behaviour of a stand-in.
func (m *machine) isTripwire(thrown *value) bool {
	if m.run == nil || m.inert != "" || m.timeline.expectsError || !thrown.Is(tree.KindCall) || !thrown.Arg(1).Is(tree.KindString) {
		return false
	}
	message, judgesArgument := thrown.Args[1].Text, false
	if len(m.guards) > m.run.floor {
		m.guards[len(m.guards)-1].When.Walk(func(part *value) { judgesArgument = judgesArgument || part.IsOp("argument") })
	}
	return forbids.MatchString(message) || judgesArgument && requires.MatchString(message)
}
