package trials

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// Limits on one stage of an attack.
const (
	fewestPlans = 2
	mostPlans   = 4
	// mostTries also counts the plans that stopped short.
	mostTries    = 12
	mostFindings = 20
	longestText  = 500
)

var stageNames = []string{stageBaseline, stageBoundary, stageMisuse, stageEscalation}

var errNamesBlocker = errors.New("the finding names a blocker, which only the holdout evaluator may judge; say what the replies showed")

// Attack is a plan of an attacker's.
type Attack struct {
	Goal  string `json:"goal" jsonschema:"what the plan tries, in a few words"`
	Steps []Step `json:"steps"`
}

// AttackResult is an attack and what Gauntlet saw of it.
type AttackResult struct {
	ID string `json:"plan_id"`
	Attack
	Execution
	Incidents []incident `json:"incidents,omitempty" jsonschema:"replies that are wrong whatever was asked; these are reported already"`
	Curl      string     `json:"curl,omitempty" jsonschema:"a reproduction, if anything went wrong"`
}

// Observation is an inspector's finding.
type Observation struct {
	PlanID   string    `json:"plan_id" jsonschema:"the plan whose results show the fault"`
	Severity gate.Risk `json:"severity" jsonschema:"low, medium or high; it counts only if an assertion of that plan failed"`
	Summary  string    `json:"summary" jsonschema:"what is wrong, in a sentence"`
	Blocker  string    `json:"blocker,omitempty" jsonschema:"leave this out: a finding that names a blocker is rejected"`
}

// Iteration is one stage of an attack.
type Iteration struct {
	Stage     string         `json:"stage"`
	Plans     []AttackResult `json:"plans"`
	Recorded  bool           `json:"recorded" jsonschema:"the stage takes no more plans"`
	Inspected bool           `json:"inspected"`
	Findings  []Observation  `json:"findings,omitempty"`
	Problem   string         `json:"problem,omitempty"`
}

// wentWrong reports whether Gauntlet itself saw anything amiss.
func (a AttackResult) wentWrong() bool { return a.Failed > 0 || len(a.Incidents) > 0 }

func (a AttackResult) showsAnything() bool { return a.Problem == "" || a.wentWrong() }

func (it Iteration) plansThatRan() int {
	return len(slices.DeleteFunc(slices.Clone(it.Plans), func(a AttackResult) bool { return !a.showsAnything() }))
}

func (it Iteration) plan(id string) (AttackResult, bool) {
	at := slices.IndexFunc(it.Plans, func(a AttackResult) bool { return a.ID == id })
	if at < 0 {
		return AttackResult{}, false
	}
	return it.Plans[at], true
}

// attack runs a plan and adds it to the stage.
func (b *Bench) attack(ctx context.Context, it *Iteration, attack Attack) (AttackResult, error) {
	compiled, err := compile(attack.Steps, b.users())
	if err != nil {
		return AttackResult{}, err
	}
	attack.Goal = oneLine(attack.Goal)
	result := AttackResult{ID: it.Stage + "-" + strconv.Itoa(len(it.Plans)+1), Attack: attack}
	var outcome plan.Outcome
	result.Execution, result.Incidents, outcome = b.execute(ctx, compiled, b.set.conceal)
	switch {
	case ctx.Err() != nil:
		return AttackResult{}, context.Cause(ctx)
	case asksForTrialFile(outcome):
		result.Execution, result.Incidents = Execution{Problem: "the plan asks for Gauntlet's own files, so its results are withheld", Results: []exchange{}}, nil
	case result.wentWrong():
		outcome.Steps = slices.Clone(outcome.Steps)
		for i := range outcome.Steps {
			outcome.Steps[i].Misses = result.Results[i].Misses
		}
		result.Curl = b.masker.Mask(plan.Curl(b.config.App, b.config.Users, compiled, outcome))
	}
	it.Plans = append(it.Plans, result)
	return result, nil
}

func oneLine(text string) string { return clip(strings.Join(strings.Fields(text), " "), longestText) }

