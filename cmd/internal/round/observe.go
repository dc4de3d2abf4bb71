// Package round runs one round of the gate in two steps: Observe runs the
// checks and returns plain data, and Conclude judges that data.
package round

import (
	"context"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/packet"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// Request says what to judge.
type Request struct {
	// Dir is a folder in the repository.
	Dir string
	// Base and Head are revisions, as git.Repo.Compare takes them.
	Base, Head string
	// InPlace says that Head is already checked out, so that commands run in
	// the working tree and not in a scratch tree.
	InPlace bool
	// Contract is the standing contract's file, relative to Dir, where its
	// commands then run. Empty means the usual name at the repository's root.
	Contract string
	// OutDir is the absolute path of the output folder, after Prepare.
	OutDir string
	// Only, if not empty, makes a partial run of these checks.
	Only []gate.CheckID
	// Shard, if it is valid, makes a partial run of that part of the work.
	Shard checks.Shard
	// Merge, if set, is judged in the place of running the change's code.
	Merge *Shards
	// Title is the pull request's title, if there is one.
	Title   string
	Waivers []gate.Waiver
	Ledger  ledger.Ledger
	Runner  shell.Runner
	// Progress is told what is being done, and may be nil.
	Progress io.Writer
	// MissingHint is added to the message for a program that is not installed.
	MissingHint string
	// Agents holds the caller's choices, which come before the contract's.
	Agents contract.Agents
	// SigningKey signs the packet of a local round.
	SigningKey packet.Key
	Trials     trials.Options
	Loop       checks.Loop
}

// Observation is what the checks saw, with secrets masked. It can be stored as
// JSON and concluded elsewhere.
type Observation struct {
	// Report has no verdict, round or score yet.
	Report gate.Report           `json:"report"`
	Levels map[string]gate.Level `json:"levels,omitempty"`
	Frozen []contract.Frozen     `json:"frozen,omitempty"`
	// Work is set for a shard.
	Work *checks.Work `json:"work,omitempty"`
}

// Observe runs the checks. An error means that nothing could be judged: the
// revisions or the contract are at fault.
func Observe(ctx context.Context, request Request) (Observation, error) {
	target, err := openProject(ctx, request)
	if err != nil {
		return Observation{}, err
	}
	defer target.change.Close()

	diff, err := target.diffSummary(ctx)
	if err != nil {
		return Observation{}, err
	}
	merge, err := request.Merge.gather(target.change, request.OutDir)
	if err != nil {
		return Observation{}, err
	}
	runner := request.Runner
	if runner.Masker == nil {
		runner.Masker = &redact.Masker{}
	}
	runner.Masker.Add(redact.FromEnvironment(slices.Concat(os.Environ(), runner.Env))...)
	outcome, err := checks.Run(ctx, checks.Input{
		Change: target.change, Dir: target.dir, Contract: target.contract, InPlace: request.InPlace,
		OutDir: request.OutDir, Only: request.Only, Title: request.Title, Waivers: request.Waivers,
		Frozen: request.Ledger.Frozen, Runner: runner, Progress: request.Progress, MissingHint: request.MissingHint,
		Agents: request.Agents, Shard: request.Shard, Merge: merge,
		Trials: request.Trials, Loop: request.Loop,
	})
	if err != nil {
		return Observation{}, err
	}

	bar := outcome.Contract
	report := describe(target.change)
	report.Partial, report.MaxRounds = len(request.Only) > 0 || request.Shard.Valid(), bar.MaxRounds
	report.Provenance, report.Diff = target.provenance(ctx, bar.Digest), diff
	report.Checks, report.Criteria = outcome.Results, outcome.Criteria
	if bar.Claims {
		report.Goal = bar.Goal
	}
	if outcome.Work != nil {
		report.Notes = append(report.Notes, fmt.Sprintf("This is shard %s. `gauntlet merge` gives the verdict on the change.", request.Shard))
		// The rest of its account is names and paths, which the merge must be able to match.
		maskValue(reflect.ValueOf(outcome.Work.Sightings), runner.Masker)
	}
	return Observation{Work: outcome.Work, Report: finish(ctx, report, runner.Masker), Levels: bar.Settings.Rules, Frozen: bar.Frozen}, nil
}

func describe(change *git.Change) gate.Report {
	return gate.Report{Base: change.Base, Head: change.Head, Tree: change.After.ID(), Uncommitted: change.Uncommitted}
}

// finish makes a report fit to leave this process.
func finish(ctx context.Context, report gate.Report, masker *redact.Masker) gate.Report {
	if ctx.Err() != nil {
		report.RunState = gate.StateCancelled
	}
	maskReport(&report, masker)
	return report
}
