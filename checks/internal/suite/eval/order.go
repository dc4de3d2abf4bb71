package eval

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// timeline holds what depends on the order in which a test does things.
type timeline struct {
	// cleanUps are the functions to call once the test is over.
	cleanUps []*value
	// taken maps what the test keeps in variables to when it did.
	taken map[*value]moment
	// unpacked maps the results that the test takes apart to the number of their parts.
	unpacked map[*value]*value
	// expectsError says that the code at hand must throw.
	expectsError bool
}

// moment is a number of steps, and the hash of the effects among them.
type moment struct {
	steps   int
	history uint64
}

func (m *machine) cleanUpLater(function *value) {
	if m.run != nil && m.closures[function] != nil {
		m.timeline.cleanUps = append(m.timeline.cleanUps, function)
	}
}

func (m *machine) cleanUp() {
	for _, function := range slices.Backward(m.timeline.cleanUps) {
		m.provided(function)
	}
	m.timeline = timeline{}
}

// noteTaken remembers when a value, or each of several, was first kept.
func (m *machine) noteTaken(v *value) {
	if !m.language.Eager || m.run == nil || !v.Computed {
		return
	}
	if m.timeline.taken == nil {
		m.timeline.taken = map[*value]moment{}
	}
	kept := []*value{v}
	if v.Kind == tree.KindList {
		kept = v.Args
	}
	for _, each := range kept {
		if _, noted := m.timeline.taken[each]; !noted {
			m.timeline.taken[each] = moment{m.stepCount(), m.run.history}
		}
	}
}

// date says when a check's subject was read. A collection or an object may still
// change after that.
func (m *machine) date(check *suite.Check) {
	if !m.language.Eager {
		return
	}
	check.Seen = check.After
	if then, kept := m.timeline.taken[check.Subject]; kept && check.Expected.IsScalar() {
		check.Seen, check.History = min(then.steps, check.After), then.history
	}
}

// noteWritten remembers a file that the test makes hold a result: always, or
// whenever it holds something else.
func (m *machine) noteWritten(call *value) {
	callee, content := call.Arg(0), call.Arg(1)
	if m.run == nil || !callee.Is(tree.KindMember) || content == nil || !content.Computed || callee.Text != "write_text" && callee.Text != "write_bytes" {
		return
	}
	differs := func(condition *value) bool {
		return condition.IsOp("!=") && condition.Holds(content) && condition.Holds(callee.Args[0])
	}
	if !slices.ContainsFunc(m.guards, func(g guard) bool {
		return !differs(g.When) && (!g.When.IsOp("||") || !slices.ContainsFunc(g.When.Args, differs))
	}) {
		m.run.written = call
	}
}

// writtenBack returns what a read gives when the test has just written it, or nil.
func (m *machine) writtenBack(callee *value) *value {
	reads := func(callee *value) bool { return callee.Text == "read_text" || callee.Text == "read_bytes" }
	if m.run == nil || m.run.written == nil || !reads(callee) || !callee.Arg(0).Same(m.run.written.Args[0].Args[0]) {
		return nil
	}
	for _, step := range slices.Backward(m.run.test.Steps) {
		if step.Value == m.run.written {
			return step.Args[1]
		}
		if step.Kind != tree.KindCall || !reads(step.Args[0]) && !m.run.written.Holds(step.Value) {
			break
		}
	}
	return nil
}
