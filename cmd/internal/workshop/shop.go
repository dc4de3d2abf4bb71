// Package workshop is where agents work on a change, away from the user's
// branch, index and files. The loop and the review share it.
package workshop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/secrets"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// Shop is a change and the bar that it had when the work began.
type Shop struct {
	// Request has its base pinned to a commit.
	Request round.Request
	Repo    *git.Repo
	Bar     round.Bar
	Start   Start

	holdout  holdout
	blockers *redact.Masker
}

// Start is what the work began from.
type Start struct {
	// Branch is the user's, or "" when the head is not a branch.
	Branch string `json:"branch"`
	Head   string `json:"head"`
	// Commit is Head, or a commit on top of it that holds the user's uncommitted work.
	Commit string `json:"commit"`
	Tree   string `json:"tree"`
	Base   string `json:"base"`
}

// Open freezes the change that a request names. The request needs its OutDir
// and Progress.
func Open(ctx context.Context, request round.Request) (*Shop, error) {
	repo, err := git.Open(ctx, request.Dir)
	if err != nil {
		return nil, err
	}
	change, err := repo.Compare(ctx, request.Base, request.Head, request.OutDir)
	if err != nil {
		return nil, err
	}
	defer change.Close()
	if change.Head == "" {
		return nil, errors.New("the repository has no commit to build on; make one first")
	}
	shop := &Shop{Request: request, Repo: repo}
	if shop.Bar, err = round.ReadBar(ctx, request); err != nil {
		return nil, err
	}
	start := Start{Branch: repo.Branch(ctx, request.Head), Head: change.Head, Commit: change.Head, Tree: change.After.ID(), Base: change.BaseTip}
	if change.Uncommitted {
		if err := change.Keep(ctx); err != nil {
			return nil, err
		}
		if start.Commit, err = shop.commit(ctx, start.Tree, start.Head, "Record the uncommitted work that Gauntlet started from"); err != nil {
			return nil, err
		}
	}
	shop.StartFrom(start)
	shop.Request.Runner.Masker = knownSecrets(ctx, change, shop.Bar.Settings)
	return shop, shop.learnBlockers(ctx, change)
}

func knownSecrets(ctx context.Context, change *git.Change, settings contract.Settings) *redact.Masker {
	_, inDiff := secrets.Check(ctx, change, settings)
	masker := &redact.Masker{}
	masker.Add(slices.Concat(inDiff, redact.FromEnvironment(os.Environ()), settings.Web.Secrets(os.Getenv))...)
	for _, name := range settings.Agents.Secrets {
		masker.Add(os.Getenv(name))
	}
	return masker
}

// StartFrom takes up work that began earlier.
func (s *Shop) StartFrom(start Start) {
	s.Start, s.Request.Base = start, start.Base
}

// Builder is the agent that edits. Its command is "" if none is set.
func (s *Shop) Builder() agent.Agent {
	builder := s.newAgent("builder", cmp.Or(s.Request.Agents.Builder, s.Bar.Settings.Agents.Builder))
	builder.Edits = true
	return builder
}

// Critic is the agent that judges. Its command is "" if none is set.
func (s *Shop) Critic() agent.Agent {
	return s.newAgent("critic", cmp.Or(s.Request.Agents.Critic, s.Bar.Settings.Agents.Critic))
}

func (s *Shop) newAgent(role, command string) agent.Agent {
	timeout := cmp.Or(s.Request.Agents.Timeout, s.Bar.Settings.Agents.Timeout)
	return agent.Agent{Role: role, Command: command, Timeout: timeout, Runner: s.runnerWithout(s.holdout.variables)}
}

// CodeRunner runs the change's code, which does not get the agents' secrets.
func (s *Shop) CodeRunner() shell.Runner {
	return s.runnerWithout(slices.Concat(s.holdout.variables, s.Bar.Settings.Agents.Secrets))
}

func (s *Shop) runnerWithout(names []string) shell.Runner {
	runner := s.Request.Runner
	runner.Env = slices.DeleteFunc(runner.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
	return runner
}

// Say reports progress.
func (s *Shop) Say(format string, args ...any) {
	fmt.Fprintln(s.Request.Progress, "━━", render.Line(fmt.Sprintf(format, args...)))
}
