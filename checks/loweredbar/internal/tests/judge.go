package tests

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// judge reports what one test of the base lost, unless the change explains it.
func (c *comparison) judge(a *account) {
	if a.After != nil && (!a.After.Runs() || len(a.After.Skips) > len(a.Before.Skips)) {
		return // judgeMarkers reports it.
	}
	lost := slices.DeleteFunc(slices.Clone(a.entries), func(e *entry) bool { return e.outcome == holds })
	switch {
	case a.After == nil:
		c.judgeGone(a, lost)
	case c.judgeExit(a, lost):
	case a.Before.Name != a.After.Name && len(lost) > 0 && len(a.After.Checks) > 0 && !slices.ContainsFunc(a.entries, func(e *entry) bool { return e.heir != nil || e.outcome == holds }):
		c.judgeGone(a, lost) // The two tests only looked alike.
	case a.Before.Row && len(lost) > 0 && lost[0].outcome == reinput &&
		squeeze(c.cut(c.input.Change.Before, a.Before.Place)) != squeeze(c.cut(c.input.Change.After, a.After.Place)):
		if !c.explains(a, lost[0]) {
			c.judgeGone(a, lost)
		}
	default:
		for _, e := range lost {
			if !c.explains(a, e) {
				c.reportWeakened(a, e)
			}
		}
		c.judgeMocks(a)
	}
}

func (c *comparison) judgeGone(a *account, lost []*entry) {
	if len(a.entries) > 0 && !slices.ContainsFunc(lost, func(e *entry) bool { return !isPrecondition(e) || len(lost) == len(a.entries) }) {
		return
	}
	if len(a.entries) == 0 && c.stepsSurvive(a.Before) {
		return
	}
	uses := usesOf(a.Before)
	uses.Title += " " + c.cut(c.input.Change.Before, a.Before.Place)
	deletedWithFile := c.ask(func(s *subject.Change) (bool, error) { return s.DeletesFileOf(a.Before.Path), nil })
	if deletedWithFile || c.removes(uses) {
		return
	}
	switch place, found := c.remains(a.Before); {
	case (!found || a.Before.Row) && c.drops(uses):
	case found && a.Before.Row && slices.ContainsFunc(a.family.free(), func(o *offer) bool { return o.test.Row }) && !c.isComment(place):
		// The row is still there, and the test around it was reworked.
	case found:
		c.reportUnfound(a.Before, place)
	case len(lost) > 0 && !slices.ContainsFunc(lost, func(e *entry) bool { return !isPrecondition(e) && !c.wasReplaced(a, e) }) && c.alters(a.Before):
	default:
		c.reportDeleted(a.Before)
	}
}

// stepsSurvive reports whether a test that asserted nothing has nothing to
// lose, or its last call is still made by a changed test.
func (c *comparison) stepsSurvive(test *suite.Test) bool {
	if len(test.Steps) == 0 {
		return true
	}
	if c.steps == nil {
		c.steps = map[uint64]bool{}
		for _, edit := range c.delta.Edits {
			if edit.After != nil && edit.After.Runs() {
				for _, step := range edit.After.Steps {
					c.steps[step.Hash] = true
				}
			}
		}
	}
	return c.steps[test.Steps[len(test.Steps)-1].Hash]
}

// isPrecondition reports whether a check only says that a call worked.
func isPrecondition(e *entry) bool {
	claim := e.check.Claim
	noError := claim.Relation == suite.Equal && claim.Expected.Is(tree.KindNil) && !claim.Negated
	return (noError || isExistence(claim) && claim.Negated && claim.Subject.Is(tree.KindCall) && isConstructor(headOf(claim.Subject))) && callOf(claim.Subject) != nil
}

// callOf returns the call that a value is a result of, or nil.
func callOf(v *suite.Value) *suite.Value {
	if v.Is(tree.KindIndex) {
		v = v.Args[0]
	}
	if v.Is(tree.KindCall) {
		return v
	}
	return nil
}

// judgeExit reports a test that lost its checks to a return before them.
func (c *comparison) judgeExit(a *account, lost []*entry) bool {
	if len(lost) == 0 {
		return false
	}
	exit := a.After.Exit
	if a.Before.Exit != nil {
		exit = nil
	}
	if heir := lost[0].heir; lost[0].outcome == guarded {
		if at := slices.IndexFunc(heir.check.Guards, func(g suite.Guard) bool { return g.Exit }); at >= 0 {
			exit = &heir.check.Guards[at].Place
		}
	}
	if exit == nil || slices.ContainsFunc(a.entries, func(e *entry) bool {
		return e.outcome == holds && e.heir != nil && e.heir.test == a.After && !isPrecondition(e)
	}) {
		return false
	}
	c.reportMarker(a.After, *exit, "may return before it checks anything")
	return true
}

