package gate

// Risk is the severity of a failure that a trial confirmed.
type Risk string

// The risks. A trial with no confirmed failure has low risk.
const (
	RiskLow    Risk = "low"
	RiskMedium Risk = "medium"
	RiskHigh   Risk = "high"
)

// Clearance is what a trial makes of a change.
type Clearance string

// The clearances, best first.
const (
	ClearancePass        Clearance = "pass"
	ClearanceConditional Clearance = "conditional"
	ClearanceNotJudged   Clearance = "not_judged"
	ClearanceBlock       Clearance = "block"
)

// Trials is the outcome of the API trials. It holds nothing of a blocker's text
// or plan.
type Trials struct {
	// Clearance and Risk are those of the worst trial.
	Clearance Clearance `json:"clearance"`
	Risk      Risk      `json:"risk"`
	Threshold float64   `json:"threshold"`
	Seed      uint64    `json:"seed"`
	// ConfidenceFormula says how each trial's confidence was worked out.
	ConfidenceFormula string         `json:"confidence_formula"`
	Outcomes          []TrialOutcome `json:"outcomes"`
}

// TrialOutcome is the judgement of one trial.
type TrialOutcome struct {
	ID        string    `json:"id"`
	Title     string    `json:"title"`
	Clearance Clearance `json:"clearance"`
	Risk      Risk      `json:"risk"`
	// HoldoutScore is the mean share of assertions satisfied, over the blockers
	// that were judged. It is nil if none was.
	HoldoutScore *float64      `json:"holdout_score"`
	Confidence   float64       `json:"confidence"`
	Coverage     TrialCoverage `json:"coverage"`
	// EndedEarly says that a high-risk failure cut the ladder short.
	EndedEarly bool `json:"ended_early"`
}

// TrialCoverage says how much of the API a trial reached.
type TrialCoverage struct {
	// Endpoints is a count, since their names would give a plan away.
	Endpoints int      `json:"endpoints"`
	Methods   []string `json:"methods"`
	// Stages lists those that ran to their end.
	Stages     []string `json:"stages"`
	Assertions int      `json:"assertions"`
	Probes     int      `json:"probes"`
}

func (t TrialOutcome) hardGate() Status {
	switch {
	case t.Risk == RiskHigh:
		return StatusFail
	case t.Clearance == ClearanceNotJudged:
		return StatusNotJudged
	default:
		return StatusPass
	}
}