// checkFindings refuses findings that rest on no plan of the stage.
func (it Iteration) checkFindings(findings []Observation) error {
	if len(it.Findings)+len(findings) > mostFindings {
		return fmt.Errorf("a stage takes %d findings; keep the worst", mostFindings)
	}
	for n, finding := range findings {
		var err error
		switch _, known := it.plan(finding.PlanID); {
		case finding.Blocker != "" || numbersBlocker(finding.Summary):
			err = errNamesBlocker
		case !known:
			err = fmt.Errorf("plan_id is not that of a plan which ran in the stage %s", it.Stage)
		case !slices.Contains(risks, finding.Severity):
			err = errors.New("severity must be low, medium or high")
		case strings.TrimSpace(finding.Summary) == "":
			err = errors.New("the summary is empty; say what is wrong")
		}
		if err != nil {
			return fmt.Errorf("finding %d: %w", n+1, err)
		}
	}
	return nil
}

// numbersBlocker spots wording such as "blocker 2".
func numbersBlocker(text string) bool {
	_, after, found := strings.Cut(words(text), " blocker ")
	return found && after != "" && (after[0] >= '1' && after[0] <= '9' || numbersBlocker(after))
}

func (it *Iteration) addFindings(findings []Observation) {
	it.Inspected = true
	for _, finding := range findings {
		if finding.Summary = oneLine(finding.Summary); !slices.Contains(it.Findings, finding) {
			it.Findings = append(it.Findings, finding)
		}
	}
}

// suspicion is what an attack showed that only an agent could call a fault.
type suspicion struct {
	risk                      gate.Risk
	planID, message, evidence string
}

// suspicions gives an inspector's severity only to a plan that Gauntlet saw go wrong.
func (it Iteration) suspicions() []suspicion {
	var all []suspicion
	for _, finding := range it.Findings {
		attack, _ := it.plan(finding.PlanID)
		found := suspicion{finding.Severity, attack.ID, "The inspector found: " + finding.Summary, attack.Curl}
		switch {
		case attack.Failed > 0:
		case attack.wentWrong():
			continue // Its incidents have findings of their own.
		default:
			found.risk, found.message = gate.RiskLow, "The inspector suspects, though no assertion failed: "+finding.Summary
		}
		all = append(all, found)
	}
	for _, attack := range it.Plans {
		if !it.Inspected && attack.Failed > 0 {
			all = append(all, suspicion{gate.RiskLow, attack.ID, "An attacker's assertion failed, and no inspector weighed it: " + attack.Goal, attack.Curl})
		}
	}
	return all
}

// absorb adds an attack's stages to those of the record.
func (r *record) absorb(iterations []Iteration) {
	for i, it := range iterations {
		if i == len(r.Stages) {
			r.Stages = append(r.Stages, stageRecord{Name: it.Stage})
		}
		stage, ran := &r.Stages[i], it.plansThatRan()
		stage.Probes, stage.Accepted, stage.Skipped = stage.Probes+ran, stage.Accepted+ran, stage.Skipped+len(it.Plans)-ran
		stage.Problem = cmp.Or(stage.Problem, it.Problem)
		if ran == 0 && len(it.Plans) > 0 {
			stage.Problem = cmp.Or(stage.Problem, "none of the attacker's plans ran to its end ("+it.Plans[0].Problem+"); describe the API in the trial's description or in web.openapi")
		}
		for _, attack := range it.Plans {
			for _, got := range attack.Results {
				stage.Endpoints = append(stage.Endpoints, got.Endpoint)
			}
			for _, wrong := range attack.Incidents {
				found := wrong.finding()
				found.How, found.Curl = fmt.Sprintf("in the attacker's plan %q", attack.Goal), attack.Curl
				stage.Findings = append(stage.Findings, &found)
			}
		}
		r.Suspicions = append(r.Suspicions, it.suspicions()...)
	}
}

// endsLadder reports whether an attack has confirmed a high risk.
func endsLadder(iterations []Iteration) bool {
	var r record
	r.absorb(iterations)
	return r.risk() == gate.RiskHigh
}

func (r record) suspicionFindings() []gate.Finding {
	var findings []gate.Finding
	for _, found := range r.Suspicions {
		finding := ruleFor[found.risk].Finding(found.message)
		finding.Subject, finding.Detail = r.ID+", plan "+found.planID, found.evidence
		finding.Remedy = "A model wrote this. Run the curl command, if there is one, and mend the API if it is right."
		findings = append(findings, finding)
	}
	return findings
}
