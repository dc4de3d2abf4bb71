package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
)

func (c *cli) replayCommand() *cobra.Command {
	var last int
	var head string
	command := &cobra.Command{
		Use:   "replay",
		Short: "Show what the diff checks would have said of past commits",
		Long: `Replay scans each of the last commits against its first parent, under today's settings.
It follows first parents, so a merge counts as one change. It exits 0 whatever it finds.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if last < 1 {
				return fmt.Errorf("--last is %d; give a number of commits, 1 or more", last)
			}
			history, err := round.Replay(command.Context(), round.Request{Dir: ".", Head: head}, last)
			if err != nil {
				return err
			}
			return show(c, history, replayText(history))
		},
	}
	command.Flags().IntVar(&last, "last", 50, "scan `N` commits")
	command.Flags().StringVar(&head, "head", "HEAD", "start from `REV`")
	return command
}

func replayText(history round.History) string {
	var out strings.Builder
	for _, past := range history.Commits {
		if past.Verdict.Passes() {
			continue
		}
		fmt.Fprintf(&out, "%.10s %s %s\n", past.Commit, past.Verdict, render.Line(past.Subject))
		for _, finding := range past.Findings {
			if finding.Blocking {
				fmt.Fprintf(&out, "  ✗ %s %s: %s\n", finding.Rule, render.Line(finding.Where()), render.Line(finding.Message))
			}
		}
		if past.Verdict == gate.VerdictNotJudged {
			fmt.Fprintf(&out, "  ? %s\n", render.Line(past.Reason))
		}
		out.WriteString("\n")
	}
	fmt.Fprintf(&out, "%d of %d commits would have been blocked.\n", history.Blocked, len(history.Commits))
	for _, rule := range slices.Sorted(maps.Keys(history.ByRule)) {
		fmt.Fprintf(&out, "  %-20s %d\n", rule, history.ByRule[rule])
	}
	if history.Blocked > 0 {
		out.WriteString("To see one in full: gauntlet scan --base COMMIT~1 --head COMMIT\n")
	}
	return out.String()
}
