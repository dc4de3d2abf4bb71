package tests

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// looksTooEarly reports whether an offer reads its subject before a step on the
// same object, whose result the entry saw.
func (e *entry) looksTooEarly(o *offer) bool {
	subject, steps := e.check.Subject, o.test.Steps
	if e.check.Seen == 0 || o.check.Seen == 0 || len(steps) > 4*window || !subject.Same(o.check.Subject) {
		return false
	}
	object := baseOf(ownerOf(subject), func(v *suite.Value) bool { return v.Is(tree.KindCall) || v.IsOp("/") || v.IsOp("stub") })
	if object == nil {
		return false
	}
	return slices.ContainsFunc(e.test.Steps[max(0, e.check.Seen-window):e.check.Seen], func(step suite.Step) bool {
		at := slices.IndexFunc(steps, func(other suite.Step) bool { return other.Same(step.Value) })
		// A call that is made for its result may only look, so checks may change places with it.
		acts := step.Effect && at >= 0 && steps[at].Effect || at < o.check.After && !object.Same(baseOf(step.Value, object.Same))
		return at >= o.check.Seen && acts && step.Is(tree.KindCall) && step.Holds(object) && !subject.Holds(step.Value)
	})
}
