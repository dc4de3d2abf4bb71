package tests

import (
	"maps"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// drops reports whether code that a test reaches lost a literal or a word in uses.
func (c *comparison) drops(test *suite.Test, uses *subject.Uses) bool {
	return c.ask(func(s *subject.Change) (bool, error) { return s.Drops(uses), nil }) && c.mayAffect(test)
}

// narrows reports whether some checks may have gone with a branch of the code.
func (c *comparison) narrows(test *suite.Test, uses *subject.Uses, lost ...*entry) bool {
	return c.ask(func(s *subject.Change) (bool, error) { return s.Narrows(uses), nil }) && !slices.ContainsFunc(lost, c.keepsBranchFor) && c.mayAffect(test)
}

// isRetained reports whether the changed code still spells out what a check expected.
func (c *comparison) isRetained(e *entry) bool {
	return c.ask(func(s *subject.Change) (bool, error) { return s.Retains(e.check.Expected), nil })
}

// keepsBranchFor reports whether the changed code still has a word that a check passes to it.
func (c *comparison) keepsBranchFor(e *entry) bool {
	return c.isRetained(e) || c.ask(func(s *subject.Change) (bool, error) { return s.StillTestsFor(literals(e.check.Subject)), nil })
}

// wentWithItsBehaviour reports whether the code lost what a removed check was about.
// What the test still says elsewhere, such as the call's input, is no evidence of that.
func (c *comparison) wentWithItsBehaviour(a *account, e *entry) bool {
	uses, kept := subject.NewUses(e.check.Subject, e.check.Expected), usesOf(a.After)
	if c.narrows(a.Before, uses, e) {
		return true
	}
	own := subject.NewUses(e.check.Expected)
	for _, name := range missing(uses.Names, kept.Names) {
		own.Names[name] = true
	}
	own.Names[headOf(e.check.Subject)] = true
	texts := strings.Join(slices.Collect(maps.Keys(kept.Literals)), "\x00")
	for literal := range uses.Literals {
		if !kept.Literals[literal] && (len(literal) < 3 || !strings.Contains(texts, literal)) {
			own.Literals[literal] = true
		}
	}
	stillSaid := subject.Words(c.cut(c.input.Change.After, a.After.Place))
	own.Title = strings.Join(slices.DeleteFunc(subject.Words(c.cut(c.input.Change.Before, e.check.Site)), func(word string) bool {
		return slices.Contains(stillSaid, word)
	}), " ")
	return c.drops(a.Before, own)
}

// isOtherCase reports whether a check of the same function has neither the input
// nor the result of a lost one, and the code's change does not account for either.
func (c *comparison) isOtherCase(e *entry, o *offer) bool {
	old, now := e.check, o.check
	if headOf(old.Subject) != headOf(now.Subject) || !changesInput(old.Subject, now.Subject) || !isData(old.Expected) && old.Relation != suite.Truthy ||
		compareClaims(old.Claim, now.Claim) == holds {
		return false
	}
	was, is := subject.NewUses(old.Subject, old.Expected), subject.NewUses(now.Subject, now.Expected)
	gone := subject.NewUses()
	for _, literal := range missing(was.Literals, is.Literals) {
		gone.Literals[literal] = true
	}
	isYesOrNo := old.Relation == suite.Truthy || old.Negated && old.Expected.Is(tree.KindNil) || old.Expected.Is(tree.KindBool)
	return (isYesOrNo || c.isRetained(e)) && !c.drops(e.test, gone) &&
		!sharesText(missing(literals(old.Subject), literals(now.Subject)), missing(literals(now.Subject), literals(old.Subject)), nil)
}

// mayReplace reports whether a new check can be about the same behaviour as a lost one.
func (c *comparison) mayReplace(a *account, e *entry, o *offer) bool {
	if record := recordOf(e.check.Subject); record != nil && a.After != nil && !isSpying(o.check.Subject) && !isWatching(o.check.Subject) {
		// A mock that the test still hands to the code could still be asked.
		return !slices.ContainsFunc(a.After.Steps, func(step suite.Step) bool { return step.Holds(record.Arg(0)) })
	}
	return !c.isOtherCase(e, o)
}

// hasSameInput reports whether two subjects come from calls of one function with one first argument.
func hasSameInput(old, now *suite.Value) bool {
	was, is := baseOf(old, isCallWithInput), baseOf(now, isCallWithInput)
	return was != nil && is != nil && headOf(was) == headOf(is) && was.Args[1].Same(is.Args[1])
}

// saysNoAnotherWay reports whether a call that gave nothing has a new signature, and now gives false.
func (c *comparison) saysNoAnotherWay(e *entry) bool {
	old, now := e.check, e.heir.check
	return is(old.Claim, suite.Equal) && old.Expected.IsZero() && now.Relation == suite.Truthy && now.Negated &&
		!now.Subject.Holds(old.Subject) && c.alters(e.test)
}

// acceptsAnyError reports whether a check gave up naming the error that it expects.
func acceptsAnyError(e *entry) bool {
	return throws(e.check.Claim) && throws(e.heir.check.Claim) && !e.heir.check.Expected.Is(tree.KindList)
}
