package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
)

func evidenceSection(report gate.Report, space room) string {
	if space.items == 0 {
		return ""
	}
	var out strings.Builder
	for _, result := range report.Checks {
		if len(result.Receipts) > 0 {
			out.WriteString("\n" + folded("Receipts of "+Prose(string(result.ID)), receiptsTable(result.Receipts, space)))
		}
		if len(result.Headers) > 0 {
			out.WriteString("\n" + folded("Headers", headersTable(result.Headers, space)))
		}
		if len(result.Viewports) > 0 {
			out.WriteString("\n" + folded("Viewports", viewportsTable(result.Viewports, space)))
		}
	}
	return titled("Evidence", out.String())
}

func receiptsTable(receipts []gate.Receipt, space room) string {
	rows, more := limited(receipts, space, func(receipt gate.Receipt) []string {
		return []string{
			Code(shorten(receipt.Command, 200)), statusCell(receipt.Status), exitText(receipt), duration(receipt),
			Code(fmt.Sprintf("%.19s", receipt.OutputDigest)), Code(receipt.Log),
		}
	})
	return Table([]string{"Command", "Status", "Result", "Time", "Output", "Log"}, rows) + more
}

func headersTable(outcomes []gate.HeaderOutcome, space room) string {
	rows, more := limited(outcomes, space, func(header gate.HeaderOutcome) []string {
		return []string{
			page(header.URL), Code(header.Header), statusCell(header.Status),
			cmp.Or(Code(shorten(header.Value, 200)), "absent"), sentence(header.Note),
		}
	})
	return Table([]string{"Page", "Header", "Status", "Value", "Note"}, rows) + more
}

func viewportsTable(outcomes []gate.ViewportOutcome, space room) string {
	rows, more := limited(outcomes, space, func(view gate.ViewportOutcome) []string {
		return []string{
			page(view.URL), fmt.Sprintf("%d px", view.Viewport), statusCell(view.Status),
			fmt.Sprintf("%d px", view.OverflowPx), Code(shorten(view.Selector, 200)), Code(view.Screenshot),
		}
	})
	return Table([]string{"Page", "Width", "Status", "Overflow", "Element", "Screenshot"}, rows) + more
}

func page(address string) string {
	return Code(shorten(pagePath(address), 200))
}

func pagePath(address string) string {
	return gate.Finding{URL: address}.Where()
}
