package ledger

import "github.com/gauntlet-gate/gauntlet/gate"

// State is how a finding stands in a round, against the round before.
type State string

// The states.
const (
	StateNew   State = "new"
	StateOpen  State = "open"
	StateFixed State = "fixed"
)

// Entry is what the ledger keeps of one finding.
type Entry struct {
	ID       string        `json:"id"`
	State    State         `json:"state"`
	Check    gate.CheckID  `json:"check,omitempty"`
	Rule     string        `json:"rule,omitempty"`
	Severity gate.Severity `json:"severity,omitempty"`
	Blocking bool          `json:"blocking,omitempty"`
	// Where is a file and line, or a page.
	Where   string       `json:"where,omitempty"`
	Message string       `json:"message,omitempty"`
	Waiver  *gate.Waiver `json:"waiver,omitempty"`
}

// tally sorts the report's findings, and those left open by the round before,
// into new, open and fixed.
func (r *Round) tally(report gate.Report, previous Round) {
	wasOpen := map[string]bool{}
	for _, entry := range previous.Findings {
		if entry.State != StateFixed {
			wasOpen[entry.ID] = true
		}
	}
	// Findings that Compact dropped have no id to match, so as many unknown
	// findings are taken to be those.
	unlisted := previous.Open - len(wasOpen)

	ranInFull := map[gate.CheckID]bool{}
	for _, result := range report.Checks {
		ranInFull[result.ID] = result.RanInFull() && report.Verdict != gate.VerdictNotJudged
		for _, finding := range result.Findings {
			state := StateOpen
			switch {
			case wasOpen[finding.ID]:
				delete(wasOpen, finding.ID)
			case unlisted > 0:
				unlisted--
			default:
				state = StateNew
			}
			r.add(newEntry(result.ID, finding, state))
		}
	}

	for _, entry := range previous.Findings {
		if !wasOpen[entry.ID] {
			continue
		}
		// A check that did not look has fixed nothing.
		entry.State = StateOpen
		if ranInFull[entry.Check] {
			entry.State = StateFixed
		}
		r.add(entry)
	}
	if report.Verdict == gate.VerdictNotJudged {
		r.Open += unlisted
	} else {
		r.Fixed += unlisted
	}
}

func (r *Round) add(entry Entry) {
	r.Findings = append(r.Findings, entry)
	switch entry.State {
	case StateFixed:
		r.Fixed++
	case StateNew:
		r.New++
		r.Open++
	default:
		r.Open++
	}
}

func newEntry(check gate.CheckID, finding gate.Finding, state State) Entry {
	return Entry{
		ID: finding.ID, State: state, Check: check, Rule: finding.Rule, Severity: finding.Severity,
		Blocking: finding.Blocking, Where: finding.Where(), Message: finding.Message, Waiver: finding.Waiver,
	}
}
