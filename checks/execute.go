package checks

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/browser"
	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/checks/proof"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// executing lists the checks that run the change's code.
var executing = []gate.CheckID{gate.CheckProof, gate.CheckHeaders, gate.CheckViewports, gate.CheckCrossRun, gate.CheckTrials}

// execute runs the change's code, and leaves none of it running.
func (r *run) execute(ctx context.Context) {
	ctx = browser.As(ctx, r.Runner.User)
	remove, err := r.checkOut(ctx)
	if err != nil {
		for _, id := range executing {
			r.record(ctx, gate.NotJudged(id, err.Error()))
		}
		return
	}
	defer remove()
	r.runWithApp(ctx)
}

// runWithApp runs the proofs and then the checks of the app, while what the
// proofs left in the background is still there to serve it.
func (r *run) runWithApp(ctx context.Context) {
	r.looks = r.photographBase(ctx)
	defer r.looks.close()

	app := r.newApp()
	stopBackground := func() {}
	defer func() {
		app.stop()
		stopBackground()
	}()

	r.announce("Running the contract's commands")
	r.record(ctx, r.noteSkipped(proof.Run(ctx, proof.Input{
		Dir: r.workDir, OutDir: r.OutDir, Revision: r.revision(), Settings: r.Loop.withoutInstalled(r.bar.Settings), Blocks: r.blocks(),
		Runner: r.Runner, Change: r.Change, MissingHint: r.MissingHint, Pinned: slices.Concat(r.bar.Blocks, r.bar.Skipped),
		BeforeCommand: func(command string) error { return app.startFor(ctx, command) },
		Cleanup:       func(stop func()) { stopBackground = stop },
	})))
	if ctx.Err() == nil {
		r.checkApp(ctx, app)
	}
	if ctx.Err() == nil && r.wants(gate.CheckTrials) {
		r.record(ctx, r.runTrials(ctx, app))
	}
	if ctx.Err() == nil && r.wants(gate.CheckCrossRun) {
		// The tests may want the app's port, and a database that a proof started.
		app.stop()
		r.crossRun(ctx)
	}
}

func (r *run) checkOut(ctx context.Context) (remove func(), err error) {
	if r.InPlace || r.Change.WorkingTree || r.Loop.Checkout != "" {
		r.workDir = filepath.Join(cmp.Or(r.Loop.Checkout, r.Change.Repo.Root()), r.Dir)
		return func() {}, nil
	}
	scratch, err := r.scratchTree(ctx, r.Change.Head, r.Change.After)
	if err != nil {
		return nil, err
	}
	r.workDir = filepath.Join(scratch.Path, r.Dir)
	return scratch.Remove, nil
}

// scratchTree checks out a revision for commands to run in.
func (r *run) scratchTree(ctx context.Context, commit string, tree *git.Tree) (*git.TempDir, error) {
	scratch, err := r.Change.Checkout(ctx, commit, tree)
	if err != nil {
		return nil, err
	}
	if err = r.Change.FillSubmodules(ctx, scratch); err == nil {
		err = r.Runner.Grant(scratch.Path)
	}
	if err != nil {
		scratch.Remove()
		return nil, err
	}
	return scratch, nil
}

// blocks are the commands to run: without the proof check, only the setup.
func (r *run) blocks() []contract.Block {
	if r.sharded() {
		return r.blocksOfShare()
	}
	if r.wants(gate.CheckProof) {
		return r.bar.Blocks
	}
	return slices.DeleteFunc(slices.Clone(r.bar.Blocks), func(block contract.Block) bool { return !block.Setup })
}

// noteSkipped tells of the blocks whose paths the change does not touch.
func (r *run) noteSkipped(result gate.Result) gate.Result {
	for _, block := range r.bar.Skipped {
		last := block.Commands[len(block.Commands)-1]
		result.Notes = append(result.Notes, fmt.Sprintf("Not run, since the change touches nothing in `%s`: the block with `%s` (%s:%d).",
			block.Paths, script.Brief(last.Text), block.Path, last.Line))
	}
	if result.Status == gate.StatusPass && !slices.ContainsFunc(r.bar.Blocks, func(block contract.Block) bool { return !block.Setup }) {
		result.Status, result.Reason, result.Summary = gate.StatusNotApplicable, "no block applies to the paths that the change touches", ""
	}
	return result
}

func (r *run) setupFailed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.results[gate.CheckProof].Receipts, func(receipt gate.Receipt) bool {
		return receipt.Setup && receipt.Status == gate.StatusNotJudged
	})
}

// revision names what the commands run on: a commit, with the tree if that
// holds more.
func (r *run) revision() string {
	if r.Change.Uncommitted {
		return cmp.Or(r.Change.Head, "unborn") + "+tree:" + r.Change.After.ID()
	}
	return r.Change.Head
}
