package crossrun

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/crossrun/internal/scratch"
	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun"
)

// crossing is one way of running tests, with its result for each mix.
type crossing struct {
	proof *pinned
	// invocation is nil for a command that is run whole. old is the same call
	// as the base's scripts make it.
	invocation, old *testrun.Invocation
	selection       testrun.Selection
	// byStatus says that only the command's exit status counts.
	byStatus bool

	effort       effort
	runs, reruns map[scratch.Mix]*results
	flaky        bool
}

func (x *crossing) builds() []string {
	if x.invocation == nil {
		return x.proof.builds
	}
	return slices.Concat(x.proof.builds, x.invocation.Builds)
}

// compiledTests matches a runner that is pointed at build output, where the
// changed files go by other names.
var compiledTests = regexp.MustCompile(`[ '"/](dist|build|lib|out)\b`)

// crossChangedTests crosses the changed tests with each known runner, and
// then runs whole the other commands, if some changed test is left over.
func (c *check) crossChangedTests(ctx context.Context) error {
	var unknown []*pinned
	for _, p := range c.proofs {
		switch {
		case !p.looksLikeTests() || !p.passed():
		case p.reachesOutside():
			c.note("%s was not crossed: it tests something that runs outside the scratch tree.", quoted(p.Text))
		case len(p.head) == 0 || slices.ContainsFunc(p.head, func(i testrun.Invocation) bool {
			return compiledTests.MatchString(i.String()) && len(i.Builds)+len(p.builds) > 0
		}):
			unknown = append(unknown, p)
		default:
			if err := c.crossKnown(ctx, p); err != nil {
				return err
			}
		}
	}
	for _, p := range unknown {
		if len(c.leftOver()) > 0 || len(p.base) > 0 && len(p.head) == 0 {
			if err := c.cross(ctx, &crossing{proof: p}); err != nil {
				return err
			}
		}
	}
	if left := slices.DeleteFunc(c.leftOver(), func(name string) bool { return !c.changes.holdsTests(name) }); len(left) > 0 && len(unknown) == 0 && !c.unsure {
		c.note("No pinned command ran a test in %s.", some(left))
	}
	return nil
}

func (c *check) crossKnown(ctx context.Context, p *pinned) error {
	for i := range p.head {
		x := &crossing{proof: p, invocation: &p.head[i], old: &p.head[i]}
		if len(p.base) == len(p.head) && p.base[i].Runner() == p.head[i].Runner() {
			x.old = &p.base[i]
		}
		affected := true
		if sameInvocation(*x.old, *x.invocation) {
			x.selection, affected = c.changes.affected(ctx, *x.invocation)
		}
		if affected {
			if err := c.cross(ctx, x); err != nil {
				return err
			}
		}
	}
	return nil
}

// leftOver lists the changed test files of which no known runner gave an account.
func (c *check) leftOver() []string {
	return slices.DeleteFunc(slices.Clone(c.changes.tests), func(name string) bool {
		return slices.ContainsFunc(c.crossings, func(x *crossing) bool {
			return x.invocation != nil && (x.runs[asHead].files[name] || x.runs[asBase].files[name] ||
				(!c.changes.holdsTests(name) && x.invocation.Reads(name)))
		})
	})
}

// cross runs all four mixes and judges them.
func (c *check) cross(ctx context.Context, x *crossing) error {
	err := c.makeHeadWork(ctx, x)
	if err == nil && x.invocation != nil && !c.works(x.runs[asHead]) {
		// What was seen through may have been seen wrong.
		whole := &crossing{proof: x.proof}
		if err = c.makeHeadWork(ctx, whole); err == nil && c.works(whole.runs[asHead]) {
			x = whole
		}
	}
	if err == nil && !c.works(x.runs[asHead]) {
		c.reportBroken(x, "its tests pass in the checkout but not in a copy of it", x.runs[asHead].trouble(), x.runs[asHead].log)
		return nil
	}
	for _, mix := range []scratch.Mix{oldOnNew, asBase, newOnOld} {
		if err == nil {
			x.runs[mix], err = c.runOnce(ctx, x, mix)
		}
	}
	if err == nil && c.lab.reinstall && x.runs[asBase].isBroken() {
		c.reportBroken(x, "the base's own tests do not load with the dependencies at hand", x.runs[asBase].trouble(), x.runs[asBase].log)
		return nil
	}
	if err == nil {
		c.crossings = append(c.crossings, x)
		err = c.judge(ctx, x)
	}
	return c.excuse(x, err)
}

