package trials

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/probe"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

const othersListed = 5

// judge makes the check's result. Records hold no blocker's text, and this
// shows no endpoint that only a blocker's own plan went wrong on.
func judge(records []record, settings contract.Trials) gate.Result {
	whole := &gate.Trials{
		Clearance: gate.ClearancePass, Risk: gate.RiskLow, Threshold: settings.Threshold, Seed: settings.Seed,
		ConfidenceFormula: confidenceFormula, Outcomes: []gate.TrialOutcome{},
	}
	result := gate.Result{ID: gate.CheckTrials, Status: gate.StatusPass, Trials: whole}
	probed := probeFindings(records)
	for _, r := range records {
		outcome := r.outcome(settings.Threshold)
		whole.Outcomes = append(whole.Outcomes, outcome)
		whole.Clearance = slices.MaxFunc([]gate.Clearance{whole.Clearance, outcome.Clearance}, compareClearances)
		whole.Risk = slices.MaxFunc([]gate.Risk{whole.Risk, outcome.Risk}, compareRisks)

		result.Findings = slices.Concat(result.Findings, r.blockerFindings(probed), r.suspicionFindings(), r.scoreFindings(settings.Threshold))
		result.Notes = append(result.Notes, r.describe(outcome))
		for _, problem := range r.problems() {
			result.MarkNotJudged(problem)
		}
	}
	result.Findings = append(result.Findings, probed...)
	result.Summary = summarize(whole)
	if len(records) > 0 {
		result.Notes = append(result.Notes, "Confidence is "+confidenceFormula+".")
	}
	return result
}

func (r record) problems() []string {
	var problems []string
	for n, b := range r.Blockers {
		if !b.judged() {
			problems = append(problems, fmt.Sprintf("%s, blocker %d: %s", r.ID, n+1, b.Problem))
		}
	}
	for _, stage := range r.Stages {
		if stage.Problem != "" {
			problems = append(problems, fmt.Sprintf("%s, stage %s: %s", r.ID, stage.Name, stage.Problem))
		}
	}
	return problems
}

func (r record) replayRemedy() string {
	return fmt.Sprintf("Mend the behaviour that the trial describes (`gauntlet trials list`). `gauntlet trials replay %s` reproduces the failure.", r.ID)
}

func (r record) blockerFindings(probed []gate.Finding) []gate.Finding {
	var findings []gate.Finding
	add := func(risk gate.Risk, subject, message string) {
		finding := ruleFor[risk].Finding(message)
		finding.Subject = subject
		finding.Remedy = r.replayRemedy() + fmt.Sprintf(" `gauntlet trials replay %s --reveal` prints its curl commands.", r.ID)
		if !slices.ContainsFunc(findings, func(f gate.Finding) bool { return f.Subject == subject }) {
			findings = append(findings, finding)
		}
	}
	for n, b := range r.Blockers {
		name := fmt.Sprintf("%s, blocker %d", r.ID, n+1)
		if b.Failed > 0 {
			add(b.Risk, name, fmt.Sprintf("A withheld invariant of %q is violated: %d of its %s held", r.Title, b.Held, phrase.Count(b.Total, "assertion")))
		}
		for _, incident := range b.Incidents {
			if !slices.ContainsFunc(probed, func(f gate.Finding) bool { return f.Subject == subjectOf(incident) }) {
				add(riskOf(incident.Kind), name+": "+string(incident.Kind), fmt.Sprintf("In a withheld plan of %q, the app %s", r.Title, incident.Summary))
			}
		}
	}
	return findings
}

func subjectOf(found probe.Finding) string { return found.Endpoint + ": " + string(found.Kind) }

// probeFindings shows a fault once, however many trials came upon it.
func probeFindings(records []record) []gate.Finding {
	var findings []gate.Finding
	for _, r := range records {
		for _, stage := range r.Stages {
			for _, found := range stage.Findings {
				if !slices.ContainsFunc(findings, func(f gate.Finding) bool { return f.Subject == subjectOf(*found) }) {
					findings = append(findings, probeFinding(*found, r.ID, stage.Name))
				}
			}
		}
	}
	return findings
}

