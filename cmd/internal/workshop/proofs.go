package workshop

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/gate"
)

// Proofs lists a report's proofs that have a status.
func Proofs(report gate.Report, status gate.Status) []gate.Receipt {
	var found []gate.Receipt
	for _, result := range report.Checks {
		for _, receipt := range result.Receipts {
			if result.ID == gate.CheckProof && !receipt.Setup && receipt.Status == status {
				found = append(found, receipt)
			}
		}
	}
	return found
}

// BrokenProof is a command that passed before and fails after, or "".
func BrokenProof(before, after gate.Report) string {
	passed := Proofs(before, gate.StatusPass)
	for _, failed := range Proofs(after, gate.StatusFail) {
		if slices.ContainsFunc(passed, func(r gate.Receipt) bool { return r.Command == failed.Command && r.Source == failed.Source }) {
			return failed.Command
		}
	}
	return ""
}
