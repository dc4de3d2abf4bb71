package ledger

import (
	"strconv"

	"github.com/gauntlet-gate/gauntlet/gate"
)

// Round is what the ledger keeps of one judgement.
type Round struct {
	Number      int           `json:"number"`
	Head        string        `json:"head"`
	Merge       string        `json:"merge,omitempty"`
	Tree        string        `json:"tree,omitempty"`
	Uncommitted bool          `json:"uncommitted,omitempty"`
	Verdict     gate.Verdict  `json:"verdict"`
	RunState    gate.RunState `json:"run_state"`
	Stop        *gate.Stop    `json:"stop,omitempty"`
	// Rejected says why the loop did not keep this round's candidate.
	Rejected string `json:"rejected,omitempty"`

	// Score is nil when it was not measured.
	Score *float64 `json:"score,omitempty"`
	// Scored says that the round passed the gates and that Score is the critic's.
	Scored    bool               `json:"scored,omitempty"`
	Breakdown map[string]float64 `json:"breakdown,omitempty"`

	Checks []Check `json:"checks,omitempty"`

	// New, Fixed and Open count findings; Open includes the new ones. They stay
	// right when Compact shortens Findings.
	New      int     `json:"new"`
	Fixed    int     `json:"fixed"`
	Open     int     `json:"open"`
	Findings []Entry `json:"findings,omitempty"`
}

// Check is the outcome of one check in a round.
type Check struct {
	ID        gate.CheckID           `json:"id"`
	Status    gate.Status            `json:"status"`
	Proofs    []Proof                `json:"proofs,omitempty"`
	Headers   []gate.HeaderOutcome   `json:"headers,omitempty"`
	Viewports []gate.ViewportOutcome `json:"viewports,omitempty"`
}

// Proof is the outcome of one proof command.
type Proof struct {
	Command string      `json:"command"`
	Status  gate.Status `json:"status"`
}

func newRound(report gate.Report, number int) Round {
	round := Round{
		Number: number, Head: report.Head, Merge: report.Merge, Tree: report.Tree,
		Uncommitted: report.Uncommitted, Verdict: report.Verdict, Score: report.Score, Rejected: report.Rejected,
	}
	gatesPassed := true
	for _, result := range report.Checks {
		round.Checks = append(round.Checks, newCheck(result))
		gatesPassed = gatesPassed && (result.Critique != nil || (result.Status != gate.StatusFail && result.RanInFull()))
	}
	if critique := report.Critique(); critique != nil && gatesPassed && report.Score != nil {
		round.Scored, round.Breakdown = true, critique.Scores
	}
	return round
}

func newCheck(result gate.Result) Check {
	check := Check{ID: result.ID, Status: result.Status, Headers: result.Headers, Viewports: result.Viewports}
	for _, receipt := range result.Receipts {
		if result.ID == gate.CheckProof && !receipt.Setup {
			check.Proofs = append(check.Proofs, Proof{Command: receipt.Command, Status: receipt.Status})
		}
	}
	return check
}

func (r Round) name() string {
	if r.Number == 0 {
		return "the baseline"
	}
	return "round " + strconv.Itoa(r.Number)
}

func (r Round) proofs() []Proof {
	var proofs []Proof
	for _, check := range r.Checks {
		proofs = append(proofs, check.Proofs...)
	}
	return proofs
}
