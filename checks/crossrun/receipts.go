package crossrun

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun"
	"github.com/gauntlet-gate/gauntlet/gate"
)

const mostFailedTests = 50

// readReceipts reports what the pinned commands' own runs showed of their tests.
func (c *check) readReceipts() {
	var failed []gate.Finding
	for _, p := range c.proofs {
		ran := p.receipt.Status == gate.StatusPass || p.receipt.Status == gate.StatusFail
		if !ran || (p.passed() && !p.looksLikeTests()) {
			continue
		}
		failures, ranNothing := c.readOutput(p)
		if ranNothing && p.looksLikeTests() && !p.receipt.TimedOut && (p.passed() || len(failures) == 0 && !strings.Contains(p.receipt.Tail, "rror")) {
			finding := ruleNoTests.Finding(quoted(p.Text) + " ran no test.")
			finding.Path, finding.Line, finding.Subject, finding.Detail = p.contractPath, p.Line, p.Text, p.receipt.Tail
			c.report(finding, p.receipt.Log)
		}
		for _, failure := range failures {
			finding := failedTest(failure, p)
			if !p.passed() && !slices.ContainsFunc(failed, func(f gate.Finding) bool { return f.Path == finding.Path && f.Subject == finding.Subject }) && len(failed) < mostFailedTests {
				failed = append(failed, finding)
				c.report(finding, p.receipt.Log)
			}
		}
	}
}

func (c *check) readOutput(p *pinned) (failures []testrun.Case, ranNothing bool) {
	output, started := p.receipt.Tail, time.Now()
	log := filepath.Join(c.OutDir, p.receipt.Log)
	if info, err := os.Lstat(log); err == nil && info.Mode().IsRegular() {
		stored, _ := os.ReadFile(log)
		output = cmp.Or(string(stored), output)
		started = info.ModTime().Add(-time.Duration(p.receipt.DurationMS)*time.Millisecond - time.Second)
	}
	root, err := os.OpenRoot(c.checkout)
	if err != nil {
		return nil, false
	}
	defer func() { _ = root.Close() }()

	place := testrun.Place{Root: c.checkout, Files: root.FS()}
	for i, dir := range p.dirs() {
		place.Dir = dir
		console := testrun.ReadConsole(output, place)
		ranNothing = console.RanNothing()
		failures = append(failures, slices.DeleteFunc(console.Failures, func(f testrun.Case) bool {
			return f.Name == "" || (f.File == "" && i < len(p.dirs())-1)
		})...)
	}
	if len(p.head) == 0 && p.looksLikeTests() && len(failures) == 0 {
		if cases := testrun.FindJUnit(place, started); len(cases) > 0 {
			return testrun.Causes(cases), !slices.ContainsFunc(cases, func(t testrun.Case) bool { return t.Status != testrun.Skipped })
		}
	}
	return failures, ranNothing
}

func failedTest(failure testrun.Case, p *pinned) gate.Finding {
	message := fmt.Sprintf("%s failed in %s.", title(failure), quoted(p.Text))
	finding := ruleTestFailed.Finding(message)
	finding.Path, finding.Line, finding.Subject, finding.Detail = failure.File, failure.Line, failure.Name, failure.Message
	return finding
}

func quoted(text string) string { return "`" + script.Brief(text) + "`" }

// title names a test, or the file that stands for its tests.
func title(test testrun.Case) string { return quoted(cmp.Or(test.Name, test.File)) }
