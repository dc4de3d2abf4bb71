package main

import (
	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

func (c *cli) headersCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "headers URL...",
		Short: "Audit the security headers of running pages",
		Args:  needURLs,
		RunE: func(command *cobra.Command, urls []string) error {
			ctx := command.Context()
			return c.showPartial(ctx, out, func(string) (gate.Report, error) {
				result, err := checks.Headers(ctx, urls, contract.DefaultSettings().Web)
				return round.Partial(ctx, result), err
			})
		},
	}
	addOutFlag(command, &out)
	return command
}
