package loop

import (
	"cmp"
	"context"
	"slices"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/workshop"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// observe runs the gate on a commit. critique, if not nil, stands in for the critic.
func (l *loop) observe(ctx context.Context, commit string, critique *gate.Result) (round.Observation, error) {
	if err := round.Prepare(l.folder); err != nil {
		return round.Observation{}, err
	}
	request := l.shop.Request
	request.Head, request.Ledger, request.Loop.Critique = commit, l.History, critique
	seen, err := l.bench.Observe(ctx, request)
	return seen, cmp.Or(ctx.Err(), err)
}

func (l *loop) observeBaseline(ctx context.Context) (round.Observation, error) {
	start := l.shop.Start
	change, err := l.shop.Repo.Compare(ctx, start.Base, start.Commit)
	if err != nil {
		return round.Observation{}, err
	}
	defer change.Close()
	var critique *gate.Result
	if !slices.ContainsFunc(change.Files, func(f git.File) bool { return !agent.HiddenFromJudges(f.Path()) && !l.shop.IsContract(f.Path()) }) {
		critique = new(gate.NotApplicable(gate.CheckCritic, "nothing has been built yet"))
	}
	return l.observe(ctx, start.Commit, critique)
}

// finalJudge runs every gate again in a clean tree. The critic is no gate, and
// is not asked twice about the same code.
func (l *loop) finalJudge(ctx context.Context, seen round.Observation) (round.Observation, error) {
	l.shop.Say("Final judge: every gate again, in a clean tree")
	l.bench.Remove()
	return l.observe(ctx, seen.Report.Head, critiqueIn(seen.Report))
}

func critiqueIn(report gate.Report) *gate.Result {
	if at := slices.IndexFunc(report.Checks, func(r gate.Result) bool { return r.Critique != nil }); at >= 0 {
		return new(report.Checks[at])
	}
	return nil
}

// judge observes an attempt, and marks it as rejected if it is not to be kept.
func (l *loop) judge(ctx context.Context, attempt workshop.Attempt) (round.Observation, checkpoint, error) {
	lowered, err := l.shop.LoweredBar(ctx, attempt)
	if err != nil {
		return round.Observation{}, checkpoint{}, err
	}
	var critique *gate.Result
	if attempt.Tree == l.Checkpoint.Report.Tree {
		// Asking again would let chance raise the score.
		critique = critiqueIn(l.Checkpoint.Report)
	}
	seen, err := l.observe(ctx, attempt.Commit, critique)
	if err != nil {
		return seen, checkpoint{}, err
	}
	seen, candidate := l.integrate(seen, lowered)
	if seen.Report.Rejected != "" || candidate.Report.RunState != gate.StateComplete {
		return seen, candidate, nil
	}

	if seen, err = l.finalJudge(ctx, seen); err != nil {
		return seen, checkpoint{}, err
	}
	if seen, candidate = l.integrate(seen, lowered); !candidate.Report.Verdict.Passes() {
		seen.Report.Notes = append(seen.Report.Notes, "The gates passed in the tree that earlier rounds had used, but not in a clean one.")
	}
	return seen, candidate, nil
}

func (l *loop) integrate(seen round.Observation, lowered []gate.Result) (round.Observation, checkpoint) {
	seen.Report.Checks = withFindings(seen.Report.Checks, lowered)
	report, _ := round.Conclude(seen, ledger.Ledger{}, l.Request.Waivers)
	candidate := l.measure(report)
	seen.Report.Rejected = objection(l.Checkpoint, candidate)
	return seen, candidate
}

// withFindings adds to each result the blocking findings that it lacks.
func withFindings(results, more []gate.Result) []gate.Result {
	results = slices.Clone(results)
	for _, extra := range more {
		at := slices.IndexFunc(results, func(r gate.Result) bool { return r.ID == extra.ID })
		if !extra.RanInFull() {
			results[at].MarkNotJudged(extra.Reason)
		}
		known := results[at].Findings
		for _, finding := range extra.Findings {
			// The gate's own finding stands: a cross-run may have shown that it is harmless.
			same := func(f gate.Finding) bool {
				return f.ID == finding.ID || (f.Rule == finding.Rule && f.Where() == finding.Where() && f.Subject == finding.Subject)
			}
			if finding.Blocking && !slices.ContainsFunc(known, same) {
				results[at].Findings = slices.Concat(results[at].Findings, []gate.Finding{finding})
			}
		}
	}
	return results
}
