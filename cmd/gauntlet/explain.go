package main

import (
	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
)

func (c *cli) explainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Give a rule's reason, example, cure and blind spots, or list the rules",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return show(c, checks.Rules(), render.RuleList(checks.Rules()))
			}
			rule, err := round.Rule(args[0])
			if err != nil {
				return err
			}
			return show(c, rule, render.Rule(rule))
		},
	}
	for _, rule := range checks.Rules() {
		command.ValidArgs = append(command.ValidArgs, rule.ID)
	}
	return command
}
