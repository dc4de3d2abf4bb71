package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/mcp"
)

func (c *cli) mcpCommand() *cobra.Command {
	var flags trialFlags
	config := mcp.Config{}
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve one role's tools to an agent, over MCP on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if config.Request, err = flags.request(trials.Options{}); err != nil {
				return err
			}
			config.Version = version()
			return mcp.Serve(command.Context(), config, os.Stdin, c.stdout)
		},
	}
	flags.addTo(command)
	command.Flags().StringVar(&config.Role, "role", mcp.Builder, "offer the tools of `ROLE`: builder, attacker, inspector, holdout or orchestrator")
	addSavePlansFlag(command, &config.SavePlans)
	return command
}