// excuse turns a failed setup command into a finding that can be waived.
func (c *check) excuse(x *crossing, err error) error {
	if failed, ok := errors.AsType[*setupError](err); ok {
		c.reportBroken(x, failed.Error(), failed.tail, failed.log)
		return nil
	}
	return err
}

// makeHeadWork runs the head's own tests, with more effort until they pass.
func (c *check) makeHeadWork(ctx context.Context, x *crossing) (err error) {
	for {
		x.runs, x.reruns = map[scratch.Mix]*results{}, map[scratch.Mix]*results{}
		if x.runs[asHead], err = c.runOnce(ctx, x, asHead); err != nil {
			return err
		}
		limit := installed
		if c.works(x.runs[asHead]) {
			limit = built
		}
		if len(x.runs[asHead].causes) == 0 || !c.lab.canTryHarder(x, limit) {
			return nil
		}
	}
}

// works reports whether a run of the head's own tests is good enough to judge
// by: none is red, or only some that the change left alone.
func (c *check) works(head *results) bool {
	return len(head.causes) == 0 || (slices.ContainsFunc(head.cases, func(t testrun.Case) bool { return t.Status == testrun.Passed }) &&
		!slices.ContainsFunc(head.causes, func(t testrun.Case) bool { return t.Name == "" || c.changes.mayBeEdited(t) }))
}

func (c *check) reportBroken(x *crossing, why, detail, log string) {
	finding := ruleScratch.Finding(fmt.Sprintf("%s could not be crossed in a scratch tree: %s.", quoted(x.proof.Text), why))
	finding.Path, finding.Line, finding.Subject, finding.Detail = x.proof.contractPath, x.proof.Line, x.proof.Text, detail
	c.report(finding, log)
	c.unsure = true
}

// runOnce runs a mix, unless another run can stand for it. With the same code
// on both sides, only the tests tell the mixes apart.
func (c *check) runOnce(ctx context.Context, x *crossing, mix scratch.Mix) (*results, error) {
	if twin := x.runs[scratch.Mix{Tests: mix.Tests, Code: scratch.Head}]; twin != nil && c.changes.sameCode {
		return twin, nil
	}
	// The control only explains old tests that fail or stop running.
	if mix == asBase && !c.lab.reinstall && x.runs[oldOnNew].allPassIn(x.runs[asHead]) {
		return x.runs[oldOnNew], nil
	}
	return c.runMix(ctx, x, mix)
}

func (c *check) runMix(ctx context.Context, x *crossing, mix scratch.Mix) (*results, error) {
	workspace, log, err := c.lab.workspace(ctx, x, mix)
	if err != nil {
		return nil, err
	}
	// Every old test needs a result. Every new one does only to explain an old one's failure.
	selection := x.selection
	selection.Salvage = mix == oldOnNew || (mix == newOnOld && x.runs[oldOnNew] != nil &&
		slices.ContainsFunc(x.runs[oldOnNew].causes, func(t testrun.Case) bool { return t.Status == testrun.Failed }))
	var report testrun.Report
	switch {
	case x.byStatus:
		report, err = testrun.RunForStatus(ctx, workspace, x.proof.scope, x.proof.Text)
	case x.invocation == nil:
		report, err = testrun.RunWhole(ctx, workspace, x.proof.scope, x.proof.Text)
	case mix.Tests == scratch.Base:
		report, err = x.old.Run(ctx, workspace, selection)
	default:
		report, err = x.invocation.Run(ctx, workspace, selection)
	}
	return newResults(report, *log, workspace.Root.Name()), err
}

// repeats reruns a mix, once for all its tests, and reports whether a test's
// result there came out the same. One that did not is reported as flaky.
func (c *check) repeats(ctx context.Context, x *crossing, mix scratch.Mix, test testrun.Case) (_ bool, err error) {
	if x.reruns[mix] == nil {
		if x.reruns[mix], err = c.runMix(ctx, x, mix); err != nil {
			return false, err
		}
	}
	first, second := x.runs[mix].of(test), x.reruns[mix].of(test)
	if first.Status == second.Status || (first.Status.Red() && second.Status.Red()) {
		return true, nil
	}
	finding := ruleFlaky.Finding(fmt.Sprintf("%s gave two results when the %s's tests ran twice on the %s's code.", title(test), mix.Tests, mix.Code))
	finding.Path, finding.Line, finding.Subject, finding.Detail = test.File, test.Line, test.Name, first.Message+second.Message
	c.report(finding, x.runs[mix].log, x.reruns[mix].log)
	x.flaky = true
	return false, nil
}
