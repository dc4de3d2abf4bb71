package trials

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// Play is one trial as separate agents play it, call by call. It can be stored
// as JSON, and holds nothing of a blocker's text or plan.
type Play struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Salt keeps the digests from being looked up.
	Salt       string      `json:"salt"`
	Iterations []Iteration `json:"iterations"`
	Holdouts   []Holdout   `json:"holdouts"`
}

// NewPlay begins a trial. salt must be random.
func NewPlay(trial Trial, salt string) Play {
	play := Play{ID: trial.ID, Title: trial.Title, Salt: salt, Iterations: []Iteration{}}
	for n, b := range trial.blockers {
		play.Holdouts = append(play.Holdouts, Holdout{Blocker: n + 1, Severity: b.risk, Digest: play.digest(b.text), Attempts: []attempt{}})
	}
	return play
}

// NextStage is the stage that takes plans, or "" if the ladder has ended.
func (p *Play) NextStage() string {
	count := len(p.Iterations)
	switch {
	case count > 0 && !p.Iterations[count-1].Recorded:
		return p.Iterations[count-1].Stage
	case count >= stageCount || endsLadder(p.Iterations):
		return ""
	}
	return stageNames[count]
}

// Attack executes an attacker's plan in the stage that is open. stage may be "".
func (p *Play) Attack(ctx context.Context, bench *Bench, stage string, attack Attack) (AttackResult, error) {
	next := p.NextStage()
	switch {
	case next == "":
		return AttackResult{}, errors.New("this trial's ladder has ended, after four stages or a high-risk failure; go on to another trial")
	case stage != "" && stage != next:
		return AttackResult{}, fmt.Errorf("the open stage is %s; the stages run in the order %s, and record_iteration ends each", next, strings.Join(stageNames, ", "))
	}
	at := slices.Index(stageNames, next)
	it := Iteration{Stage: next}
	if at < len(p.Iterations) {
		it = p.Iterations[at]
	}
	if it.plansThatRan() >= mostPlans || len(it.Plans) >= mostTries {
		return AttackResult{}, fmt.Errorf("the stage %s has all the plans that it takes; end it with record_iteration", next)
	}
	result, err := bench.attack(ctx, &it, attack)
	if err == nil {
		p.Iterations = append(p.Iterations[:at], it)
	}
	return result, err
}

// Record ends a stage, with every plan that was executed in it. stage may be ""
// for the latest.
func (p *Play) Record(stage string) (*Iteration, error) {
	at := len(p.Iterations) - 1
	if stage != "" {
		if at = slices.Index(stageNames, stage); at < 0 {
			return nil, fmt.Errorf("there is no such stage; the stages are %s", strings.Join(stageNames, ", "))
		}
	}
	if at < 0 || at >= len(p.Iterations) {
		return nil, errors.New("no plan has been executed in that stage; the attacker must call execute_plan first")
	}
	it := &p.Iterations[at]
	if len(it.Plans) < fewestPlans && !endsLadder(p.Iterations) {
		return nil, fmt.Errorf("the stage %s needs %d to %d plans and has %d; the attacker must execute another", it.Stage, fewestPlans, mostPlans, len(it.Plans))
	}
	it.Recorded = true
	return it, nil
}

// Inspect adds an inspector's findings, or rejects them all.
func (it *Iteration) Inspect(set Set, findings []Observation) error {
	if err := it.checkFindings(findings); err != nil {
		return err
	}
	if at := slices.IndexFunc(findings, func(f Observation) bool { return set.quotedIn(f.Summary) }); at >= 0 {
		return fmt.Errorf("finding %d: %w", at+1, errNamesBlocker)
	}
	it.addFindings(findings)
	return nil
}

func (p *Play) record() record {
	r := record{ID: p.ID, Title: p.Title}
	r.absorb(p.Iterations)
	// Digests stand for all endpoints, so that one which both sides asked counts once.
	for _, stage := range r.Stages {
		for i, endpoint := range stage.Endpoints {
			stage.Endpoints[i] = p.disguise(endpoint)
		}
	}
	var withheld []string
	for _, holdout := range p.Holdouts {
		seen, endpoints := holdout.record()
		r.Blockers, withheld = append(r.Blockers, seen), append(withheld, endpoints...)
	}
	if next := p.NextStage(); next != "" && (r.risk() != gate.RiskHigh || len(r.Stages) == 0) {
		if slices.Index(stageNames, next) == len(r.Stages) {
			r.Stages = append(r.Stages, stageRecord{Name: next})
		}
		r.Stages[len(r.Stages)-1].Problem = "it has not been recorded; the attacker must execute its plans and call record_iteration"
	}
	r.Stages[0].Endpoints = append(r.Stages[0].Endpoints, withheld...)
	return r
}

// Judge gives the result of the plays so far. What is left to do is not judged.
func Judge(plays []Play, threshold float64) gate.Result {
	var records []record
	var notes []string
	for _, play := range plays {
		records = append(records, play.record())
		for _, holdout := range play.Holdouts {
			if aside := holdout.setAside(); aside > 0 {
				notes = append(notes, fmt.Sprintf("%s, blocker %d: the evaluator set aside %s in which an assertion failed.", play.ID, holdout.Blocker, phrase.Count(aside, "plan")))
			}
		}
	}
	result := judge(records, contract.Trials{Threshold: threshold})
	result.Notes = append(result.Notes, notes...)
	return result
}
