// Package round runs one round of the gate in two steps: Observe runs the
// checks and returns plain data, and Conclude judges that data.
package round

import (
	"context"
	"io"

	"github.com/gauntlet-gate/gauntlet/gate"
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
	// Title is the pull request's title, if there is one.
	Title   string
	Waivers []gate.Waiver
	Ledger  ledger.Ledger
	Runner  shell.Runner
	// Progress is told what is being done, and may be nil.
	Progress io.Writer
}

// Observation is what the checks saw, with secrets masked. It can be stored as
// JSON and concluded elsewhere.
type Observation struct {
	// Report has no verdict, round or score yet.
	Report gate.Report           `json:"report"`
	Levels map[string]gate.Level `json:"levels,omitempty"`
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
