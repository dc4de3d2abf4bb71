package render

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// roundsSection has a row for every round, and tells the latest ones in words.
func roundsSection(history ledger.Ledger, told int) string {
	if len(history.Rounds) == 0 {
		return ""
	}
	body := "\n" + RoundsTable(history)
	for _, round := range slices.Backward(history.Rounds[len(history.Rounds)-told:]) {
		if text := roundText(round); text != "" {
			body += "\n" + folded(fmt.Sprintf("Round %d", round.Number), text)
		}
	}
	return titled("Rounds", body)
}

// RoundsTable has a row for each round.
func RoundsTable(history ledger.Ledger) string {
	var rows [][]string
	for _, round := range history.Rounds {
		rows = append(rows, []string{
			strconv.Itoa(round.Number), Code(revision(round.Head, round.Uncommitted)),
			Prose(string(round.Verdict)), Prose(string(round.RunState)), Score(round.Score),
			strconv.Itoa(round.New), strconv.Itoa(round.Fixed), strconv.Itoa(round.Open),
		})
	}
	return Table([]string{"Round", "Head", "Verdict", "Run state", "Score", "New", "Fixed", "Open"}, rows)
}

func roundText(round ledger.Round) string {
	var lines []string
	if round.Merge != "" {
		lines = append(lines, "Tested as merge "+Code(revision(round.Merge, false)))
	}
	if len(round.Checks) > 0 {
		var checks []string
		for _, check := range round.Checks {
			checks = append(checks, statusIcon(check.Status)+" "+Prose(string(check.ID)+failedItems(check)))
		}
		lines = append(lines, strings.Join(checks, " · "))
	}
	if len(round.Breakdown) > 0 {
		var scores []string
		for _, name := range slices.Sorted(maps.Keys(round.Breakdown)) {
			scores = append(scores, fmt.Sprintf("%s %.1f", name, round.Breakdown[name]))
		}
		lines = append(lines, "Critic: "+sentence(strings.Join(scores, ", ")))
	}
	if round.Rejected != "" {
		lines = append(lines, "Not integrated: "+sentence(round.Rejected))
	}
	if round.Stop != nil {
		lines = append(lines, sentence(fmt.Sprintf("Stop (%s): %s", round.Stop.Condition, round.Stop.Reason)))
	}
	for _, entry := range round.Findings {
		if entry.Message != "" {
			lines = append(lines, entryText(entry))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return "- " + strings.Join(lines, "\n- ") + "\n"
}

// failedItems names the headers and widths that failed in a check.
func failedItems(check ledger.Check) string {
	var failed []string
	add := func(status gate.Status, name string) {
		if status == gate.StatusFail && !slices.Contains(failed, name) {
			failed = append(failed, name)
		}
	}
	for _, header := range check.Headers {
		add(header.Status, header.Header)
	}
	for _, view := range check.Viewports {
		add(view.Status, fmt.Sprintf("%d px", view.Viewport))
	}
	if len(failed) == 0 {
		return ""
	}
	return " (" + strings.Join(failed, ", ") + ")"
}

func entryText(entry ledger.Entry) string {
	text := strings.TrimSpace(fmt.Sprintf("**%s** %s %s", Prose(string(entry.State)), Code(entry.Rule), Code(entry.Where)))
	text += ": " + Prose(shorten(entry.Message, 300))
	if entry.Waiver != nil {
		text += fmt.Sprintf(" (%s %s)", Code(entry.ID), sentence(waiverText(*entry.Waiver)))
	}
	return text
}
