package main

import (
	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
)

func (c *cli) scanCommand() *cobra.Command {
	var change changeFlags
	var out string
	command := &cobra.Command{
		Use:   "scan",
		Short: "Scan the diff for a lowered bar and for secrets",
		Long:  "Scan runs the diff checks alone. It runs none of the change's code, needs no contract and works in a bare repository.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			request, err := change.request()
			if err != nil {
				return err
			}
			return c.showPartial(command.Context(), out, func(outDir string) (gate.Report, error) {
				request.OutDir = outDir
				return round.Scan(command.Context(), request)
			})
		},
	}
	change.addTo(command)
	addOutFlag(command, &out)
	return command
}
