package checks

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/critic"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
)

// keepSecretsForAgents takes the variables that only agents get out of the
// environment of the change's code.
func (r *run) keepSecretsForAgents() {
	r.agentRunner = r.Runner
	r.Runner.Env = slices.DeleteFunc(r.Runner.Environ(), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		secret := slices.Contains(r.bar.Settings.Agents.Secrets, name)
		if secret {
			r.Runner.Masker.Add(value)
		}
		return secret
	})
}

// newAgent prefers the caller's command for a role to the contract's.
func (r *run) newAgent(role, given, standing string) agent.Agent {
	timeout := cmp.Or(r.Agents.Timeout, r.bar.Settings.Agents.Timeout)
	return agent.Agent{Role: role, Command: cmp.Or(given, standing), Timeout: timeout, Runner: r.agentRunner}
}

// critique comes before the change's code runs, which could tamper with the critic.
func (r *run) critique(ctx context.Context) gate.Result {
	if r.Loop.Critique != nil {
		return *r.Loop.Critique
	}
	bar := r.bar
	bar.Claims = bar.Claims || r.Loop.PursuesGoal
	judge := r.newAgent("critic", r.Agents.Critic, r.bar.Settings.Agents.Critic)
	if judge.Command != "" {
		r.announce("Asking the critic")
	}
	return critic.Check(ctx, critic.Input{
		Change: r.Change, Contract: bar, Critic: judge, OutDir: r.OutDir,
		BuilderModel: cmp.Or(r.Agents.BuilderModel, r.bar.Settings.Agents.BuilderModel),
	})
}
