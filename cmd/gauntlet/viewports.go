package main

import (
	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

func (c *cli) viewportsCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "viewports URL...",
		Short: "Check running pages for overflow at 375, 768 and 1280 px",
		Args:  needURLs,
		RunE: func(command *cobra.Command, urls []string) error {
			ctx := command.Context()
			return c.showPartial(ctx, out, func(outDir string) (gate.Report, error) {
				result, err := checks.Viewports(ctx, urls, contract.DefaultSettings().Web, outDir)
				return round.Partial(ctx, result), err
			})
		},
	}
	addOutFlag(command, &out)
	return command
}
