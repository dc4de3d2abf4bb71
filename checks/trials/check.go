package trials

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/probe"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

const maxDocumentBytes = 16 << 20

// Options narrow a run. The zero value runs everything.
type Options struct {
	// IDs limits the run to these trials.
	IDs []string
	// Share, if not empty, lists the trials to judge, while other runs judge the rest.
	Share []string
	// Holdouts are more folders of trials.
	Holdouts []string
	// BlockersOnly leaves out the probes.
	BlockersOnly bool
	// Reveal, if set, is told each blocker and its requests, as a shell script.
	Reveal io.Writer
	// Attack lets the attacker and the inspector play, if they are set.
	Attack bool
	// SavePlans writes the holdout agent's plans into the trials' files.
	SavePlans bool
}

// Input is what Check needs besides the app.
type Input struct {
	Set      Set
	Settings contract.Settings
	// Dir is the project's folder in a checkout of the head.
	Dir     string
	Options Options
	// Attacks is what Agents.Attack returned, if it ran.
	Attacks map[string][]Iteration
	// Masker hides secrets in what agents are shown, and may be nil.
	Masker *redact.Masker
}

// Applies reports whether there is any trial to run, or to complain of.
func (in Input) Applies() bool {
	return len(in.Set.Trials) > 0 || in.Set.Err != nil || in.probesDocument()
}

func (in Input) probesDocument() bool {
	return in.Settings.Web.OpenAPI != "" && !in.Options.BlockersOnly && in.Options.judges(documentTrial) &&
		(len(in.Options.IDs) == 0 || slices.Contains(in.Options.IDs, documentTrial))
}

// Check runs the trials. They change the app's data and may bring it down, so
// other checks of the app must come first.
func Check(ctx context.Context, app *site.Site, in Input) gate.Result {
	settings := in.Settings.Trials
	ctx, cancel := context.WithTimeoutCause(ctx, settings.Timeout, fmt.Errorf("the trials took more than %s; raise trials.timeout", settings.Timeout))
	defer cancel()
	config := probe.Config{App: app, Users: in.Settings.Web.Users, Seed: settings.Seed, MaxProbes: settings.MaxProbes}
	var documentErr error
	if in.Settings.Web.OpenAPI != "" {
		config.API, documentErr = loadDocument(ctx, app, in)
	}
	if len(in.Set.Trials) > 0 {
		if err := app.WithholdLog(); err != nil {
			return gate.NotJudged(gate.CheckTrials, "the app's log could not be closed to the trials' requests: "+err.Error())
		}
	}

	// Every blocker runs before any probe, since probes leave odd data behind.
	var ladders []*ladder
	for _, trial := range in.Set.Trials {
		// The document's trial must know which operations all the others reach.
		if in.Options.judges(trial.ID) || in.Options.judges(documentTrial) {
			ladders = append(ladders, runBlockers(ctx, config, trial, in.Options.Reveal))
		}
	}
	var records []record
	var probed []string
	for _, l := range ladders {
		for _, seed := range l.seeds {
			probed = append(probed, seed.Operation())
		}
		if !in.Options.judges(l.ID) {
			continue
		}
		if !in.Options.BlockersOnly && !endsLadder(in.Attacks[l.ID]) {
			l.climb(ctx, config)
		}
		l.absorb(in.Attacks[l.ID])
		records = append(records, l.record)
	}
	if config.API != nil && in.probesDocument() {
		records = append(records, probeDocument(ctx, config, probed, len(ladders) == 0)...)
	}

	result := judge(records, settings)
	if in.Options.SavePlans {
		in.Set.savePlans(ladders, &result)
	}
	if err := errors.Join(in.Set.Err, documentErr); err != nil {
		result.MarkNotJudged(err.Error())
		result.Trials.Clearance = slices.MaxFunc([]gate.Clearance{result.Trials.Clearance, gate.ClearanceNotJudged}, compareClearances)
		result.Summary = summarize(result.Trials)
	}
	return result
}

// probeDocument tries the operations that no trial has, if there are any.
func probeDocument(ctx context.Context, config probe.Config, probed []string, alone bool) []record {
	firstUser := append(slices.Sorted(maps.Keys(config.Users)), "")[0]
	l := ladder{record{ID: documentTrial, Title: "The other documented operations"}, config.API.Seeds(firstUser, probed)}
	if len(l.seeds) == 0 {
		return nil
	}
	l.climb(ctx, config)
	// With no blocker either, nothing would show that the probes got past the door.
	if baseline := &l.Stages[0]; alone && baseline.Accepted == 0 && baseline.Problem == "" {
		baseline.Problem = "the app accepted none of the documented requests; check web.users, and the path in web.url"
	}
	return []record{l.record}
}

// loadDocument reads web.openapi from the checkout or, if it begins with a
// slash, from the app.
func loadDocument(ctx context.Context, app *site.Site, in Input) (*probe.API, error) {
	web := in.Settings.Web
	read := func(name string) ([]byte, error) {
		file, err := os.OpenInRoot(in.Dir, path.Clean(name))
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		text, err := io.ReadAll(io.LimitReader(file, maxDocumentBytes+1))
		if len(text) > maxDocumentBytes {
			return nil, errors.New("it is larger than 16 MiB")
		}
		return text, err
	}
	if strings.HasPrefix(web.OpenAPI, "/") {
		read = func(name string) ([]byte, error) {
			outcome := plan.Run(ctx, app, plan.Plan{Steps: []plan.Step{{Request: plan.Request{Method: http.MethodGet, Path: name}}}})
			if outcome.Err != nil {
				return nil, errors.Unwrap(outcome.Err)
			}
			reply := outcome.Steps[0].Replies[0]
			if !reply.Succeeded() {
				return nil, fmt.Errorf("the app answered %d", reply.Status)
			}
			return reply.Body, nil
		}
	}
	target, err := url.Parse(web.URL)
	if err != nil {
		return nil, err
	}
	api, err := probe.LoadAPI(ctx, web.OpenAPI, target.Path, read)
	if err != nil {
		return nil, fmt.Errorf("the OpenAPI document %s cannot be used: %w", web.OpenAPI, err)
	}
	return api, nil
}
