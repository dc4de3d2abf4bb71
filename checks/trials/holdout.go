package trials

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
)

// Holdout is what became of one blocker in a Play.
type Holdout struct {
	Blocker  int       `json:"blocker" jsonschema:"the blocker's number, from 1"`
	Severity gate.Risk `json:"severity"`
	Digest   string    `json:"digest" jsonschema:"tells whether the blocker has been edited since the run began"`
	Attempts []attempt `json:"attempts"`
	Recorded int       `json:"recorded,omitempty" jsonschema:"the attempt that counts"`
}

// attempt is one execution of a plan for a blocker, with nothing that shows the plan.
type attempt struct {
	Held      int        `json:"held"`
	Failed    int        `json:"failed"`
	Total     int        `json:"total"`
	Problem   string     `json:"problem,omitempty"`
	Incidents []incident `json:"incidents,omitempty"`
	Endpoints []string   `json:"endpoints,omitempty" jsonschema:"digests, for counting"`
}

// Invariant is a blocker as the holdout evaluator sees it.
type Invariant struct {
	Number   int       `json:"number"`
	Text     string    `json:"text"`
	Severity gate.Risk `json:"severity"`
	HasPlan  bool      `json:"has_plan" jsonschema:"the trial file has steps for it, and those are what is run"`
}

// Reveal gives the withheld sentences. They are for the holdout evaluator alone.
func (t Trial) Reveal() []Invariant {
	var all []Invariant
	for n, b := range t.blockers {
		all = append(all, Invariant{n + 1, b.text, b.risk, b.planned()})
	}
	return all
}

func (p *Play) digest(text string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(p.Salt+text)))
}

// disguise keeps only an endpoint's method, and only if that is HTTP's own word.
func (p *Play) disguise(endpoint string) string {
	if method, _, _ := strings.Cut(endpoint, " "); slices.Contains(standardMethods, method) {
		return method + " " + p.digest(endpoint)
	}
	return p.digest(endpoint)
}

func (p *Play) holdout(number int) (*Holdout, error) {
	if number < 1 || number > len(p.Holdouts) {
		return nil, fmt.Errorf("blocker must be a number from 1 to %d, as get_trial gives it", len(p.Holdouts))
	}
	return &p.Holdouts[number-1], nil
}

// blocker finds a blocker as it was when the play began.
func (p *Play) blocker(set Set, number int) (blocker, error) {
	trial, _ := set.Find(p.ID)
	if number > len(trial.blockers) || p.digest(trial.blockers[number-1].text) != p.Holdouts[number-1].Digest {
		return blocker{}, errors.New("this server's trial is not the one that the run began with; give every server the same flags, or start a new run")
	}
	return trial.blockers[number-1], nil
}

// Evaluate executes a plan for a blocker, and returns the attempt's number. The
// trial file's own plan takes no steps, and its result counts at once. before is
// called ahead of the first request.
func (p *Play) Evaluate(ctx context.Context, bench *Bench, number int, steps []Step, before func() error) (int, Execution, error) {
	holdout, err := p.holdout(number)
	if err != nil {
		return 0, Execution{}, err
	}
	b, err := p.blocker(bench.set, number)
	compiled := b.plan
	switch {
	case err != nil:
	case holdout.Recorded > 0:
		err = errors.New("this blocker's result is recorded, and is final")
	case b.planned() && len(steps) > 0:
		err = errors.New("the trial file has a plan for this blocker, which no other can replace; leave out steps")
	case len(holdout.Attempts) >= mostTries:
		err = fmt.Errorf("a blocker takes %d attempts; record one of them", mostTries)
	case !b.planned():
		compiled, err = compile(steps, bench.users())
	}
	if err == nil {
		err = before()
	}
	if err != nil {
		return 0, Execution{}, err
	}
	seen, incidents, _ := bench.execute(ctx, compiled, func(text string) string { return text })
	if ctx.Err() != nil {
		return 0, Execution{}, context.Cause(ctx)
	}
	tried := attempt{Held: seen.Held, Failed: seen.Failed, Total: compiled.Assertions(), Problem: seen.Problem}
	for _, wrong := range incidents {
		tried.Incidents = append(tried.Incidents, incident{Kind: wrong.Kind, Summary: wrong.Summary})
	}
	for _, got := range seen.Results {
		tried.Endpoints = append(tried.Endpoints, p.disguise(got.Endpoint))
	}
	if holdout.Attempts = append(holdout.Attempts, tried); b.planned() && tried.judged() {
		holdout.Recorded = len(holdout.Attempts)
	}
	return len(holdout.Attempts), seen, nil
}

func (a attempt) judged() bool { return a.Problem == "" || a.Failed > 0 }

// RecordHoldout makes an attempt a blocker's final result. 0 means the latest.
func (p *Play) RecordHoldout(number, chosen int) (*Holdout, error) {
	holdout, err := p.holdout(number)
	if err != nil {
		return nil, err
	}
	if chosen == 0 {
		chosen = len(holdout.Attempts)
	}
	switch {
	case chosen < 1 || chosen > len(holdout.Attempts):
		return nil, errors.New("no such plan was executed for this blocker; call execute_plan first, and give the attempt that it returns")
	case holdout.Recorded > 0 && holdout.Recorded != chosen:
		return nil, errors.New("this blocker's result is recorded, and is final")
	case !holdout.Attempts[chosen-1].judged():
		return nil, errors.New("that plan stopped short, so it shows nothing; mend it and execute it again")
	}
	holdout.Recorded = chosen
	return holdout, nil
}

// record counts every attempt's incidents, whichever attempt was chosen.
func (h Holdout) record() (seen blockerRecord, endpoints []string) {
	seen = blockerRecord{Risk: h.Severity, Problem: "no result is recorded; the holdout evaluator must execute a plan and call record_holdout_result"}
	for n, tried := range h.Attempts {
		for _, wrong := range tried.Incidents {
			seen.Incidents = append(seen.Incidents, wrong.finding())
		}
		if n+1 == h.Recorded {
			seen.Held, seen.Failed, seen.Total, seen.Problem, endpoints = tried.Held, tried.Failed, tried.Total, tried.Problem, tried.Endpoints
		}
	}
	return seen, endpoints
}

// setAside counts the failed attempts of a blocker that is recorded as holding.
func (h Holdout) setAside() int {
	if seen, _ := h.record(); !seen.judged() || seen.Failed > 0 {
		return 0
	}
	return len(slices.DeleteFunc(slices.Clone(h.Attempts), func(a attempt) bool { return a.Failed == 0 }))
}
