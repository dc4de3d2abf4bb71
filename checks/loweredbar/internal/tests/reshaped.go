package tests

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// handsOverAnswer reports whether an input that held the expected text was cut
// down towards it, which leaves the code less to do.
func handsOverAnswer(e *entry) (found bool) {
	eachLeaf(e.check.Expected, func(answer *suite.Value) {
		found = found || answer.Is(tree.KindString) && !answer.IsZero() && cutsInputDownTo(answer.Text, e)
	})
	return found
}

func cutsInputDownTo(answer string, e *entry) bool {
	shortest := func(from, in *suite.Value) (length int) {
		for _, input := range missing(literals(from), literals(in)) {
			if strings.Contains(input, answer) && (length == 0 || len(input) < length) {
				length = len(input)
			}
		}
		return length
	}
	was, is := shortest(e.check.Subject, e.heir.check.Subject), shortest(e.heir.check.Subject, e.check.Subject)
	return 0 < is && is < was
}

// followsNesting reports whether the code moved a field to another place in its
// result, where the test now expects the same value.
func (c *comparison) followsNesting(a *account, e *entry) bool {
	result := baseOf(e.check.Subject, isCall)
	if result == nil || !is(e.check.Claim, suite.Equal) {
		return false
	}
	return slices.ContainsFunc(a.own.free(), func(o *offer) bool {
		return o.takenBy == nil && e.canFail(o) == holds && is(o.check.Claim, suite.Equal) &&
			result.Same(baseOf(o.check.Subject, isCall)) && o.check.Expected.Holds(e.check.Expected) &&
			(isTelling(e.check.Expected) || o.check.Expected.Field(headOf(e.check.Subject)) != nil)
	}) && c.mayAffect(a.Before, a.After)
}

// isZipped reports whether a view pairs a list's items with others, which ends
// at the shorter of the two and so passes on too few.
func isZipped(view, list *suite.Value) (found bool) {
	view.Walk(func(part *suite.Value) {
		found = found || part.IsOp("zip") && slices.ContainsFunc(part.Args, list.Same)
	})
	return found
}
