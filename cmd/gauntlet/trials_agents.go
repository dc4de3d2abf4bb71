package main

import (
	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

const agentChoices = ": claude, codex, gemini or any command"

func addAttackFlags(command *cobra.Command, agents *contract.Agents) {
	command.Flags().StringVar(&agents.Attacker, "attacker", "", "have `CMD` write plans that probe the API"+agentChoices)
	command.Flags().StringVar(&agents.Inspector, "inspector", "", "have `CMD` turn the attacker's results into findings"+agentChoices)
}

func addHoldoutAgentFlag(command *cobra.Command, holdout *string) {
	command.Flags().StringVar(holdout, "holdout-agent", "", "have `CMD` plan the blockers that are only a sentence"+agentChoices)
}

func addSavePlansFlag(command *cobra.Command, save *bool) {
	command.Flags().BoolVar(save, "save-plans", false, "write the holdout evaluator's plans into the trial files, so that later runs need no model")
}

func trialAgentsFromFlags(typed contract.Agents) contract.Agents {
	return contract.Agents{Attacker: agent.FromFlag(typed.Attacker), Inspector: agent.FromFlag(typed.Inspector), Holdout: agent.FromFlag(typed.Holdout)}
}
