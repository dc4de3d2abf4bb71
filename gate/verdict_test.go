package gate

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

var (
	hardGate = Rule{ID: "hard", Severity: P0, Default: Block}
	soft     = Rule{ID: "soft", Severity: P1, Default: Block, Waivable: true, Configurable: true}
	advice   = Rule{ID: "advice", Severity: P3, Default: Warn, Waivable: true, Configurable: true}
	rules    = []Rule{hardGate, soft, advice}
)

func ran(findings ...Finding) Result {
	return Result{ID: CheckProof, Status: StatusPass, Findings: findings}
}

func waiving(rule Rule) []Waiver {
	return []Waiver{{Finding: Identify([]Finding{rule.Finding("")})[0].ID}}
}

func TestDecide(t *testing.T) {
	halfRun := ran(soft.Finding(""))
	halfRun.MarkNotJudged("no browser")
	for name, c := range map[string]struct {
		results []Result
		policy  Policy
		want    Verdict
		exit    int
	}{
		"nothing ran":          {nil, Policy{}, VerdictNotJudged, 3},
		"zero result":          {[]Result{{}}, Policy{}, VerdictNotJudged, 3},
		"failed without cause": {[]Result{{Status: StatusFail}}, Policy{}, VerdictNotJudged, 3},
		"clean":                {[]Result{ran(), NotApplicable(CheckHeaders, "no app")}, Policy{}, VerdictPass, 0},
		"warning":              {[]Result{ran(advice.Finding(""))}, Policy{}, VerdictPass, 0},
		"failure and unknown":  {[]Result{NotJudged(CheckHeaders, "x"), ran(soft.Finding(""))}, Policy{}, VerdictFail, 1},
		"unknown rule":         {[]Result{ran(Finding{Rule: "new", Blocking: true})}, Policy{Levels: map[string]Level{"new": Off}}, VerdictFail, 1},
		"waived":               {[]Result{ran(soft.Finding(""))}, Policy{Waivers: waiving(soft)}, VerdictConditional, 0},
		"one of two waived":    {[]Result{ran(soft.Finding(""), soft.Finding(""))}, Policy{Waivers: waiving(soft)}, VerdictFail, 1},
		"waived but half run":  {[]Result{halfRun}, Policy{Waivers: waiving(soft)}, VerdictNotJudged, 3},
		"waived warning":       {[]Result{ran(advice.Finding(""))}, Policy{Waivers: waiving(advice)}, VerdictPass, 0},
		"hard gate":            {[]Result{ran(hardGate.Finding(""))}, Policy{Waivers: waiving(hardGate), Levels: map[string]Level{"hard": Off}}, VerdictFail, 1},
		"lowered to a warning": {[]Result{ran(soft.Finding(""))}, Policy{Levels: map[string]Level{"soft": Warn}}, VerdictPass, 0},
		"raised":               {[]Result{ran(advice.Finding(""))}, Policy{Levels: map[string]Level{"advice": Block}}, VerdictFail, 1},
		"level that is none":   {[]Result{ran(soft.Finding(""))}, Policy{Levels: map[string]Level{"soft": ""}}, VerdictFail, 1},
	} {
		c.policy.Rules = rules
		if got, _ := Decide(c.results, c.policy); got != c.want || got.ExitCode() != c.exit {
			t.Errorf("%s: got %s (exit %d), want %s (exit %d)", name, got, got.ExitCode(), c.want, c.exit)
		}
	}
	if Verdict("").Passes() {
		t.Error("the zero verdict passes")
	}
}

func TestDecideSortsAndDropsWhatIsOff(t *testing.T) {
	observed := []Result{ran(advice.Finding(""), soft.Finding(""), hardGate.Finding(""))}
	for level, want := range map[Level][]string{Warn: {"hard", "soft", "advice"}, Off: {"hard", "soft"}} {
		_, results := Decide(observed, Policy{Rules: rules, Levels: map[string]Level{"advice": level}})
		var got []string
		for _, finding := range results[0].Findings {
			got = append(got, finding.Rule)
		}
		if !slices.Equal(got, want) {
			t.Errorf("at %s: got %v, want %v", level, got, want)
		}
	}
}

var anyFinding = rapid.Custom(func(t *rapid.T) Finding {
	finding := rapid.SampledFrom(rules).Draw(t, "rule").Finding("seen")
	finding.Path = rapid.SampledFrom([]string{"a", "b"}).Draw(t, "path")
	return finding
})

func drawRound(t *rapid.T) ([]Result, Policy) {
	policy := Policy{Rules: rules, Levels: map[string]Level{}}
	for _, rule := range rules {
		policy.Levels[rule.ID] = rapid.SampledFrom([]Level{Block, Warn, Off}).Draw(t, "level")
	}
	var results []Result
	for range rapid.IntRange(1, 3).Draw(t, "checks") {
		result := ran(rapid.SliceOfN(anyFinding, 0, 3).Draw(t, "findings")...)
		result.Status = rapid.SampledFrom([]Status{StatusPass, StatusPass, StatusNotApplicable, StatusNotJudged, ""}).Draw(t, "status")
		for _, finding := range Identify(result.Findings) {
			if rapid.Bool().Draw(t, "waived") {
				policy.Waivers = append(policy.Waivers, Waiver{Finding: finding.ID})
			}
		}
		results = append(results, result)
	}
	return results, policy
}

func TestNoPolicyPassesAHardGateOrAnUnknown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		observed, policy := drawRound(t)
		verdict, results := Decide(observed, policy)
		for _, result := range observed {
			unknown := result.Status == StatusNotJudged || result.Status == ""
			if verdict.Passes() && (unknown || slices.ContainsFunc(result.Findings, func(f Finding) bool { return f.Rule == hardGate.ID })) {
				t.Fatalf("%s despite %+v", verdict, result)
			}
		}
		if blocking := (Report{Checks: results}).Blocking(); (blocking > 0) != (verdict == VerdictFail) {
			t.Fatalf("%s with %d blocking findings", verdict, blocking)
		}
	})
}

func TestDecideIsPureAndIgnoresTheOrderOfChecks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		observed, policy := drawRound(t)
		before := Report{Checks: observed}.Findings()
		want, _ := Decide(observed, policy)
		if got, _ := Decide(rapid.Permutation(observed).Draw(t, "order"), policy); got != want {
			t.Fatalf("got %s, then %s", want, got)
		}
		if !reflect.DeepEqual(before, Report{Checks: observed}.Findings()) {
			t.Fatal("Decide changed its input")
		}
	})
}

func TestHardGatesLeaveOutSetupAndExemptions(t *testing.T) {
	report := Report{Checks: []Result{
		{ID: CheckProof, Receipts: []Receipt{{Status: StatusPass, Setup: true}, {Status: StatusPass}, {Status: StatusNotJudged}}},
		{ID: CheckCrossRun, Receipts: []Receipt{{Status: StatusFail}}},
		{ID: CheckHeaders, Headers: []HeaderOutcome{{Status: StatusPass}, {Status: StatusNotApplicable}}},
		{ID: CheckViewports, Viewports: []ViewportOutcome{{Status: StatusFail}}},
	}}
	if passed, total := report.HardGates(); passed != 2 || total != 4 {
		t.Errorf("got %d of %d, want 2 of 4", passed, total)
	}
}

func TestMarkNotJudgedKeepsEveryReason(t *testing.T) {
	result := ran()
	result.MarkNotJudged("one")
	result.MarkNotJudged("two")
	if result.Status != StatusNotJudged || result.Reason != "one\ntwo" {
		t.Errorf("got %+v", result)
	}
}
