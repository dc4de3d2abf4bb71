package eval

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// In Go, a helper or a callback asserts by returning an error, which the test then
// checks to be nil.

// refusal is a condition under which a callback returns a new error.
type refusal struct {
	callback *value
	when     *value
	place    suite.Place
}

func isNewError(v *value) bool {
	if v.Kind == tree.KindList && len(v.Args) > 1 {
		v = v.Args[len(v.Args)-1]
	}
	return v.Kind == tree.KindCall && (v.Args[0].Text == "Errorf" || v.Args[0].Text == "New" && strings.HasSuffix(v.Args[0].Module, "errors"))
}

// judgesArgument reports whether a condition is on what a callback was given.
func judgesArgument(condition *value) (judges bool) {
	condition.Walk(func(part *value) { judges = judges || part.IsOp("argument") })
	return judges
}

// noteRefusals keeps the errors that judge what a callback was given. Others are
// the behaviour of a stand-in, such as failing twice before it works.
func (m *machine) noteRefusals(callback *value, results []result) {
	for _, r := range results {
		if _, known := truth(r.when); known || !isNewError(r.value) {
			continue
		}
		message := r.value.String()
		if judgesArgument(r.when) || strings.Contains(message, "want") || strings.Contains(message, "expect") {
			m.run.refusals = append(slices.Clip(m.run.refusals), refusal{callback, r.when, r.place})
		}
	}
}

// claimAccepted asserts, of a call whose error is nil, that the callbacks which it
// or its receiver was given returned none.
func (m *machine) claimAccepted(call *value, guards []guard) {
	const lookBack = 16
	if call.Is(tree.KindIndex) {
		call = call.Args[0]
	}
	if len(m.run.refusals) == 0 || !call.Is(tree.KindCall) {
		return
	}
	given := map[*value]bool{}
	note := func(part *value) { given[part] = true }
	call.Walk(note)
	if receiver, steps := call.Args[0].Arg(0), m.run.test.Steps; receiver != nil {
		for _, step := range steps[max(0, len(steps)-lookBack):] {
			if step.Effect && step.Holds(receiver) {
				step.Walk(note)
			}
		}
	}
	all := m.run.refusals
	m.run.refusals = slices.DeleteFunc(slices.Clone(all), func(r refusal) bool { return given[r.callback] })
	for _, r := range all {
		if given[r.callback] {
			m.claim(not(r.when), r.place, guards)
		}
	}
}

// withoutErrors turns "a helper's error is nil" into the conditions under which it
// is. It returns nil for any other condition.
func withoutErrors(condition *value) *value {
	choice, none := condition.Arg(0), condition.Arg(1)
	if !condition.IsOp("==") || none != nilValue && (!none.Is(tree.KindString) || !none.IsZero()) {
		return nil
	}
	if none == nilValue && choice.Is(tree.KindCall) && choice.Args[0].Text == "Join" && choice.Args[0].Module == "errors" {
		all := trueValue
		for _, joined := range choice.Args[1:] {
			all = and(all, op("==", joined, nilValue))
		}
		return all
	}
	if !choice.IsOp("if") || len(choice.Args) != 3 {
		return nil
	}
	// A helper may also say what is wrong in a text, which is empty when nothing is.
	complains := func(v *value) bool {
		return isNewError(v) || none != nilValue && (v.Is(tree.KindString) && !v.IsZero() || v.Is(tree.KindCall) && v.Args[0].Text == "Sprintf")
	}
	when, then, otherwise := choice.Args[0], choice.Args[1], choice.Args[2]
	if complains(otherwise) {
		when, then, otherwise = not(when), otherwise, then
	}
	switch passedOn := op("!=", then, nilValue).Same(when); {
	case !complains(then) && !passedOn:
		return nil
	case otherwise.Same(none):
		return not(when)
	}
	return and(not(when), op("==", otherwise, none))
}
