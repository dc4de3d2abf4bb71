// Package crossrun crosses the two revisions' tests with the two revisions'
// code in scratch trees, to show that a fix's test can fail and that no test
// was bent to fit a fault.
package crossrun

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// Input is what a cross-run needs.
type Input struct {
	Change *git.Change
	// Checkout is the top of the tree in which the proofs ran, and Dir the
	// folder in it where they started.
	Checkout, Dir string
	// OutDir holds the receipts' logs, and takes this check's under evidence/.
	OutDir   string
	Settings contract.Settings
	Blocks   []contract.Block
	// Receipts are the proof check's. A proof without one is taken to pass.
	Receipts []gate.Receipt
	// ReceiptsOnly reports what the proofs' own output shows, and crosses nothing.
	ReceiptsOnly bool
	// Goal is the job contract's, and Title the pull request's. Either may be "".
	Goal, Title string
	Runner      shell.Runner

	// Static are the findings of the diff scan, and SkipRule its rule for a
	// skipped test, which this check also reports under.
	Static   []gate.Finding
	SkipRule gate.Rule
	// Announce, if set, is called before any test is run.
	Announce func()
}

// Run returns the check's result, and in.Static with a word on each finding
// about a test: whether it hides a failure today.
func Run(ctx context.Context, in Input) (gate.Result, []gate.Finding) {
	c := &check{Input: in, result: gate.Result{ID: gate.CheckCrossRun, Status: gate.StatusPass}}
	if err := c.run(ctx); err != nil {
		c.result.MarkNotJudged(err.Error())
	}
	for i, note := range c.result.Notes {
		c.result.Notes[i] = in.Runner.Masker.Mask(note)
	}
	return c.result, c.annotated()
}

type check struct {
	Input
	result gate.Result
	// checkout is Checkout with its links resolved, as runners print it.
	checkout string
	proofs   []*pinned
	changes  *changes
	lab      *lab

	crossings []*crossing
	evidence  []evidence
	// unsure says that a scratch tree did not work, so evidence may have been missed.
	unsure bool
}

func (c *check) run(ctx context.Context) (err error) {
	if c.checkout, err = filepath.EvalSymlinks(c.Checkout); err != nil {
		return err
	}
	var setup []string
	c.proofs, setup = c.Input.proofs()
	c.readReceipts()
	if c.ReceiptsOnly {
		c.result.Status, c.result.Reason = gate.StatusNotApplicable, "the first shard crosses the tests"
		return nil
	}

	if c.changes, err = readChanges(c.Input, c.proofs); err != nil {
		return fmt.Errorf("cannot read the change: %w", err)
	}
	demand := c.demand()
	if reason := c.idle(demand); reason != "" {
		c.result.Status, c.result.Reason = gate.StatusNotApplicable, reason
		return nil
	}
	if err := c.changes.readTests(ctx); err != nil {
		return fmt.Errorf("cannot read the changed tests: %w", err)
	}
	if c.Announce != nil {
		c.Announce()
	}
	c.lab = newLab(c, setup)
	defer c.lab.close()

	if err := c.crossChangedTests(ctx); err != nil {
		return err
	}
	if demand.claim != "" && len(c.evidence) == 0 && !c.unsure {
		if err := c.crossWholeProofs(ctx); err != nil {
			return err
		}
	}
	c.conclude(demand)
	return nil
}

// demand is the call for a test that goes from red to green.
type demand struct {
	// claim says who calls for it, or is "" if nobody does.
	claim  string
	blocks bool
}

func (c *check) demand() demand {
	switch {
	case len(c.changes.sources) == 0 || c.Settings.Rules[ruleNoFailingTest.ID] == gate.Off:
		return demand{}
	case claimsFix(c.Goal):
		return demand{"The goal claims a fix", true}
	case c.Settings.FailClosed == "always":
		return demand{"The contract sets `fail-closed: always`", true}
	case claimsFix(c.Title):
		return demand{"The title claims a fix", c.Settings.FailClosed == "titles"}
	}
	return demand{}
}

// idle gives the reason why there is nothing to cross, or "".
func (c *check) idle(demand demand) string {
	setupFailed := slices.ContainsFunc(c.Receipts, func(r gate.Receipt) bool { return r.Setup && r.Status == gate.StatusNotJudged })
	tests := slices.DeleteFunc(slices.Clone(c.proofs), func(p *pinned) bool { return !p.looksLikeTests() })
	switch {
	case c.Change.Base == "":
		return "there is no earlier revision to cross with"
	case len(c.changes.tests) == 0 && !c.changes.scripts && demand.claim == "":
		return "no test changed and no fix to the source is claimed"
	case setupFailed:
		return "setup failed, so no test can run"
	case len(tests) == 0 && demand.claim == "":
		return "no pinned command runs tests"
	case len(tests) > 0 && !slices.ContainsFunc(tests, (*pinned).passed):
		return "the tests must pass on the head before they can be crossed"
	}
	return ""
}

func (c *check) conclude(demand demand) {
	c.noteEvidence()
	ran := 0
	for _, x := range c.crossings {
		ran += len(x.runs[asHead].cases)
	}
	c.result.Summary = fmt.Sprintf("%s crossed, %d from red to green", phrase.Count(ran, "test"), len(c.evidence))
	// The test that would show the fix may be in a command that still fails.
	waiting := slices.ContainsFunc(c.proofs, func(p *pinned) bool { return !p.passed() && p.looksLikeTests() })
	if demand.claim == "" || len(c.evidence) > 0 || c.unsure || waiting {
		return
	}
	seen := "no test was added or edited"
	if len(c.changes.tests) > 0 {
		seen = "none of the added or edited tests fails on the base's code"
	}
	finding := ruleNoFailingTest.Finding(fmt.Sprintf("%s, but %s, and no proof goes from red to green.", demand.claim, seen))
	finding.Blocking = demand.blocks
	if len(c.changes.tests) > 0 {
		finding.Path = c.changes.tests[0]
	}
	// The subject is part of the id, so a waiver does not carry over to a fix elsewhere.
	finding.Subject = strings.Join(c.changes.sources, ", ")
	c.report(finding, c.lab.logsOf(newOnOld)...)
}

func (c *check) report(finding gate.Finding, logs ...string) {
	for _, text := range []*string{&finding.Message, &finding.Subject, &finding.Before, &finding.After, &finding.Detail} {
		*text = c.Runner.Masker.Mask(*text)
	}
	finding.Evidence = slices.Compact(slices.DeleteFunc(slices.Clone(logs), func(log string) bool { return log == "" }))
	c.result.Findings = append(c.result.Findings, finding)
}

func (c *check) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(c.result.Notes, note) {
		c.result.Notes = append(c.result.Notes, note)
	}
}

// some lists the first few of many names.
func some(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
