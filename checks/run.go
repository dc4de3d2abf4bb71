package checks

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/freeze"
	"github.com/gauntlet-gate/gauntlet/checks/secrets"
	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// Input is what a round's checks need.
type Input struct {
	Change *git.Change
	// Dir is the project's folder and Contract its standing contract's file,
	// both relative to the repository's root.
	Dir, Contract string
	// InPlace says that the head is already checked out. The working tree
	// always is; any other head gets a scratch tree.
	InPlace bool
	// OutDir takes the evidence.
	OutDir string
	// Only, if not empty, limits the run to these checks.
	Only []gate.CheckID
	// Shard, if it is valid, limits the run to that part of the work. Merge, if
	// set, takes the place of running the change's code.
	Shard Shard
	Merge *Merge
	// Title is the pull request's title, if there is one.
	Title   string
	Waivers []gate.Waiver
	Frozen  []contract.Frozen
	// Runner must have a masker, which learns the secrets that the checks find.
	Runner shell.Runner
	// Progress is told what is being done, and may be nil.
	Progress io.Writer
	// MissingHint is added to the message for a program that is not installed.
	MissingHint string
	// Agents holds the caller's choices, which come before the contract's.
	Agents contract.Agents
	Trials trials.Options
	Loop   Loop
}

// Outcome is what a round's checks saw.
type Outcome struct {
	Contract contract.Effective
	// Results has one result for each check that was asked for.
	Results  []gate.Result
	Criteria []gate.Criterion
	// Work is set for a shard.
	Work *Work
}

// run is the state that the stages of one round share.
type run struct {
	Input
	bar    contract.Effective
	trials trials.Set
	// workDir is the project's folder in a checkout of the head.
	workDir string
	// agentRunner is Runner with the secrets that only agents get.
	agentRunner shell.Runner
	looks       baseLooks
	// share and work are a shard's items and its account of them.
	share items
	work  *Work
	// incomplete says that a merge lacks a part of the work.
	incomplete bool

	mu      sync.Mutex
	results map[gate.CheckID]gate.Result
}

// Run reads the contracts and scans the diff before any of the change's code
// runs, and then runs the checks that execute it. An error means that there is
// no usable contract.
func Run(ctx context.Context, in Input) (Outcome, error) {
	r, contracts, err := newRun(ctx, in)
	if err != nil {
		return Outcome{}, err
	}
	contracts.Findings = slices.Concat(contracts.Findings, r.trialWeakenings())
	r.record(ctx, contracts)
	if in.Shard.Valid() {
		r.takeShare()
	}

	// The scan runs even when it is not reported: it finds the secrets to mask.
	r.announce("Scanning the diff")
	r.record(ctx, Scan(ctx, in.Change, r.bar.Settings, in.Runner.Masker)...)
	// The contract's findings quote the base, and cross-run runs it.
	in.Runner.Masker.AddKeys(secrets.Present(ctx, in.Change, contracts.Findings)...)

	if r.wants(gate.CheckCritic) {
		r.record(ctx, r.critique(ctx))
	}
	// Like the critic, the holdout agent is best asked before the change's code runs.
	if in.Merge == nil && r.wants(gate.CheckTrials) && !r.attacks() {
		r.planSentences(ctx)
	}
	if in.Merge != nil {
		r.merge()
	} else if r.wants(executing...) {
		r.execute(ctx)
	}
	return r.outcome(), nil
}

// newRun reads the contracts and the trials, and gives the result of the former.
func newRun(ctx context.Context, in Input) (*run, gate.Result, error) {
	bar, contracts, err := freeze.Resolve(ctx, freeze.Input{
		Change: in.Change, Dir: in.Dir, Path: in.Contract, Rules: Rules(), Waivers: in.Waivers, Frozen: in.Frozen,
	})
	if err != nil {
		return nil, contracts, err
	}
	in.Runner.Masker.Add(bar.Settings.Web.Secrets(os.Getenv)...)
	r := &run{Input: in, bar: bar, results: map[gate.CheckID]gate.Result{}}
	r.keepSecretsForAgents()
	if r.trials, err = loadTrials(in, bar.Settings); err != nil {
		return nil, contracts, err
	}
	return r, contracts, nil
}

// wants reports whether any of the checks was asked for.
func (r *run) wants(ids ...gate.CheckID) bool {
	return len(r.Only) == 0 || slices.ContainsFunc(ids, func(id gate.CheckID) bool { return slices.Contains(r.Only, id) })
}

const cancelled = "the run was cancelled before this check ended; run it again"

// record keeps results. One that was cut short cannot stand as a pass.
func (r *run) record(ctx context.Context, results ...gate.Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, result := range results {
		if ctx.Err() != nil && result.Status != gate.StatusNotApplicable {
			result.Status, result.Reason = gate.StatusNotJudged, cancelled
		}
		r.results[result.ID] = result
	}
}

func (r *run) announce(step string) {
	if r.Progress != nil {
		fmt.Fprintln(r.Progress, "▸", step)
	}
}

// outcome joins what one check says of another's results.
func (r *run) outcome() Outcome {
	receipts := r.results[gate.CheckProof].Receipts
	r.bar.Frozen = freeze.Seal(freeze.RecordStarts(r.bar.Frozen, receipts), r.Runner.Masker.Mask)
	contracts := freeze.AddReceipts(r.results[gate.CheckContract], receipts)

	_, decided := gate.Decide(r.asked(), gate.Policy{Rules: Rules(), Levels: r.bar.Settings.Rules, Waivers: r.Waivers})
	criteria, unproven := freeze.Criteria(r.bar, decided)
	// A partial run has not looked for all the evidence.
	if len(r.Only) == 0 && !r.incomplete {
		contracts.Findings = slices.Concat(contracts.Findings, unproven)
	}
	r.results[gate.CheckContract] = contracts
	if r.sharded() {
		criteria = nil
	}
	return Outcome{Contract: r.bar, Results: r.asked(), Criteria: criteria, Work: r.work}
}

// asked lists a result for each check that was asked for.
func (r *run) asked() []gate.Result {
	var results []gate.Result
	for _, id := range IDs() {
		if result, ok := r.results[id]; ok && r.wants(id) {
			results = append(results, result)
		} else if r.wants(id) {
			results = append(results, gate.NotJudged(id, cancelled))
		}
	}
	return results
}
