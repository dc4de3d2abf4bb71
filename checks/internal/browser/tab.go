package browser

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// visitsPerSession bounds memory: a renderer keeps some of every page it shows.
const visitsPerSession = 20

var errCrashed = errors.New("the browser tab crashed")

//go:embed clock.js
var clockScript string

// Device is a screen, in CSS pixels.
type Device struct {
	Width, Height int
	// Touch emulates a phone or a tablet: the viewport tag counts, and
	// scrollbars take no space.
	Touch bool
}

// Options says how a tab presents itself.
type Options struct {
	Device Device
	Access Access
	// Replay, unless zero, is the time at which every page starts, and makes
	// Math.random repeat itself, so that two loads can be compared.
	Replay time.Time
}

// Tab shows one page at a time. It shares no cookies or storage with other
// tabs, and is not safe for concurrent use.
type Tab struct {
	browser *Browser
	options Options
	session *session
}

// NewTab returns a tab, which is opened on its first visit.
func (b *Browser) NewTab(options Options) *Tab {
	return &Tab{browser: b, options: options}
}

// Close frees the tab's renderer. A later visit opens a new one.
func (t *Tab) Close() {
	if t.session != nil {
		// Nothing waits for the renderer to go, and closing the browser ends it too.
		go t.session.close()
		t.session = nil
	}
}

// Visit loads a page afresh and hands it to examine. If the page goes on to
// another by itself, examine is called again for that one. A crash is retried
// once.
func (t *Tab) Visit(ctx context.Context, address string, examine func(context.Context, *Page) error) error {
	err := t.visit(ctx, address, examine)
	if errors.Is(err, errCrashed) {
		err = t.visit(ctx, address, examine)
	}
	if errors.Is(err, errCrashed) {
		return fmt.Errorf("%w twice: look for runaway memory use in the page, or give the machine more memory", err)
	}
	return err
}

func (t *Tab) visit(ctx context.Context, address string, examine func(context.Context, *Page) error) (err error) {
	if t.session == nil {
		if t.session, err = t.browser.openSession(t.options); err != nil {
			return fmt.Errorf("the browser could not open a tab: %w", err)
		}
	}
	err = t.session.visit(ctx, address, examine)
	// After a failure the renderer may be stuck in the page's script.
	if err != nil || t.session.visits >= visitsPerSession {
		t.Close()
	}
	return err
}

// session is one renderer in a browser context of its own.
type session struct {
	ctx     context.Context
	close   func()
	target  *chromedp.Target
	options Options
	traffic *traffic
	// alive ends, with errCrashed as its cause, when the renderer dies.
	alive  context.Context
	crash  context.CancelCauseFunc
	visits int
	// keepsScript says that Page.Load has run.
	keepsScript bool
}

func (b *Browser) openSession(options Options) (*session, error) {
	s := &session{options: options}
	s.ctx, s.close = chromedp.NewContext(b.ctx, chromedp.WithNewBrowserContext(), chromedp.WithRuntimeDisabled())
	s.alive, s.crash = context.WithCancelCause(s.ctx)
	watchdog := time.AfterFunc(startTimeout, s.close)
	defer watchdog.Stop()
	if err := s.prepare(b.userAgent); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) prepare(userAgent string) error {
	if err := chromedp.Do(s.ctx); err != nil {
		return err
	}
	tab := chromedp.FromContext(s.ctx)
	s.target = tab.Target
	s.traffic = newTraffic(cdp.FrameID(s.target.TargetID))
	device, replay := s.options.Device, int64(0)
	if !s.options.Replay.IsZero() {
		replay = s.options.Replay.UnixMilli()
	}
	_, err := chromedp.CallBrowser(s.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: tab.BrowserContextID,
	})
	return errors.Join(
		err,
		chromedp.Listen(s.ctx, s.handle),
		// These two copy every document and style sheet over the pipe.
		send(s.ctx, s, css.Disable, cdp.Empty{}),
		send(s.ctx, s, dom.Disable, cdp.Empty{}),
		// Nothing reads the log, or the news of every other tab.
		send(s.ctx, s, log.Disable, cdp.Empty{}),
		send(s.ctx, s, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: false}),
		// A touch screen's scrollbars take no space, but cost frames as they fade.
		send(s.ctx, s, emulation.SetScrollbarsHidden, emulation.SetScrollbarsHiddenParams{Hidden: device.Touch}),
		send(s.ctx, s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}),
		send(s.ctx, s, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: s.options.Access.SelfSigned}),
		send(s.ctx, s, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
			Width: int64(device.Width), Height: int64(device.Height), DeviceScaleFactor: 1, Mobile: device.Touch,
			ScreenWidth: int64(device.Width), ScreenHeight: int64(device.Height),
		}),
		send(s.ctx, s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: device.Touch}),
		send(s.ctx, s, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: device.userAgent(userAgent)}),
		send(s.ctx, s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: fmt.Sprintf("(() => {%s\ninstallClock(%d)})()", clockScript, replay),
		}),
		s.signIn(),
	)
}

// handle runs in the loop that reads the pipe, so it answers from a goroutine.
// An answer fails only when the page that asked has gone.
func (s *session) handle(event any) {
	switch event := event.(type) {
	case *page.EventJavascriptDialogOpening:
		// Saying no to confirm() keeps a page from acting on a visit.
		leave := event.Type == page.DialogTypeBeforeunload
		go func() {
			_ = send(s.ctx, s, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: leave})
		}()
	case *fetch.EventRequestPaused:
		go func() { _ = send(s.ctx, s, fetch.ContinueRequest, s.options.Access.resume(event)) }()
	case *inspector.EventTargetCrashed:
		s.crash(errCrashed)
	default:
		s.traffic.record(event)
	}
}

func send[P, R any](ctx context.Context, s *session, command cdp.Command[P, R], params P) error {
	_, err := cdp.Call(ctx, s.target, command, params)
	return err
}

var platform = regexp.MustCompile(`\([^)]*\)`)

// userAgent adapts the browser's own, for servers that choose a layout by it.
func (d Device) userAgent(desktop string) string {
	const widestPhone = 599
	agent := strings.Replace(desktop, "HeadlessChrome", "Chrome", 1)
	if !d.Touch {
		return agent
	}
	agent = strings.Replace(agent, platform.FindString(agent), "(Linux; Android 10; K)", 1)
	if d.Width <= widestPhone {
		agent = strings.Replace(agent, " Safari/", " Mobile Safari/", 1)
	}
	return agent
}
