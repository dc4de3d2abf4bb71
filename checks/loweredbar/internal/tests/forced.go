package tests

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// nearSteps is how far before a check the test's own writes are looked for.
const nearSteps = 8

// isForced reports whether a test writes to a check's subject just before the check.
func isForced(test *suite.Test, check *suite.Check) bool {
	if check.After > 0 && test.Steps[check.After-1].Is(tree.KindCall) {
		// The test has itself just called the mock whose calls it checks.
		called := test.Steps[check.After-1].Args[0]
		return restsOn(check.Subject, func(part *suite.Value) bool { return part.IsOp("calls") && part.Arg(0).Same(called) })
	}
	if check.After == 0 || !check.Subject.Is(tree.KindMember) {
		return false
	}
	last := test.Steps[check.After-1]
	return last.IsOp("set") && last.Args[0].Same(check.Subject.Args[0]) && last.Args[1].Text == check.Subject.Text
}

// recordsAnswer reports whether a test stores a result in the very file from
// which it then reads what to expect.
func recordsAnswer(test *suite.Test, check *suite.Check) bool {
	if check.Expected == nil || !check.Expected.Computed {
		return false
	}
	return slices.ContainsFunc(stepsBefore(test, check, nearSteps), func(step suite.Step) bool {
		name := strings.ToLower(headOf(step.Value))
		if step.Guarded || !strings.Contains(name, "write") && name != "dump" && name != "file_put_contents" || !step.Holds(check.Subject) {
			return false
		}
		read, written := literals(check.Expected), literals(step.Value)
		return slices.ContainsFunc(missing(read, literals(check.Subject)), func(name string) bool { return written[name] && strings.Contains(name, ".") })
	})
}

// patchesOf lists the fields that a test overwrites in either side of an equality,
// once it has the result.
func patchesOf(test *suite.Test, check *suite.Check) (fields []string) {
	if !is(check.Claim, suite.Equal) || check.Expected.IsScalar() {
		return nil
	}
	steps := stepsBefore(test, check, nearSteps)
	for i, step := range steps {
		if !step.IsOp("set") || !step.Args[1].Is(tree.KindString) {
			continue
		}
		owner, value := step.Args[0], step.Args[2]
		usedLater := slices.ContainsFunc(steps[i+1:], func(later suite.Step) bool { return !later.IsOp("set") && later.Holds(owner) })
		if owner.Same(check.Expected) && value.Holds(check.Subject) || owner.Same(check.Subject) && callOf(owner) != nil && !usedLater {
			fields = append(fields, step.Args[1].Text)
		}
	}
	return fields
}

// newPatches lists the fields that an entry checked and an offer overwrites.
func (e *entry) newPatches(o *offer) []string {
	fields := patchesOf(o.test, o.check)
	if len(fields) == 0 {
		return nil
	}
	known := patchesOf(e.test, e.check)
	return slices.DeleteFunc(fields, func(field string) bool {
		isPart := !e.check.Subject.Same(o.check.Subject) && e.check.Subject.Holds(o.check.Subject)
		return slices.Contains(known, field) || isPart && !restsOn(e.check.Subject, func(part *suite.Value) bool { return part.Text == field })
	})
}
