package trials

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/probe"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

func held(risk gate.Risk, n, total int) blockerRecord {
	return blockerRecord{Risk: risk, Held: n, Failed: total - n, Total: total}
}

func TestClearance(t *testing.T) {
	for name, c := range map[string]struct {
		blockers []blockerRecord
		want     gate.Clearance
	}{
		"all hold":                  {[]blockerRecord{held(gate.RiskHigh, 3, 3)}, gate.ClearancePass},
		"at the threshold":          {[]blockerRecord{held(gate.RiskLow, 9, 10)}, gate.ClearancePass},
		"just below":                {[]blockerRecord{held(gate.RiskLow, 89, 100)}, gate.ClearanceConditional},
		"at 0.8 of the threshold":   {[]blockerRecord{held(gate.RiskLow, 72, 100)}, gate.ClearanceConditional},
		"below that":                {[]blockerRecord{held(gate.RiskLow, 71, 100)}, gate.ClearanceBlock},
		"a mean over blockers":      {[]blockerRecord{held(gate.RiskLow, 99, 99), held(gate.RiskLow, 0, 1)}, gate.ClearanceBlock},
		"high risk, good score":     {[]blockerRecord{held(gate.RiskHigh, 99, 100)}, gate.ClearanceBlock},
		"medium risk, good score":   {[]blockerRecord{held(gate.RiskMedium, 99, 100)}, gate.ClearanceConditional},
		"a sentence only":           {[]blockerRecord{held(gate.RiskHigh, 1, 1), {Problem: noPlan}}, gate.ClearanceNotJudged},
		"held so far, then stopped": {[]blockerRecord{{Held: 1, Total: 1, Problem: "lost"}}, gate.ClearanceNotJudged},
		"violated, then stopped":    {[]blockerRecord{{Risk: gate.RiskHigh, Failed: 1, Total: 2, Problem: "lost"}}, gate.ClearanceBlock},
	} {
		if got := (record{Blockers: c.blockers}).outcome(0.9).Clearance; got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestConfidenceFollowsItsFormula(t *testing.T) {
	r := record{
		Blockers: []blockerRecord{held(gate.RiskHigh, 10, 10), {Problem: noPlan}},
		Stages:   []stageRecord{{Name: stageBaseline}, {Name: stageBoundary, Probes: 20}, {Name: stageMisuse, Problem: "late"}},
	}
	// 1/2 × 2/4 × 30/40, rounded down.
	if got := r.outcome(0.9).Confidence; got != 0.18 {
		t.Errorf("confidence = %v", got)
	}
}

// The verdict comes from findings and the clearance from records; they must agree,
// with every waiver that could be given and with none.
func TestVerdictAgreesWithClearance(t *testing.T) {
	blocker := rapid.Custom(func(t *rapid.T) blockerRecord {
		b := held(rapid.SampledFrom(risks).Draw(t, "risk"), 20-rapid.IntRange(0, 8).Draw(t, "failed"), 20)
		b.Problem = rapid.SampledFrom([]string{"", "", "", "lost"}).Draw(t, "problem")
		if kind := rapid.SampledFrom([]probe.Kind{"", "", "", probe.ServerError}).Draw(t, "incident"); kind != "" {
			b.Incidents = []probe.Finding{{Incident: probe.Incident{Kind: kind}}}
		}
		return b
	})
	trial := rapid.Map(rapid.SliceOfN(blocker, 1, 2), func(blockers []blockerRecord) record { return record{Blockers: blockers} })
	rapid.Check(t, func(t *rapid.T) {
		result := judge(rapid.SliceOfN(trial, 1, 2).Draw(t, "trials"), contract.DefaultSettings().Trials)
		policy := gate.Policy{Rules: Rules()}
		unwaived, decided := gate.Decide([]gate.Result{result}, policy)
		for _, finding := range decided[0].Findings {
			policy.Waivers = append(policy.Waivers, gate.Waiver{Finding: finding.ID})
		}
		waived, _ := gate.Decide([]gate.Result{result}, policy)
		want := map[gate.Clearance]gate.Verdict{
			gate.ClearancePass: gate.VerdictPass, gate.ClearanceConditional: gate.VerdictConditional,
			gate.ClearanceNotJudged: gate.VerdictNotJudged, gate.ClearanceBlock: gate.VerdictFail,
		}[result.Trials.Clearance]
		if waived != want || unwaived.Passes() != (want == gate.VerdictPass) {
			t.Fatalf("clearance %s gave %s, and %s once waived", result.Trials.Clearance, unwaived, waived)
		}
	})
}
