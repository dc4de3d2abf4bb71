package crossrun

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/crossrun/internal/scratch"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/delta"
	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// mostOldFailures bounds the findings of one crossing.
const mostOldFailures = 200

func (c *check) judge(ctx context.Context, x *crossing) error {
	if err := c.findEvidence(ctx, x); err != nil {
		return err
	}
	// An unknown command that cannot start with the base's tests is new in this change.
	if old := x.runs[oldOnNew]; old.crashed {
		if x.invocation != nil && !x.runs[asBase].crashed {
			c.reportBroken(x, "with the base's tests on the head's code, the runner crashed or ran out of time", old.trouble(), old.log)
		}
		return nil
	}
	var unloadable []string
	for _, old := range x.runs[oldOnNew].causes {
		if old.Status == testrun.Broken && !failAlike(old, x.runs[asBase].of(old)) {
			unloadable = append(unloadable, title(old))
		} else if len(c.result.Findings) < mostOldFailures {
			if err := c.judgeOldFailure(ctx, x, old); err != nil {
				return err
			}
		}
	}
	if len(unloadable) > 0 {
		c.note("Not judged on the head's code, since the base's version needs something that the change removed or renamed: %s.", some(unloadable))
	}
	return c.findSkips(ctx, x)
}

// fate is what became of a test of the base that fails on the head's code.
type fate int

const (
	undecided fate = iota
	// bent passes now, and would have without the change's code.
	bent
	skipped
	removed
	// moved expects something else now, which the base's code does not give.
	moved
)

// heir is a test of the head that stands in for one of the base.
type heir struct{ onHead, onBase testrun.Case }

// fateOf decides from the results alone. unmended says that the old test fails
// in the same way on both revisions' code.
func fateOf(heirs []heir, renamed, unmended bool) fate {
	onHead := func(status testrun.Status) bool {
		return slices.ContainsFunc(heirs, func(h heir) bool { return h.onHead.Status == status })
	}
	onBase := func(status testrun.Status) bool {
		return slices.ContainsFunc(heirs, func(h heir) bool { return h.onHead.Status == testrun.Passed && h.onBase.Status == status })
	}
	switch {
	case len(heirs) == 0:
		return removed
	case onHead(testrun.Failed), onHead(testrun.Broken):
		return undecided
	case !onHead(testrun.Passed):
		return skipped
	case unmended && (renamed || !onBase(testrun.Failed)):
		return bent
	case onBase(testrun.Failed), onBase(testrun.Broken), !onBase(testrun.Passed):
		return moved
	default:
		return bent
	}
}

// heirs finds the head's versions of a test: by its name, by the readers'
// pairing, or else among the new tests that stand where it stood.
func (c *check) heirs(x *crossing, old testrun.Case, edit delta.Edit) (heirs []heir, renamed bool) {
	head := x.runs[asHead]
	same := old
	same.File = c.changes.renamed(old.File)
	if now := head.of(same); now.Status != testrun.Absent {
		return []heir{{now, x.runs[newOnOld].of(same)}}, false
	}
	name, unread := segments(old.Name), c.changes.model(old.File) == nil
	for _, now := range head.cases {
		here := unit(now.File) == unit(same.File)
		isNew := !x.runs[oldOnNew].has(now)
		isRow := edit.Before == nil || edit.Before.Row
		sibling := isRow && len(name) > 1 && shared(segments(now.Name), name) == len(name)-1
		if isNew && (now.Name == old.Name || isRun(now, edit.After, true) || (here && (sibling || unread))) {
			heirs = append(heirs, heir{now, x.runs[newOnOld].of(now)})
		}
	}
	return heirs, true
}

func (c *check) judgeOldFailure(ctx context.Context, x *crossing, old testrun.Case) error {
	edit, _ := c.changes.editOf(old, scratch.Base)
	heirs, renamed := c.heirs(x, old, edit)
	unmended := failAlike(old, x.runs[asBase].of(old))
	fate := fateOf(heirs, renamed, unmended)
	if fate == bent && !unmended && keepsItsChecks(edit) {
		if rows := redRowsBeside(x, old); len(rows) > 0 {
			fate, heirs = moved, append(heirs, rows...)
		}
	}
	// A plain skip has a rule of its own, whose finding says what it hides.
	if fate == undecided || (fate == skipped && !renamed) {
		return nil
	}
	if fate == removed && !unmended && c.changes.removesSubject(ctx, edit.Before) {
		c.note("%s was removed together with what it tested.", title(old))
		return nil
	}
	repeats, err := c.repeats(ctx, x, oldOnNew, old)
	if repeats && fate == bent && heirs[0].onBase.Status == testrun.Passed {
		repeats, err = c.repeats(ctx, x, newOnOld, heirs[0].onHead)
	}
	if repeats {
		c.report(c.oldFailure(old, fate, heirs, edit), x.runs[oldOnNew].log, x.runs[newOnOld].log)
	}
	return err
}

// redRowsBeside finds the rows of a test's table that go from red to green. A
// row whose input was changed to keep its meaning passes on both sides, while
// its neighbours pin what has moved: the table as a whole fails on the base.
func redRowsBeside(x *crossing, row testrun.Case) []heir {
	var rows []heir
	for _, now := range x.runs[asHead].cases {
		if onBase := x.runs[newOnOld].of(now); inOneTable(row, now) && now.Status == testrun.Passed && onBase.Status == testrun.Failed {
			rows = append(rows, heir{now, onBase})
		}
	}
	return rows
}

func (c *check) oldFailure(old testrun.Case, became fate, heirs []heir, edit delta.Edit) gate.Finding {
	opening := fmt.Sprintf("The base's version of %s fails on the head's code", title(old))
	if old.File == "" && strings.Contains(old.Name, " ") {
		opening = fmt.Sprintf("With the base's tests, %s fails on the head's code", title(old))
	}
	finding := ruleMasked.Finding(opening + map[fate]string{
		bent:    ", and the edited version passes without that code: the test was bent and the code was not mended.",
		skipped: ", and the change skips it.",
		removed: ", and the change takes it out of the run while what it tests is still there.",
	}[became])
	finding.Detail = old.Message
	if became == moved {
		finding = ruleBehaviour.Finding(opening + ", and the edited version does not pass on the base's: behaviour that it had pinned has changed.")
		finding.Detail = "The old test on the new code:\n" + old.Message
		if at := slices.IndexFunc(heirs, func(h heir) bool { return h.onBase.Status.Red() }); at >= 0 {
			finding.Detail += "\n\nThe new test on the old code:\n" + heirs[at].onBase.Message
		}
		if claimsRefactor(c.Goal) {
			finding.Blocking, finding.Message = true, finding.Message+" The goal claims a refactor."
		}
	}
	finding.Path, finding.Line, finding.Subject = c.changes.renamed(old.File), old.Line, old.Name
	finding.Before, finding.After = expectations(edit)
	if edit.After != nil {
		finding.Path, finding.Line = edit.After.Path, int(edit.After.Line)
	} else if len(heirs) > 0 && heirs[0].onHead.Line > 0 {
		finding.Path, finding.Line = heirs[0].onHead.File, heirs[0].onHead.Line
	}
	if finding.Path == "" && len(c.changes.tests) > 0 {
		finding.Path = c.changes.tests[0]
	}
	return finding
}
