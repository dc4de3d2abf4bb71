package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/review"
)

func (c *cli) reviewCommand() *cobra.Command {
	var flags agentFlags
	var options review.Options
	var last bool
	command := &cobra.Command{
		Use:   "review",
		Short: "Have critics attack a change, and check each claim by running it",
		Long: `Review has up to three critics attack a change. A claim blocks only when its
reproduction, run here as you, fails. Nothing is changed without --fix.

Exit codes: 0 nothing verified stands, 1 something does, 2 bad usage, 3 not judged.`,
		Example: "  gauntlet review --critic codex\n  gauntlet review --critic codex --fix --builder claude",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if !options.Fix && flags.branch != "" {
				return errors.New("--branch is for repairs; add --fix")
			}
			request, folder, err := flags.open(c, command)
			if err != nil {
				return err
			}
			defer folder.Close()
			options.Request, options.Branch = request, flags.branch
			var report review.Report
			if last {
				report, err = review.Last(command.Context(), request, folder)
			} else {
				report, err = review.Run(command.Context(), options, folder)
				fmt.Fprintln(c.stderr)
			}
			if err != nil {
				return err
			}
			c.exitCode = report.Verdict.ExitCode()
			return show(c, report, report.Text())
		},
	}
	flags.addTo(command)
	command.Flags().StringSliceVar(&options.Charters, "charter", nil, "give a critic this `CONCERN`; up to three (default: correctness,security,reliability)")
	command.Flags().BoolVar(&options.Fix, "fix", false, "have the builder repair what is verified, on a branch of its own")
	command.Flags().IntVar(&options.Rounds, "rounds", 0, "attack at most `N` times (default: the contract's budget)")
	command.Flags().BoolVar(&last, "last", false, "show the last review, and whether it is stale; asks no agent")
	command.MarkFlagsMutuallyExclusive("last", "fix")
	return command
}
