package trials

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/probe"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

// How much of what a step got is shown to an agent.
const (
	repliesShown = 3
	bytesShown   = 1500
)

// Step is one step of a plan that an agent writes.
type Step = plan.Written

// Bench executes agents' plans against the running app.
type Bench struct {
	config probe.Config
	set    Set
	masker *redact.Masker
}

// NewBench prepares to send plans to the app.
func NewBench(ctx context.Context, app *site.Site, in Input) (*Bench, error) {
	bench := &Bench{config: probe.Config{App: app, Users: in.Settings.Web.Users}, set: in.Set, masker: in.Masker}
	var err error
	if in.Settings.Web.OpenAPI != "" {
		bench.config.API, err = loadDocument(ctx, app, in)
	}
	return bench, err
}

// Execution is what Gauntlet saw when it ran a plan.
type Execution struct {
	Held    int        `json:"held" jsonschema:"the number of assertions that held"`
	Failed  int        `json:"failed" jsonschema:"the number of assertions that failed"`
	Problem string     `json:"problem,omitempty" jsonschema:"why the plan stopped short"`
	Results []exchange `json:"results" jsonschema:"what each step that was sent got"`
}

type exchange struct {
	Endpoint string       `json:"endpoint"`
	Statuses []int        `json:"statuses" jsonschema:"one for each repeat; 0 means no answer"`
	Replies  []shownReply `json:"replies" jsonschema:"the first few, cut short"`
	Misses   []string     `json:"misses,omitempty" jsonschema:"the assertions that failed"`
}

type shownReply struct {
	Headers map[string]string `json:"headers,omitempty"`
	Body    string            `json:"body"`
}

// incident is a reply that is wrong whatever was asked.
type incident struct {
	Kind     probe.Kind `json:"kind"`
	Summary  string     `json:"summary"`
	Detail   string     `json:"detail,omitempty"`
	Endpoint string     `json:"endpoint,omitempty"`
}

func (i incident) finding() probe.Finding {
	return probe.Finding{Incident: probe.Incident{Kind: i.Kind, Summary: i.Summary, Detail: i.Detail}, Endpoint: i.Endpoint}
}

// compile reads an agent's steps, and refuses users that the contract lacks.
func compile(steps []Step, users []string) (plan.Plan, error) {
	compiled, err := plan.Compile(steps)
	for n, step := range compiled.Steps {
		if step.User != "" && !slices.Contains(users, step.User) {
			return plan.Plan{}, fmt.Errorf("step %d: there is no such user; the users are %v", n+1, users)
		}
	}
	return compiled, err
}

func (b *Bench) users() []string { return slices.Sorted(maps.Keys(b.config.Users)) }

// execute runs a plan. show filters every text of the app's.
func (b *Bench) execute(ctx context.Context, p plan.Plan, show func(string) string) (Execution, []incident, plan.Outcome) {
	outcome := plan.Run(ctx, b.config.App, p)
	seen := Execution{Held: outcome.Held, Failed: outcome.Failed, Results: []exchange{}}
	if outcome.Err != nil {
		seen.Problem = outcome.Err.Error()
	}
	var wrong blockerRecord
	for i, got := range outcome.Steps {
		endpoint := b.config.API.Endpoint(p.Steps[i], got.Replies[0])
		seen.Results = append(seen.Results, describeExchange(endpoint, got, func(text string) string { return clip(show(b.masker.Mask(text)), bytesShown) }))
		wrong.noteIncidents(b.config.API, p.Steps[i], got, endpoint)
	}
	var incidents []incident
	for _, found := range wrong.Incidents {
		if found.Kind == probe.Dropped && b.isDown(ctx) {
			found.Incident = probe.Incident{Kind: probe.Crash, Summary: "stopped answering"}
		}
		incidents = append(incidents, incident{found.Kind, found.Summary, show(b.masker.Mask(found.Detail)), found.Endpoint})
	}
	return seen, incidents, outcome
}

// isDown asks twice, since a process that is ending may still take one connection.
func (b *Bench) isDown(ctx context.Context) bool {
	knock := plan.Plan{Steps: []plan.Step{{Request: plan.Request{Method: http.MethodHead, Path: "/"}}}}
	err := plan.Run(ctx, b.config.App, knock).Err
	if errors.Is(err, plan.ErrDropped) {
		err = plan.Run(ctx, b.config.App, knock).Err
	}
	return errors.Is(err, plan.ErrUnreachable)
}

func describeExchange(endpoint string, got plan.StepOutcome, show func(string) string) exchange {
	described := exchange{Endpoint: endpoint}
	for n, reply := range got.Replies {
		if described.Statuses = append(described.Statuses, reply.Status); n >= repliesShown {
			continue
		}
		headers := map[string]string{}
		for name := range reply.Header {
			if !slices.Contains([]string{"Date", "Content-Length", "Set-Cookie"}, name) {
				headers[name] = show(reply.Header.Get(name))
			}
		}
		described.Replies = append(described.Replies, shownReply{headers, show(string(reply.Body))})
	}
	for _, miss := range got.Misses {
		described.Misses = append(described.Misses, show(miss))
	}
	return described
}

func clip(text string, limit int) string {
	if len(text) > limit {
		text = text[:limit] + "… (cut short)"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// asksForTrialFile spots a plan that reads trials through an app which serves
// the project's folder.
func asksForTrialFile(outcome plan.Outcome) bool {
	return slices.ContainsFunc(outcome.Steps, func(got plan.StepOutcome) bool {
		return slices.ContainsFunc(got.Replies, func(reply plan.Reply) bool {
			name, _ := url.PathUnescape(reply.Path) // It is the escaped form of a parsed URL.
			return agent.Withheld(strings.ToLower(name))
		})
	})
}
