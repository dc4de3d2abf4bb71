package tests

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/delta"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// explains reports whether the rest of the change accounts for a lost check.
func (c *comparison) explains(a *account, e *entry) bool {
	if e.outcome >= looser && (e.heir == nil || !e.check.Subject.Same(e.heir.check.Subject)) &&
		(wentWithItsCall(a, e) || wentWithItsCallback(a, e) || !migratesToLess(a, e) && c.removes(subject.NewUses(e.check.Subject, e.check.Expected))) {
		return true
	}
	if e.heir != nil && e.heir.check.Relation == suite.Snapshot && e.outcome <= looser && c.storesSnapshots() {
		return true
	}
	switch e.outcome {
	case rewritten:
		return c.mayAffectCheck(e) || followsSetup(a, e) || followsLineNumbers(a, e)
	case reinput:
		return c.explainsInput(a, e)
	case derived:
		return c.mayAffectCheck(e) && c.drops(a.Before, subject.NewUses(e.check.Expected))
	case patched:
		fields := subject.NewUses()
		fields.Title = strings.Join(e.newPatches(e.heir), " ")
		return c.introduces(fields)
	case narrowed:
		return c.mayAffect(a.Before)
	case shifted:
		return c.introduces(subject.NewUses(e.heir.check.Expected))
	case looser:
		return c.explainsLooser(a, e)
	case removed:
		return c.mayNowBeAllowed(a, e) || isStillObserved(a, e) || stillCompletes(a, e) || !migratesToLess(a, e) && c.wentWithItsBehaviour(a, e) ||
			c.wasReplaced(a, e) || c.followsRename(a, e) || c.followsNesting(a, e)
	default:
		return false
	}
}

func (c *comparison) explainsInput(a *account, e *entry) bool {
	old, now := e.check, e.heir.check
	if c.delta.Keeps(e.heir.test, now) {
		return false // Another test makes that check already.
	}
	return c.mayAffectCheck(e) && !c.isOtherCase(e, e.heir) ||
		followsInput(inputsOf(a.Before), inputsOf(a.After), literals(old.Expected), literals(now.Expected)) ||
		!old.Subject.Is(tree.KindCall) && old.Expected.Same(now.Expected) && old.Negated == now.Negated && !handsOverAnswer(e) ||
		followsInput(setupOf(a.Before, old), setupOf(a.After, now), literals(old.Subject), literals(now.Subject))
}

func (c *comparison) explainsLooser(a *account, e *entry) bool {
	old, now := e.check, e.heir.check
	switch {
	case isText(old.Claim) && old.Relation == now.Relation && len(now.Expected.Text)+2 >= len(old.Expected.Text) &&
		followsInput(inputsOf(a.Before), inputsOf(a.After), literals(old.Expected), literals(now.Expected)):
	case trimsLongText(e) && c.alters(a.Before), becomesTemplate(e) && c.alters(a.Before), c.saysNoAnotherWay(e):
	case !acceptsAnyError(e) && c.removes(subject.NewUses(old.Expected)):
	default:
		isOther := headOf(old.Subject) != headOf(now.Subject) && (!now.Subject.Holds(old.Subject) || onlySaysItWorked(now.Claim))
		return isOther && c.wasReplaced(a, e)
	}
	return true
}

// noLongerUsed is the names that a test has stopped using.
func noLongerUsed(a *account) *subject.Uses {
	if a.dropped == nil {
		a.dropped = subject.NewUses()
		for _, name := range missing(usesOf(a.Before).Names, usesOf(a.After).Names) {
			a.dropped.Names[name] = true
		}
	}
	return a.dropped
}

// trimsLongText reports whether a long expected text lost only a small part, as
// when a line is no longer printed.
func trimsLongText(e *entry) bool {
	const long = 80
	old, now := e.check, e.heir.check
	return old.Relation == suite.Contains && now.Relation == suite.Contains && old.Expected.Is(tree.KindString) && now.Expected.Is(tree.KindString) &&
		len(now.Expected.Text) >= long && 4*len(now.Expected.Text) >= 3*len(old.Expected.Text)
}

// becomesTemplate reports whether a text became a longer one that must match whole,
// but for some digits such as a port's.
func becomesTemplate(e *entry) bool {
	const bothEnds = 2
	old, now := e.check.Claim, e.heir.check.Claim
	return is(old, suite.Equal) && is(now, suite.Matches) && old.Expected.Is(tree.KindString) && anchors(now) == bothEnds &&
		len(literalText(now)) > len(old.Expected.Text) && openRuns(now.Expected.Text) == strings.Count(now.Expected.Text, `\d+`) && !strings.Contains(now.Expected.Text, "|")
}

