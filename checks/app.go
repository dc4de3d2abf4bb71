package checks

import (
	"context"
	"net/url"
	"regexp"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
)

// app is the app under test. It starts once, when it is first needed.
type app struct {
	config site.Config
	site   *site.Site
	err    error
}

func (r *run) newApp() *app {
	return &app{config: site.Config{Web: r.bar.Settings.Web, Dir: r.workDir, OutDir: r.OutDir, Runner: r.Runner}}
}

func (a *app) start(ctx context.Context) (*site.Site, error) {
	if a.site == nil && a.err == nil {
		a.site, a.err = site.Start(ctx, a.config)
	}
	return a.site, a.err
}

// startFor starts the app if a command names its URL. An app that the gate does
// not serve may be about to be started by that very command.
func (a *app) startFor(ctx context.Context, command string) error {
	web := a.config.Web
	if (web.Start == "" && web.Static == "") || !namesURL(command, web.URL) {
		return nil
	}
	_, err := a.start(ctx)
	return err
}

func (a *app) stop() {
	if a.site != nil {
		a.site.Stop()
	}
}

// namesURL reports whether a command holds a URL's host and port. The names of
// this machine stand for one another.
func namesURL(command, address string) bool {
	target, err := url.Parse(address)
	if err != nil || target.Host == "" {
		return false
	}
	pattern := regexp.QuoteMeta(target.Host)
	if site.IsLoopback(address) && target.Port() != "" {
		pattern += `|(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):` + target.Port()
	}
	return regexp.MustCompile(`(?i)(` + pattern + `)(\W|$)`).MatchString(command)
}
