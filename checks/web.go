package checks

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/headers"
	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/checks/viewports"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

const noTargetCure = "the criteria call for this check, but the contract names no app. " + targetCure

const targetCure = `Add these lines under a Settings heading, in a yaml block:
web:
  start: npm run preview   # the command that serves the app
  url: http://127.0.0.1:4173`

// appCheck is a check that needs the running app.
type appCheck struct {
	id gate.CheckID
	// calledFor says that the criteria claim what this check verifies.
	calledFor bool
	run       func(context.Context, *site.Site) gate.Result
}

// checkApp runs the checks of the app side by side.
func (r *run) checkApp(ctx context.Context, app *app) {
	pending := slices.DeleteFunc([]appCheck{
		{gate.CheckHeaders, r.bar.CallsForHeaders(), r.auditHeaders},
		{gate.CheckViewports, r.bar.CallsForViewports(), r.measureViewports},
	}, func(check appCheck) bool { return !r.wants(check.id) })

	pending = slices.DeleteFunc(pending, func(check appCheck) bool {
		switch {
		case r.bar.WebSkipped:
			r.record(ctx, r.webSkipped(check.id))
		case r.bar.Settings.Web.APIOnly && !check.calledFor:
			r.record(ctx, gate.NotApplicable(check.id, "web.api_only says that the app has no pages"))
		default:
			return false
		}
		return true
	})

	if len(pending) == 0 || !r.bar.Settings.Web.HasTarget() {
		for _, check := range pending {
			r.record(ctx, check.withoutTarget())
		}
		return
	}
	running, err := r.reach(ctx, app, "Examining the app")
	var checking sync.WaitGroup
	for _, check := range pending {
		if err != nil {
			r.record(ctx, gate.NotJudged(check.id, err.Error()))
			continue
		}
		checking.Go(func() { r.record(ctx, check.against(ctx, running)) })
	}
	checking.Wait()
}

func (r *run) webSkipped(id gate.CheckID) gate.Result {
	return gate.NotApplicable(id, "the change touches nothing in web.when ("+r.bar.Standing.Web.When.String()+")")
}

func (r *run) reach(ctx context.Context, app *app, step string) (*site.Site, error) {
	if r.setupFailed() {
		return nil, errors.New("the app was not started, because setup failed; mend the setup first")
	}
	r.announce(step)
	return app.start(ctx)
}

func (c appCheck) withoutTarget() gate.Result {
	if c.calledFor {
		return gate.NotJudged(c.id, noTargetCure)
	}
	return gate.NotApplicable(c.id, "the contract names no web app")
}

// against adds the app's log when its death is why the check could not finish.
func (c appCheck) against(ctx context.Context, running *site.Site) gate.Result {
	result := c.run(ctx, running)
	if crash := running.Crash(); crash != nil && result.Status == gate.StatusNotJudged {
		result.MarkNotJudged(crash.Error())
	}
	return result
}

func (r *run) auditHeaders(ctx context.Context, running *site.Site) gate.Result {
	if running.LacksHeadersFile() {
		return headers.WithoutFile(r.Change.Before, r.Dir, r.bar.Settings.Web, r.bar.CallsForHeaders())
	}
	return headers.Check(ctx, running, r.bar.Settings.Web)
}

func (r *run) measureViewports(ctx context.Context, running *site.Site) gate.Result {
	own := r.ownPages(running)
	if r.sharded() {
		r.work.Pages, r.work.Examined = pathsOf(running), pathsOf(own)
	}
	if len(own.Pages()) == 0 {
		return gate.NotApplicable(gate.CheckViewports, "other shards have all the pages")
	}
	result, sightings := viewports.Survey(ctx, own, r.bar.Settings.Web, r.OutDir)
	if r.sharded() {
		r.work.Sightings = sightings
	}
	r.looks.compare(ctx, own, r.bar.Settings, r.OutDir, &result)
	return result
}

// Headers audits the security headers of pages that are already being served.
func Headers(ctx context.Context, urls []string, web contract.Web) (gate.Result, error) {
	pages, err := site.FromURLs(urls)
	if err != nil {
		return gate.Result{}, err
	}
	defer pages.Stop()
	return headers.Check(ctx, pages, web), nil
}

// Viewports measures pages that are already being served, and saves screenshots
// under outDir unless that is "".
func Viewports(ctx context.Context, urls []string, web contract.Web, outDir string) (gate.Result, error) {
	pages, err := site.FromURLs(urls)
	if err != nil {
		return gate.Result{}, err
	}
	defer pages.Stop()
	return viewports.Check(ctx, pages, web, outDir), nil
}
