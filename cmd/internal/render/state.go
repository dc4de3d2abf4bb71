package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// State says where the run stands and what to do next, for whoever takes it up.
func State(report gate.Report, history ledger.Ledger) string {
	stop := "none"
	if report.Stop != nil {
		stop = sentence(report.Stop.Condition + ": " + report.Stop.Reason)
	}
	bar, fraction := progress(report)
	return "# State\n\n- " + strings.Join([]string{
		"Verdict: " + Prose(string(report.Verdict)),
		"Run state: " + Prose(string(report.RunState)),
		fmt.Sprintf("Checks processed: `%s` %s · %s", bar, fraction, tallies(report)),
		fmt.Sprintf("Round: %d", report.Round),
		fmt.Sprintf("Budget: %d of %d rounds in a row without success", history.Spent(), report.MaxRounds),
		"Revision: " + Prose(revisions(report)),
		"Score: " + Score(report.Score),
		"Stop reason: " + stop,
		"Next action: " + sentence(NextAction(report)),
	}, "\n- ") + "\n"
}

// NextAction is the one thing that would most advance the run.
func NextAction(report gate.Report) string {
	if report.RunState == gate.StateCancelled {
		return "Run the gate again: this round was cancelled."
	}
	step := nextStep(report)
	if report.Stop != nil && report.RunState != gate.StateComplete {
		return "Escalate to a person. " + step
	}
	return step
}

func nextStep(report gate.Report) string {
	var worst *gate.Finding
	for _, finding := range report.Findings() {
		if finding.Blocking && (worst == nil || finding.Severity < worst.Severity) {
			worst = &finding
		}
	}
	if worst != nil {
		return strings.TrimSpace(fmt.Sprintf("Mend `%s` %s", worst.Rule, worst.Where())) + ". " + worst.Remedy
	}
	for _, result := range report.Checks {
		if result.Status == gate.StatusNotJudged {
			return fmt.Sprintf("Let `%s` run: %s", result.ID, result.Reason)
		}
	}
	if critique := report.Critique(); critique != nil && report.RunState != gate.StateComplete {
		return "Close the critic's biggest gap: " + critique.BiggestGap
	}
	return "Merge the change."
}

// Defects lists each finding of every round once, as it stands now.
func Defects(history ledger.Ledger) string {
	var order []string
	latest, firstSeen := map[string]ledger.Entry{}, map[string]int{}
	for _, round := range history.Rounds {
		for _, entry := range round.Findings {
			if firstSeen[entry.ID] == 0 {
				order, firstSeen[entry.ID] = append(order, entry.ID), round.Number
			}
			// Compaction may have left a later entry with its id alone.
			if known, ok := latest[entry.ID]; ok && entry.Message == "" {
				known.State = entry.State
				entry = known
			}
			latest[entry.ID] = entry
		}
	}
	if len(order) == 0 {
		return "# Defects\n\nNo round has found any.\n"
	}
	var rows [][]string
	for _, id := range order {
		entry, blocks := latest[id], "non-blocking"
		if entry.Blocking {
			blocks = "blocking"
		}
		rows = append(rows, []string{
			Code(id), cmp.Or(Prose(string(entry.Severity)), "unknown"), blocks, defectStatus(entry),
			fmt.Sprint(firstSeen[id]), Code(entry.Rule), Code(entry.Where), sentence(entry.Message),
		})
	}
	return "# Defects\n\n" + Table([]string{"Id", "Severity", "Blocking", "Status", "First round", "Rule", "Where", "What"}, rows)
}

func defectStatus(entry ledger.Entry) string {
	switch {
	case entry.State == ledger.StateFixed:
		return "fixed"
	case entry.Waiver != nil:
		return "deferred, " + sentence(waiverText(*entry.Waiver))
	default:
		return "open"
	}
}
