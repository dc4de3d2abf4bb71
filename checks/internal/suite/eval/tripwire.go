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
	message := thrown.Args[1].Text
	judges := len(m.guards) > m.run.floor && judgesArgument(m.guards[len(m.guards)-1].When)
	return forbids.MatchString(message) || judges && requires.MatchString(message)
}