// explains reports whether the rest of the change accounts for a lost check.
func (c *comparison) explains(a *account, e *entry) bool {
	uses := subject.NewUses(e.check.Subject, e.check.Expected)
	if e.outcome >= looser && (e.heir == nil || !e.check.Subject.Same(e.heir.check.Subject)) && (wentWithItsCall(a, e) || c.removes(uses)) {
		return true
	}
	if e.heir != nil && e.heir.check.Relation == suite.Snapshot && e.outcome <= looser && c.storesSnapshots() {
		return true
	}
	switch e.outcome {
	case rewritten:
		return c.mayAffect(a.Before, a.After) || followsSetup(a, e) || followsLineNumbers(a, e)
	case reinput:
		return c.mayAffect(a.Before, a.After) || followsInput(inputsOf(a.Before), inputsOf(a.After), literals(e.check.Expected), literals(e.heir.check.Expected)) ||
			!e.check.Subject.Is(tree.KindCall) && e.check.Expected.Same(e.heir.check.Expected) ||
			followsInput(setupOf(a.Before, e.check), setupOf(a.After, e.heir.check), literals(e.check.Subject), literals(e.heir.check.Subject))
	case shifted:
		return c.introduces(subject.NewUses(e.heir.check.Expected))
	case looser:
		if old, now := e.check, e.heir.check; isText(old.Claim) && old.Relation == now.Relation && len(now.Expected.Text)+2 >= len(old.Expected.Text) &&
			followsInput(inputsOf(a.Before), inputsOf(a.After), literals(old.Expected), literals(now.Expected)) {
			return true
		}
		return c.removes(subject.NewUses(e.check.Expected)) || headOf(e.check.Subject) != headOf(e.heir.check.Subject) &&
			!e.heir.check.Subject.Holds(e.check.Subject) && c.wasReplaced(a, e)
	case removed:
		uses.Title = c.cut(c.input.Change.Before, e.check.Site)
		return isStillObserved(a, e) || c.drops(uses) || c.wasReplaced(a, e) || c.followsRename(a, e)
	default:
		return false
	}
}

func literals(v *suite.Value) map[string]bool { return subject.NewUses(v).Literals }

func inputsOf(test *suite.Test) map[string]bool {
	uses := subject.NewUses()
	for _, step := range test.Steps {
		uses.Add(step.Value)
	}
	return uses.Literals
}

// setupOf collects the literals of the steps before a check that are no part of it.
func setupOf(test *suite.Test, check *suite.Check) map[string]bool {
	uses := subject.NewUses()
	for _, step := range test.Steps[max(0, check.After-window):check.After] {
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
	return effectsOn(a.Before, e.check) != effectsOn(a.After, e.heir.check) ||
		!e.check.Subject.Same(e.heir.check.Subject) && len(missing(literals(e.heir.check.Subject), literals(e.check.Subject))) > 0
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
	for _, step := range test.Steps[max(0, check.After-window):check.After] {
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
	stillMade := slices.ContainsFunc(a.After.Steps, func(step suite.Step) bool { return step.Same(call) })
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
	calls := subject.NewUses(e.check.Subject).Names
	for _, from := range []*pool{a.own, a.family, a.fresh} {
		for _, o := range from.free() {
			if o.takenBy != nil || e.canFail(o) != holds || isCircular(o.check.Claim) || len(o.test.Skips) > len(e.test.Skips) ||
				rank(o.check.Claim) < min(rank(e.check.Claim), rankClose) {
				continue
			}
			if from == a.fresh && len(missing(calls, subject.NewUses(o.check.Subject).Names))*2 > len(calls) {
				continue
			}
			if !c.alters(a.Before) {
				return false
			}
			o.takenBy = e
			return true
		}
	}
	return false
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

// judgeMocks reports a new stand-in for the very thing that a test checks.
func (c *comparison) judgeMocks(a *account) {
	for _, mock := range a.After.Mocks {
		isOld := slices.ContainsFunc(a.Before.Mocks, func(old suite.Mock) bool {
			return old.Name == mock.Name && mock.Name != "" || old.Name == "" && old.Module != "" && sameModule(old.Module, mock.Module)
		})
		if isOld {
			continue
		}
		for _, e := range a.entries {
			if e.heir != nil && e.heir.test == a.After && computes(e.heir.check.Subject, mock) && computes(e.check.Subject, mock) {
				c.reportMock(a, e, mock)
				break
			}
		}
	}
}

func sameModule(a, b string) bool {
	return subject.Stem(strings.ReplaceAll(path.Base(a), ".", "_")) == subject.Stem(strings.ReplaceAll(path.Base(b), ".", "_"))
}

// computes reports whether a subject is the result of a mocked function.
func computes(v *suite.Value, mock suite.Mock) bool {
	for ; v != nil; v = ownerOf(v) {
		if !v.Is(tree.KindCall) {
			continue
		}
		callee := v.Args[0]
		if mock.Name != "" && callee.Text == mock.Name || mock.Name == "" && callee.Module != "" && sameModule(callee.Module, mock.Module) {
			return true
		}
	}
	return false
}

func isConstructor(name string) bool { return strings.HasPrefix(strings.ToLower(name), "new") }
