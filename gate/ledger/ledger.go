// Package ledger keeps the rounds of a branch or pull request, and tells which
// stop condition holds. It does no I/O.
package ledger

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// Ledger is the history of one branch or pull request. The zero value is an
// empty ledger in which a round is one head commit.
type Ledger struct {
	// PerTree makes a round one tree, so that committing what was just judged
	// starts no new round. Local ledgers set it.
	PerTree bool `json:"per_tree,omitempty"`
	// Frozen is what each job contract promised in its first round.
	Frozen []contract.Frozen `json:"frozen,omitempty"`
	Rounds []Round           `json:"rounds"`
	// Baseline is what a loop started from. It is no round, and costs no budget.
	Baseline *Round `json:"baseline,omitempty"`
	// Auto says that a high-risk failure does not stop the rounds. It is not stored.
	Auto bool `json:"-"`
}

// From starts a ledger whose first round is compared with a baseline.
func From(baseline gate.Report) Ledger {
	round := newRound(baseline, 0)
	round.tally(baseline, Round{})
	return Ledger{Baseline: &round}
}

// Record returns the ledger with the report's round in it, and the report with
// that round's number, run state and stop condition. A revision that is judged
// again replaces its round. A report whose run state is already CANCELLED
// keeps it.
func (l Ledger) Record(report gate.Report) (Ledger, gate.Report) {
	at := l.position(report)
	earlier := l.Rounds[:at]

	round := newRound(report, at+1)
	before := earlier
	if l.Baseline != nil {
		before = slices.Concat([]Round{*l.Baseline}, earlier)
	}
	round.tally(report, last(before))
	kept := slices.DeleteFunc(slices.Clone(before), func(r Round) bool { return r.Rejected != "" })
	round.RunState, round.Stop = situation{report, round, earlier, kept, l.Auto}.stop()

	l.Rounds = slices.Concat(earlier, []Round{round}, l.Rounds[min(at+1, len(l.Rounds)):])
	report.Round, report.RunState, report.Stop = round.Number, round.RunState, round.Stop
	return l, report
}

// Spent counts the rounds since the last success, against the budget. A
// cancelled round was never given its chance, and is free.
func (l Ledger) Spent() int {
	spent := 0
	for _, round := range slices.Backward(l.Rounds) {
		if round.RunState == gate.StateComplete {
			break
		}
		if round.RunState != gate.StateCancelled {
			spent++
		}
	}
	return spent
}

// position is the index of the report's round. Only the latest round matches by
// tree: going back to earlier content is a new attempt, and may be a regression.
func (l Ledger) position(report gate.Report) int {
	if l.PerTree && len(l.Rounds) > 0 && last(l.Rounds).Tree == report.Tree {
		return len(l.Rounds) - 1
	}
	sameCommit := func(r Round) bool { return r.Head == report.Head && !r.Uncommitted && !report.Uncommitted }
	if at := slices.IndexFunc(l.Rounds, sameCommit); at >= 0 && !l.PerTree {
		return at
	}
	return len(l.Rounds)
}

// last is the latest of the rounds, or the zero Round when there is none.
func last(rounds []Round) Round {
	if len(rounds) == 0 {
		return Round{}
	}
	return rounds[len(rounds)-1]
}
