package gate

// ReportSchema is the version of the report's JSON form.
const ReportSchema = 1

// RunState says whether more rounds are worth running. It never changes the
// verdict.
type RunState string

// The run states.
const (
	StateActive          RunState = "ACTIVE"
	StateComplete        RunState = "COMPLETE"
	StateBlocked         RunState = "BLOCKED"
	StateBudgetExhausted RunState = "BUDGET EXHAUSTED"
	StateCancelled       RunState = "CANCELLED"
)

// Report is the whole judgement of one round, and the form of report.json.
type Report struct {
	Schema   int      `json:"schema"`
	Verdict  Verdict  `json:"verdict"`
	RunState RunState `json:"run_state"`
	// Stop is the stop condition that set the run state, if one holds.
	Stop *Stop `json:"stop,omitempty"`
	// Rejected says why the loop did not keep this round's candidate.
	Rejected string `json:"rejected,omitempty"`
	// Partial marks a run of only some checks. It records no round.
	Partial   bool `json:"partial"`
	Round     int  `json:"round"`
	MaxRounds int  `json:"max_rounds,omitempty"`

	// Base is the commit that the diff starts from.
	Base string `json:"base"`
	// Head is the commit under judgement or, when Uncommitted, its parent.
	Head string `json:"head"`
	// Merge is the test merge commit that stood in for Head, if any.
	Merge string `json:"merge,omitempty"`
	// Tree is the git tree that was judged.
	Tree        string `json:"tree,omitempty"`
	Uncommitted bool   `json:"uncommitted,omitempty"`

	// Provenance and Diff are absent where no contract was read.
	Provenance *Provenance  `json:"provenance,omitempty"`
	Diff       []FileChange `json:"diff,omitempty"`

	// Goal and Criteria are what the change claims, if it has a job contract.
	Goal     string      `json:"goal,omitempty"`
	Criteria []Criterion `json:"criteria,omitempty"`
	// Score is nil when it was not measured.
	Score  *float64 `json:"score"`
	Checks []Result `json:"checks"`
	// Notes are facts about the run as a whole.
	Notes []string `json:"notes,omitempty"`
}

// Stop is a stop condition that holds.
type Stop struct {
	Condition string `json:"condition"`
	Reason    string `json:"reason"`
}

// Criterion is one acceptance criterion, with the evidence that it names.
type Criterion struct {
	Text string `json:"text"`
	// Status is StatusNotJudged for a criterion that is UNVERIFIED.
	Status Status `json:"status"`
	// Evidence lists the commands and checks that bear on the criterion.
	Evidence []string `json:"evidence,omitempty"`
}

// Findings lists the findings of every check, in the checks' order.
func (r Report) Findings() []Finding {
	var all []Finding
	for _, result := range r.Checks {
		all = append(all, result.Findings...)
	}
	return all
}

// Blocking counts the findings that stand in the way of a merge.
func (r Report) Blocking() int {
	count := 0
	for _, finding := range r.Findings() {
		if finding.Blocking {
			count++
		}
	}
	return count
}

// HardGates counts the gates that no waiver reaches: each proof, each
// mandatory header on each page, each page at each width, and each trial,
// which fails as a hard gate when its risk is high.
func (r Report) HardGates() (passed, total int) {
	for _, result := range r.Checks {
		for _, status := range result.hardGates() {
			if status == StatusPass {
				passed++
			}
			if status != StatusNotApplicable {
				total++
			}
		}
	}
	return passed, total
}

func (r Result) hardGates() []Status {
	var statuses []Status
	for _, receipt := range r.Receipts {
		if r.ID == CheckProof && !receipt.Setup {
			statuses = append(statuses, receipt.Status)
		}
	}
	for _, header := range r.Headers {
		statuses = append(statuses, header.Status)
	}
	for _, viewport := range r.Viewports {
		statuses = append(statuses, viewport.Status)
	}
	if r.Trials != nil {
		for _, trial := range r.Trials.Outcomes {
			statuses = append(statuses, trial.hardGate())
		}
	}
	return statuses
}
