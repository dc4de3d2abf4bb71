package main

import (
	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/job"
	"github.com/gauntlet-gate/gauntlet/gate"
)

func (c *cli) promptCommand() *cobra.Command {
	type document struct {
		Schema int `json:"schema"`
		job.Prompt
	}
	var change changeFlags
	var bar string
	command := &cobra.Command{
		Use:   "prompt",
		Short: "Print a loop prompt to paste into the agent that you are using",
		Long:  "Prompt is made from the contract. If that names no bar, it asks for one instead.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			request, err := change.request()
			if err != nil {
				return err
			}
			prompt, err := job.NewPrompt(command.Context(), request, bar)
			if err != nil {
				return err
			}
			return show(c, document{gate.ReportSchema, prompt}, prompt.String())
		},
	}
	command.Flags().StringVar(&change.base, "base", "", "find the job contract by comparing with `REV` (default: the default branch)")
	command.Flags().StringVar(&change.contract, "contract", "", "take the standing contract from `FILE`")
	command.Flags().StringVar(&bar, "bar", "", "compare the work with `REFERENCE` (default: the contract's bar)")
	return command
}
