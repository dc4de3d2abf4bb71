package trials

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/probe"
	"github.com/gauntlet-gate/gauntlet/gate"
)

const noPlan = "it is a sentence with no plan, and no agent is set to write one; give it steps, or set agents.holdout"

// ladder is one trial on its way through the stages.
type ladder struct {
	record
	seeds []probe.Seed
}

// runBlockers is the first half of the baseline stage. If reveal is not nil, it
// is told each blocker and the requests that were sent for it.
func runBlockers(ctx context.Context, config probe.Config, trial Trial, reveal io.Writer) *ladder {
	l := &ladder{record: record{ID: trial.ID, Title: trial.Title}}
	baseline := stageRecord{Name: stageBaseline}
	for n, b := range trial.blockers {
		seen := blockerRecord{Risk: b.risk, Total: b.plan.Assertions()}
		if !b.planned() {
			seen.Problem = cmp.Or(b.unplanned, noPlan)
			l.Blockers = append(l.Blockers, seen)
			continue
		}
		outcome := plan.Run(ctx, config.App, b.plan)
		if seen.Held, seen.Failed = outcome.Held, outcome.Failed; outcome.Err != nil {
			seen.Problem = outcome.Err.Error()
		}
		if ctx.Err() != nil && outcome.Err != nil {
			seen.Problem = context.Cause(ctx).Error()
		}
		for i, got := range outcome.Steps {
			endpoint := config.API.Endpoint(b.plan.Steps[i], got.Replies[0])
			baseline.Endpoints = append(baseline.Endpoints, endpoint)
			seen.noteIncidents(config.API, b.plan.Steps[i], got, endpoint)
		}
		l.Blockers, l.seeds = append(l.Blockers, seen), append(l.seeds, config.API.SeedsFrom(b.plan, outcome)...)
		if reveal != nil {
			fmt.Fprintf(reveal, "# %s, blocker %d: %s\n%s\n\n", trial.ID, n+1, b.text, plan.Curl(config.App, config.Users, b.plan, outcome))
		}
	}
	if len(baseline.Endpoints) > 0 {
		l.Stages = []stageRecord{baseline}
	}
	return l
}

func (b *blockerRecord) noteIncidents(api *probe.API, step plan.Step, got plan.StepOutcome, endpoint string) {
	for _, reply := range got.Replies {
		incident, found := api.Inspect(step, reply)
		if found && !slices.ContainsFunc(b.Incidents, func(f probe.Finding) bool { return f.Kind == incident.Kind && f.Endpoint == endpoint }) {
			b.Incidents = append(b.Incidents, probe.Finding{Incident: incident, Endpoint: endpoint})
		}
	}
}

// climb finishes the baseline stage and runs the others, unless a high-risk
// failure ends the ladder first.
func (l *ladder) climb(ctx context.Context, config probe.Config) {
	if len(l.seeds) == 0 && len(l.Stages) == 0 {
		return
	}
	session := probe.NewSession(config, l.seeds)
	for i, stage := range []struct {
		name string
		run  func(context.Context) probe.Stage
	}{
		{stageBaseline, session.Plain}, {stageBoundary, session.Boundary},
		{stageMisuse, session.Misuse}, {stageEscalation, session.Escalate},
	} {
		if l.risk() == gate.RiskHigh {
			return
		}
		if i == len(l.Stages) {
			l.Stages = append(l.Stages, stageRecord{Name: stage.name})
		}
		seen, kept := stage.run(ctx), &l.Stages[i]
		kept.Probes, kept.Accepted, kept.Skipped, kept.Findings = seen.Sent, seen.Accepted, seen.Skipped, seen.Findings
		kept.Endpoints = append(kept.Endpoints, seen.Endpoints...)
		if seen.Err != nil {
			kept.Problem = seen.Err.Error()
			return
		}
	}
}
