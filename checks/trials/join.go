package trials

import (
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// IDs lists the trials that a full run judges, in its order.
func (in Input) IDs() []string {
	var ids []string
	for _, trial := range in.Set.Trials {
		ids = append(ids, trial.ID)
	}
	if in.probesDocument() {
		ids = append(ids, documentTrial)
	}
	return ids
}

// judges reports whether a trial is in this run's share.
func (o Options) judges(id string) bool { return len(o.Share) == 0 || slices.Contains(o.Share, id) }

// Join gives a result the outcomes of several shares of the trials, in the order
// of ids, and the clearance and risk of the worst.
func Join(result *gate.Result, shares []gate.Result, ids []string) {
	for _, share := range shares {
		if share.Trials == nil {
			continue
		}
		if result.Trials == nil {
			first := *share.Trials
			first.Outcomes, result.Trials = []gate.TrialOutcome{}, &first
		}
		whole := result.Trials
		whole.Outcomes = append(whole.Outcomes, share.Trials.Outcomes...)
		whole.Clearance = slices.MaxFunc([]gate.Clearance{whole.Clearance, share.Trials.Clearance}, compareClearances)
		whole.Risk = slices.MaxFunc([]gate.Risk{whole.Risk, share.Trials.Risk}, compareRisks)
	}
	if whole := result.Trials; whole != nil {
		slices.SortStableFunc(whole.Outcomes, func(a, b gate.TrialOutcome) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
		result.Summary = summarize(whole)
	}
}

func summarize(whole *gate.Trials) string {
	return fmt.Sprintf("%s: %s, %s risk", phrase.Count(len(whole.Outcomes), "trial"), whole.Clearance, whole.Risk)
}
