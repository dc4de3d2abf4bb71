package loop

import (
	"fmt"
	"strings"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// Outcome is the last round's report, with what the loop made of all of them.
type Outcome struct {
	gate.Report
	Loop Summary `json:"loop"`
}

// Summary is the course of a loop.
type Summary struct {
	Branch string `json:"branch"`
	// Start is the commit that the loop began from, and Checkpoint the best
	// since, where Branch is.
	Start      string `json:"start"`
	Checkpoint string `json:"checkpoint"`
	Rounds     []Row  `json:"rounds"`
	// Remaining lists the findings that stand against the checkpoint.
	Remaining []gate.Finding `json:"remaining"`
	// Resumable says that running the same command again goes on with this loop.
	Resumable bool `json:"resumable"`

	uncommitted, unchanged bool
}

// Row is one round.
type Row struct {
	Number   int          `json:"number"`
	Commit   string       `json:"commit"`
	Verdict  gate.Verdict `json:"verdict"`
	Score    *float64     `json:"score"`
	Kept     bool         `json:"kept"`
	Rejected string       `json:"rejected,omitempty"`
}

func (l *loop) outcome() Outcome {
	summary := Summary{
		Branch: l.state.Branch, Start: l.Start.Commit, Checkpoint: l.Checkpoint.Report.Head, Rounds: []Row{},
		Remaining: append([]gate.Finding{}, l.Checkpoint.Report.Findings()...), uncommitted: l.Start.Commit != l.Start.Head,
		unchanged: l.Checkpoint.Report.Tree == l.Start.Tree,
	}
	for _, r := range l.History.Rounds {
		summary.Rounds = append(summary.Rounds, Row{r.Number, r.Head, r.Verdict, r.Score, r.Rejected == "", r.Rejected})
	}
	return Outcome{l.Last, summary}
}

// ExitCode is 0 only for a complete loop, and 3 if it ended with no judgement.
func (o Outcome) ExitCode() int {
	switch {
	case o.RunState == gate.StateComplete:
		return gate.VerdictPass.ExitCode()
	case o.Verdict == gate.VerdictNotJudged:
		return gate.VerdictNotJudged.ExitCode()
	default:
		return gate.VerdictFail.ExitCode()
	}
}

// Text is the outcome for a terminal. outDir is the output folder as the reader
// would type it.
func (o Outcome) Text(outDir string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s · %s: %s\n\n", o.RunState, o.Stop.Condition, indented(o.Stop.Reason))
	for _, row := range o.Loop.Rounds {
		fmt.Fprintf(&out, "  Round %d  %.7s  %-10s  %-12s  %s\n", row.Number, row.Commit, row.Verdict, render.Score(row.Score), render.Line(fate(row.Rejected)))
	}
	for _, result := range o.Checks {
		if !result.RanInFull() {
			fmt.Fprintf(&out, "\n  The %s check was not judged: %s\n", result.ID, indented(result.Reason))
		}
	}
	if len(o.Loop.Remaining) > 0 {
		out.WriteString("\nWhat remains:\n")
	}
	for _, finding := range o.Loop.Remaining {
		mark := "!"
		if finding.Blocking {
			mark = "✗"
		}
		fmt.Fprintf(&out, "  %s %s: %s\n", mark, render.Line(finding.Rule+" "+finding.Where()), render.Line(finding.Message))
	}
	return strings.ReplaceAll(out.String(), "\n\n\n", "\n\n") + "\n" + o.next() + "The ledger and the evidence are in " + outDir + ".\n"
}

func (o Outcome) next() string {
	branch := o.Loop.Branch
	text := fmt.Sprintf("The best checkpoint is %.7s, on %s.\n", o.Loop.Checkpoint, branch)
	switch {
	case o.Loop.Checkpoint == o.Loop.Start:
		text = fmt.Sprintf("No candidate was kept: %s is where the loop began.\n", branch)
	case o.Loop.unchanged:
		text = "The builder changed nothing, so there is nothing to take. If the goal is not met yet, add a proof that fails until it is.\n"
	case o.Loop.uncommitted:
		text += fmt.Sprintf("It holds your uncommitted work too. To take it: git stash --include-untracked && git merge %s\n", branch)
	default:
		text += fmt.Sprintf("To take it: git merge %s\n", branch)
	}
	switch {
	case o.Loop.Resumable:
		text += "Run the same command to resume.\n"
	case o.Stop.Condition == ledger.StopHighRisk:
		text += fmt.Sprintf("To let the builder work on a high-risk failure, run again with --auto --head %s.\n", branch)
	case o.Loop.unchanged:
	case o.RunState == gate.StateComplete:
		text += "The packet is for that commit, so run `gauntlet verify` once you have taken it.\n"
	default:
		text += fmt.Sprintf("To go on from it with a new budget, run again with --head %s.\n", branch)
	}
	return text
}

func fate(rejected string) string {
	if rejected == "" {
		return "kept"
	}
	return "rejected: " + rejected
}

func indented(text string) string {
	return strings.ReplaceAll(render.Plain(text), "\n", "\n  │ ")
}
