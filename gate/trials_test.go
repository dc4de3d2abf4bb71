package gate_test

import (
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate"
)

func TestOnlyHighRiskFailsATrialsHardGate(t *testing.T) {
	report := gate.Report{Checks: []gate.Result{{ID: gate.CheckTrials, Trials: &gate.Trials{Outcomes: []gate.TrialOutcome{
		{Risk: gate.RiskHigh, Clearance: gate.ClearanceBlock},
		{Risk: gate.RiskMedium, Clearance: gate.ClearanceConditional},
		{Risk: gate.RiskLow, Clearance: gate.ClearanceNotJudged},
	}}}}}
	if passed, total := report.HardGates(); passed != 1 || total != 3 {
		t.Errorf("got %d of %d, want 1 of 3", passed, total)
	}
}
