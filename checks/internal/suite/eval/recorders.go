package eval

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// recorder is a list to which a method of a fake adds an item on each call. It
// says what a mock's record of calls would.
type recorder struct {
	calls, item *value
	arity       int
}

// noteRecorders looks at the steps that a fake's method has just taken.
func (m *machine) noteRecorders(method *node, since int) {
	if m.run == nil {
		return
	}
	calls := op("calls", op("stub", suite.NewValue(tree.KindName, "stub "+tree.Disown(method.Text))))
	for _, step := range m.run.test.Steps[since:] {
		callee := step.Arg(0)
		if step.Kind != tree.KindCall || callee.Kind != tree.KindMember || callee.Text != "push" || len(step.Args) != 2 {
			continue
		}
		if list := callee.Args[0]; list.Kind == tree.KindList && len(list.Args) == 0 {
			found := &recorder{calls, step.Args[1], len(method.Kid(0).Kids)}
			if earlier, known := m.recorders[list]; step.Guarded || known && (earlier == nil || !earlier.calls.Same(calls)) {
				found = nil // It holds more or less than one method's calls.
			}
			m.recorders[list] = found
		}
	}
}

// recorded is a field of a fake that other code has had, or nil if nothing is known of it.
func (m *machine) recorded(field *value) *value {
	r, known := m.recorders[field]
	switch {
	case field.IsOp("stub"), known && r == nil:
		return field
	case !known:
		return nil
	}
	view := op("mapped", r.calls, r.item)
	m.recorders[view] = r
	return view
}

func (r *recorder) arguments() *value {
	args := make([]*value, r.arity)
	for i := range args {
		args[i] = op("argument", number(float64(i)))
	}
	return listOf(args...)
}

// asCalls rewords a condition on a recorder as one on the calls, or returns nil.
func (m *machine) asCalls(condition *value) *value {
	view, expected := condition.Arg(0), condition.Arg(1)
	if view.IsOp("len") && len(condition.Args) == 2 && m.recorders[view.Arg(0)] != nil && view.Arg(0).IsOp("mapped") {
		return op(condition.Text, op("len", view.Args[0].Args[0]), expected)
	}
	r := m.recorders[view]
	switch {
	case r == nil || !view.IsOp("mapped") || expected == nil:
		return nil
	case condition.IsOp("contains") && r.argumentsFor(expected) != nil:
		return op("contains", r.calls, r.argumentsFor(expected))
	case !condition.IsOp("==") && !condition.IsOp("strict") && !condition.IsOp("deep") || expected.Kind != tree.KindList:
		return nil
	}
	calls := make([]*value, len(expected.Args))
	for i, item := range expected.Args {
		if calls[i] = r.argumentsFor(item); calls[i] == nil {
			return nil
		}
	}
	if len(calls) == 1 {
		return and(op("==", op("len", r.calls), number(1)), op("contains", r.calls, calls[0]))
	}
	return op(condition.Text, r.calls, listOf(calls...))
}

// argumentsFor returns the arguments of the one call that adds an item, or nil.
func (r *recorder) argumentsFor(item *value) *value {
	if r.item.Same(r.arguments()) {
		return item
	}
	args := r.arguments().Args
	for i, arg := range args {
		if r.item.Same(arg) {
			args[i] = item
			continue
		}
		if item.Kind == tree.KindRecord && slices.ContainsFunc(r.item.Args, suite.NewValue(tree.KindSpread, "", arg).Same) {
			// The fields that the fake supplies say nothing of the call.
			args[i] = item
			for _, supplied := range r.item.Args {
				if supplied.Kind == tree.KindPair {
					args[i] = withWildcard(args[i], supplied.Args[0].Text)
				}
			}
			continue
		}
		at := slices.IndexFunc(r.item.Args, func(field *value) bool { return field.Kind == tree.KindPair && field.Args[1].Same(arg) })
		if at < 0 || item.Kind != tree.KindRecord {
			return nil
		}
		if args[i] = item.Field(r.item.Args[at].Args[0].Text); args[i] == nil {
			return nil
		}
	}
	return listOf(args...)
}