func probeFinding(found probe.Finding, trial, stage string) gate.Finding {
	message := fmt.Sprintf("%s %s: the app %s", found.Endpoint, found.How, found.Summary)
	if found.Detail != "" {
		message += " (" + found.Detail + ")"
	}
	finding := ruleFor[riskOf(found.Kind)].Finding(message)
	finding.Subject, finding.Remedy = subjectOf(found), remedies[found.Kind]
	comments := []string{"Trial " + trial + ", stage " + stage + "."}
	if len(found.Also) > 0 {
		others := strings.Join(found.Also[:min(len(found.Also), othersListed)], "; ")
		if len(found.Also) > othersListed {
			others += fmt.Sprintf("; and %d more", len(found.Also)-othersListed)
		}
		comments = append(comments, "The same "+strings.Join(strings.Fields(others), " ")+".")
	}
	finding.Detail = "# " + strings.Join(comments, "\n# ") + "\n" + found.Curl
	return finding
}

var remedies = map[probe.Kind]string{
	probe.ServerError:     "Handle the request, or refuse it with a 4xx status. The curl command reproduces it.",
	probe.StackTrace:      "Log the trace, and answer with a short message. If only development mode shows traces, start the app in production mode.",
	probe.BrokenSchema:    "Make the reply and the OpenAPI document agree. If a bad value was stored, refuse it when it is sent.",
	probe.Dropped:         "Handle the request, or refuse it with a 4xx status. A dropped connection is most often a panic.",
	probe.Crash:           "Find why the app went down. The curl command is the last request that reached it.",
	probe.Unauthenticated: "Refuse the request with 401. If the operation is public, give it `security: []` in the OpenAPI document.",
}

// scoreFindings is silent under high risk, which blocks whatever the score.
func (r record) scoreFindings(threshold float64) []gate.Finding {
	band := r.band(threshold)
	if band == gate.ClearancePass || r.risk() == gate.RiskHigh {
		return nil
	}
	rule, limit := ruleConditional, threshold
	if band == gate.ClearanceBlock {
		rule, limit = ruleLowScore, conditionalShare*threshold
	}
	score, _ := r.score()
	finding := rule.Finding(fmt.Sprintf("%q has a holdout score of %s, below %.3g", r.Title, showScore(score), limit))
	finding.Subject, finding.Remedy = r.ID, r.replayRemedy()
	return []gate.Finding{finding}
}

// showScore rounds down, so that a score never looks as if it met a limit.
func showScore(score float64) string { return fmt.Sprintf("%.2f", math.Floor(score*100+1e-9)/100) }

func (r record) describe(outcome gate.TrialOutcome) string {
	score := "not measured"
	if outcome.HoldoutScore != nil {
		score = showScore(*outcome.HoldoutScore)
	}
	coverage := outcome.Coverage
	text := fmt.Sprintf("%s: %s, %s risk, holdout score %s, confidence %.2f.", r.ID, outcome.Clearance, outcome.Risk, score, outcome.Confidence)
	if coverage.Endpoints > 0 {
		text += fmt.Sprintf(" Covered %s (%s) with %s and %s, in %d of %d stages.", phrase.Count(coverage.Endpoints, "endpoint"), strings.Join(coverage.Methods, ", "),
			phrase.Count(coverage.Assertions, "assertion"), phrase.Count(coverage.Probes, "probe"), len(coverage.Stages), stageCount)
	}
	if len(r.Stages) > 0 && r.Stages[0].Accepted < r.Stages[0].Probes {
		text += fmt.Sprintf(" The app refused %d of the %s that probes are made from, so those went less deep.",
			r.Stages[0].Probes-r.Stages[0].Accepted, phrase.Count(r.Stages[0].Probes, "request"))
	}
	skipped := 0
	for _, stage := range r.Stages {
		skipped += stage.Skipped
	}
	if skipped > 0 {
		text += fmt.Sprintf(" Left out %s: over trials.max_probes, rate-limited, or with no record to act on.", phrase.Count(skipped, "probe"))
	}
	if outcome.EndedEarly && len(r.Stages) > 0 {
		text += " A high-risk failure ended the ladder early, at " + r.Stages[len(r.Stages)-1].Name + "."
	}
	return text
}
