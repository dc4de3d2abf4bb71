package ledger_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// judged is a decided report of the given results, with a budget of 3.
func judged(results ...gate.Result) gate.Report {
	verdict, decided := gate.Decide(results, gate.Policy{})
	return gate.Report{Verdict: verdict, Checks: decided, Score: gate.Score(decided), MaxRounds: 3}
}

func found(subjects ...string) gate.Result {
	result := gate.Result{ID: gate.CheckLoweredBar, Status: gate.StatusPass}
	for _, subject := range subjects {
		result.Findings = append(result.Findings, gate.Finding{Rule: "test-skipped", Subject: subject, Message: subject + " is skipped", Blocking: true})
	}
	return result
}

func proof(status gate.Status) gate.Result {
	result := gate.Result{ID: gate.CheckProof, Status: gate.StatusPass, Receipts: []gate.Receipt{{Command: "make test", Status: status}}}
	if status == gate.StatusFail {
		result.Findings = []gate.Finding{{Rule: "proof-failed", Blocking: true}}
	}
	return result
}

func critic(score float64) gate.Result {
	return gate.Result{ID: gate.CheckCritic, Status: gate.StatusPass, Critique: &gate.Critique{Score: score, Scores: map[string]float64{"correctness": score}}}
}

// play records each report as a commit of its own.
func play(reports ...gate.Report) (history ledger.Ledger, last gate.Report) {
	for i, report := range reports {
		report.Head = fmt.Sprintf("%040x", i*2654435761+1)
		history, last = history.Record(report)
	}
	return history, last
}

func TestStopConditions(t *testing.T) {
	cancelled := judged(found("a"))
	cancelled.RunState = gate.StateCancelled
	risky := gate.Result{ID: gate.CheckTrials, Status: gate.StatusPass, Findings: []gate.Finding{{Rule: "trial-high-risk", Blocking: true}}}
	fail, pass := judged(found("a")), judged(found())

	tests := map[string]struct {
		rounds    []gate.Report
		state     gate.RunState
		condition string
	}{
		"first failure":                     {[]gate.Report{fail}, gate.StateActive, ""},
		"halt":                              {[]gate.Report{cancelled}, gate.StateCancelled, "halt"},
		"success":                           {[]gate.Report{pass}, gate.StateComplete, "success"},
		"success at exactly 9.0":            {[]gate.Report{judged(critic(9))}, gate.StateComplete, "success"},
		"success past the budget":           {[]gate.Report{fail, fail, fail, fail, pass}, gate.StateComplete, "success"},
		"a pass that the critic marks down": {[]gate.Report{judged(critic(8.9))}, gate.StateActive, ""},
		"no evidence":                       {[]gate.Report{judged(gate.NotJudged(gate.CheckViewports, "no browser"))}, gate.StateBlocked, "no evidence"},
		"high risk":                         {[]gate.Report{judged(risky)}, gate.StateBlocked, "high risk"},
		"a proof regresses":                 {[]gate.Report{judged(proof(gate.StatusPass)), judged(proof(gate.StatusFail))}, gate.StateBlocked, "regression"},
		"a proof keeps failing":             {[]gate.Report{judged(proof(gate.StatusFail)), judged(proof(gate.StatusFail))}, gate.StateActive, ""},
		"the score falls":                   {[]gate.Report{judged(critic(8.5)), judged(critic(7.4))}, gate.StateBlocked, "regression"},
		"a fall of exactly 1.0":             {[]gate.Report{judged(critic(8.3)), judged(critic(7.3))}, gate.StateBlocked, "plateau"},
		"a failed round is not scored":      {[]gate.Report{judged(critic(8.5)), judged(found("a"), critic(8))}, gate.StateActive, ""},
		"plateau across a failed round":     {[]gate.Report{judged(critic(8)), fail, judged(found(), critic(8))}, gate.StateBlocked, "plateau"},
		"round 1 does not diverge":          {[]gate.Report{fail, judged(found("a", "b"))}, gate.StateActive, ""},
		"diverging":                         {[]gate.Report{fail, judged(found("a", "b")), judged(found("a", "b", "c"))}, gate.StateBlocked, "diverging"},
		"budget":                            {[]gate.Report{fail, fail, fail}, gate.StateBudgetExhausted, "budget"},
		"success renews the budget":         {[]gate.Report{fail, fail, pass, fail, fail}, gate.StateActive, ""},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			_, report := play(test.rounds...)
			condition := ""
			if report.Stop != nil {
				condition = report.Stop.Condition
			}
			if report.RunState != test.state || condition != test.condition {
				t.Errorf("got %s (%q), want %s (%q)", report.RunState, condition, test.state, test.condition)
			}
			if want := test.rounds[len(test.rounds)-1].Verdict; report.Verdict != want {
				t.Errorf("the verdict became %s, want %s", report.Verdict, want)
			}
		})
	}
}

