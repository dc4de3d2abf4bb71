package main

import (
	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/setup"
)

func (c *cli) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema settings|report",
		Short:     "Print the JSON Schema of a contract's settings, or of report.json",
		ValidArgs: []string{"settings", "report"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			c.format = formatJSON
			if args[0] == "settings" {
				return show(c, setup.SettingsSchema(), "")
			}
			schema, err := setup.ReportSchema()
			if err != nil {
				return err
			}
			return show(c, schema, "")
		},
	}
}
