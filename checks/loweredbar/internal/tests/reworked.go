package tests

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// wasReworked reports whether a check went, or took another form, in one of the
// ways that upkeep of a suite brings about.
func (c *comparison) wasReworked(a *account, e *entry) bool {
	switch e.outcome {
	case reinput:
		return tunesTimeout(e)
	case rewritten:
		return editsBothAlike(a, e)
	case looser:
		return seedsItsList(e) || goesThroughCaller(a, e) || nowEqualsWhole(a, e) || expectsAsMuch(a, e) && c.mayAffectCheck(e)
	case guarded:
		return repeatsSkip(a, e) || c.wentWithItsOutcome(a, e)
	case removed:
		return c.wentWithRefusedCall(a, e) || c.nowSucceeds(a, e) || c.wentWithItsOutcome(a, e) || c.warnedOfRemovedCode(a, e) || c.swapsHelper(a, e) ||
			goesThroughCaller(a, e) || swapsTripwire(a, e) || nowEqualsWhole(a, e)
	default:
		return false
	}
}

// editsBothAlike reports whether one and the same edit was made to a text that a
// test puts in and to the text that it expects.
func editsBothAlike(a *account, e *entry) bool {
	old, now := e.check.Expected, e.heir.check.Expected
	if !old.Is(tree.KindString) || !now.Is(tree.KindString) || old.Same(now) {
		return false
	}
	was, is := inputsOf(a.Before), inputsOf(a.After)
	lost, gained := missing(was, is), missing(is, was)
	return len(lost) == 1 && len(gained) == 1 && editOf(lost[0], gained[0]) == editOf(old.Text, now.Text)
}

// editOf returns what is left of two texts without the start and the end that they share.
func editOf(old, now string) [2]string {
	for old != "" && now != "" && old[0] == now[0] {
		old, now = old[1:], now[1:]
	}
	for old != "" && now != "" && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	return [2]string{old, now}
}

// seedsItsList reports whether a list that a test's callbacks fill only starts with
// other items. They must still add to it for the check to pass.
func seedsItsList(e *entry) bool {
	old, now := e.check, e.heir.check
	return old.Subject.Is(tree.KindList) && now.Subject.Is(tree.KindList) && is(old.Claim, suite.Equal) && compareClaims(old.Claim, now.Claim) == holds &&
		now.Expected.Is(tree.KindList) && len(now.Subject.Args) <= len(now.Expected.Args) &&
		!slices.ContainsFunc(now.Subject.Args, func(item *suite.Value) bool { return item.Computed || now.Expected.Holds(item) })
}

// repeatsSkip reports whether the conditions around a check fail only where its
// test was skipped anyway, as when a type checker needs to be told.
func repeatsSkip(a *account, e *entry) bool {
	old, now := e.check, e.heir.check
	open := slices.DeleteFunc(slices.Clone(now.Guards), func(guard suite.Guard) bool {
		return slices.ContainsFunc(reasons(a.Before.Skips), func(reason *suite.Value) bool { return areOpposite(reason, guard.When) })
	})
	return old.Hash() == now.Hash() && len(open) < len(now.Guards) && conditions(open) <= conditions(old.Guards)
}

// swapsTripwire reports whether a callback that fails the test when it is called
// took the place of a check that a mock saw nothing, or the reverse.
func swapsTripwire(a *account, e *entry) bool {
	for _, o := range a.own.free() {
		old, now := e.check.Claim, o.check.Claim
		if o.takenBy == nil && e.canFail(o) == holds && (old.Subject.IsOp("reached") && saysNotCalled(now) || now.Subject.IsOp("reached") && saysNotCalled(old)) {
			o.takenBy = e
			return true
		}
	}
	return false
}

func saysNotCalled(c suite.Claim) bool {
	isNone := is(c, suite.Empty) || is(c, suite.Equal) && c.Expected.IsZero() || c.Relation == suite.Truthy && c.Negated
	return isNone && (isSpying(c.Subject) || c.Subject.IsOp("either"))
}

