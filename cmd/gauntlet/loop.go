package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/loop"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/packet"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// agentFlags say which agents work on which change.
type agentFlags struct {
	change                       changeFlags
	builder, critic, branch, out string
	timeout                      time.Duration
}

func (f *agentFlags) addTo(command *cobra.Command) {
	f.change.addTo(command)
	flags := command.Flags()
	flags.Lookup("head").Usage = "start from `REV` (default: the working tree, untracked files included)"
	flags.StringVar(&f.builder, "builder", "", "have `CMD` edit the code: claude, codex, gemini or any command (default: agents.builder)")
	flags.StringVar(&f.critic, "critic", "", "have `CMD` judge the code, likewise (default: agents.critic)")
	flags.DurationVar(&f.timeout, "timeout", 0, "stop an agent that takes longer than `DURATION` (default: agents.timeout)")
	flags.StringVar(&f.branch, "branch", "", "put the builder's work on the new branch `NAME` (default: gauntlet/"+command.Name()+"/ and your branch)")
	flags.StringVar(&f.out, "out", "", "write the results to `DIR` (default: "+output.DefaultDir+")")
}

// open returns the request and its output folder, which the caller must close.
func (f *agentFlags) open(c *cli, command *cobra.Command) (round.Request, *output.Folder, error) {
	request, err := f.change.request()
	if err != nil {
		return request, nil, err
	}
	if f.timeout < 0 {
		return request, nil, errors.New("--timeout is negative; give a time such as 10m")
	}
	request.Agents = contract.Agents{Builder: agent.FromFlag(f.builder), Critic: agent.FromFlag(f.critic), Timeout: f.timeout}
	request.Runner, request.Progress = shell.Runner{Live: c.stderr}, c.stderr
	folder, err := round.OpenFolder(command.Context(), request, f.out)
	return request, folder, err
}

func (c *cli) loopCommand() *cobra.Command {
	var flags agentFlags
	var options loop.Options
	var keyFile string
	command := &cobra.Command{
		Use:   "loop",
		Short: "Have an agent build until the contract is met, on a branch of its own",
		Long: `Loop freezes the contract, then has a builder make one repair a round, and keeps
each only if the gate finds it better. Your branch, index and files are not touched.
Run it again to resume after an interruption.

Exit codes: 0 complete, 1 stopped short, 2 bad usage or a bad contract, 3 not judged.`,
		Example: "  gauntlet loop --builder claude --critic codex",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			key, err := packet.LoadSigningKey(cmp.Or(keyFile, os.Getenv(packet.KeyVariable)))
			if err != nil {
				return err
			}
			request, folder, err := flags.open(c, command)
			if err != nil {
				return err
			}
			defer folder.Close()
			request.SigningKey = key
			options.Request, options.Branch = request, flags.branch
			outcome, err := loop.Run(command.Context(), options, folder)
			if err != nil {
				return err
			}
			fmt.Fprintln(c.stderr)
			c.exitCode = outcome.ExitCode()
			return show(c, outcome, outcome.Text(shortPath(folder.Path)))
		},
	}
	flags.addTo(command)
	command.Flags().BoolVar(&options.Auto, "auto", false, "go on after a trial confirms a high-risk failure")
	command.Flags().BoolVar(&options.Restart, "restart", false, "begin again instead of resuming an interrupted loop")
	command.Flags().StringVar(&keyFile, "signing-key", "", "sign the acceptance packet with the Ed25519 key in `FILE` (default: $"+packet.KeyVariable+")")
	return command
}
