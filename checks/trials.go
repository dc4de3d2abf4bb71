package checks

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/freeze"
	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

const noTrialTarget = "there are trials to run, but the contract names no app. " + targetCure

// Trials lists the trials that a change is held to. It runs none of its code,
// and needs no contract.
func Trials(ctx context.Context, in Input) ([]trials.Trial, error) {
	settings, err := HeadSettings(ctx, in)
	if err != nil {
		return nil, err
	}
	set, err := loadTrials(in, settings)
	return set.Trials, errors.Join(err, set.Err)
}

// HeadSettings are the settings that a change is held to, or the defaults if it
// has no contract.
func HeadSettings(ctx context.Context, in Input) (contract.Settings, error) {
	if _, err := in.Change.After.Stat(in.Contract); errors.Is(err, fs.ErrNotExist) {
		return contract.DefaultSettings(), nil
	}
	bar, _, err := freeze.Resolve(ctx, freeze.Input{Change: in.Change, Dir: in.Dir, Path: in.Contract, Rules: Rules(), Waivers: in.Waivers})
	return bar.Settings, err
}

func loadTrials(in Input, settings contract.Settings) (trials.Set, error) {
	holdouts := slices.Clone(in.Trials.Holdouts)
	if settings.Trials.Holdout != "" {
		holdouts = append(holdouts, settings.Trials.Holdout)
	}
	return trials.Load(trials.Sources{
		Change: in.Change, Dir: in.Dir, Holdouts: holdouts, Weakened: freeze.WeakenedRule(), Waivers: in.Waivers,
	}).Select(in.Trials.IDs)
}

// runTrials comes after the other checks of the app, whose data it changes.
func (r *run) runTrials(ctx context.Context, app *app) gate.Result {
	in := trials.Input{Set: r.trials, Settings: r.bar.Settings, Dir: r.workDir, Options: r.Trials, Masker: r.Runner.Masker}
	switch {
	case !in.Applies():
		return gate.NotApplicable(gate.CheckTrials, "there are no trials in "+trials.Folder)
	case r.bar.WebSkipped:
		return r.webSkipped(gate.CheckTrials)
	case !r.bar.Settings.Web.HasTarget():
		result := gate.NotJudged(gate.CheckTrials, noTrialTarget)
		if r.trials.Err != nil {
			result.MarkNotJudged(r.trials.Err.Error())
		}
		return result
	}
	if reveal := in.Options.Reveal; reveal != nil {
		masked := r.Runner.Masker.Writer(reveal)
		defer func() { _ = masked.Close() }() // A failed write to the terminal has nowhere to be reported.
		in.Options.Reveal = masked
	}
	if r.attacks() {
		var err error
		if in.Attacks, err = r.attack(ctx, app, in); err != nil {
			return gate.NotJudged(gate.CheckTrials, err.Error())
		}
		in.Set = r.trials
	}
	running, err := r.reach(ctx, app, "Running the trials")
	if err != nil {
		return gate.NotJudged(gate.CheckTrials, err.Error())
	}
	return appCheck{run: func(ctx context.Context, running *site.Site) gate.Result { return trials.Check(ctx, running, in) }}.against(ctx, running)
}
