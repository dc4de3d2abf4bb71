package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
)

// cli holds what every subcommand shares.
type cli struct {
	stdout, stderr io.Writer
	dir, format    string
	// exitCode is the code to exit with when the subcommand returns no error.
	exitCode int
}

func (c *cli) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gauntlet",
		Short: "A merge gate that a change cannot pass by lowering the bar",
		Long: `Gauntlet is a merge gate that a change cannot pass by lowering the bar.

Exit codes: 0 pass, 1 fail, 2 bad usage or a bad contract, 3 not judged.`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return c.applyFlags() },
	}
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	root.SetVersionTemplate("gauntlet {{.Version}}\n")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
	})
	root.PersistentFlags().StringVarP(&c.dir, "directory", "C", "", "run as if started in `DIR`")
	root.PersistentFlags().StringVar(&c.format, "format", formatText, "what to print: text or json")
	completeWith(root, "format", formatText, formatJSON)
	root.AddCommand(
		c.runCommand(),
		c.mergeCommand(),
		c.scanCommand(),
		c.loopCommand(),
		c.reviewCommand(),
		c.promptCommand(),
		c.jobCommand(),
		c.actionCommand(),
		c.headersCommand(),
		c.viewportsCommand(),
		c.trialsCommand(),
		c.mcpCommand(),
		c.contractCommand(),
		c.verifyCommand(),
		c.replayCommand(),
		c.explainCommand(),
		c.initCommand(),
		c.doctorCommand(),
		c.hookCommand(),
		c.schemaCommand(),
	)
	return root
}

func (c *cli) applyFlags() error {
	if c.format != formatText && c.format != formatJSON {
		return fmt.Errorf("--format is %q; give text or json", c.format)
	}
	if c.dir == "" {
		return nil
	}
	if err := os.Chdir(c.dir); err != nil {
		return fmt.Errorf("-C must name a folder: %w", err)
	}
	return nil
}