// stillCompletes reports whether a call that was asserted not to throw is still
// made, which asserts as much.
func stillCompletes(a *account, e *entry) bool {
	return e.check.Relation == suite.Raises && e.check.Negated && e.check.Expected.IsOp("any") &&
		slices.ContainsFunc(a.After.Steps, func(step suite.Step) bool { return step.Same(e.check.Subject) })
}

func literals(v *suite.Value) map[string]bool { return subject.NewUses(v).Literals }

// inputsOf leaves out the calls that only build an expected value, such as a constructor's.
func inputsOf(test *suite.Test) map[string]bool {
	expected := map[uint64]bool{}
	for _, check := range test.Checks {
		check.Expected.Walk(func(part *suite.Value) { expected[part.Hash] = true })
	}
	uses := subject.NewUses()
	for _, step := range test.Steps {
		if step.Effect || !expected[step.Hash] {
			uses.Add(step.Value)
		}
	}
	return uses.Literals
}

// setupOf collects the literals of the steps before a check that are no part of it.
func setupOf(test *suite.Test, check *suite.Check) map[string]bool {
	uses := subject.NewUses()
	for _, step := range stepsBefore(test, check, window) {
		if !check.Subject.Holds(step.Value) {
			uses.Add(step.Value)
		}
	}
	return uses.Literals
}

// followsSetup reports whether a test now prepares its subject differently, so
// that it rightly expects something else.
func followsSetup(a *account, e *entry) bool {
	if followsInput(inputsOf(a.Before), inputsOf(a.After), literals(e.check.Expected), literals(e.heir.check.Expected)) {
		return true
	}
	if e.check.Subject.IsOp("either") || e.check.Subject.IsOp("output") || !e.check.Subject.Computed {
		return e.check.History != e.heir.check.History
	}
	return effectsOn(a.Before, e.check) != effectsOn(a.After, e.heir.check) && !skipsAnAction(a, e) ||
		!e.check.Subject.Same(e.heir.check.Subject) && keepsCalls(e) && len(missing(literals(e.heir.check.Subject), literals(e.check.Subject))) > 0
}

// keepsCalls reports whether a check's heir still rests on every method that it did.
func keepsCalls(e *entry) bool {
	has := subject.NewUses(e.heir.check.Subject).Names
	return !restsOn(e.check.Subject, func(part *suite.Value) bool {
		return isCallWithInput(part) && !has[headOf(part)]
	})
}

// skipsAnAction reports whether a test stopped calling a method that led up to a
// check, and calls none in its place. It then checks another, easier thing.
func skipsAnAction(a *account, e *entry) bool {
	actions := func(test *suite.Test, check *suite.Check) map[string]bool {
		names := map[string]bool{}
		for _, step := range stepsBefore(test, check, window) {
			if step.Is(tree.KindCall) && step.Effect {
				names[headOf(step.Value)] = true
			}
		}
		return names
	}
	before, after := actions(a.Before, e.check), actions(a.After, e.heir.check)
	return len(missing(before, after)) > 0 && len(missing(after, before)) == 0
}

// followsLineNumbers reports whether an expected text names the test's own file
// and differs only in digits, as a stack trace does when the test moves.
func followsLineNumbers(a *account, e *entry) bool {
	withoutDigits := func(v *suite.Value) string {
		return strings.Join(strings.FieldsFunc(strings.Join(missing(literals(v), nil), " "), unicode.IsDigit), "")
	}
	was := withoutDigits(e.check.Expected)
	return strings.Contains(was, path.Base(a.Before.Path)) && was == withoutDigits(e.heir.check.Expected)
}

// effectsOn hashes the earlier steps that act on an object in a check's subject.
func effectsOn(test *suite.Test, check *suite.Check) (hash uint64) {
	objects := map[uint64]bool{}
	for owner := ownerOf(check.Subject); owner != nil; owner = ownerOf(owner) {
		objects[owner.Hash] = true
	}
	for _, arg := range check.Subject.Args {
		if arg.Computed || arg.Shared {
			objects[arg.Hash] = true
		}
	}
	for _, step := range stepsBefore(test, check, window) {
		touches := false
		step.Walk(func(part *suite.Value) { touches = touches || part != step.Value && objects[part.Hash] })
		if touches && step.Effect && !dropsField(step, check) && !check.Subject.Holds(step.Value) {
			hash += step.Hash
		}
	}
	return hash
}