// takesInput reports whether a value comes from a call with arguments, and so is a case of its own.
func takesInput(v *suite.Value) bool {
	return restsOn(v, isCallWithInput)
}

func isWarning(v *suite.Value) bool {
	return restsOn(v, func(part *suite.Value) bool { return part.IsOp("warnings") })
}

// warnedOfRemovedCode reports whether a warning was expected of a block that the
// test no longer runs, because the change removes what the block used.
func (c *comparison) warnedOfRemovedCode(a *account, e *entry) bool {
	if !isWarning(e.check.Subject) || slices.ContainsFunc(a.After.Steps, func(step suite.Step) bool { return e.check.Subject.Holds(step.Value) }) {
		return false
	}
	return c.removes(noLongerUsed(a))
}

// calleeOfCall matches what stands before the arguments of a call.
var calleeOfCall = regexp.MustCompile(`[\w.:]+\(`)

// swapsHelper reports whether an assertion that compares one helper's results for
// two values now compares a library function's results for the same two.
func (c *comparison) swapsHelper(a *account, e *entry) bool {
	relates := func(claim suite.Claim) bool {
		return claim.Subject.Is(tree.KindCall) && claim.Expected.Is(tree.KindCall) && claim.Subject.Args[0].Same(claim.Expected.Args[0])
	}
	if !relates(e.check.Claim) {
		return false
	}
	was := c.cut(c.input.Change.Before, e.check.Place)
	for _, o := range a.own.free() {
		if o.takenBy != nil || !e.isOfSameKind(o) || e.canFail(o) != holds || !relates(o.check.Claim) || o.check.Subject.Same(o.check.Expected) ||
			distorts(o.check.Subject) || o.check.Strictness < e.check.Strictness {
			continue
		}
		helper, library := swappedCallee(was, c.cut(c.input.Change.After, o.check.Place))
		// The evaluator follows a helper, so the subject is not a call of that name.
		if helper != "" && !strings.HasSuffix(helper, headOf(e.check.Subject)) && strings.Contains(strings.ToLower(library), strings.ToLower(helper)) {
			o.takenBy = e
			return true
		}
	}
	return false
}

// swappedCallee returns the two functions of assertions that differ in nothing else.
func swappedCallee(was, now string) (from, to string) {
	before, after := calleeOfCall.FindAllString(was, -1), calleeOfCall.FindAllString(now, -1)
	for i := range min(len(before), len(after)) {
		if before[i] != after[i] && squeeze(strings.ReplaceAll(was, before[i], after[i])) == squeeze(now) {
			return strings.TrimSuffix(before[i], "("), strings.TrimSuffix(after[i], "(")
		}
	}
	return "", ""
}

// tunesTimeout reports whether a call must still time out, and differs only in
// how long it waits.
func tunesTimeout(e *entry) bool {
	old, now := e.check, e.heir.check
	mustTimeOut := slices.ContainsFunc(e.test.Checks, func(check suite.Check) bool {
		return throws(check.Claim) && check.Expected != nil && namesTimeout(check.Expected.Text) && old.Subject.Holds(check.Subject)
	})
	return mustTimeOut && old.Expected.Same(now.Expected) && differsInWaits(old.Subject, now.Subject, false)
}

func namesTimeout(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "timeout") || strings.Contains(name, "deadline")
}

// differsInWaits reports whether two values are equal but for positive numbers
// under a name that speaks of a time-out.
func differsInWaits(old, now *suite.Value, isWait bool) bool {
	if old.Same(now) {
		return true
	}
	if was, isNumber := old.Number(); isNumber {
		is, _ := now.Number()
		return isWait && was > 0 && is > 0
	}
	if old.Kind != now.Kind || old.Text != now.Text || len(old.Args) != len(now.Args) {
		return false
	}
	named := (old.Is(tree.KindPair) || old.Is(tree.KindCall)) && namesTimeout(headOf(old.Args[0]))
	for i, arg := range old.Args {
		if !differsInWaits(arg, now.Args[i], isWait || named && i > 0) {
			return false
		}
	}
	return true
}
