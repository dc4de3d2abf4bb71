// Package proof runs a contract's setup and proof commands and judges each
// statement by its own exit status.
package proof

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

const defaultTimeout = 20 * time.Minute

// Input is what the proofs need.
type Input struct {
	// Dir is where each block starts, in a checkout of the change's head.
	Dir string
	// OutDir takes the logs, under evidence/. With "" none is stored.
	OutDir   string
	Revision string
	// Settings.Setup runs before the first block.
	Settings contract.Settings
	Blocks   []contract.Block
	// Pinned lists the contract's blocks, if Blocks is only some of them.
	Pinned []contract.Block
	Runner shell.Runner
	// Change tells which test files are tracked. With nil they are not watched.
	Change *git.Change

	// BeforeCommand, if set, is called before each command that is not setup.
	// An error leaves that command unrun and not judged.
	BeforeCommand func(text string) error
	// AfterCommand, if set, is given each receipt as it is made.
	AfterCommand func(gate.Receipt)
	// Cleanup, if set, is given the function that stops what the commands left
	// running, to call when the round ends. Otherwise Run calls it.
	Cleanup func(stop func())
	// MissingHint is added to the message for a program that is not installed.
	MissingHint string
}

// errSetupFailed ends a run whose result already says why.
var errSetupFailed = errors.New("setup failed")

// Run runs setup and then every block, in order. A failed proof does not stop
// the later ones; failed setup does.
func Run(ctx context.Context, in Input) gate.Result {
	if in.Settings.Timeout <= 0 {
		in.Settings.Timeout = defaultTimeout
	}
	r := &run{Input: in, result: gate.Result{ID: gate.CheckProof, Status: gate.StatusPass}}
	stop := func() {
		for _, session := range slices.Backward(r.sessions) {
			session.Close(ctx)
		}
	}
	if in.Cleanup == nil {
		defer stop()
	} else {
		in.Cleanup(stop)
	}

	switch err := r.all(ctx); {
	case ctx.Err() != nil:
		r.result.MarkNotJudged("the run was cancelled before every proof had ended")
	case err != nil && !errors.Is(err, errSetupFailed):
		r.result.MarkNotJudged(err.Error())
	}
	r.result.Summary = Summary(r.result.Receipts)
	return r.result
}

type run struct {
	Input
	result   gate.Result
	tests    *testWatch
	sessions []*shell.Session
	jobs     []job
}

// job is a command that runs in the background.
type job struct {
	text string
	tail func() string
}

func (r *run) all(ctx context.Context) (err error) {
	if r.tests, err = watchTests(ctx, r.Change, r.Dir, r.Settings); err != nil {
		return fmt.Errorf("cannot list the tracked test files: %w", err)
	}
	for _, block := range slices.Concat(setupBlocks(r.Settings.Setup), r.Blocks) {
		session := r.Runner.Session(r.Dir)
		r.sessions = append(r.sessions, session)
		for _, next := range plan(block) {
			if err := r.statement(ctx, session, next); err != nil {
				return err
			}
		}
	}
	if !slices.ContainsFunc(slices.Concat(r.Blocks, r.Pinned), proves) {
		r.result.Findings = append(r.result.Findings,
			ruleVacuous.Finding("No pinned command can show that the change is wrong: each one only prepares, or runs in the background."))
	}
	return nil
}

func proves(block contract.Block) bool {
	return slices.ContainsFunc(plan(block), func(s statement) bool { return !s.setup && s.role != script.Step && s.role != script.Background })
}

func setupBlocks(commands []string) []contract.Block {
	blocks := make([]contract.Block, len(commands))
	for i, command := range commands {
		blocks[i].Setup = true
		for _, text := range script.Split(command) {
			blocks[i].Commands = append(blocks[i].Commands, contract.Command{Text: text})
		}
	}
	return blocks
}

// statement is a command with the part that it plays.
type statement struct {
	contract.Command
	path  string
	role  script.Role
	setup bool
	// hidesFailures says that it sets a trap under which later failures exit with success.
	hidesFailures bool
}

func plan(block contract.Block) []statement {
	statements := make([]statement, len(block.Commands))
	proofFollows := false
	for i, command := range slices.Backward(block.Commands) {
		role := script.RoleOf(command.Text)
		// An echo before a proof is its heading, and claims nothing.
		if role == script.Label && proofFollows {
			role = script.Step
		}
		proofFollows = proofFollows || role == script.Proof
		statements[i] = statement{Command: command, path: block.Path, role: role, setup: block.Setup}
	}
	// A trap may call a function that an earlier statement declares.
	var declared string
	for i, s := range statements {
		if script.HidesFailures(declared + s.Text) {
			statements[i].role, statements[i].hidesFailures = script.Vacuous, true
		} else if s.role == script.Step {
			declared += s.Text + "\n"
		}
	}
	return statements
}

func (r *run) statement(ctx context.Context, session *shell.Session, s statement) error {
	receipt := gate.Receipt{Command: s.Text, Setup: s.setup, Revision: r.Revision}
	if s.path != "" && s.Line > 0 {
		receipt.Source = fmt.Sprintf("%s:%d", s.path, s.Line)
	}
	if !s.setup && r.BeforeCommand != nil {
		if err := r.BeforeCommand(s.Text); err != nil {
			receipt.Status = gate.StatusNotJudged
			r.result.MarkNotJudged(fmt.Sprintf("%s was not run: %v", quoted(s.Text), err))
			r.record(receipt)
			return nil
		}
	}
	if err := r.execute(ctx, session, s, &receipt); err != nil {
		return fmt.Errorf("%s could not be run: %w", quoted(s.Text), err)
	}
	if s.role != script.Background {
		r.judge(s, &receipt)
	}
	r.result.Findings = append(r.result.Findings, r.tests.rewrittenBy(s.Text)...)
	r.record(receipt)
	if s.setup && receipt.Status == gate.StatusNotJudged {
		return errSetupFailed
	}
	return nil
}

func (r *run) execute(ctx context.Context, session *shell.Session, s statement, receipt *gate.Receipt) error {
	command := shell.Command{Script: s.Text, Timeout: r.Settings.Timeout}
	if s.role == script.Proof && !s.setup {
		command.Script = script.CountEveryTurn(s.Text)
	}
	if r.OutDir != "" {
		receipt.Log = path.Join("evidence", fmt.Sprintf("proof-%02d.log", len(r.result.Receipts)+1))
		command.Log = filepath.Join(r.OutDir, receipt.Log)
	}
	if s.role == script.Background {
		tail, err := session.Launch(ctx, command)
		if err == nil {
			r.jobs = append(r.jobs, job{s.Text, tail})
			receipt.Setup, receipt.Status = true, gate.StatusNotApplicable
		}
		return err
	}
	outcome, err := session.Run(ctx, command)
	receipt.ExitCode, receipt.TimedOut, receipt.DurationMS = outcome.ExitCode, outcome.TimedOut, outcome.Duration.Milliseconds()
	receipt.OutputDigest, receipt.Tail = outcome.Digest, outcome.Tail
	return err
}

func (r *run) record(receipt gate.Receipt) {
	r.result.Receipts = append(r.result.Receipts, receipt)
	if r.AfterCommand != nil {
		r.AfterCommand(receipt)
	}
}
