package ledger_test

import (
	"strconv"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

func TestRoundsOfALoopAreComparedWithTheCheckpoint(t *testing.T) {
	attempt := func(proof gate.Status, rejected string) gate.Report {
		report := gate.Report{Verdict: gate.VerdictFail, Rejected: rejected}
		if proof == gate.StatusPass {
			report.Verdict = gate.VerdictPass
		}
		report.Checks = []gate.Result{{ID: gate.CheckProof, Status: proof, Receipts: []gate.Receipt{{Command: "make", Status: proof}}}}
		return report
	}
	passes, fails := attempt(gate.StatusPass, ""), attempt(gate.StatusFail, "")
	tests := map[string]struct {
		baseline gate.Report
		rounds   []gate.Report
		want     gate.RunState
	}{
		"a rejected pass is no success":       {fails, []gate.Report{attempt(gate.StatusPass, "too large")}, gate.StateActive},
		"nor is it something to regress from": {fails, []gate.Report{attempt(gate.StatusPass, "cheated"), fails}, gate.StateActive},
		"the baseline is":                     {passes, []gate.Report{fails}, gate.StateBlocked},
	}
	for name, test := range tests {
		history, last := ledger.From(test.baseline), gate.Report{}
		for i, report := range test.rounds {
			report.Head = strconv.Itoa(i)
			history, last = history.Record(report)
		}
		if last.RunState != test.want || last.Round != len(test.rounds) {
			t.Errorf("%s: round %d is %s (%v), want %s", name, last.Round, last.RunState, last.Stop, test.want)
		}
	}
}
