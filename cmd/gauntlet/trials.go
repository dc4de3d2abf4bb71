package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// trialFlags say which change to try, and with which trials.
type trialFlags struct {
	change  changeFlags
	holdout string
	agents  contract.Agents
}

func (f *trialFlags) addTo(command *cobra.Command) {
	f.change.addTo(command)
	command.Flags().StringVar(&f.holdout, "holdout", "", "also read trials from `DIR`")
}

func (f *trialFlags) request(options trials.Options) (round.Request, error) {
	request, err := f.change.request()
	request.Agents = trialAgentsFromFlags(f.agents)
	if request.Trials = options; err != nil || f.holdout == "" {
		return request, err
	}
	holdout, err := filepath.Abs(f.holdout)
	request.Trials.Holdouts = []string{holdout}
	return request, err
}

func (c *cli) trialsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "trials",
		Short: "Hold a running API to withheld invariants",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("say what to do: gauntlet trials list, run, replay or new")
		},
	}
	command.AddCommand(c.trialsListCommand(), c.trialsRunCommand(), c.trialsReplayCommand(), c.trialsNewCommand())
	return command
}

func (c *cli) trialsListCommand() *cobra.Command {
	type listed struct {
		trials.Trial
		Blockers int `json:"blockers"`
		Planned  int `json:"planned"`
	}
	type listing struct {
		Schema int      `json:"schema"`
		Trials []listed `json:"trials"`
	}
	var flags trialFlags
	command := &cobra.Command{
		Use:   "list",
		Short: "List the trials, without their blockers",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			request, err := flags.request(trials.Options{})
			if err != nil {
				return err
			}
			found, err := round.ListTrials(command.Context(), request)
			if err != nil {
				return err
			}
			document := listing{Schema: gate.ReportSchema, Trials: []listed{}}
			var text strings.Builder
			for _, trial := range found {
				all, planned := trial.Blockers()
				document.Trials = append(document.Trials, listed{trial, all, planned})
				fmt.Fprintf(&text, "%s: %s (blockers: %d, with a plan: %d)\n", trial.ID, render.Line(trial.Title), all, planned)
				if trial.Description != "" {
					fmt.Fprintln(&text, " ", render.Line(trial.Description))
				}
			}
			return show(c, document, cmp.Or(text.String(), "There are no trials in "+trials.Folder+".\n"))
		},
	}
	flags.addTo(command)
	return command
}

func (c *cli) trialsRunCommand() *cobra.Command {
	var flags trialFlags
	var out string
	var save bool
	command := &cobra.Command{
		Use:   "run [TRIAL...]",
		Short: "Start the app and run the trials through their four stages",
		RunE: func(command *cobra.Command, ids []string) error {
			return c.runTrials(command.Context(), flags, trials.Options{IDs: ids, Attack: true, SavePlans: save}, out)
		},
	}
	flags.addTo(command)
	addOutFlag(command, &out)
	addAttackFlags(command, &flags.agents)
	addHoldoutAgentFlag(command, &flags.agents.Holdout)
	addSavePlansFlag(command, &save)
	return command
}

func (c *cli) trialsReplayCommand() *cobra.Command {
	var flags trialFlags
	var reveal bool
	command := &cobra.Command{
		Use:   "replay TRIAL...",
		Short: "Start the app and run only a trial's blockers",
		Long:  "Replay reproduces a violated blocker. It sends no probes: their findings carry their own curl commands.",
		RunE: func(command *cobra.Command, ids []string) error {
			if len(ids) == 0 {
				return errors.New("name a trial; `gauntlet trials list` shows their ids")
			}
			options := trials.Options{IDs: ids, BlockersOnly: true}
			if reveal {
				options.Reveal = c.stderr
			}
			return c.runTrials(command.Context(), flags, options, "")
		},
	}
	flags.addTo(command)
	addHoldoutAgentFlag(command, &flags.agents.Holdout)
	command.Flags().BoolVar(&reveal, "reveal", false, "print the withheld blockers, as a shell script, to standard error")
	return command
}

func (c *cli) runTrials(ctx context.Context, flags trialFlags, options trials.Options, out string) error {
	request, err := flags.request(options)
	if err != nil {
		return err
	}
	request.Only, request.Runner, request.Progress = []gate.CheckID{gate.CheckTrials}, shell.Runner{Live: c.stderr}, c.stderr
	return c.showPartial(ctx, out, func(outDir string) (gate.Report, error) {
		request.OutDir = outDir
		seen, err := round.Observe(ctx, request)
		if err != nil {
			return gate.Report{}, err
		}
		if result := seen.Report.Checks[0]; result.Status == gate.StatusNotApplicable {
			return gate.Report{}, fmt.Errorf("%s; add a *.yaml file there, or set web.openapi", result.Reason)
		}
		report, _ := round.Conclude(seen, ledger.Ledger{}, request.Waivers)
		return report, nil
	})
}
