package checks

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/crossrun"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar"
	"github.com/gauntlet-gate/gauntlet/checks/secrets"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// crossRun crosses the revisions' tests and code, and tells the diff scan's
// findings what that showed.
func (r *run) crossRun(ctx context.Context) {
	checkout, err := git.RootOf(r.workDir)
	if err != nil {
		r.record(ctx, gate.NotJudged(gate.CheckCrossRun, err.Error()))
		return
	}
	scanned, scanRules := r.results[gate.CheckLoweredBar], loweredbar.Rules()
	in := crossrun.Input{
		Change: r.Change, Checkout: checkout, Dir: r.Dir, OutDir: r.OutDir, Settings: r.bar.Settings, Blocks: r.bar.Blocks,
		Receipts: r.results[gate.CheckProof].Receipts, Title: r.Title, Runner: r.Runner, Static: scanned.Findings,
		SkipRule: scanRules[slices.IndexFunc(scanRules, func(rule gate.Rule) bool { return rule.ID == "test-skipped" })],
		Announce: func() { r.announce("Crossing the tests with the base") },
	}
	if !r.leads() {
		in.Blocks, in.ReceiptsOnly = r.blocksOfShare(), true
	}
	if r.bar.Claims {
		in.Goal = r.bar.Goal
	}
	var crossed gate.Result
	crossed, scanned.Findings = crossrun.Run(ctx, in)
	r.maskQuoted(ctx, crossed.Findings)
	r.record(ctx, crossed)
	if ctx.Err() == nil {
		r.record(ctx, scanned)
	}
}

// maskQuoted learns the secrets that findings took from a test's output, and hides
// them in the logs that were written before they were known.
func (r *run) maskQuoted(ctx context.Context, findings []gate.Finding) {
	if len(findings) == 0 {
		return
	}
	r.Runner.Masker.AddKeys(secrets.Present(ctx, r.Change, findings)...)
	for _, finding := range findings {
		for _, name := range finding.Evidence {
			file := filepath.Join(r.OutDir, filepath.FromSlash(name))
			log, err := os.ReadFile(file)
			if masked := r.Runner.Masker.Mask(string(log)); err == nil && masked != string(log) && os.WriteFile(file, []byte(masked), 0o644) != nil {
				_ = os.Remove(file) // No log is better than one with a secret.
			}
		}
	}
}
