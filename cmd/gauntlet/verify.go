package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/packet"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

func (c *cli) verifyCommand() *cobra.Command {
	var out, keyFile string
	command := &cobra.Command{
		Use:   "verify [DIR]",
		Short: "Check an acceptance packet's signature and digests against this checkout",
		Long:  "Verify exits 0 when the packet holds, 1 when it is stale or has been changed, and 2 when there is none.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			key, err := packet.LoadKey(cmp.Or(keyFile, os.Getenv(packet.KeyVariable)))
			if err != nil {
				return err
			}
			repo, err := git.Open(ctx, ".")
			if err != nil {
				return err
			}
			root, err := round.Root(ctx, round.Request{Dir: "."})
			if err != nil {
				return err
			}
			dir := cmp.Or(append(args, out, filepath.Join(root, output.DefaultDir))...)
			if dir, err = filepath.Abs(dir); err != nil {
				return err
			}
			result, err := packet.Verify(ctx, os.DirFS(dir), key, repo, dir)
			if err != nil {
				return fmt.Errorf("%s: %w", shortPath(dir), err)
			}
			if result.Status != packet.Verified {
				c.exitCode = 1
			}
			return show(c, result, verificationText(result))
		},
	}
	command.Flags().StringVar(&out, "out", "", "the output folder, as `DIR` (default: "+output.DefaultDir+")")
	command.Flags().StringVar(&keyFile, "key", "", "require a signature by the Ed25519 key in `FILE`, public or private (default: $"+packet.KeyVariable+")")
	return command
}

func verificationText(result packet.Verification) string {
	text := fmt.Sprintf("The packet is %s.\n", result.Status)
	for _, problem := range result.Problems {
		text += "  ✗ " + render.Line(problem) + "\n"
	}
	if result.Status == packet.Invalid {
		return text
	}
	text += fmt.Sprintf("  ✓ %s of %.7s; the digests of %d files match\n", render.Line(string(result.Verdict)), render.Line(result.Head), result.Files)
	switch result.Signature {
	case "trusted":
		return text + "  ✓ signed by " + render.Line(result.KeyID) + "\n"
	case "untrusted":
		return text + "  ! signed by " + render.Line(result.KeyID) + ", a key that only the packet vouches for; give --key to require yours\n"
	default:
		return text + "  ! unsigned: whoever can write to the folder could have made it\n"
	}
}
