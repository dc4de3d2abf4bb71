package render

import (
	"fmt"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
)

func findingsSection(report gate.Report, space room) string {
	findings := byUrgency(report)
	shown, more := limited(findings, space, func(f gate.Finding) gate.Finding { return f })
	var weighty, advisory []string
	for _, finding := range shown {
		if weight(finding) == "advisory" {
			advisory = append(advisory, findingText(finding))
		} else {
			weighty = append(weighty, "\n"+findingText(finding))
		}
	}
	body := strings.Join(weighty, "")
	if ids := awaitingWaiver(shown); len(ids) > 1 {
		body += "\nTo waive all of the above that can be waived, a maintainer comments:\n\n" + Fence("text", AcceptComment(ids...))
	}
	if len(advisory) > 0 {
		body += "\n" + folded(count(len(advisory), "advisory finding"), strings.Join(advisory, "\n"))
	}
	return titled("Findings", body+more)
}

func findingText(finding gate.Finding) string {
	icon := "⚠️"
	if finding.Blocking {
		icon = statusIcon(gate.StatusFail)
	}
	facts := []string{"**" + Prose(finding.Rule) + "**", Code(shorten(finding.Where(), maxLineBytes)), Prose(string(finding.Severity)), weight(finding)}
	paragraphs := []string{
		icon + " " + strings.Join(filter(facts, func(s string) bool { return s != "" }), " · ") + "\n",
		sentence(finding.Message) + "\n",
	}
	if lines := beforeAndAfter(finding); len(lines) > 0 {
		paragraphs = append(paragraphs, Fence("diff", strings.Join(lines, "\n")))
	}
	if lines := lastLines(finding.Detail, 15); len(lines) > 0 {
		paragraphs = append(paragraphs, Fence("text", strings.Join(lines, "\n")))
	}
	if finding.Waiver != nil {
		paragraphs = append(paragraphs, sentence(upperFirst(waiverText(*finding.Waiver)))+"\n")
	} else if lines := splitLines(finding.Remedy); len(lines) > 1 {
		paragraphs = append(paragraphs, "**Fix:** "+Prose(lines[0])+"\n", Fence("text", strings.Join(lines[1:min(len(lines), 20)], "\n")))
	} else if len(lines) == 1 {
		paragraphs = append(paragraphs, "**Fix:** "+sentence(finding.Remedy)+"\n")
	}
	if finding.Blocking && finding.Waivable {
		paragraphs = append(paragraphs, fmt.Sprintf("If it is intended, a maintainer comments %s\n", Code(AcceptComment(finding.ID))))
	}
	return strings.Join(paragraphs, "\n")
}
