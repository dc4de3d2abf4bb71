package render

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
)

// maxPrinted bounds the findings in a log; the JSON report holds them all.
const maxPrinted = 200

// Terminal formats a report as text for a terminal or a log.
type Terminal struct {
	Colour bool
	// OutDir is the output folder as the reader should type it, or "".
	OutDir string
	// Accept gives the way to waive findings here, or is nil where there is none.
	Accept func(ids ...string) string
}

// AcceptFlags is the way to waive findings on the command line.
func AcceptFlags(ids ...string) string {
	return "--accept " + strings.Join(ids, " --accept ")
}

type colour string

const (
	bold   colour = "1"
	dim    colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
)

func (t Terminal) paint(c colour, text string) string {
	if !t.Colour || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// Text returns the report. No line starts with text from the change, so none
// can be read as a workflow command.
func (t Terminal) Text(report gate.Report) string {
	sections := [][]string{t.opening(report), t.checks(report), t.criteria(report)}
	findings := byUrgency(report)
	for _, finding := range findings[:min(len(findings), maxPrinted)] {
		sections = append(sections, t.finding(finding))
	}
	sections = append(sections, t.closing(report, findings))

	var paragraphs []string
	for _, lines := range sections {
		if len(lines) > 0 {
			paragraphs = append(paragraphs, strings.Join(lines, "\n")+"\n")
		}
	}
	return strings.Join(paragraphs, "\n")
}

func (t Terminal) opening(report gate.Report) []string {
	tint := yellow
	if report.Verdict.Passes() {
		tint = green
	} else if report.Verdict == gate.VerdictFail {
		tint = red
	}
	bar, fraction := progress(report)
	lines := []string{
		t.paint(bold, t.paint(tint, Line(string(report.Verdict)))) + " · " + Line(standing(report)),
		fmt.Sprintf("Checks processed %s %s · %s", bar, fraction, tallies(report)),
	}
	if compared := revisions(report); compared != "" {
		lines = append(lines, t.paint(dim, "Compared "+Line(compared)))
	}
	return lines
}

func (t Terminal) mark(status gate.Status) string {
	switch status {
	case gate.StatusPass:
		return t.paint(green, "✓")
	case gate.StatusFail:
		return t.paint(red, "✗")
	case gate.StatusNotApplicable:
		return t.paint(dim, "–")
	default:
		return t.paint(yellow, "?")
	}
}

func (t Terminal) checks(report gate.Report) []string {
	var lines []string
	for _, result := range report.Checks {
		row := fmt.Sprintf("  %s %-12s %-14s %s", t.mark(result.Status), Line(string(result.ID)), statusWord(result.Status), t.paint(dim, Line(outcome(result))))
		lines = append(lines, strings.TrimRight(row, " "))
		for _, receipt := range result.Receipts {
			lines = append(lines, fmt.Sprintf("      %s %s %s", t.mark(receipt.Status), shorten(Line(receipt.Command), 100),
				t.paint(dim, "("+exitText(receipt)+", "+duration(receipt)+")")))
		}
		if !result.RanInFull() {
			lines = append(lines, prefixed("      │ ", firstLines(result.Reason, 40))...)
		}
		for _, note := range result.Notes {
			lines = append(lines, "      · "+Line(note))
		}
	}
	return lines
}

func (t Terminal) criteria(report gate.Report) []string {
	if len(report.Criteria) == 0 {
		return nil
	}
	lines := []string{"Criteria"}
	for _, criterion := range report.Criteria {
		evidence := criterionWord(criterion)
		if len(criterion.Evidence) > 0 {
			evidence += ": " + strings.Join(criterion.Evidence, ", ")
		}
		lines = append(lines, fmt.Sprintf("  %s %s %s", t.mark(criterion.Status), Line(criterion.Text), t.paint(dim, "("+Line(evidence)+")")))
	}
	return lines
}

func (t Terminal) finding(finding gate.Finding) []string {
	mark := t.paint(yellow, "!")
	if finding.Blocking {
		mark = t.mark(gate.StatusFail)
	}
	title := strings.TrimSpace(t.paint(bold, Line(finding.Rule)) + " " + Line(finding.Where()))
	lines := []string{
		fmt.Sprintf("%s %s %s", mark, title, t.paint(dim, Line(fmt.Sprintf("(%s, %s, %s)", finding.Severity, weight(finding), finding.ID)))),
	}
	body := firstLines(finding.Message, 10)
	for _, line := range beforeAndAfter(finding) {
		tint := green
		if strings.HasPrefix(line, "-") {
			tint = red
		}
		body = append(body, "  "+t.paint(tint, line))
	}
	for _, line := range lastLines(finding.Detail, 15) {
		body = append(body, "  "+t.paint(dim, line))
	}
	for _, file := range finding.Evidence {
		body = append(body, "See: "+Line(filepath.Join(t.OutDir, file)))
	}
	if finding.Waiver != nil {
		body = append(body, Line(waiverText(*finding.Waiver)))
	} else if finding.Remedy != "" {
		body = append(body, strings.Split("Fix: "+strings.TrimSpace(Plain(finding.Remedy)), "\n")...)
	}
	if finding.Blocking && finding.Waivable && t.Accept != nil {
		body = append(body, t.paint(dim, "If it is intended: "+t.Accept(Line(finding.ID))))
	}
	return append(lines, prefixed("  │ ", body)...)
}

func (t Terminal) closing(report gate.Report, findings []gate.Finding) []string {
	var lines []string
	which := "all"
	if len(findings) > maxPrinted {
		which = "those shown"
		lines = append(lines, fmt.Sprintf("… and %d more; the JSON report lists every finding.", len(findings)-maxPrinted))
	}
	if ids := awaitingWaiver(findings[:min(len(findings), maxPrinted)]); len(ids) > 1 && t.Accept != nil {
		lines = append(lines, "To accept "+which+" that can be waived: "+t.Accept(ids...))
	}
	for _, note := range report.Notes {
		lines = append(lines, "Note: "+Line(note))
	}
	if report.Critique() != nil {
		lines = append(lines, "Score: "+Score(report.Score))
	}
	if report.Stop != nil && report.RunState != gate.StateComplete {
		lines = append(lines, Line(fmt.Sprintf("Stop (%s): %s.", report.Stop.Condition, report.Stop.Reason)))
	}
	if t.OutDir != "" {
		lines = append(lines, t.paint(dim, "Report and evidence: "+Line(t.OutDir)))
	}
	return lines
}

func prefixed(prefix string, lines []string) []string {
	for i, line := range lines {
		lines[i] = strings.TrimRight(prefix+line, " ")
	}
	return lines
}