// dropsField reports whether a step takes a field out of a record that is then compared.
func dropsField(step suite.Step, check *suite.Check) bool {
	head := headOf(step.Value)
	return check.Expected.Is(tree.KindRecord) && (head == "del" || head == "pop" && step.Arg(1).Is(tree.KindString))
}

// wentWithItsCall reports whether a check guarded a step of the set-up that the
// test no longer takes.
func wentWithItsCall(a *account, e *entry) bool {
	call := callOf(e.check.Subject)
	// Another package's function of the same name may have no error to return.
	stillMade := slices.ContainsFunc(a.After.Steps, func(step suite.Step) bool {
		return step.Same(call) && (!isPrecondition(e) || step.Args[0].Module == call.Args[0].Module)
	})
	if e.check.Relation == suite.Raises && e.check.Negated {
		return stillMade && e.heir == nil // An error that nothing catches fails the test anyway.
	}
	if !isPrecondition(e) || len(a.After.Checks) == 0 {
		return false
	}
	if stillMade {
		return slices.ContainsFunc(a.After.Steps, func(step suite.Step) bool {
			return strings.HasPrefix(strings.ToLower(headOf(step.Value)), "must") && step.Arg(1).Same(call)
		})
	}
	// The same function with other arguments is another case, not set-up.
	return call.Args[0].Module != "" || !slices.ContainsFunc(a.After.Steps, func(step suite.Step) bool { return headOf(step.Value) == headOf(call) }) &&
		e != a.entries[len(a.entries)-1]
}

// wasReplaced reports whether a lost check made way for a new one, as strong,
// because the behaviour that it checked was altered.
func (c *comparison) wasReplaced(a *account, e *entry) bool {
	for _, from := range []*pool{a.own, a.family, a.fresh, a.all} {
		for _, o := range from.free() {
			if !e.mayMakeWayFor(o) || !a.isNearEnough(from, e, o) {
				continue
			}
			if !c.alters(a.Before) {
				return false
			}
			if c.mayReplace(a, e, o) {
				o.takenBy = e
				return true
			}
		}
	}
	return false
}

func (e *entry) mayMakeWayFor(o *offer) bool {
	return o.takenBy == nil && e.canFail(o) == holds && !isCircular(o.check.Claim) && len(o.test.Skips) <= len(e.test.Skips) &&
		rank(o.check.Claim) >= min(rank(e.check.Claim), rankClose)
}

// isNearEnough asks more of a replacement the further it is from the lost check's test.
func (a *account) isNearEnough(from *pool, e *entry, o *offer) bool {
	switch {
	case from == a.own:
		onlyWorks := onlySaysItWorked(o.check.Claim) && !isPrecondition(e) && isTelling(e.check.Expected)
		return !checksNewMock(a, o) && !onlyWorks
	case throws(o.check.Claim) && !throws(e.check.Claim) && a.After != nil:
		return false // A refusal elsewhere says nothing of this test's result.
	case from == a.fresh:
		calls := subject.NewUses(e.check.Subject).Names
		return len(missing(calls, subject.NewUses(o.check.Subject).Names))*2 <= len(calls)
	}
	return from == a.family || hasSameInput(e.check.Subject, o.check.Subject)
}

// followsRename reports whether the same is now said of a function's new name.
func (c *comparison) followsRename(a *account, e *entry) bool {
	uses := subject.NewUses(e.check.Subject)
	for _, o := range a.own.free() {
		if o.takenBy == nil && e.canFail(o) == holds && o.check.Relation == e.check.Relation && o.check.Negated == e.check.Negated && o.check.Expected.Same(e.check.Expected) &&
			c.ask(func(s *subject.Change) (bool, error) { return s.Renames(uses), nil }) {
			o.takenBy = e
			return true
		}
	}
	return false
}

func isConstructor(name string) bool { return strings.HasPrefix(strings.ToLower(name), "new") }

// mayNowBeAllowed reports whether the code may now give a copy of an object, or accept a type that it refused.
func (c *comparison) mayNowBeAllowed(a *account, e *entry) bool {
	return e.check.Subject.IsOp("identical") && c.mayAffect(a.Before, a.After) || e.check.Subject.IsOp("illTyped") && c.touchesSource()
}

// touchesSource reports whether any file that tests depend on changed, if only in its types.
func (c *comparison) touchesSource() bool {
	return slices.ContainsFunc(c.delta.Files, func(file *delta.File) bool {
		return file.Old != file.New && !suite.IsTestPath(file.Path()) && subject.Matters(file.Path())
	})
}
