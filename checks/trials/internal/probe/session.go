package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
)

// Config is what the sessions of a run share.
type Config struct {
	App *site.Site
	// Users is web.users.
	Users map[string]map[string]string
	API   *API
	Seed  uint64
	// MaxProbes bounds each stage.
	MaxProbes int
}

// Finding is an incident, with the way to bring it about.
type Finding struct {
	Incident
	Endpoint string
	// How says what was sent, and Also what else had the same effect.
	How  string
	Also []string
	Curl string
}

// Stage is what one stage of probing saw.
type Stage struct {
	// Sent counts probes. Skipped ones were over the limit, or could not be set
	// up, or were rate-limited.
	Sent, Skipped int
	// Accepted counts the probes that got a 2xx status.
	Accepted int
	// Endpoints lists those that were asked, with repeats.
	Endpoints []string
	Findings  []*Finding
	// Err says why the stage stopped short.
	Err error
}

// Session probes one set of seeds, a stage at a time.
type Session struct {
	Config
	seeds  []*Seed
	users  []string
	random *rand.Rand
	// suspects are the probes for the last stage to vary.
	suspects []probe
	found    map[string]*Finding
	// last is the latest probe that reached the app, to blame for a crash.
	last  *attempt
	stage Stage
}

// attempt is a probe that was run.
type attempt struct {
	probe
	plan    plan.Plan
	outcome plan.Outcome
}

// NewSession starts probing. Seeds of one shape count once.
func NewSession(config Config, seeds []Seed) *Session {
	s := &Session{
		Config: config, users: slices.Sorted(maps.Keys(config.Users)),
		random: rand.New(rand.NewPCG(config.Seed, 0)), found: map[string]*Finding{},
	}
	for _, seed := range seeds {
		switch at := slices.IndexFunc(s.seeds, func(kept *Seed) bool { return kept.shape == seed.shape }); {
		case at < 0:
			s.seeds = append(s.seeds, &seed)
		case s.seeds[at].refused && !seed.refused:
			s.seeds[at] = &seed
		}
	}
	return s
}

// Plain sends each seed unchanged, and must come first. What goes wrong here is
// not blamed on a later probe's values.
func (s *Session) Plain(ctx context.Context) Stage {
	s.stage = Stage{}
	for _, user := range s.users {
		if _, err := s.App.UserHeaders(user); err != nil {
			return Stage{Err: err}
		}
	}
	for _, seed := range s.seeds {
		if s.stage.Err == nil && !s.try(ctx, seed.plain()) && len(seed.setup) > 0 {
			seed.setup = nil
			s.stage.Skipped--
			s.try(ctx, seed.plain())
		}
	}
	return s.stage
}

// Boundary tries edge values and missing fields.
func (s *Session) Boundary(ctx context.Context) Stage {
	var probes []probe
	for _, seed := range s.seeds {
		probes = append(probes, seed.boundaryProbes(s.random)...)
	}
	return s.run(ctx, probes)
}

// Misuse tries other identities, replays and wrong types.
func (s *Session) Misuse(ctx context.Context) Stage {
	var probes []probe
	for _, seed := range s.seeds {
		probes = append(probes, seed.misuseProbes(s.users)...)
	}
	return s.run(ctx, probes)
}

// Escalate tries variations on whatever looked wrong so far.
func (s *Session) Escalate(ctx context.Context) Stage {
	var probes []probe
	for _, suspect := range s.suspects {
		probes = append(probes, suspect.variations(s.users, s.suspects)...)
	}
	return s.run(ctx, probes)
}

func (s *Session) run(ctx context.Context, probes []probe) Stage {
	type identity struct {
		seed *Seed
		how  string
	}
	seen := map[identity]bool{}
	probes = slices.DeleteFunc(probes, func(p probe) bool {
		repeated := seen[identity{p.seed, p.how}]
		seen[identity{p.seed, p.how}] = true
		return repeated
	})
	// Over the limit the seed draws lots, but a probe of identity always stays.
	lots := s.random.Perm(len(probes))
	slices.SortStableFunc(lots, func(a, b int) int { return cmp.Compare(len(probes[a].changed), len(probes[b].changed)) })
	lots = lots[:min(len(lots), s.MaxProbes)]
	slices.Sort(lots)

	s.stage = Stage{Skipped: len(probes) - len(lots)}
	for _, i := range lots {
		if s.stage.Err == nil {
			s.try(ctx, probes[i])
		}
	}
	return s.stage
}

func (p probe) toPlan() plan.Plan {
	built := plan.Plan{Steps: slices.Concat(p.seed.setup, []plan.Step{p.target}, p.seed.reads)}
	if len(p.seed.setup) == 0 {
		built.Inputs = map[string]plan.Value{}
		for _, name := range p.seed.target.Request.Needs() {
			built.Inputs[name] = p.seed.standIns[name]
		}
	}
	return built
}

