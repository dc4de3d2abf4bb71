package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

const (
	defaultStartTimeout = 2 * time.Minute
	// detachedWait is how long to wait for a server that Gauntlet cannot watch:
	// one already running, or one that web.start put in the background.
	detachedWait = 5 * time.Second
	pollInterval = 50 * time.Millisecond
)

// Config says what to start, and where.
type Config struct {
	Web contract.Web
	// Dir is where web.start runs and web.static is found.
	Dir string
	// OutDir, if set, receives the app's log as evidence/web.log.
	OutDir string
	// Runner also supplies the environment for sign-in values, which therefore
	// cannot be the gate's own credentials.
	Runner shell.Runner
}

// Start serves the app, or finds it running, and lists its pages. The caller
// must call Stop. An error gives the cause and the cure.
func Start(ctx context.Context, config Config) (*Site, error) {
	web := config.Web
	if !web.HasTarget() {
		return nil, errors.New("there is no app to examine: set web.url, with web.start to start it, or web.static")
	}
	getenv := lookup(config.Runner.Environ())
	if config.Runner.Masker != nil {
		config.Runner.Masker.Add(web.Secrets(getenv)...)
	}
	signIn, err := readCredentials(web.SignIn, getenv)
	if err != nil {
		return nil, err
	}
	s, err := serve(ctx, config)
	if err != nil {
		return nil, err
	}
	s.signIn, s.loginPage, s.users, s.getenv = signIn, web.SignIn.Page, web.Users, getenv
	if err := s.findPages(ctx, web); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func lookup(environ []string) func(string) string {
	values := map[string]string{}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	return func(name string) string { return values[name] }
}

func serve(ctx context.Context, config Config) (*Site, error) {
	if config.Web.Static != "" {
		return serveStatic(ctx, config.Dir, config.Web)
	}
	base, err := parseAddress(config.Web.URL)
	if err != nil {
		return nil, fmt.Errorf("web.url: %w", err)
	}
	s := newSite(base)
	if config.Web.Start != "" {
		return s, s.launch(ctx, config)
	}
	if !isLoopbackHost(base.Hostname()) {
		return s, nil // It may be behind a proxy, so only a request can tell.
	}
	if err := poll(ctx, min(detachedWait, cmp.Or(config.Web.StartTimeout, detachedWait)), s.dial); err != nil {
		return nil, fmt.Errorf("nothing answers at %s (%w): start the app first, or set web.start to the command that does", config.Web.URL, err)
	}
	return s, nil
}

func (s *Site) launch(ctx context.Context, config Config) error {
	web := config.Web
	if s.dial(ctx) == nil {
		return fmt.Errorf("another process already listens on %s, and it would be judged in the place of this change: stop it, or choose another port in web.start and web.url", hostPort(s.base))
	}
	command := shell.Command{Script: web.Start, Dir: config.Dir, Quiet: true}
	if config.OutDir != "" {
		command.Log = filepath.Join(config.OutDir, "evidence", "web.log")
	}
	process, err := config.Runner.Start(ctx, command)
	if err != nil {
		return fmt.Errorf("web.start could not run: %w", err)
	}
	s.process, s.logFile, s.stop = process, command.Log, process.Stop

	waiting, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	go s.watchForExit(waiting, giveUp)
	timeout := cmp.Or(web.StartTimeout, defaultStartTimeout)
	err = poll(waiting, timeout, s.ping)
	switch {
	case s.Crash() != nil:
		err = s.Crash()
	case err == nil:
		return nil
	case waiting.Err() != nil:
		err = context.Cause(waiting)
	default:
		err = s.withLog(fmt.Sprintf("web.start did not answer at %s within %s (%v): check the port in web.url, or raise web.start_timeout", web.URL, timeout, err))
	}
	s.Stop()
	return err
}

func (s *Site) watchForExit(ctx context.Context, giveUp context.CancelCauseFunc) {
	select {
	case <-ctx.Done():
		return
	case <-s.process.Done():
	}
	if err := s.Crash(); err != nil {
		giveUp(err)
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(detachedWait):
		giveUp(s.withLog("web.start ended, and nothing answers at " + s.Origin() + ": give a command that keeps running while it serves"))
	}
}

func (s *Site) hasEnded() bool {
	if s.process == nil {
		return false
	}
	select {
	case <-s.process.Done():
		return true
	default:
		return false
	}
}

// Crash reports, with the log, that web.start has failed. Otherwise it is nil.
func (s *Site) Crash() error {
	if !s.hasEnded() {
		return nil
	}
	outcome, err := s.process.Wait()
	if err != nil || outcome.ExitCode == 0 {
		return err
	}
	return s.withLog(fmt.Sprintf("web.start exited with code %d: mend the command or the app", outcome.ExitCode))
}

// poll tries until an attempt succeeds or time is up, and then returns the last
// error that says more than that.
func poll(ctx context.Context, limit time.Duration, attempt func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var last error
	for {
		err := attempt(ctx)
		if err == nil {
			return nil
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		select {
		case <-ctx.Done():
			return last
		case <-time.After(pollInterval):
		}
	}
}

func (s *Site) dial(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, detachedWait)
	defer cancel()
	connection, err := dialLoopback(ctx, "tcp", hostPort(s.base))
	if err != nil {
		return err
	}
	return connection.Close()
}

// ping accepts any answer but a proxy's word that the app is not up yet.
func (s *Site) ping(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.base.String(), nil)
	if err != nil {
		return err
	}
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return err
	}
	_ = response.Body.Close()
	if response.StatusCode >= http.StatusBadGateway && response.StatusCode <= http.StatusGatewayTimeout {
		return errors.New("it says " + response.Status)
	}
	return nil
}
