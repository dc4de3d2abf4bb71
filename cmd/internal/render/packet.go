package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// Packet is the acceptance packet of a complete round. keyID names the key that
// signs it, or is "".
func Packet(report gate.Report, history ledger.Ledger, keyID string) string {
	whole := room{items: Unlimited}
	return joinSections(
		"# Acceptance packet\n", opening(report), packetFacts(report, keyID), checksTable(report),
		titled("Rounds", "\n"+RoundsTable(history)+"\nScore trajectory: "+trajectory(history)+"\n"),
		cmp.Or(criteriaSection(report, whole), titled("Criteria", "\nThe change claims none.\n")),
		titled("Waivers", "\n"+waiversTable(report)), verbatimReceipts(report), webEvidence(report),
		titled("Diff summary", "\n"+diffTable(report.Diff)), notesSection(report, whole),
	)
}

func packetFacts(report gate.Report, keyID string) string {
	signature := "unsigned: no key was given"
	if keyID != "" {
		signature = "signed with the Ed25519 key " + Code(keyID)
	}
	rows := [][]string{{"Base", Code(report.Base)}, {"Head", Code(report.Head)}}
	if report.Merge != "" {
		rows = append(rows, []string{"Merge tested", Code(report.Merge)})
	}
	rows = append(rows, []string{"Tree", Code(report.Tree)}, []string{"Contract", Code(report.Provenance.ContractDigest)},
		[]string{"Environment", Code(report.Provenance.Environment)}, []string{"Signature", signature})
	return Table([]string{"Accepted", ""}, rows) + "\n`gauntlet verify` checks this packet against a checkout.\n"
}

func trajectory(history ledger.Ledger) string {
	var scores []string
	for _, round := range history.Rounds {
		scores = append(scores, Score(round.Score))
	}
	return strings.Join(scores, " → ")
}

func waiversTable(report gate.Report) string {
	var rows [][]string
	for _, finding := range report.Findings() {
		if finding.Waiver != nil {
			rows = append(rows, []string{Code(finding.ID), Code(finding.Rule), Code(finding.Where()), sentence(waiverText(*finding.Waiver))})
		}
	}
	if len(rows) == 0 {
		return "None.\n"
	}
	return Table([]string{"Finding", "Rule", "Where", "Owner and reason"}, rows)
}

func verbatimReceipts(report gate.Report) string {
	var out strings.Builder
	for _, result := range report.Checks {
		for _, receipt := range result.Receipts {
			fmt.Fprintf(&out, "\n%s%s · %s · %s · revision %s · output %s · log %s\n", Fence("console", "$ "+receipt.Command+"\n"+receipt.Tail)+"\n",
				statusCell(receipt.Status), exitText(receipt), duration(receipt), Code(receipt.Revision), Code(receipt.OutputDigest), Code(receipt.Log))
		}
	}
	return titled("Receipts", out.String())
}

func webEvidence(report gate.Report) string {
	var headers, viewports string
	for _, result := range report.Checks {
		var lines []string
		for _, header := range result.Headers {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s\n  %s: %s\n  %s", statusWord(header.Status), header.URL, header.Header, header.Value, header.Note)))
		}
		if len(lines) > 0 {
			headers += "\n" + Fence("text", strings.Join(lines, "\n"))
		}
		if len(result.Viewports) > 0 {
			viewports += "\n" + viewportsTable(result.Viewports, room{items: Unlimited})
		}
	}
	return joinSections(titled("Headers", headers), titled("Viewports", viewports))
}

func diffTable(files []gate.FileChange) string {
	var rows [][]string
	added, removed := 0, 0
	for _, file := range files {
		added, removed = added+file.Added, removed+file.Removed
		rows = append(rows, []string{Code(file.Path), strconv.Itoa(file.Added), strconv.Itoa(file.Removed)})
	}
	total := fmt.Sprintf("%s changed, %s added, %d removed.\n", count(len(files), "file"), count(added, "line"), removed)
	if len(rows) == 0 {
		return total
	}
	return total + "\n" + Table([]string{"File", "Added", "Removed"}, rows)
}
