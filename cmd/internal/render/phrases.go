package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/gate"
)

const barCells = 20

// Headline is the verdict with the little that explains it, for a title.
func Headline(report gate.Report) string {
	switch report.Verdict {
	case gate.VerdictFail:
		return fmt.Sprintf("%s: %s", report.Verdict, count(report.Blocking(), "blocking finding"))
	case gate.VerdictConditional:
		waived := filter(report.Findings(), func(f gate.Finding) bool { return f.Waiver != nil })
		return fmt.Sprintf("%s: %s", report.Verdict, count(len(waived), "waived finding"))
	case gate.VerdictNotJudged:
		var names []string
		for _, result := range report.Checks {
			if result.Status == gate.StatusNotJudged {
				names = append(names, string(result.ID))
			}
		}
		return fmt.Sprintf("%s: %s could not run", report.Verdict, Line(cmp.Or(strings.Join(names, ", "), "the checks")))
	default:
		return Line(string(report.Verdict))
	}
}

// standing says where the run is: its state and round.
func standing(report gate.Report) string {
	if report.Partial {
		return fmt.Sprintf("run state %s · partial run, no round recorded", report.RunState)
	}
	return fmt.Sprintf("run state %s · round %d (budget %d)", report.RunState, report.Round, report.MaxRounds)
}

// progress is the bar of checks processed. It is rounded down, so that it is
// full only when every check ran.
func progress(report gate.Report) (bar, fraction string) {
	processed := len(filter(report.Checks, gate.Result.RanInFull))
	full := processed * barCells / max(len(report.Checks), 1)
	return strings.Repeat("█", full) + strings.Repeat("░", barCells-full), fmt.Sprintf("%d/%d", processed, len(report.Checks))
}

// tallies gives the counts that follow the bar.
func tallies(report gate.Report) string {
	passed, total := report.HardGates()
	parts := []string{fmt.Sprintf("hard gates %d/%d passed", passed, total), count(report.Blocking(), "blocking finding")}
	if len(report.Criteria) > 0 {
		unverified := filter(report.Criteria, func(c gate.Criterion) bool { return c.Status == gate.StatusNotJudged })
		parts = append(parts, fmt.Sprintf("%d of %d criteria UNVERIFIED", len(unverified), len(report.Criteria)))
	}
	return strings.Join(parts, " · ")
}

// revisions names what was compared, or is "" for a check of URLs.
func revisions(report gate.Report) string {
	if report.Head == "" && report.Tree == "" {
		return ""
	}
	text := revision(report.Base, false) + " → " + revision(report.Head, report.Uncommitted)
	if report.Merge != "" {
		text += ", tested as merge " + revision(report.Merge, false)
	}
	return text
}

func revision(commit string, uncommitted bool) string {
	name := cmp.Or(fmt.Sprintf("%.7s", commit), "no commit")
	if uncommitted {
		name += " + working tree"
	}
	return name
}

// Score is a score as every report writes it.
func Score(score *float64) string {
	if score == nil {
		return "NOT MEASURED"
	}
	return fmt.Sprintf("%.1f", *score)
}

func statusWord(status gate.Status) string {
	switch status {
	case gate.StatusPass, gate.StatusFail:
		return string(status)
	case gate.StatusNotApplicable:
		return "not applicable"
	default:
		return "not judged"
	}
}

func criterionWord(criterion gate.Criterion) string {
	if criterion.Status == gate.StatusNotJudged {
		return "UNVERIFIED"
	}
	return statusWord(criterion.Status)
}

// outcome says in one line what a check examined and found.
func outcome(result gate.Result) string {
	var parts []string
	if result.Summary != "" {
		parts = append(parts, result.Summary)
	}
	kinds := map[string]int{}
	for _, finding := range result.Findings {
		kinds[weight(finding)]++
	}
	for _, kind := range []string{"blocking", "waived", "advisory"} {
		if kinds[kind] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", kinds[kind], kind))
		}
	}
	if result.Status == gate.StatusNotApplicable {
		parts = append(parts, result.Reason)
	}
	return strings.Join(parts, "; ")
}

func weight(finding gate.Finding) string {
	switch {
	case finding.Blocking:
		return "blocking"
	case finding.Waiver != nil:
		return "waived"
	default:
		return "advisory"
	}
}

func waiverText(waiver gate.Waiver) string {
	verb := "waived"
	if waiver.Self {
		verb = "self-waived"
	}
	return fmt.Sprintf("%s by %s: %s", verb, waiver.By, waiver.Reason)
}

// byUrgency lists blocking findings first, then waived ones, then the rest.
func byUrgency(report gate.Report) []gate.Finding {
	order := map[string]int{"blocking": 0, "waived": 1, "advisory": 2}
	findings := report.Findings()
	slices.SortStableFunc(findings, func(a, b gate.Finding) int { return order[weight(a)] - order[weight(b)] })
	return findings
}

// awaitingWaiver lists the ids of the blocking findings that can be waived.
func awaitingWaiver(findings []gate.Finding) []string {
	var ids []string
	for _, finding := range findings {
		if finding.Blocking && finding.Waivable {
			ids = append(ids, Line(finding.ID))
		}
	}
	return ids
}

// AcceptComment is the comment by which a maintainer waives findings.
func AcceptComment(ids ...string) string {
	return "/gauntlet accept " + strings.Join(ids, " ") + " <reason>"
}

// beforeAndAfter shows a finding's two sides as the lines of a diff.
func beforeAndAfter(finding gate.Finding) []string {
	var lines []string
	for _, side := range []struct{ mark, text string }{{"- ", finding.Before}, {"+ ", finding.After}} {
		for _, line := range firstLines(side.text, 8) {
			lines = append(lines, side.mark+line)
		}
	}
	return lines
}

const maxLineBytes = 400

func splitLines(text string) []string {
	if text = strings.Trim(Plain(text), "\n"); text == "" {
		return nil
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = shorten(line, maxLineBytes)
	}
	return lines
}

func firstLines(text string, limit int) []string {
	lines := splitLines(text)
	if len(lines) > limit {
		lines = append(lines[:limit], "…")
	}
	return lines
}

func lastLines(text string, limit int) []string {
	lines := splitLines(text)
	if len(lines) > limit {
		lines = append([]string{"…"}, lines[len(lines)-limit:]...)
	}
	return lines
}

func exitText(receipt gate.Receipt) string {
	if receipt.TimedOut {
		return "timed out"
	}
	return fmt.Sprintf("exit %d", receipt.ExitCode)
}

func duration(receipt gate.Receipt) string {
	elapsed := time.Duration(receipt.DurationMS) * time.Millisecond
	if elapsed >= time.Second {
		elapsed = elapsed.Round(100 * time.Millisecond)
	}
	return elapsed.String()
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
