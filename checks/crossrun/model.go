package crossrun

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/gauntlet-gate/gauntlet/checks/crossrun/internal/scratch"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/delta"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun"
)

// segments splits a test's name so that a runner's spelling of it and the
// source's compare equal: `test_tax[0.2]`, `TestTax > zero_rate`.
func segments(name string) []string {
	if before, row, found := strings.Cut(name, "["); found && strings.HasSuffix(row, "]") && !strings.HasSuffix(before, " ") {
		name = before + testrun.Separator + row
	}
	parts := strings.Split(name, testrun.Separator)
	for i, part := range parts {
		parts[i] = strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, part)
	}
	return parts
}

// shared counts the leading segments that two names have in common.
func shared(a, b []string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// related reports whether one name is the other, or encloses it.
func related(a, b string) bool {
	x, y := segments(a), segments(b)
	return shared(x, y) == min(len(x), len(y))
}

// inOneTable reports whether row is a subtest or a parameter's case, and other
// is its neighbour or their parent.
func inOneTable(row, other testrun.Case) bool {
	name := segments(row.Name)
	isRow := len(name) > 1 && (strings.HasSuffix(row.Name, "]") || strings.HasSuffix(row.File, ".go"))
	return isRow && unit(other.File) == unit(row.File) && shared(segments(other.Name), name) >= len(name)-1
}

// isRun reports whether a result is of a test in the source. A runner may name
// a table's rows in ways that the source does not show, so loosely any row of
// the table will do.
func isRun(result testrun.Case, test *suite.Test, loosely bool) bool {
	if test == nil || test.Path != result.File {
		return false
	}
	name, own := segments(result.Name), segments(test.Name)
	return related(result.Name, test.Name) || (loosely && test.Row && len(name) == len(own) && shared(name, own) == len(own)-1)
}

// editOf finds the edit of the test behind a result, on one side of the change.
func (c *changes) editOf(result testrun.Case, side scratch.Side) (_ delta.Edit, found bool) {
	for _, loosely := range []bool{false, true} {
		for _, edit := range c.edits[result.File] {
			if isRun(result, [...]*suite.Test{edit.Before, edit.After}[side], loosely) {
				return edit, true
			}
		}
	}
	return delta.Edit{}, false
}

// mayBeEdited is false for a test that the readers know to be unchanged.
func (c *changes) mayBeEdited(result testrun.Case) bool {
	_, edited := c.editOf(result, scratch.Head)
	return edited || (c.model(result.File) == nil && slices.Contains(c.tests, result.File))
}

// expectations lists what only the old test checks, and what only the new one does.
func expectations(edit delta.Edit) (before, after string) {
	// Long values are cut short, perhaps before they differ.
	if before, after = onlyIn(edit.Before, edit.After), onlyIn(edit.After, edit.Before); before == after {
		return "", ""
	}
	return before, after
}

// keepsItsChecks reports whether an edited test still expects all that it did,
// as firmly: only what it feeds the code has changed.
func keepsItsChecks(edit delta.Edit) bool {
	old, now := edit.Before, edit.After
	if old == nil || now == nil || len(old.Checks) == 0 || now.Exit != nil || len(now.Mocks) > len(old.Mocks) {
		return false
	}
	return slices.EqualFunc(old.Checks, now.Checks, func(a, b suite.Check) bool {
		sameExpected := a.Expected.Same(b.Expected) && a.Tolerance.Same(b.Tolerance)
		return sameExpected && a.Relation == b.Relation && a.Negated == b.Negated && a.Strictness == b.Strictness &&
			a.Inert == b.Inert && len(a.Guards) == len(b.Guards) && b.Subject != nil && b.Subject.Computed
	})
}

func onlyIn(test, other *suite.Test) string {
	const most = 3
	if test == nil {
		return ""
	}
	spare := map[uint64]int{}
	if other != nil {
		for _, check := range other.Checks {
			spare[check.Hash()]++
		}
	}
	var claims []string
	for _, check := range test.Checks {
		if spare[check.Hash()]--; spare[check.Hash()] < 0 && len(claims) < most && !slices.Contains(claims, check.String()) {
			claims = append(claims, check.String())
		}
	}
	return strings.Join(claims, "\n")
}

// removesSubject reports whether the change takes away what a test exercised.
func (c *changes) removesSubject(ctx context.Context, test *suite.Test) bool {
	if test == nil {
		return false
	}
	code, err := c.delta.Subject()
	if err != nil {
		return false
	}
	uses := subject.NewUses()
	for _, step := range test.Steps {
		uses.Add(step.Value)
	}
	for _, check := range test.Checks {
		uses.Add(check.Subject)
	}
	removes, err := code.Removes(ctx, uses)
	return err == nil && (removes || code.DeletesFileOf(test.Path))
}
