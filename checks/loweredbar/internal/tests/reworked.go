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
	case removed:
		return c.wentWithRefusedCall(a, e) || c.nowSucceeds(a, e) || c.warnedOfRemovedCode(a, e) || c.swapsHelper(a, e)
	default:
		return false
	}
}

// nowRaises reports whether the code now refuses the very call whose result was
// checked, and a new check says so. There is then no result left to check.
func (c *comparison) nowRaises(a *account, e *entry) bool {
	if throws(e.check.Claim) || restsOn(e.check.Subject, func(part *suite.Value) bool { return part.IsOp("error") }) {
		return false
	}
	call := baseOf(e.check.Subject, func(part *suite.Value) bool { return part.Is(tree.KindCall) })
	if call == nil {
		return false
	}
	refuses := func(o *offer) bool {
		isNew := o.takenBy == nil || !throws(o.takenBy.check.Claim)
		return isNew && throws(o.check.Claim) && o.check.Expected != nil && e.canFail(o) == holds &&
			len(o.test.Skips) <= len(e.test.Skips) && len(o.test.Mocks) <= len(e.test.Mocks) && addsNoSetup(o, e.test)
	}
	return slices.ContainsFunc(free(a.all.bySubject, call.Hash), refuses) && c.mayAffect(a.Before)
}

// nowSucceeds reports whether the code now accepts the very call whose error was
// checked, and a new check says what it gives.
func (c *comparison) nowSucceeds(a *account, e *entry) bool {
	call := e.check.Subject
	if failure := baseOf(call, func(part *suite.Value) bool { return part.IsOp("error") }); failure != nil {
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
			!restsOn(o.check.Subject, func(part *suite.Value) bool { return part.IsOp("error") })
	}
	return slices.ContainsFunc(slices.Concat(free(a.all.bySubject, call.Hash), free(a.all.byOwner, call.Hash)), gives) && c.mayAffect(a.Before)
}

// addsNoSetup reports whether all that prepares an offer's call was done by an old test too.
func addsNoSetup(o *offer, old *suite.Test) bool {
	return !slices.ContainsFunc(o.test.Steps[max(0, o.check.After-window):o.check.After], func(step suite.Step) bool {
		return step.Effect && !slices.ContainsFunc(old.Steps, func(other suite.Step) bool { return other.Same(step.Value) })
	})
}

// wentWithRefusedCall reports whether a check was on the result of a call that is
// now refused, or came straight after such a check and saw the call's side effect.
func (c *comparison) wentWithRefusedCall(a *account, e *entry) bool {
	if c.nowRaises(a, e) {
		return true
	}
	return e.previous != nil && !takesInput(e.check.Subject) && e.previous.check.History == e.check.History && c.nowRaises(a, e.previous)
}

// takesInput reports whether a value comes from a call with arguments, and so is a case of its own.
func takesInput(v *suite.Value) bool {
	return restsOn(v, func(part *suite.Value) bool { return part.Is(tree.KindCall) && len(part.Args) > 1 })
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
