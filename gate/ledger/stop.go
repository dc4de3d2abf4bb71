package ledger

import (
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/gate"
)

// The stop conditions, as gate.Stop names them.
const (
	StopHalt       = "halt"
	StopSuccess    = "success"
	StopNoEvidence = "no evidence"
	StopHighRisk   = "high risk"
	StopRegression = "regression"
	StopDiverging  = "diverging"
	StopPlateau    = "plateau"
	StopBudget     = "budget"
)

const (
	highRiskRule = "trial-high-risk"
	// toleratedFall has a margin, so that 8.3 to 7.3 is not "more than 1.0" in floating point.
	toleratedFall = 1.0 + 1e-9
)

// situation is a round and what came before it.
type situation struct {
	report  gate.Report
	round   Round
	earlier []Round
	// kept is the baseline and the earlier rounds that were not rejected.
	kept []Round
	auto bool
}

// conditions are in order of precedence. Each gives its reason when it holds.
var conditions = []struct {
	name   string
	state  gate.RunState
	reason func(situation) string
}{
	{StopHalt, gate.StateCancelled, situation.halted},
	{StopSuccess, gate.StateComplete, situation.succeeded},
	{StopNoEvidence, gate.StateBlocked, situation.unjudged},
	{StopHighRisk, gate.StateBlocked, situation.highRisk},
	{StopRegression, gate.StateBlocked, situation.regressed},
	{StopDiverging, gate.StateBlocked, situation.diverging},
	{StopPlateau, gate.StateBlocked, situation.plateaued},
	{StopBudget, gate.StateBudgetExhausted, situation.overBudget},
}

func (s situation) stop() (gate.RunState, *gate.Stop) {
	for _, condition := range conditions {
		reason := condition.reason(s)
		if reason == "" {
			continue
		}
		if condition.state != gate.StateComplete {
			reason += "; escalate to a person"
		}
		return condition.state, &gate.Stop{Condition: condition.name, Reason: reason}
	}
	return gate.StateActive, nil
}

func (s situation) halted() string {
	if s.report.RunState != gate.StateCancelled {
		return ""
	}
	return "the run was cancelled"
}

func (s situation) succeeded() string {
	switch critique := s.report.Critique(); {
	case !s.round.Verdict.Passes() || s.round.Rejected != "":
		return ""
	case critique == nil:
		return "the change passes every check"
	case critique.Score >= gate.PassingScore:
		return fmt.Sprintf("the change passes every check, and the critic scores it %.1f", critique.Score)
	default:
		return ""
	}
}

func (s situation) unjudged() string {
	if s.round.Verdict != gate.VerdictNotJudged {
		return ""
	}
	return "a check that applies could not run"
}

func (s situation) highRisk() string {
	if s.auto || !slices.ContainsFunc(s.report.Findings(), func(f gate.Finding) bool { return f.Rule == highRiskRule }) {
		return ""
	}
	return "a trial confirmed a high-risk failure"
}

func (s situation) regressed() string {
	if before, ok := s.scoredBefore(); ok && *before.Score-*s.round.Score > toleratedFall {
		return fmt.Sprintf("the score fell from %.1f to %.1f", *before.Score, *s.round.Score)
	}
	previous := last(s.kept)
	before := previous.proofs()
	for _, proof := range s.round.proofs() {
		failedBefore := slices.Contains(before, proof) // A command can be pinned twice, in two folders.
		if proof.Status == gate.StatusFail && !failedBefore && slices.Contains(before, Proof{proof.Command, gate.StatusPass}) {
			return fmt.Sprintf("`%s` passed in %s and fails now", proof.Command, previous.name())
		}
	}
	return ""
}

func (s situation) diverging() string {
	previous := last(s.earlier)
	if previous.Number < 2 || previous.New <= previous.Fixed || s.round.New <= s.round.Fixed {
		return ""
	}
	return "new findings outnumbered fixed ones in two rounds running"
}

func (s situation) plateaued() string {
	before, ok := s.scoredBefore()
	if !ok || *s.round.Score > *before.Score {
		return ""
	}
	return fmt.Sprintf("the score of %.1f is no better than %s's %.1f", *s.round.Score, before.name(), *before.Score)
}

func (s situation) overBudget() string {
	spent := Ledger{Rounds: s.earlier}.Spent() + 1
	if s.report.MaxRounds == 0 || spent < s.report.MaxRounds {
		return ""
	}
	return fmt.Sprintf("rounds in a row without success: %d, against a budget of %d", spent, s.report.MaxRounds)
}

// scoredBefore is the scored round to compare with, if this one is scored too.
func (s situation) scoredBefore() (Round, bool) {
	for _, round := range slices.Backward(s.kept) {
		if round.Scored {
			return round, s.round.Scored
		}
	}
	return Round{}, false
}
