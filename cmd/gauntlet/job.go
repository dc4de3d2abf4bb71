package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/job"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
)

func (c *cli) jobCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "job",
		Short: "Start a job contract",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return errors.New("say what to do: gauntlet job new NAME") },
	}
	command.AddCommand(c.jobNewCommand())
	return command
}

func (c *cli) jobNewCommand() *cobra.Command {
	type created struct {
		Schema int    `json:"schema"`
		Path   string `json:"path"`
	}
	var draft job.Draft
	command := &cobra.Command{
		Use:     "new NAME",
		Short:   "Start a job contract in a folder of its own, so that pull requests do not conflict",
		Example: `  gauntlet job new bulk-discount --goal "Ten or more of an item cost 10% less" --proof "npm test"`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give the job one name, as in `gauntlet job new bulk-discount`")
			}
			root, err := round.Root(command.Context(), round.Request{Dir: "."})
			if err != nil {
				return err
			}
			draft.Name = args[0]
			file, err := draft.Write(root)
			if err != nil {
				return err
			}
			file = shortPath(file)
			return show(c, created{gate.ReportSchema, file}, fmt.Sprintf("Wrote %s.\nFill it in before the first round, which freezes it. Then: gauntlet prompt, or gauntlet loop --builder CMD\n", file))
		},
	}
	flags := command.Flags()
	flags.StringVar(&draft.Goal, "goal", "", "what the job is for, as `TEXT` (default: its name)")
	flags.StringVar(&draft.Bar, "bar", "", "the `REFERENCE` to compare the work with")
	flags.StringArrayVar(&draft.Criteria, "criterion", nil, "an acceptance criterion, as `TEXT`; may be repeated")
	flags.StringArrayVar(&draft.Proofs, "proof", nil, "a `COMMAND` that must pass; may be repeated")
	return command
}
