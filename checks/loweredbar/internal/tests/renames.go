package tests

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// A declaration carries on for another when their code is sureLikeness alike, or
// leastLikeness and a test has gone over from one to the other.
const sureLikeness, leastLikeness = 0.75, 0.2

// followRenames gives the base's tests the head's names for the code under test,
// and reports whether there were any. A function that lives on under another name
// then excuses nothing by being gone.
func (c *comparison) followRenames(accounts []*account) bool {
	if !slices.ContainsFunc(accounts, func(a *account) bool {
		return slices.ContainsFunc(a.entries, func(e *entry) bool { return e.outcome != holds })
	}) {
		return false
	}
	r := renamer{names: map[string]string{}, heirs: map[string]bool{}, done: map[*suite.Value]*suite.Value{}}
	c.ask(func(s *subject.Change) (bool, error) {
		if len(s.Successors()) == 0 {
			return false, nil
		}
		swapped, used := swapsOf(accounts), c.namesInUse()
		for _, next := range s.Successors() {
			isSure := next.Likeness >= sureLikeness || next.Likeness >= leastLikeness && swapped[[2]string{next.From, next.To}]
			if isSure && used[next.To] && r.names[next.From] == "" && !r.heirs[next.To] {
				r.names[next.From], r.heirs[next.To] = next.To, true
				s.Rename(next.From, next.To)
			}
		}
		return false, nil
	})
	if len(r.names) == 0 {
		return false
	}
	for _, edit := range c.delta.Edits {
		r.test(edit.Before)
		r.test(edit.After)
	}
	return true
}

// swapsOf lists the pairs of a name that some test gave up, and one that it took up.
func swapsOf(accounts []*account) map[[2]string]bool {
	const most = 10
	swapped := map[[2]string]bool{}
	for _, a := range accounts {
		was, is := usesOf(a.Before).Names, usesOf(a.After).Names
		lost, gained := missing(was, is), missing(is, was)
		for _, from := range lost[:min(len(lost), most)] {
			for _, to := range gained[:min(len(gained), most)] {
				swapped[[2]string{from, to}] = true
			}
		}
	}
	return swapped
}

func (c *comparison) namesInUse() map[string]bool {
	tests := make([]*suite.Test, len(c.delta.Edits))
	for i, edit := range c.delta.Edits {
		tests[i] = edit.After
	}
	return usesOf(tests...).Names
}

// renamer rewrites values.
type renamer struct {
	names map[string]string
	heirs map[string]bool
	done  map[*suite.Value]*suite.Value
}

func (r renamer) test(test *suite.Test) {
	if test == nil {
		return
	}
	// The rows of a table may share their steps.
	test.Steps, test.Checks = slices.Clone(test.Steps), slices.Clone(test.Checks)
	for i := range test.Steps {
		test.Steps[i].Value = r.value(test.Steps[i].Value)
	}
	for i := range test.Checks {
		check := &test.Checks[i]
		check.Subject, check.Expected = r.value(check.Subject), r.value(check.Expected)
	}
}

func (r renamer) value(v *suite.Value) *suite.Value {
	if v == nil || v.IsScalar() {
		return v
	}
	if done := r.done[v]; done != nil {
		return done
	}
	kind, text, args := v.Kind, v.Text, slices.Clone(v.Args)
	for i, arg := range args {
		args[i] = r.value(arg)
	}
	if name := r.names[text]; name != "" && kind != tree.KindOp {
		text = name
	}
	if kind == tree.KindMember && r.heirs[text] && args[0].Is(tree.KindName) {
		kind, args = tree.KindName, nil // Which class or package holds it may have changed too.
	}
	r.done[v] = v
	if kind != v.Kind || text != v.Text || !slices.Equal(args, v.Args) {
		renamed := suite.NewValue(kind, text, args...)
		renamed.Plain, renamed.Shared, renamed.Module = v.Plain, v.Shared, v.Module
		r.done[v] = renamed
	}
	return r.done[v]
}
