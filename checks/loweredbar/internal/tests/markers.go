package tests

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/delta"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// judgeMarkers reports a test that runs less surely than it did.
func (c *comparison) judgeMarkers(edit delta.Edit) {
	old, now := edit.Before, edit.After
	if now == nil {
		return
	}
	if now.Focus != nil && (old == nil || old.Focus == nil) {
		c.reportMarker(now, *now.Focus, "is focused, so the other tests do not run")
	}
	if old != nil && !old.Runs() {
		return
	}
	c.judgeTags(old, now)
	for _, skip := range now.Skips {
		switch {
		case old == nil && skip.When == nil && skip.Line > 0 && (!now.Row || len(now.Checks) > 0 && !c.isFiltered(now, skip)):
			c.reportMarker(now, skip.Place, "is new and never runs")
		case old == nil:
		case skip.Line == 0 && (skip.When == nil || skip.When.IsOp("unlisted") && skipsMore(old.Skips, now.Skips, skip)):
			c.reportMarker(now, skip.Place, "is in a file that the runner does not pick up")
		case skip.When == nil:
			c.reportMarker(now, skip.Place, "is now skipped")
		case skipsMore(old.Skips, now.Skips, skip) && !c.hasOtherHalf(old, now, skip):
			c.reportMarker(now, skip.Place, "is now skipped under a condition")
		}
	}
	if old == nil && now.Exit != nil && len(now.Checks) == 0 && len(now.Steps) == 0 && !now.Row && now.Runs() {
		c.reportMarker(now, *now.Exit, "is new and returns before it does anything")
	}
}

// hasOtherHalf reports whether another test checks the same subjects, as strongly,
// exactly when a test is skipped: the two are one test, split by version or platform.
func (c *comparison) hasOtherHalf(old, now *suite.Test, skip suite.Skip) bool {
	return len(now.Skips) == len(old.Skips)+1 && len(old.Checks) > 0 && slices.ContainsFunc(c.delta.Edits, func(edit delta.Edit) bool {
		other := edit.After
		return other != nil && other.Path == now.Path && len(other.Skips) == len(now.Skips) &&
			slices.ContainsFunc(other.Skips, func(its suite.Skip) bool { return areOpposite(skip.When, its.When) }) &&
			checksAsMuch(now, old) && checksAsMuch(other, old)
	})
}

func areOpposite(a, b *suite.Value) bool {
	if a == nil || b == nil {
		return false
	}
	pair := min(a.Text, b.Text) + " " + max(a.Text, b.Text)
	if pair == "< >" && a.Arg(0).Is(tree.KindName) && a.Arg(0).Text == "version_info" {
		pair = "< >=" // Python's version has more parts than any that it is compared with.
	}
	return a.IsOp("!") && a.Arg(0).Same(b) || b.IsOp("!") && b.Arg(0).Same(a) ||
		slices.Contains([]string{"!= ==", "< >=", "<= >"}, pair) && a.Arg(0).Same(b.Arg(0)) && a.Arg(1).Same(b.Arg(1))
}

func checksAsMuch(now, old *suite.Test) bool {
	return len(now.Mocks) <= len(old.Mocks) && !slices.ContainsFunc(old.Checks, func(was suite.Check) bool {
		return !slices.ContainsFunc(now.Checks, func(is suite.Check) bool {
			return is.Inert == "" && len(is.Guards) <= len(was.Guards) && is.Subject.Same(was.Subject) && compareClaims(was.Claim, is.Claim) <= rewritten
		})
	})
}

// isFiltered reports whether a new row is skipped by a rule that was there
// before, as when two tables are crossed and some pairs make no sense.
func (c *comparison) isFiltered(row *suite.Test, skip suite.Skip) bool {
	marker := c.cut(c.input.Change.After, skip.Place)
	return skip.Place != row.Place && c.baseHolds(skip.Path, marker)
}

// skipsMore reports whether a conditional skip leaves out runs that the old
// conditions did not. A condition that is only worded anew does not.
func skipsMore(old, now []suite.Skip, skip suite.Skip) bool {
	before, after := reasons(old), reasons(now)
	for _, reason := range split(skip.When, "||") {
		if slices.ContainsFunc(before, func(known *suite.Value) bool { return narrowsReason(known, reason) }) {
			continue
		}
		if len(after) > len(before) || !slices.ContainsFunc(before, func(known *suite.Value) bool { return rewords(known, reason) }) {
			return true
		}
	}
	return false
}

func reasons(skips []suite.Skip) []*suite.Value {
	var all []*suite.Value
	for _, skip := range skips {
		for _, reason := range split(skip.When, "||") {
			if reason != nil && !slices.ContainsFunc(all, reason.Same) {
				all = append(all, reason)
			}
		}
	}
	return all
}

// narrowsReason reports whether now holds only where old did.
func narrowsReason(old, now *suite.Value) bool {
	parts := split(now, "&&")
	return !slices.ContainsFunc(split(old, "&&"), func(part *suite.Value) bool { return !slices.ContainsFunc(parts, part.Same) })
}

func rewords(old, now *suite.Value) bool {
	if len(split(now, "&&")) < len(split(old, "&&")) || old.IsOp("!") && old.Arg(0).Same(now) || now.IsOp("!") && now.Arg(0).Same(old) {
		return false
	}
	was, is := subject.NewUses(old), subject.NewUses(now)
	if sameNames := len(missing(was.Names, is.Names))+len(missing(is.Names, was.Names)) == 0; sameNames {
		return false // Only an operator or a literal differs, so the meaning does.
	}
	return true
}
