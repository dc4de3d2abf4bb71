package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/setup"
)

func (c *cli) initCommand() *cobra.Command {
	var options setup.Options
	command := &cobra.Command{
		Use:   "init",
		Short: "Write a contract and a workflow that fit this repository",
		Long:  "Init looks at the repository and writes a contract and workflows for it. It asks nothing and overwrites nothing.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			outcome, err := setup.Init(command.Context(), options)
			if err != nil {
				return err
			}
			return show(c, outcome, initText(outcome))
		},
	}
	command.Flags().StringVar(&options.Action, "action", setup.PlaceholderAction, "the action's `REPOSITORY@REF` for the workflows")
	command.Flags().BoolVar(&options.Solo, "solo", false, "let a pull request's author waive its findings")
	command.Flags().StringSliceVar(&options.Agents, "agent", nil, "install a skill and a stop hook for `NAME`: claude, codex or gemini")
	completeWith(command, "agent", "claude", "codex", "gemini")
	return command
}

func initText(outcome setup.Outcome) string {
	var out strings.Builder
	if len(outcome.Detected) > 0 {
		fmt.Fprintf(&out, "Found %s.\n", strings.Join(outcome.Detected, " and "))
	}
	for _, name := range outcome.Written {
		fmt.Fprintf(&out, "  wrote %s\n", render.Line(name))
	}
	for _, name := range outcome.Kept {
		fmt.Fprintf(&out, "  kept  %s, which already exists\n", render.Line(name))
	}
	for _, note := range outcome.Notes {
		fmt.Fprintf(&out, "Note: %s\n", note)
	}
	return out.String() + "\nNext: run `gauntlet run`, commit these files, and require the check \"gauntlet\" in the branch's ruleset.\n"
}