// try sends a probe, and reports whether it got as far as its target.
func (s *Session) try(ctx context.Context, p probe) (reached bool) {
	tried := attempt{probe: p, plan: p.toPlan()}
	tried.outcome = plan.Run(ctx, s.App, tried.plan)
	if errors.Is(tried.outcome.Err, plan.ErrDropped) {
		s.last = &attempt{p, tried.plan, tried.outcome}
	}
	if errors.Is(tried.outcome.Err, plan.ErrDropped) || errors.Is(tried.outcome.Err, plan.ErrTimeout) {
		tried.outcome = plan.Run(ctx, s.App, tried.plan) // Once may be the machine's fault.
	}
	steps, target := tried.outcome.Steps, len(p.seed.setup)
	switch err := tried.outcome.Err; {
	case ctx.Err() != nil:
		s.stage.Err = context.Cause(ctx)
		return false
	case errors.Is(err, plan.ErrUnreachable):
		if s.stage.Err = plan.ErrUnreachable; s.last != nil {
			s.report(ctx, *s.last, min(len(s.last.seed.setup), len(s.last.outcome.Steps)-1), Incident{Kind: Crash, Summary: "stopped answering"})
		}
		return false
	case errors.Is(err, plan.ErrTimeout):
		s.stage.Err = fmt.Errorf("%s: %w", s.endpoint(tried, len(steps)-1), plan.ErrTimeout)
		return false
	}

	failed := s.inspect(ctx, tried)
	if reached = len(steps) > target; !reached || steps[target].Replies[0].Status == http.StatusTooManyRequests {
		s.stage.Skipped++
		return reached
	}
	s.last = &tried
	s.stage.Sent++
	s.stage.Endpoints = append(s.stage.Endpoints, s.endpoint(tried, target))
	accepted := steps[target].Replies[0].Succeeded()
	if accepted {
		s.stage.Accepted++
	}
	if failed || p.malformed && accepted {
		s.suspects = append(s.suspects, p)
	}
	return true
}

func (s *Session) endpoint(tried attempt, step int) string {
	request := tried.plan.Steps[step]
	if step == len(tried.seed.setup) {
		if tried.seed.op != nil {
			return tried.seed.op.name()
		}
		request = tried.seed.target
	}
	return s.API.Endpoint(request, tried.outcome.Steps[step].Replies[0])
}

// inspect reports each incident, and whether the target itself had one.
func (s *Session) inspect(ctx context.Context, tried attempt) (failed bool) {
	for i := range tried.outcome.Steps {
		if incident, found := s.incidentAt(tried.plan, tried.outcome, i); found {
			s.report(ctx, tried, i, incident)
			failed = failed || i == len(tried.seed.setup)
		}
	}
	return failed
}

func (s *Session) incidentAt(p plan.Plan, outcome plan.Outcome, step int) (Incident, bool) {
	for _, reply := range outcome.Steps[step].Replies {
		if incident, found := s.API.Inspect(p.Steps[step], reply); found {
			return incident, true
		}
	}
	return Incident{}, false
}

// report keeps one finding for each endpoint and kind of incident.
func (s *Session) report(ctx context.Context, tried attempt, step int, incident Incident) {
	endpoint, target := s.endpoint(tried, step), len(tried.seed.setup)
	key := endpoint + " " + string(incident.Kind)
	if known := s.found[key]; known != nil {
		if step == target && !tried.varied && known.How != tried.seed.plain().how && known.How != tried.how && !slices.Contains(known.Also, tried.how) {
			known.Also = append(known.Also, tried.how)
		}
		return
	}
	finding := &Finding{Incident: incident, Endpoint: endpoint, How: tried.how}
	switch {
	case step > target:
		finding.How = "after " + s.endpoint(tried, target) + " " + tried.how
	case step < target:
		finding.How = tried.seed.plain().how
	}
	// The app took this very request before, so it may be the repeat that fails.
	if step <= target && finding.How == tried.seed.plain().how && incident.Kind == ServerError {
		tried.plan.Steps = slices.Clone(tried.plan.Steps)
		tried.plan.Steps[step].Repeat = 2
	}
	finding.Curl = s.reproduction(ctx, tried, step, incident.Kind)
	s.found[key] = finding
	if incident.Kind == Crash {
		s.stage.Findings = slices.DeleteFunc(s.stage.Findings, func(f *Finding) bool { return f.Kind == Dropped && f.Endpoint == endpoint })
	}
	s.stage.Findings = append(s.stage.Findings, finding)
}
