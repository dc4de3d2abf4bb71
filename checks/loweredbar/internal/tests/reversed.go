package tests

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// When the code now fails where it worked, or the reverse, and a test says so,
// what was checked of the old outcome has nothing left to be about.

// wentWithItsOutcome reports whether a check was on a call whose error, result or
// status the same test now expects to be the opposite.
func (c *comparison) wentWithItsOutcome(a *account, e *entry) bool {
	if len(a.entries) > 4*window {
		return false
	}
	return slices.ContainsFunc(a.entries, func(verdict *entry) bool {
		if verdict.outcome != rewritten || verdict.check.History != e.check.History || !reverses(verdict.check.Claim, verdict.heir.check.Claim) {
			return false
		}
		call := baseOf(verdict.check.Subject, isCall)
		return call != nil && (restsOn(e.check.Subject, call.Same) || isWatching(e.check.Subject)) && c.mayAffectCheck(verdict)
	})
}

// reverses reports whether two claims about one value differ on whether a call worked.
func reverses(old, now suite.Claim) bool {
	const firstRefusal = 400
	if !old.Subject.Same(now.Subject) || old.Relation != suite.Equal || now.Relation != suite.Equal {
		return false
	}
	if old.Negated != now.Negated {
		return old.Expected.Is(tree.KindNil) && now.Expected.Is(tree.KindNil)
	}
	was, _ := old.Expected.Number()
	is, _ := now.Expected.Number()
	return isHTTPStatus(old) && !old.Negated && 0 < was && was < firstRefusal && is >= firstRefusal
}

// nowRaises reports whether the code now refuses a call that a checked result
// or state came from, and a new check says so.
func (c *comparison) nowRaises(a *account, e *entry) bool {
	if throws(e.check.Claim) || restsOn(e.check.Subject, isError) {
		return false
	}
	refuses := func(o *offer) bool {
		isNew := o.takenBy == nil || !throws(o.takenBy.check.Claim)
		namesError := o.check.Expected != nil || len(a.all.byOwner[suite.NewValue(tree.KindOp, "error", o.check.Subject).Hash]) > 0
		return isNew && throws(o.check.Claim) && namesError && e.canFail(o) == holds &&
			len(o.test.Skips) <= len(e.test.Skips) && len(o.test.Mocks) <= len(e.test.Mocks) && addsNoSetup(o, e.test)
	}
	isRefused := func(v *suite.Value) bool {
		return isCall(v) && slices.ContainsFunc(free(a.all.bySubject, v.Hash), refuses)
	}
	return (restsOn(e.check.Subject, isRefused) || isRefused(lastActionOn(e))) && c.mayAffect(a.Before)
}

// lastActionOn returns the last step before a check, if it is a method of an object that the check reads.
func lastActionOn(e *entry) *suite.Value {
	for _, step := range slices.Backward(stepsBefore(e.test, e.check, window)) {
		if !step.Effect {
			continue
		}
		if object := ownerOf(step.Value); object != nil && restsOn(e.check.Subject, object.Same) {
			return step.Value
		}
		break
	}
	return nil
}

// nowSucceeds reports whether the code now accepts the call whose error was
// checked, and a new check says what it gives.
func (c *comparison) nowSucceeds(a *account, e *entry) bool {
	call := e.check.Subject
	if failure := baseOf(call, isError); failure != nil {
		call = failure.Arg(0)
	} else if !throws(e.check.Claim) {
		return false
	}
	if call == nil {
		return false
	}
	gives := func(o *offer) bool {
		isNew := o.takenBy == nil || o.takenBy.check.Hash() != o.check.Hash()
		return isNew && !throws(o.check.Claim) && rank(o.check.Claim) >= rankClose && e.canFail(o) == holds && len(o.test.Skips) <= len(e.test.Skips) &&
			!restsOn(o.check.Subject, isError)
	}
	// Within the test, the call may also be spelled another way.
	respelled := slices.DeleteFunc(slices.Clone(a.own.all[:min(len(a.own.all), window)]), func(o *offer) bool {
		now := o.check.Subject
		return !isCall(now) || headOf(now) != headOf(call) || len(missing(literals(call), literals(now)))+len(missing(literals(now), literals(call))) > 0
	})
	return slices.ContainsFunc(slices.Concat(free(a.all.bySubject, call.Hash), free(a.all.byOwner, call.Hash), respelled), gives) && c.mayAffect(a.Before)
}

// nowReturnsError is nowRaises for a language that returns its errors.
func (c *comparison) nowReturnsError(a *account, e *entry) bool {
	call := baseOf(e.check.Subject, isCall)
	if call == nil || isReturnedError(e.check.Claim) {
		return false
	}
	return slices.ContainsFunc(free(a.all.byOwner, call.Hash), func(o *offer) bool {
		wasFine := o.takenBy == nil || isPrecondition(o.takenBy) && o.takenBy.outcome != holds
		return wasFine && isReturnedError(o.check.Claim) && e.canFail(o) == holds && len(o.test.Skips) <= len(e.test.Skips) && addsNoSetup(o, e.test)
	}) && c.mayAffect(a.Before)
}

// isReturnedError reports whether a claim says that a later result of a call is an error.
func isReturnedError(c suite.Claim) bool {
	result := c.Subject
	if result.IsOp("message") {
		result = result.Arg(0)
	}
	isLater := result.Is(tree.KindIndex) && callOf(result) != nil && result.Args[1].Is(tree.KindNumber) && !result.Args[1].IsZero()
	return isLater && (is(c, suite.Is, suite.IsType) || c.Subject.IsOp("message") && !c.Negated || c.Negated && c.Relation == suite.Equal && c.Expected.Is(tree.KindNil))
}

func isError(v *suite.Value) bool { return v.IsOp("error") }

// addsNoSetup reports whether all that prepares an offer's call was done by an old test too.
func addsNoSetup(o *offer, old *suite.Test) bool {
	return !slices.ContainsFunc(stepsBefore(o.test, o.check, window), func(step suite.Step) bool {
		return step.Effect && !slices.ContainsFunc(old.Steps, func(other suite.Step) bool { return other.Same(step.Value) })
	})
}

// wentWithRefusedCall reports whether a check was on the result of a call that is
// now refused, or came straight after such a check and saw the call's side effect.
func (c *comparison) wentWithRefusedCall(a *account, e *entry) bool {
	if c.nowRaises(a, e) || c.nowReturnsError(a, e) {
		return true
	}
	return e.previous != nil && !takesInput(e.check.Subject) && e.previous.check.History == e.check.History && c.nowRaises(a, e.previous)
}
