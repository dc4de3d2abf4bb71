package gate

// CheckID names a check.
type CheckID string

// The checks.
const (
	CheckContract   CheckID = "contract"
	CheckLoweredBar CheckID = "lowered-bar"
	CheckSecrets    CheckID = "secrets"
	CheckProof      CheckID = "proof"
	CheckHeaders    CheckID = "headers"
	CheckViewports  CheckID = "viewports"
	CheckCrossRun   CheckID = "cross-run"
	CheckTrials     CheckID = "trials"
	CheckCritic     CheckID = "critic"
)

// Status is the outcome of a check, or of one item in it. Any value but the
// four below, the zero value included, counts as StatusNotJudged.
type Status string

// The statuses.
const (
	StatusPass          Status = "pass"
	StatusFail          Status = "fail"
	StatusNotJudged     Status = "not_judged"
	StatusNotApplicable Status = "not_applicable"
)

// Result is what one check saw.
//
// A check reports only whether it could do its work: StatusPass when it ran in
// full, whatever it found, and otherwise StatusNotJudged or
// StatusNotApplicable with a Reason. Decide turns blocking findings into
// StatusFail, so that waiving them cannot hide a part that did not run.
type Result struct {
	ID     CheckID `json:"id"`
	Status Status  `json:"status"`
	// Reason gives the cause and the cure when the check did not run in full.
	Reason   string    `json:"reason"`
	Findings []Finding `json:"findings"`
	// Summary says in one line what was examined, such as "3 commands".
	Summary string `json:"summary,omitempty"`
	// Notes are facts that a reader should know but that are not findings.
	Notes []string `json:"notes,omitempty"`

	Receipts  []Receipt         `json:"receipts,omitempty"`
	Headers   []HeaderOutcome   `json:"headers,omitempty"`
	Viewports []ViewportOutcome `json:"viewports,omitempty"`
	Trials    *Trials           `json:"trials,omitempty"`
	Critique  *Critique         `json:"critique,omitempty"`
}

// RanInFull reports whether no part of a decided check went unjudged. A failed
// check keeps the Reason of a part that could not run.
func (r Result) RanInFull() bool {
	return r.Status != StatusNotJudged && (r.Status != StatusFail || r.Reason == "")
}

// NotJudged is the result of a check that applies but could not run.
func NotJudged(id CheckID, reason string) Result {
	return Result{ID: id, Status: StatusNotJudged, Reason: reason}
}

// NotApplicable is the result of a check that has nothing to examine.
func NotApplicable(id CheckID, reason string) Result {
	return Result{ID: id, Status: StatusNotApplicable, Reason: reason}
}

// MarkNotJudged records that a part of the check could not run, and keeps
// what the other parts found.
func (r *Result) MarkNotJudged(reason string) {
	if r.Status == StatusNotJudged && r.Reason != "" {
		reason = r.Reason + "\n" + reason
	}
	r.Status, r.Reason = StatusNotJudged, reason
}