type counts struct{ New, Fixed, Open int }

func lastCounts(history ledger.Ledger) counts {
	round := history.Rounds[len(history.Rounds)-1]
	return counts{round.New, round.Fixed, round.Open}
}

func TestFindingsAreTallied(t *testing.T) {
	blind := gate.NotJudged(gate.CheckLoweredBar, "cannot read")
	tests := map[string]struct {
		next gate.Report
		want counts
	}{
		"one fixed and one new":                  {judged(found("b", "c")), counts{New: 1, Fixed: 1, Open: 2}},
		"an unjudged round fixes nothing":        {judged(found(), gate.NotJudged(gate.CheckProof, "no go")), counts{Open: 2}},
		"a check that did not run fixes nothing": {judged(blind, proof(gate.StatusFail)), counts{New: 1, Open: 3}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			history, _ := play(judged(found("a", "b")), test.next)
			if got := lastCounts(history); got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestWhatCountsAsOneRound(t *testing.T) {
	type revision struct{ head, tree string }
	tests := map[string]struct {
		perTree bool
		judged  []revision
		want    []int
	}{
		"a commit judged again":          {false, []revision{{"1", "a"}, {"1", "b"}}, []int{1, 1}},
		"an empty commit":                {false, []revision{{"1", "a"}, {"2", "a"}}, []int{1, 2}},
		"an older commit judged again":   {false, []revision{{"1", "a"}, {"2", "b"}, {"1", "a"}, {"3", "c"}}, []int{1, 2, 1, 3}},
		"a local tree that is committed": {true, []revision{{"1", "a"}, {"2", "a"}}, []int{1, 1}},
		"local edits":                    {true, []revision{{"1", "a"}, {"1", "b"}, {"1", "a"}}, []int{1, 2, 3}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			history := ledger.Ledger{PerTree: test.perTree}
			var got []int
			for _, revision := range test.judged {
				report := judged(found())
				report.Head, report.Tree = revision.head, revision.tree
				history, report = history.Record(report)
				got = append(got, report.Round)
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOpenFindingsAddUp(t *testing.T) {
	subjects := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "c", "d", "e"}), rapid.ID)
	rapid.Check(t, func(t *rapid.T) {
		var reports []gate.Report
		for range rapid.IntRange(1, 8).Draw(t, "rounds") {
			results := []gate.Result{found(subjects.Draw(t, "findings")...)}
			if rapid.Bool().Draw(t, "blind") {
				results = append(results, gate.NotJudged(gate.CheckProof, "no go"))
			}
			reports = append(reports, judged(results...))
		}
		history, last := play(reports...)
		open := 0
		for _, round := range history.Rounds {
			if open += round.New - round.Fixed; open != round.Open {
				t.Fatalf("round %d has %d open, but new less fixed is %d", round.Number, round.Open, open)
			}
		}
		again, _ := history.Record(last)
		if diff := cmp.Diff(history, again); diff != "" {
			t.Fatalf("judging the last round again changed the ledger:\n%s", diff)
		}
	})
}

func TestCompactKeepsEveryRowAndTheCounts(t *testing.T) {
	var many []string
	for i := range 5000 {
		many = append(many, fmt.Sprint("Test", i))
	}
	var reports []gate.Report
	for i := range 199 {
		reports = append(reports, judged(found(many[i:i+3]...)))
	}
	history, last := play(append(reports, judged(found(many...)))...)
	fits := func(l ledger.Ledger) bool {
		packed, err := l.Pack()
		return err == nil && len(packed) < 20_000
	}

	compact := history.Compact(fits)
	if !fits(compact) || len(compact.Rounds) != 200 {
		t.Fatalf("fits: %t, rounds: %d; want all 200 to fit", fits(compact), len(compact.Rounds))
	}
	if len(history.Rounds[199].Findings) != 5000 {
		t.Error("Compact changed the ledger that it was given")
	}
	last.Head = "next"
	next, _ := compact.Record(last)
	if got, want := lastCounts(next), (counts{Open: 5000}); got != want {
		t.Errorf("the same findings after compaction: got %+v, want %+v", got, want)
	}
}
