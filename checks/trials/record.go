package trials

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/probe"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// The stages of the ladder.
const (
	stageBaseline   = "baseline"
	stageBoundary   = "boundary"
	stageMisuse     = "adversarial_misuse"
	stageEscalation = "targeted_escalation"
	stageCount      = 4
)

const (
	// conditionalShare of the threshold is the least score that is not a block.
	conditionalShare = 0.8
	// halfSure is the number of observations that gives half the confidence.
	halfSure          = 10
	confidenceFormula = "(blockers judged / blockers) × (stages finished / 4) × n / (n + 10), where n is assertions checked plus probes sent"
)

var (
	clearances = []gate.Clearance{gate.ClearancePass, gate.ClearanceConditional, gate.ClearanceNotJudged, gate.ClearanceBlock}
	// Any other method is a plan's own word.
	standardMethods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions}
)

// record is all that was observed of one trial, as plain data.
type record struct {
	ID, Title string
	Blockers  []blockerRecord
	Stages    []stageRecord
	// Suspicions are the findings of agents.
	Suspicions []suspicion
}

// blockerRecord is what became of one blocker.
type blockerRecord struct {
	Risk gate.Risk
	// Held and Failed count assertions, out of Total.
	Held, Failed, Total int
	// Problem says why the plan did not run to its end.
	Problem string
	// Incidents are the replies to the plan that were wrong in themselves.
	Incidents []probe.Finding
}

// stageRecord is one stage of the ladder.
type stageRecord struct {
	Name string
	// Accepted counts the probes that got a 2xx status.
	Probes, Accepted, Skipped int
	Endpoints                 []string
	Findings                  []*probe.Finding
	// Problem says why the stage did not run to its end.
	Problem string
}

// judged is true of a violated blocker even if its plan then stopped short.
func (b blockerRecord) judged() bool { return b.Problem == "" || b.Failed > 0 }

func riskOf(kind probe.Kind) gate.Risk {
	if kind == probe.Crash || kind == probe.Unauthenticated {
		return gate.RiskHigh
	}
	return gate.RiskMedium
}

// risk is the worst confirmed severity.
func (r record) risk() gate.Risk {
	confirmed := []gate.Risk{gate.RiskLow}
	for _, b := range r.Blockers {
		if b.Failed > 0 {
			confirmed = append(confirmed, b.Risk)
		}
		for _, incident := range b.Incidents {
			confirmed = append(confirmed, riskOf(incident.Kind))
		}
	}
	for _, stage := range r.Stages {
		for _, finding := range stage.Findings {
			confirmed = append(confirmed, riskOf(finding.Kind))
		}
	}
	for _, found := range r.Suspicions {
		confirmed = append(confirmed, found.risk)
	}
	return slices.MaxFunc(confirmed, compareRisks)
}

// score is the mean share of assertions satisfied, over the judged blockers.
func (r record) score() (score float64, judged int) {
	for _, b := range r.Blockers {
		if b.judged() {
			score, judged = score+float64(b.Held)/float64(b.Total), judged+1
		}
	}
	return score / float64(max(judged, 1)), judged
}

// band is the clearance that the score alone gives.
func (r record) band(threshold float64) gate.Clearance {
	const rounding = 1e-9
	switch score, judged := r.score(); {
	case judged == 0 || score+rounding >= threshold:
		return gate.ClearancePass
	case score+rounding >= conditionalShare*threshold:
		return gate.ClearanceConditional
	}
	return gate.ClearanceBlock
}

// outcome judges a record. It does no I/O.
func (r record) outcome(threshold float64) gate.TrialOutcome {
	outcome := gate.TrialOutcome{ID: r.ID, Title: r.Title, Risk: r.risk(), Coverage: r.coverage()}
	score, judged := r.score()
	if judged > 0 {
		outcome.HoldoutScore = &score
	}
	reasons := []gate.Clearance{r.band(threshold)}
	if judged < len(r.Blockers) || slices.ContainsFunc(r.Stages, func(s stageRecord) bool { return s.Problem != "" }) {
		reasons = append(reasons, gate.ClearanceNotJudged)
	}
	switch outcome.Risk {
	case gate.RiskHigh:
		reasons, outcome.EndedEarly = append(reasons, gate.ClearanceBlock), len(r.Stages) < stageCount
	case gate.RiskMedium:
		reasons = append(reasons, gate.ClearanceConditional)
	}
	outcome.Clearance = slices.MaxFunc(reasons, compareClearances)

	observations := float64(outcome.Coverage.Assertions + outcome.Coverage.Probes)
	confidence := float64(len(outcome.Coverage.Stages)) / stageCount * observations / (observations + halfSure)
	if len(r.Blockers) > 0 {
		confidence *= float64(judged) / float64(len(r.Blockers))
	}
	outcome.Confidence = math.Floor(confidence*100) / 100
	return outcome
}

func compareClearances(a, b gate.Clearance) int {
	return cmp.Compare(slices.Index(clearances, a), slices.Index(clearances, b))
}

func (r record) endpoints() []string {
	var all []string
	for _, stage := range r.Stages {
		all = append(all, stage.Endpoints...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (r record) coverage() gate.TrialCoverage {
	endpoints := r.endpoints()
	coverage := gate.TrialCoverage{Endpoints: len(endpoints), Methods: []string{}, Stages: []string{}}
	for _, method := range standardMethods {
		if slices.ContainsFunc(endpoints, func(endpoint string) bool { return strings.HasPrefix(endpoint, method+" ") }) {
			coverage.Methods = append(coverage.Methods, method)
		}
	}
	for _, b := range r.Blockers {
		coverage.Assertions += b.Held + b.Failed
	}
	for _, stage := range r.Stages {
		if coverage.Probes += stage.Probes; stage.Problem == "" {
			coverage.Stages = append(coverage.Stages, stage.Name)
		}
	}
	return coverage
}
