package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// Unlimited is the byte limit of a document that is kept whole.
const Unlimited = math.MaxInt

// room says how much detail a document keeps. Fitting a limit shrinks it.
type room struct {
	// items bounds each list: findings, receipts, pages, criteria and notes.
	items int
}

// Summary is the report as Markdown of at most limit bytes. Detail is dropped
// to fit, but never the verdict.
func Summary(report gate.Report, limit int) string {
	return Ledger(report, ledger.Ledger{}, limit)
}

// Ledger is Summary with the history of rounds. It drops the text of old
// rounds and then other detail to fit, but never the verdict or a round's row,
// so the result exceeds a limit that is too small for those.
func Ledger(report gate.Report, history ledger.Ledger, limit int) string {
	rows := roundsSection(history, 0)
	text := reportText(report, room{items: Unlimited})
	for items := 1024; len(text)+len(rows) >= limit && items > 0; {
		items /= 2
		text = reportText(report, room{items: items})
	}
	if rows == "" {
		return text
	}
	for told := len(history.Rounds); told > 0; told /= 2 {
		if rounds := roundsSection(history, told); len(text)+len(rounds) < limit {
			return text + "\n" + rounds
		}
	}
	return text + "\n" + rows
}

func reportText(report gate.Report, space room) string {
	return joinSections(
		opening(report), checksTable(report), unjudged(report, space), findingsSection(report, space),
		criteriaSection(report, space), evidenceSection(report, space), notesSection(report, space),
	)
}

func joinSections(sections ...string) string {
	return strings.Join(filter(sections, func(s string) bool { return s != "" }), "\n")
}

func opening(report gate.Report) string {
	bar, fraction := progress(report)
	text := fmt.Sprintf("## %s Gauntlet: %s\n\n%s\n\nChecks processed `%s` %s · %s\n",
		verdictIcon(report.Verdict), Prose(string(report.Verdict)), Prose(upperFirst(standing(report))), bar, fraction, tallies(report))
	if compared := revisions(report); compared != "" {
		text += fmt.Sprintf("\nCompared %s · score %s\n", Prose(compared), Score(report.Score))
	}
	if report.Goal != "" {
		text += "\n**Goal:** " + sentence(report.Goal) + "\n"
	}
	if report.Stop != nil && report.RunState != gate.StateComplete {
		text += fmt.Sprintf("\n> **Stop (%s):** %s.\n", sentence(report.Stop.Condition), sentence(report.Stop.Reason))
	}
	return text
}

func checksTable(report gate.Report) string {
	if len(report.Checks) == 0 {
		return ""
	}
	var rows [][]string
	for _, result := range report.Checks {
		rows = append(rows, []string{Code(string(result.ID)), statusCell(result.Status), Prose(shorten(outcome(result), 200))})
	}
	return Table([]string{"Check", "Status", "Seen"}, rows)
}

func unjudged(report gate.Report, space room) string {
	var out strings.Builder
	for _, result := range report.Checks {
		lines := firstLines(result.Reason, min(space.items, 40)+1)
		if result.RanInFull() || len(lines) == 0 {
			continue
		}
		fmt.Fprintf(&out, "\n%s: %s\n", Code(string(result.ID)), Prose(lines[0]))
		if len(lines) > 1 {
			out.WriteString("\n" + Fence("text", strings.Join(lines[1:], "\n")))
		}
	}
	return titled("Not judged", out.String())
}

func criteriaSection(report gate.Report, space room) string {
	if len(report.Criteria) == 0 || space.items == 0 {
		return ""
	}
	rows, more := limited(report.Criteria, space, func(criterion gate.Criterion) []string {
		return []string{sentence(criterion.Text), statusIcon(criterion.Status) + " " + criterionWord(criterion), sentence(strings.Join(criterion.Evidence, ", "))}
	})
	return titled("Criteria", "\n"+Table([]string{"Criterion", "Status", "Evidence"}, rows)+more)
}

func notesSection(report gate.Report, space room) string {
	notes := slices.Clone(report.Notes)
	for _, result := range report.Checks {
		notes = append(notes, result.Notes...)
	}
	lines, more := limited(notes, space, func(note string) string {
		return "- " + sentence(note) + "\n"
	})
	if len(lines) == 0 {
		return ""
	}
	return titled("Notes", "\n"+strings.Join(lines, "")+more)
}

// limited formats as many items as there is room for, and says how many remain.
func limited[T, R any](items []T, space room, format func(T) R) (formatted []R, more string) {
	for _, item := range items[:min(len(items), space.items)] {
		formatted = append(formatted, format(item))
	}
	if left := len(items) - len(formatted); left > 0 {
		more = fmt.Sprintf("\n…and %d more in `report.json`.\n", left)
	}
	return formatted, more
}

func titled(title, body string) string {
	if body == "" {
		return ""
	}
	return "### " + title + "\n" + body
}

// folded hides body behind a title that must hold no text from the change.
func folded(title, body string) string {
	return "<details><summary>" + title + "</summary>\n\n" + body + "\n</details>\n"
}

func sentence(text string) string {
	return Prose(shorten(text, 1000))
}

func upperFirst(text string) string {
	return strings.ToUpper(text[:1]) + text[1:]
}

func statusCell(status gate.Status) string {
	return statusIcon(status) + " " + statusWord(status)
}

func statusIcon(status gate.Status) string {
	switch status {
	case gate.StatusPass:
		return "✅"
	case gate.StatusFail:
		return "❌"
	case gate.StatusNotApplicable:
		return "➖"
	default:
		return "❔"
	}
}

func verdictIcon(verdict gate.Verdict) string {
	switch {
	case verdict.Passes():
		return statusIcon(gate.StatusPass)
	case verdict == gate.VerdictFail:
		return statusIcon(gate.StatusFail)
	default:
		return statusIcon(gate.StatusNotJudged)
	}
}
