package tests

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// mayAffectCheck reports whether the change to the code can alter what one check sees.
func (c *comparison) mayAffectCheck(e *entry) bool {
	uses := usesOf(leadingTo(e.test, e.check), leadingTo(e.heir.test, e.heir.check))
	return c.ask(func(s *subject.Change) (bool, error) { return s.MayAffect(c.ctx, uses) })
}

// leadingTo is a test without the checks, and their calls, that have nothing in
// common with one that brings its own input.
func leadingTo(test *suite.Test, check *suite.Check) *suite.Test {
	if !takesInput(check.Subject) || len(test.Checks) > window {
		return test
	}
	own := ingredients(check.Subject)
	apart := map[uint64]bool{}
	part := *test
	part.Checks = slices.DeleteFunc(slices.Clone(test.Checks), func(other suite.Check) bool {
		theirs := ingredients(other.Subject)
		for hash := range theirs {
			if own[hash] {
				return false
			}
		}
		if call := baseOf(other.Subject, isCall); call != nil {
			apart[call.Hash] = true
		}
		return true
	})
	part.Steps = slices.DeleteFunc(slices.Clone(test.Steps), func(step suite.Step) bool { return !step.Effect && apart[step.Hash] })
	return &part
}

// ingredients are the calls, objects and texts that a value is made from.
func ingredients(v *suite.Value) map[uint64]bool {
	found := map[uint64]bool{}
	v.Walk(func(part *suite.Value) {
		if part.Is(tree.KindCall) || part.Is(tree.KindString) || part.Shared || part.Is(tree.KindName) && part.Module == "" {
			found[part.Hash] = true
		}
	})
	return found
}
