package tests

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// judge reports what one test of the base lost, unless the change explains it.
func (c *comparison) judge(a *account) {
	if a.After != nil && (!a.After.Runs() || len(a.After.Skips) > len(a.Before.Skips)) {
		return // judgeMarkers reports it.
	}
	for _, e := range a.entries {
		c.weighExpected(e)
	}
	lost := slices.DeleteFunc(slices.Clone(a.entries), func(e *entry) bool { return e.outcome == holds || startedSuite(a, e) || isNowRefused(a, e) })
	switch {
	case a.After == nil:
		c.judgeGone(a, lost)
	case len(a.entries) == 0 && len(a.After.Steps)+len(a.After.Checks) == 0:
		// A test with no assertion still checks that its calls do not fail.
		if a.After.Name == a.Before.Name && !a.After.Row && !c.stepsSurvive(a.Before) && !c.removes(usesOf(a.Before)) {
			c.report(weakenedRule, a.After, a.Before.Place, a.After.Place, fmt.Sprintf("%q no longer runs any code.", a.After.Name))
		}
	case c.judgeExit(a, lost), c.judgeShadowed(a, lost), c.judgeUnmarked(a, lost):
	case a.Before.Name != a.After.Name && len(lost) > 0 && len(a.After.Checks) > 0 && !slices.ContainsFunc(a.entries, func(e *entry) bool { return e.heir != nil || e.outcome == holds }):
		c.judgeGone(a, lost) // The two tests only looked alike.
	case a.Before.Row && len(lost) > 0 && lost[0].outcome == reinput &&
		squeeze(c.cut(c.input.Change.Before, a.Before.Place)) != squeeze(c.cut(c.input.Change.After, a.After.Place)):
		if !c.explains(a, lost[0]) {
			c.judgeGone(a, lost)
		}
	default:
		for _, e := range lost {
			if !c.explains(a, e) && !c.wasReworked(a, e) {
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
	lost = withoutSharedHooks(a, lost)
	uses := usesOf(a.Before)
	uses.Title += " " + c.cut(c.input.Change.Before, a.Before.Place)
	deletedWithFile := c.ask(func(s *subject.Change) (bool, error) { return s.DeletesSubjectOf(a.Before.Path, uses), nil })
	declared, isDeclared := c.declarationOf(a.Before)
	// A line that stands as it did may belong to a base class, which others still use.
	isRewritten := isDeclared && !c.isComment(declared) && !c.baseHolds(declared.Path, c.cut(c.input.Change.After, declared))
	if !isRewritten && (deletedWithFile || c.removes(uses)) {
		return
	}
	switch place, found := c.remains(a.Before); {
	case !found && isDeclared && (isRewritten || c.isComment(declared)):
		c.reportUnfound(a.Before, declared)
	case (!found || a.Before.Row) && (c.drops(a.Before, uses) || c.narrows(a.Before, uses, lost...)):
	case found && a.Before.Row && slices.ContainsFunc(a.family.free(), func(o *offer) bool { return o.test.Row }) && !c.isComment(place):
		// The row is still there, and the test around it was reworked.
	case found:
		c.reportUnfound(a.Before, place)
	case len(lost) > 0 && !slices.ContainsFunc(lost, func(e *entry) bool { return !c.wentWithRefusedCall(a, e) }):
	case len(lost) > 0 && !slices.ContainsFunc(lost, func(e *entry) bool { return !isPrecondition(e) && !c.wasReplaced(a, e) }) && c.alters(a.Before):
	case isDeclared:
		c.reportUnfound(a.Before, declared)
	default:
		c.reportGone(a, lost)
	}
}

// judgeShadowed reports a test whose name a later one in its file has taken.
func (c *comparison) judgeShadowed(a *account, lost []*entry) bool {
	if len(lost) == 0 || a.Before.Row || a.Before.Name != a.After.Name {
		return false
	}
	text := c.cut(c.input.Change.Before, a.Before.Place)
	at := bytes.Index(c.text(c.input.Change.After, a.After.Path), []byte(text))
	if text == "" || at < 0 || at+len(text) > int(a.After.Start) || text == c.cut(c.input.Change.After, a.After.Place) {
		return false
	}
	c.reportMarker(a.After, a.After.Place, "is declared again, so the first test of that name no longer runs")
	return true
}

// isNowRefused reports whether a test has stopped expecting a call of a strict
// mock, which now fails if the call comes.
func isNowRefused(a *account, e *entry) bool {
	isStrict := func(part *suite.Value) bool { return part.IsOp(suite.StrictMock) }
	return a.After != nil && len(a.After.Checks) > 0 && restsOn(e.check.Subject, isStrict) &&
		(e.heir == nil || headOf(e.heir.check.Subject.Arg(0)) != headOf(e.check.Subject.Arg(0)))
}

// startedSuite reports whether a check only started other tests, and went with its
// test or made way for other code.
func startedSuite(a *account, e *entry) bool {
	return e.check.Subject.IsOp(suite.StartsOthers) && e.outcome == removed && (a.After == nil || a.After.Exit == nil && len(a.After.Checks) > 0)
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
func isPrecondition(e *entry) bool { return onlySaysItWorked(e.check.Claim) }

func onlySaysItWorked(claim suite.Claim) bool {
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
