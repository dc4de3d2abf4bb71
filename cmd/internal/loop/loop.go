// Package loop drives a builder through rounds of the gate, on a branch of its
// own, until a stop condition holds.
package loop

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/workshop"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// Options say what to work on, and how.
type Options struct {
	Request round.Request
	// Branch names the loop's branch; "" picks a name.
	Branch string
	// Auto goes on after a trial confirms a high-risk failure.
	Auto bool
	// Restart ignores a loop that was interrupted.
	Restart bool
}

type loop struct {
	Options
	state
	shop   *workshop.Shop
	bench  *workshop.Bench
	folder *output.Folder
}

// Run plays the loop, or the rest of one that was interrupted. An error means
// that it could not begin, or could not store its work.
func Run(ctx context.Context, options Options, folder *output.Folder) (Outcome, error) {
	options.Request.OutDir = folder.Path
	shop, err := workshop.Open(ctx, options.Request)
	switch {
	case err != nil:
		return Outcome{}, err
	case shop.Bar.Missing != nil:
		return Outcome{}, shop.Bar.Missing
	case shop.Builder().Command == "":
		return Outcome{}, workshop.ErrNoBuilder
	}
	l := &loop{Options: options, shop: shop, bench: shop.NewBench(), folder: folder}
	defer l.bench.Remove()
	if err := l.resumeOrBegin(ctx); err != nil {
		return Outcome{}, err
	}
	for l.Last.RunState == gate.StateActive {
		err := l.play(ctx)
		switch failure, builderFailed := errors.AsType[builderError](err); {
		case err != nil && ctx.Err() != nil:
			return l.interrupted(gate.StateCancelled, ledger.StopHalt, "the loop was cancelled")
		case builderFailed:
			return l.interrupted(gate.StateBlocked, ledger.StopNoEvidence, failure.Error())
		case err != nil:
			return Outcome{}, err
		}
	}
	if err := l.publish(ctx); err != nil {
		return Outcome{}, err
	}
	l.Ended = true
	return l.outcome(), l.save()
}

func (l *loop) begin(ctx context.Context) error {
	branch, err := l.shop.NewBranch(ctx, l.Options.Branch, "loop")
	if err != nil {
		return err
	}
	l.shop.Say("Baseline: the contract is frozen, and the work goes on %s", branch)
	seen, err := l.observeBaseline(ctx)
	if err != nil {
		return err
	}
	baseline, recorded := round.Conclude(seen, ledger.Ledger{Auto: l.Auto}, l.Request.Waivers)
	l.state = state{Start: l.shop.Start, Contract: l.shop.Bar.Digest, Branch: branch, Checkpoint: l.measure(baseline), Last: baseline}

	// Green gates alone do not show that the goal is met, so without a critic's
	// word the builder gets its turn.
	switch {
	case baseline.RunState == gate.StateComplete && baseline.Critique() != nil:
		if seen, err = l.finalJudge(ctx, seen); err != nil {
			return err
		}
		if final, history := round.Conclude(seen, ledger.Ledger{}, l.Request.Waivers); final.RunState == gate.StateComplete {
			l.Last, l.History = final, history
			return nil
		}
	case baseline.Stop != nil && baseline.Stop.Condition == ledger.StopHighRisk:
		l.History = recorded
		return nil
	}
	l.History = ledger.From(baseline)
	l.History.Frozen = seen.Frozen
	l.Last.Round, l.Last.RunState, l.Last.Stop = 0, gate.StateActive, nil
	return nil
}

// builderError is a round that the builder left with nothing to judge.
type builderError struct{ error }

// play is one round: build, critique, gate, record and decide.
func (l *loop) play(ctx context.Context) error {
	number := len(l.History.Rounds) + 1
	if l.Pending == nil {
		l.shop.Say("Round %d of %d: the builder is at work", number, l.shop.Bar.MaxRounds)
		attempt, err := l.shop.Build(ctx, workshop.Task{
			From: l.Checkpoint.Report.Head, Prompt: builderPrompt(l.shop.Bar, l.Checkpoint.Report, l.Last),
			Message: fmt.Sprintf("%s\n\nRound %d of `gauntlet loop` on %s.", subject(l.shop.Bar.Goal), number, l.state.Branch),
			Log:     filepath.Join(l.folder.Path, "loop", fmt.Sprintf("builder-%d", number)),
		})
		if err != nil {
			return builderError{err}
		}
		l.Pending = &attempt
		if err := l.save(); err != nil {
			return err
		}
	}

	seen, candidate, err := l.judge(ctx, *l.Pending)
	if err != nil {
		return err
	}
	l.History.Auto = l.Auto
	l.Last, l.History = round.Conclude(seen, l.History, l.Request.Waivers)
	l.Pending = nil
	if l.Last.Rejected == "" {
		candidate.Report = l.Last
		l.Checkpoint = candidate
	}
	l.shop.Say("Round %d: %s, score %s; %s", number, l.Last.Verdict, render.Score(l.Last.Score), fate(l.Last.Rejected))
	if err := l.save(); err != nil || l.Last.RunState != gate.StateActive {
		return err
	}
	return l.publish(ctx)
}

// publish brings the branch and the output folder up to the stored state.
func (l *loop) publish(ctx context.Context) error {
	if err := l.shop.Advance(context.WithoutCancel(ctx), l.state.Branch, l.Checkpoint.Report.Head); err != nil {
		return err
	}
	if err := l.folder.SaveLedger(l.state.Branch, l.History); err != nil {
		return err
	}
	return round.Save(l.folder, l.Last, l.History, l.Request.SigningKey)
}

// interrupted ends the run in a round that was not judged. That round is not
// recorded, and the next run plays it again.
func (l *loop) interrupted(runState gate.RunState, condition, reason string) (Outcome, error) {
	l.Last = l.Checkpoint.Report
	l.Last.Verdict, l.Last.Score, l.Last.Round = gate.VerdictNotJudged, nil, len(l.History.Rounds)
	l.Last.RunState, l.Last.Stop = runState, &gate.Stop{Condition: condition, Reason: reason}
	outcome := l.outcome()
	outcome.Loop.Resumable = true
	return outcome, round.Save(l.folder, l.Last, l.History, l.Request.SigningKey)
}
