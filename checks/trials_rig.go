package checks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gauntlet-gate/gauntlet/checks/proof"
	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// joinTimeout is how long an app that is already being served may take to answer.
const joinTimeout = 10 * time.Second

// Rig is a change's trials and its app, for agents that drive a run themselves.
type Rig struct {
	Set      trials.Set
	Settings contract.Settings
	Surface  trials.Surface

	run *run
}

// NewRig reads the contract and the trials. It runs none of the change's code.
func NewRig(ctx context.Context, in Input) (*Rig, error) {
	in.Only = []gate.CheckID{gate.CheckTrials}
	r, _, err := newRun(ctx, in)
	if err != nil {
		return nil, err
	}
	return &Rig{Set: r.trials, Settings: r.bar.Settings, Surface: r.surface(), run: r}, nil
}

// Serve runs the setup and starts the app, which runs until ctx ends or stop is called.
func (g *Rig) Serve(ctx context.Context) (stop func(), err error) {
	r := g.run
	if !g.Settings.Web.HasTarget() {
		return nil, errors.New(noTrialTarget)
	}
	remove, err := r.checkOut(ctx)
	if err != nil {
		return nil, err
	}
	app, stopBackground := r.newApp(), func() {}
	stop = func() {
		app.stop()
		stopBackground()
		remove()
	}
	setup := proof.Run(ctx, proof.Input{
		Dir: r.workDir, Revision: r.revision(), Settings: g.Settings, Blocks: r.blocks(), Runner: r.Runner, Change: r.Change,
		BeforeCommand: func(command string) error { return app.startFor(ctx, command) },
		Cleanup:       func(stop func()) { stopBackground = stop },
	})
	if slices.ContainsFunc(setup.Receipts, func(receipt gate.Receipt) bool { return receipt.Status == gate.StatusNotJudged }) {
		err = fmt.Errorf("the app was not started: %s", setup.Reason)
	} else {
		_, err = app.start(ctx)
	}
	if err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}

// WithBench reaches the app that some rig is serving, in this process or another.
func (g *Rig) WithBench(ctx context.Context, use func(*trials.Bench) error) error {
	r := g.run
	remove, err := r.checkOut(ctx)
	if err != nil {
		return err
	}
	defer remove()
	app := r.newApp()
	defer app.stop()
	// A folder with no URL has no fixed port, and is simply served once more.
	if web := &app.config.Web; web.URL != "" {
		web.Start, web.Static, web.StartTimeout = "", "", joinTimeout
	}
	running, err := app.start(ctx)
	if err != nil {
		return fmt.Errorf("the app does not answer; if a plan brought it down, assemble the clearance or start a new run: %w", err)
	}
	bench, err := trials.NewBench(ctx, running, trials.Input{Set: g.Set, Settings: g.Settings, Dir: r.workDir, Masker: r.Runner.Masker})
	if err != nil {
		return err
	}
	return use(bench)
}

// Draft has the holdout agent turn a specification into trials.
func (g *Rig) Draft(ctx context.Context, specification string) (trials.Drafts, error) {
	r := g.run
	drafter := r.trialAgent("drafter", r.Agents.Holdout, g.Settings.Agents.Holdout)
	if drafter.Command == "" {
		return trials.Drafts{}, errors.New("drafting from prose takes an agent; name one with --agent, or set agents.holdout")
	}
	r.announce("Asking the agent")
	return trials.DraftFromProse(ctx, r.Change, drafter, g.Surface, r.Runner.Masker.Mask(specification))
}
