package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/action"
	"github.com/gauntlet-gate/gauntlet/gate"
)

func (c *cli) actionCommand() *cobra.Command {
	var options action.Options
	command := &cobra.Command{
		Use:   "action",
		Short: "Run as a step of a GitHub Actions job",
		Long: `Action is run, driven by the job's event and the action's inputs. It posts a check run and the
pull request's ledger. On issue_comment, or a workflow_dispatch with pr, it re-runs the pull request's own run.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if c.dir != "" {
				options.Dir = "."
			}
			options.Log = c.stdout
			if c.format == formatJSON {
				options.Log = c.stderr
			}
			report, err := action.Run(command.Context(), options)
			var shown *action.Failure
			switch {
			case errors.As(err, &shown) && shown.BadUsage:
				c.exitCode = exitUsage
			case shown != nil:
				c.exitCode = gate.VerdictNotJudged.ExitCode()
			case report != nil:
				c.exitCode = report.Verdict.ExitCode()
				return show(c, report, "")
			default:
				return err
			}
			return nil
		},
	}
	addOutFlag(command, &options.Out)
	return command
}
