package tests

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// migratesToLess reports whether a test went over to new code with new checks, all
// of which say less than one that it lost. That the old code is gone is then no excuse.
func migratesToLess(a *account, e *entry) bool {
	if isPrecondition(e) || len(a.own.all) > window {
		return false
	}
	var weaker bool
	for _, o := range a.own.all {
		if o.takenBy != nil && (o.takenBy != e || e.outcome <= shifted) {
			continue
		}
		if deniesSomething(o.check.Claim) || e.canFail(o) == holds && !checksNewMock(a, o) && isAsStrong(o.check.Claim, e.check.Claim) {
			return false
		}
		weaker = true
	}
	return weaker
}

// deniesSomething reports whether a claim may say that what was removed is gone.
func deniesSomething(c suite.Claim) bool {
	return throws(c) && c.Expected != nil || c.Negated && !isExistence(c) || is(c, suite.Empty)
}

func isAsStrong(now, old suite.Claim) bool {
	needed := min(rank(old), rankClose)
	if is(old, suite.Equal, suite.Is) && old.Expected.Is(tree.KindBool) {
		needed = rankKind
	}
	return !isCircular(now) && !onlySaysItWorked(now) && (now.Relation == suite.Other || rank(now) >= needed)
}

func checksNewMock(a *account, o *offer) bool {
	return len(a.After.Mocks) > len(a.Before.Mocks) && slices.ContainsFunc(a.After.Mocks, func(mock suite.Mock) bool { return computes(o.check.Subject, mock) })
}

// wentWithItsCallback reports whether a check only said that a callback got no
// error, and the test now takes the result without one.
func wentWithItsCallback(a *account, e *entry) bool {
	return e.check.Subject.IsOp("argument") && e.check.Expected.IsZero() && is(e.check.Claim, suite.Equal) && len(a.After.Checks) > 0 &&
		!slices.ContainsFunc(a.After.Checks, func(check suite.Check) bool {
			return restsOn(check.Subject, func(part *suite.Value) bool { return part.IsOp("argument") })
		})
}
