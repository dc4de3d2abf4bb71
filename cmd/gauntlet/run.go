package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/packet"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

func (c *cli) runCommand() *cobra.Command {
	var change changeFlags
	var out, keyFile, critic string
	var only []string
	command := &cobra.Command{
		Use:   "run",
		Short: "Judge a change against its contract, and record the round",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			request, err := change.request()
			if err != nil {
				return err
			}
			if request.Only, err = checkIDs(only); err != nil {
				return err
			}
			if request.SigningKey, err = packet.LoadSigningKey(cmp.Or(keyFile, os.Getenv(packet.KeyVariable))); err != nil {
				return err
			}
			request.Agents.Critic = agent.FromFlag(critic)
			request.Runner, request.Progress = shell.Runner{Live: c.stderr}, c.stderr
			folder, err := round.OpenFolder(command.Context(), request, out)
			if err != nil {
				return err
			}
			defer folder.Close()
			report, err := round.Local(command.Context(), request, folder)
			if err != nil {
				return err
			}
			fmt.Fprintln(c.stderr)
			return c.showReport(report, shortPath(folder.Path))
		},
	}
	change.addTo(command)
	command.Flags().StringVar(&out, "out", "", "write the report, ledger and evidence to `DIR` (default: "+output.DefaultDir+")")
	command.Flags().StringSliceVar(&only, "only", nil, "run only these `CHECK`s, and record no round")
	command.Flags().StringVar(&keyFile, "signing-key", "", "sign the acceptance packet with the Ed25519 key in `FILE` (default: $"+packet.KeyVariable+")")
	command.Flags().StringVar(&critic, "critic", "", "have `CMD` score the change: claude, codex, gemini or any command")
	return command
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
