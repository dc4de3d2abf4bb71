package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/packet"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// roundFlags are those of the commands that record a round.
type roundFlags struct {
	change               changeFlags
	out, keyFile, critic string
}

func (f *roundFlags) addTo(command *cobra.Command) {
	f.change.addTo(command)
	command.Flags().StringVar(&f.out, "out", "", "write the report, ledger and evidence to `DIR` (default: "+output.DefaultDir+")")
	command.Flags().StringVar(&f.keyFile, "signing-key", "", "sign the acceptance packet with the Ed25519 key in `FILE` (default: $"+packet.KeyVariable+")")
	command.Flags().StringVar(&f.critic, "critic", "", "have `CMD` score the change: claude, codex, gemini or any command")
}

func (f *roundFlags) request() (round.Request, error) {
	request, err := f.change.request()
	if err != nil {
		return request, err
	}
	request.Agents.Critic = agent.FromFlag(f.critic)
	request.SigningKey, err = packet.LoadSigningKey(cmp.Or(f.keyFile, os.Getenv(packet.KeyVariable)))
	return request, err
}

func (c *cli) runCommand() *cobra.Command {
	var flags roundFlags
	var only []string
	var shard, holdout string
	command := &cobra.Command{
		Use:   "run",
		Short: "Judge a change against its contract, and record the round",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			request, err := flags.request()
			if err != nil {
				return err
			}
			if request.Only, err = checkIDs(only); err != nil {
				return err
			}
			if request.Shard, err = checks.ParseShard(shard); err != nil {
				return fmt.Errorf("--shard: %w", err)
			}
			if shard != "" && (len(only) > 0 || flags.critic != "") {
				return errors.New("--shard goes with neither --only nor --critic: a shard must do all of its part, and `gauntlet merge` asks the critic")
			}
			request.Agents.Holdout = agent.FromFlag(holdout)
			return c.play(command.Context(), request, flags.out, nil)
		},
	}
	flags.addTo(command)
	command.Flags().StringSliceVar(&only, "only", nil, "run only these `CHECK`s, and record no round")
	completeWith(command, "only", checks.IDs()...)
	command.Flags().StringVar(&shard, "shard", "", "do only part `I/N` of the work, for gauntlet merge to judge")
	addHoldoutAgentFlag(command, &holdout)
	return command
}

// play runs a round on this machine or, given their folders, merges its shards.
func (c *cli) play(ctx context.Context, request round.Request, out string, shards []string) error {
	// A reader that leaves, such as `head`, must not end the round with its
	// servers still running. Unlike ignoring the signal, this is not inherited.
	closedPipe := make(chan os.Signal, 1)
	signal.Notify(closedPipe, syscall.SIGPIPE)
	defer signal.Stop(closedPipe)

	request.Runner, request.Progress = shell.Runner{Live: c.stderr}, c.stderr
	folder, err := round.OpenFolder(ctx, request, out)
	if err != nil {
		return err
	}
	defer folder.Close()
	if len(shards) > 0 {
		if request.Merge, err = round.FindShards(shards, folder); err != nil {
			return err
		}
	}
	report, err := round.Local(ctx, request, folder)
	if err != nil {
		return err
	}
	fmt.Fprintln(c.stderr)
	return c.showReport(report, shortPath(folder.Path))
}

func checkIDs(names []string) ([]gate.CheckID, error) {
	var ids []gate.CheckID
	for _, name := range names {
		if !slices.Contains(checks.IDs(), gate.CheckID(name)) {
			return nil, fmt.Errorf("--only names %q, which is no check; choose from %s", name, checks.IDs())
		}
		ids = append(ids, gate.CheckID(name))
	}
	return ids, nil
}

// shortPath is a path as the user would type it from here.
func shortPath(absolute string) string {
	here, _ := os.Getwd() // Without it, Rel fails and the path stays whole.
	if relative, err := filepath.Rel(here, absolute); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return absolute
}
