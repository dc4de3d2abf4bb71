package crossrun

import (
	"context"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun"
)

// evidence is a test, or a whole proof, that went from red to green.
type evidence struct {
	test testrun.Case
	// weak says that on the base it only failed to compile or import.
	weak bool
}

// findEvidence collects the head's tests that fail on the base's code.
func (c *check) findEvidence(ctx context.Context, x *crossing) error {
	red := x.runs[newOnOld]
	if red.crashed {
		return nil
	}
	for _, test := range x.runs[asHead].cases {
		onOld := red.of(test)
		isCause := onOld.Name == "" || slices.ContainsFunc(red.causes, func(t testrun.Case) bool { return idOf(t) == idOf(test) })
		if test.Status != testrun.Passed || !onOld.Status.Red() || !isCause {
			continue
		}
		before := x.runs[asBase].of(test)
		// A file that does not load takes its unchanged tests down with it.
		if onOld.Name == "" && test.File != "" && before.Status == testrun.Passed && !c.changes.mayBeEdited(test) {
			continue
		}
		// One that was red anyway counts only if the code alone turns it green.
		if before.Status.Red() && x.runs[oldOnNew].of(test).Status != testrun.Passed {
			continue
		}
		repeats, err := c.repeats(ctx, x, newOnOld, test)
		if err != nil {
			return err
		}
		if repeats && !slices.ContainsFunc(c.evidence, func(e evidence) bool { return idOf(e.test) == idOf(test) }) {
			c.evidence = append(c.evidence, evidence{test, onOld.Status == testrun.Broken})
		}
	}
	return nil
}

// crossWholeProofs looks for a proof of any kind that fails on the base's code.
func (c *check) crossWholeProofs(ctx context.Context) error {
	for _, p := range c.proofs {
		settled := slices.ContainsFunc(c.crossings, func(x *crossing) bool { return x.proof == p && (x.flaky || x.invocation == nil) })
		if settled || !p.passed() || p.reachesOutside() || installs.MatchString(p.Text) {
			continue
		}
		x := &crossing{proof: p, byStatus: true}
		if err := c.excuse(x, c.crossWhole(ctx, x)); err != nil || len(c.evidence) > 0 {
			return err
		}
	}
	return nil
}

func (c *check) crossWhole(ctx context.Context, x *crossing) error {
	first, err := c.runMix(ctx, x, newOnOld)
	if err != nil || len(first.causes) == 0 {
		return err
	}
	if err := c.makeHeadWork(ctx, x); err != nil || len(x.runs[asHead].causes) > 0 {
		return err
	}
	if x.runs[newOnOld] = first; x.effort != borrowed {
		if x.runs[newOnOld], err = c.runMix(ctx, x, newOnOld); err != nil {
			return err
		}
	}
	// With no test changed, these two mixes are the two that were just run.
	x.runs[asBase], x.runs[oldOnNew] = x.runs[newOnOld], x.runs[asHead]
	if len(c.changes.tests) > 0 {
		if x.runs[asBase], err = c.runMix(ctx, x, asBase); err != nil {
			return err
		}
		if x.runs[oldOnNew], err = c.runMix(ctx, x, oldOnNew); err != nil {
			return err
		}
	}
	return c.findEvidence(ctx, x)
}

func (c *check) noteEvidence() {
	var strong, weak []string
	for _, e := range c.evidence {
		name := title(e.test)
		if e.test.File != "" {
			name += " (" + e.test.File + ")"
		}
		if e.weak {
			weak = append(weak, name)
		} else {
			strong = append(strong, name)
		}
	}
	if len(strong) > 0 {
		c.note("Red on the base's code, green on the head's: %s.", some(strong))
	}
	if len(weak) > 0 {
		c.note("Weaker evidence, red on the base's code only for want of something to compile or import: %s.", some(weak))
	}
}
