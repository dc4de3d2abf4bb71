package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func (c *cli) mergeCommand() *cobra.Command {
	var flags roundFlags
	command := &cobra.Command{
		Use:   "merge DIR...",
		Short: "Give one verdict on the shards of a change, and record the round",
		Long: `Merge takes the output folders of "gauntlet run --shard I/N", or a folder that holds them. It works out
the list of work again, and requires each item exactly once. It runs none of the change's code.`,
		Example: `  gauntlet run --shard 1/2 --out /tmp/shards/1
  gauntlet run --shard 2/2 --out /tmp/shards/2
  gauntlet merge /tmp/shards`,
		RunE: func(command *cobra.Command, folders []string) error {
			if len(folders) == 0 {
				return errors.New("name the shards' output folders, or the folder that holds them, as in `gauntlet merge /tmp/shards`")
			}
			request, err := flags.request()
			if err != nil {
				return err
			}
			return c.play(command.Context(), request, flags.out, folders)
		},
	}
	flags.addTo(command)
	return command
}
