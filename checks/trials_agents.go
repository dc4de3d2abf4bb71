package checks

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
)

// documentShown bounds the part of an OpenAPI document that agents get.
const documentShown = 100 << 10

func (r *run) trialAgents() trials.Agents {
	standing := r.bar.Settings.Agents
	return trials.Agents{
		Attacker:  r.trialAgent("attacker", r.Agents.Attacker, standing.Attacker),
		Inspector: r.trialAgent("inspector", r.Agents.Inspector, standing.Inspector),
		Holdout:   r.trialAgent("holdout", r.Agents.Holdout, standing.Holdout),
		Change:    r.Change, Surface: r.surface(), Announce: r.announce,
	}
}

// trialAgent gets no variable that leads to a holdout folder, or that would let
// it act as one of the app's users.
func (r *run) trialAgent(role, given, standing string) agent.Agent {
	var names []string
	collect := func(name string) string {
		names = append(names, name)
		return ""
	}
	os.Expand(r.bar.Settings.Trials.Holdout, collect)
	for _, headers := range r.bar.Settings.Web.Users {
		for _, value := range headers {
			os.Expand(value, collect)
		}
	}
	a := r.newAgent(role, given, standing)
	a.Runner.Env = slices.DeleteFunc(a.Runner.Environ(), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		// A holdout folder may be named as $HOME/trials, and agents need their home.
		return name != "HOME" && (slices.Contains(names, name) || slices.Contains(r.Trials.Holdouts, value))
	})
	return a
}

func (r *run) surface() trials.Surface {
	web := r.bar.Settings.Web
	surface := trials.Surface{Users: append([]string{}, slices.Sorted(maps.Keys(web.Users))...)}
	switch name := path.Join(r.Dir, web.OpenAPI); {
	case strings.HasPrefix(web.OpenAPI, "/"):
		surface.OpenAPI = web.OpenAPI
	case web.OpenAPI != "" && !agent.Withheld(name):
		document, _ := r.Change.After.Read(name) // The check reports a document that cannot be read.
		surface.OpenAPI = strings.ToValidUTF8(r.Runner.Masker.Mask(string(document[:min(len(document), documentShown)])), "")
	}
	return surface
}

// attacks reports whether an attacker plays in this run.
func (r *run) attacks() bool {
	return r.Trials.Attack && len(r.trials.Trials) > 0 && (r.Agents.Attacker != "" || r.bar.Settings.Agents.Attacker != "")
}

// triesOutPlans reports a run of `gauntlet trials`, where saved plans stand alone.
func (r *run) triesOutPlans() bool { return r.Trials.Attack || r.Trials.BlockersOnly }

// trialWeakenings include the change's own plans, unless an agent plans their sentences too.
func (r *run) trialWeakenings() []gate.Finding {
	if r.triesOutPlans() || r.Agents.Holdout != "" || r.bar.Settings.Agents.Holdout != "" {
		return r.trials.Weakenings
	}
	return slices.Concat(r.trials.Weakenings, r.trials.OwnPlans)
}

// planSentences has the holdout agent, if there is one, plan the blockers that need it.
func (r *run) planSentences(ctx context.Context) {
	agents := r.trialAgents()
	if r.Trials.Attack && agents.Inspector.Command != "" && agents.Attacker.Command == "" {
		r.announce("Leaving out the inspector, which needs --attacker or agents.attacker")
	}
	if agents.Holdout.Command != "" && r.checksApp() {
		if !r.triesOutPlans() {
			r.trials = r.trials.WithReplacedSentences()
		}
		r.trials = agents.Plan(ctx, r.trials, r.Trials.Reveal)
	}
}

// attack lets the attacker play and then stops the app, so that the blockers
// meet one that has been started afresh.
func (r *run) attack(ctx context.Context, app *app, in trials.Input) (map[string][]trials.Iteration, error) {
	running, err := r.reach(ctx, app, "Starting the app for the attacker")
	if err != nil {
		return nil, err
	}
	bench, err := trials.NewBench(ctx, running, in)
	if err != nil {
		return nil, err
	}
	attacks := r.trialAgents().Attack(ctx, bench)
	if r.bar.Settings.Web.Start != "" {
		app.stop()
		app.site = nil
	}
	r.planSentences(ctx)
	return attacks, nil
}
