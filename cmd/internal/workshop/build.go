package workshop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/freeze"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// ErrNoBuilder is for work that needs a builder when none is set.
var ErrNoBuilder = errors.New("no builder is set; give --builder claude, codex, gemini or a command, or set agents.builder in the contract on the base branch")

// Task is one call of the builder.
type Task struct {
	// From is the commit to build on.
	From, Prompt string
	// Message is the commit's. The builder's own words are not kept.
	Message string
	// Log is a path less its extension: .log takes the builder's standard
	// error, and .md its prompt and reply.
	Log string
}

// Attempt is what the builder made. Its contracts are always the frozen ones.
type Attempt struct {
	Commit string `json:"commit"`
	Tree   string `json:"tree"`
	// EditedContracts lists those that the builder had changed.
	EditedContracts []string `json:"edited_contracts,omitempty"`
}

// Build has the builder work in an export, and commits the result on no branch.
func (s *Shop) Build(ctx context.Context, task Task) (Attempt, error) {
	change, err := s.Repo.Compare(ctx, task.From, task.From)
	if err != nil {
		return Attempt{}, err
	}
	defer change.Close()
	export, err := agent.NewExport(ctx, change, change.After, s.inHoldout)
	if err != nil {
		return Attempt{}, err
	}
	defer export.Remove()
	if err := s.tellBuilder(ctx, export, task); err != nil {
		return Attempt{}, err
	}
	captured, err := export.Capture(ctx, s.Repo, s.IsContract)
	if err != nil {
		return Attempt{}, err
	}
	attempt := Attempt{Tree: captured.Tree}
	attempt.EditedContracts = slices.DeleteFunc(captured.Refused, func(name string) bool { return onlyTicked(change.After, export, name) })
	if attempt.Commit, err = s.commit(ctx, captured.Tree, task.From, task.Message); err != nil {
		return Attempt{}, err
	}
	return attempt, s.Shelve(ctx, attempt.Commit)
}

// scratchPath is the gate's checkout in a command's output. It would lead the
// builder away from its own folder, to one that has history.
var scratchPath = regexp.MustCompile(`(file://)?/[\w./@+-]*gauntlet-scratch-\d+/work`)

// tellBuilder stores the exchange for a person to read. No critic sees it.
func (s *Shop) tellBuilder(ctx context.Context, export *agent.Export, task Task) error {
	prompt := scratchPath.ReplaceAllString(s.WithoutBlockers(task.Prompt), ".")
	reply, err := s.Builder().Tell(ctx, agent.Call{Dir: export.Path, Prompt: prompt, Log: task.Log + ".log"})
	if err != nil {
		return err
	}
	return os.WriteFile(task.Log+".md", []byte(s.Request.Runner.Masker.Mask(prompt)+"\n# The builder's reply\n\n"+reply), 0o644)
}

// IsContract reports a path that is frozen.
func (s *Shop) IsContract(name string) bool {
	return name == s.Bar.File || path.Base(name) == contract.FileName
}

var ticked = regexp.MustCompile(`(?m)^(\s*(?:[-*+]|\d+[.)])\s+)\[[xX]\]`)

// onlyTicked reports a contract in which the builder did no more than tick boxes.
func onlyTicked(before *git.Tree, export *agent.Export, name string) bool {
	file := filepath.Join(export.Path, name)
	frozen, err := before.Read(name)
	if info, statErr := os.Lstat(file); err != nil || statErr != nil || info.Size() != int64(len(frozen)) || !info.Mode().IsRegular() {
		return false
	}
	edited, _ := os.ReadFile(file) // What cannot be read differs.
	return slices.Equal(ticked.ReplaceAll(frozen, []byte("$1[ ]")), ticked.ReplaceAll(edited, []byte("$1[ ]")))
}

// LoweredBar finds where an attempt lowers the bar that the work started with.
// The gate's own scan starts from the base, and so would miss the loss of a test that only
// the user's branch had.
func (s *Shop) LoweredBar(ctx context.Context, attempt Attempt) ([]gate.Result, error) {
	request := s.Request
	request.Base, request.Head = s.Start.Commit, attempt.Commit
	scan, err := round.Scan(ctx, request)
	if err != nil {
		return nil, err
	}
	edits := gate.Result{ID: gate.CheckContract, Status: gate.StatusPass}
	for _, name := range attempt.EditedContracts {
		finding := freeze.WeakenedRule().Finding(fmt.Sprintf("The builder edited %s, which is frozen. The frozen version was used.", name))
		finding.Path, finding.Subject, finding.Remedy = name, "edited by the builder", "Leave the contract as it is, and change the code to meet it."
		edits.Findings = append(edits.Findings, finding)
	}
	edits.Findings = gate.Identify(edits.Findings)
	return append(scan.Checks, edits), nil
}
