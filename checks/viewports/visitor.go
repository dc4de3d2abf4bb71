package viewports

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/gauntlet-gate/gauntlet/checks/internal/browser"
	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// How much of a page's own time is watched. It costs almost no real time.
const (
	afterLoad   = 5 * time.Second
	perScreen   = 250 * time.Millisecond
	afterScroll = 2 * time.Second
)

const (
	mostScreens = 60
	// grownScreens is how far a page that grows as it is scrolled is followed.
	grownScreens = 3
	// selectorPatience is real time, for content that no request announces.
	selectorPatience = 20 * time.Second
)

//go:embed inspect/*.js
var scriptFiles embed.FS

var inspectScript = sync.OnceValues(func() (string, error) {
	names, err := fs.Glob(scriptFiles, "inspect/*.js")
	var script strings.Builder
	for _, name := range names {
		text, readErr := scriptFiles.ReadFile(name)
		err = errors.Join(err, readErr)
		script.Write(text)
	}
	return script.String(), err
})

// errNotAPage marks an answer that has no layout, such as JSON.
var errNotAPage = errors.New("not an HTML page")

// arrivalError says that the browser ended up somewhere that is not the page.
// Its text names the page.
type arrivalError struct {
	error
	status int
}

// visitor opens pages on one device.
type visitor struct {
	chromium *browser.Browser
	app      *site.Site
	options  browser.Options
	tab      *browser.Tab
	waitFor  string
	patience time.Duration
}

func newVisitor(chromium *browser.Browser, app *site.Site, web contract.Web, options browser.Options) *visitor {
	options.Access = browser.Access{
		Origin: app.Origin(), Headers: app.SignInHeaders(app.Origin()), Cookies: app.SignInCookies(),
		SelfSigned: site.IsLoopback(app.Origin()),
	}
	return &visitor{
		chromium: chromium, app: app, options: options, tab: chromium.NewTab(options),
		waitFor: web.WaitFor, patience: selectorPatience,
	}
}

func (v *visitor) close() { v.tab.Close() }

// open loads a page, lets it come to rest, and hands it to examine.
func (v *visitor) open(ctx context.Context, address string, examine func(context.Context, *browser.Page) error) error {
	// Pages named on the command line may be of several origins.
	if loopback := site.IsLoopback(address); loopback != v.options.Access.SelfSigned {
		v.options.Access.SelfSigned = loopback
		v.reopen()
	}
	visit := func() error {
		return v.tab.Visit(ctx, address, func(ctx context.Context, page *browser.Page) error {
			if err := v.settle(ctx, page, address); err != nil {
				return err
			}
			if err := examine(ctx, page); err != nil {
				return err
			}
			// A page can send its visitor to the login at any time.
			_, err := v.checkArrival(ctx, page, address)
			return err
		})
	}
	err := visit()
	var failed *browser.LoadError
	if errors.As(err, &failed) && v.claimHTTPS(address, failed) {
		err = visit()
	}
	if errors.As(err, &failed) && failed.Status >= http.StatusBadRequest {
		return arrivalError{v.app.CheckArrival(address, address, failed.Status), failed.Status}
	}
	return err
}

func (v *visitor) reopen() {
	v.tab.Close()
	v.tab = v.chromium.NewTab(v.options)
}

// claimHTTPS answers an app that redirects to https on its own plain port, as
// one does that expects a proxy in front. It reports whether to try again.
// Other apps are not told so: they would link to their styles by https.
func (v *visitor) claimHTTPS(address string, failed *browser.LoadError) bool {
	const header = "X-Forwarded-Proto"
	access := &v.options.Access
	if !strings.Contains(failed.Code, "ERR_SSL") || !strings.HasPrefix(address, "http:") ||
		!site.IsLoopback(address) || access.Headers.Get(header) != "" {
		return false
	}
	if access.Headers == nil {
		access.Headers = http.Header{}
	}
	access.Headers.Set(header, "https")
	v.reopen()
	return true
}

func (v *visitor) settle(ctx context.Context, page *browser.Page, address string) error {
	script, err := inspectScript()
	if err != nil {
		return err
	}
	if err := page.Load(ctx, script); err != nil {
		return err
	}
	if !strings.Contains(page.MIME, "html") {
		if _, err := v.checkArrival(ctx, page, address); err != nil {
			return err
		}
		return errNotAPage
	}
	if err := page.Pass(ctx, afterLoad); err != nil {
		return err
	}
	blank, err := v.checkArrival(ctx, page, address)
	switch {
	case err != nil:
		return err
	case v.waitFor != "":
		return v.await(ctx, page, func() (bool, error) { return v.selectorShown(ctx, page) },
			fmt.Errorf("nothing that matches web.wait_for (%s) was shown: name an element that every page has once it is ready", v.waitFor))
	case blank:
		return v.await(ctx, page, func() (bool, error) {
			blank, err := v.checkArrival(ctx, page, address)
			return !blank, err
		}, errors.New("the page stayed blank, so there is no layout to judge: look in the browser's console for a script that fails"))
	}
	return nil
}

func (v *visitor) checkArrival(ctx context.Context, page *browser.Page, address string) (blank bool, err error) {
	at, err := browser.Call[struct {
		URL   string `json:"url"`
		Blank bool   `json:"blank"`
	}](ctx, page, "arrival")
	if err != nil {
		return false, err
	}
	if err := v.app.CheckArrival(address, at.URL, page.Status); err != nil {
		return false, arrivalError{err, page.Status}
	}
	return at.Blank, nil
}

func (v *visitor) selectorShown(ctx context.Context, page *browser.Page) (bool, error) {
	state, err := browser.Call[string](ctx, page, "presence", v.waitFor)
	if state == "invalid" {
		return false, fmt.Errorf("web.wait_for (%s) is not a CSS selector: write it like #app main", v.waitFor)
	}
	return state == "shown", err
}

// await lets time pass until the page is ready, and then lets it come to rest.
func (v *visitor) await(ctx context.Context, page *browser.Page, ready func() (bool, error), never error) error {
	const pause, pageTimePerPause = 100 * time.Millisecond, 500 * time.Millisecond
	deadline := time.Now().Add(v.patience)
	for waited := false; ; waited = true {
		switch done, err := ready(); {
		case err != nil || done && !waited:
			return err
		case done:
			return page.Pass(ctx, afterScroll)
		case time.Now().After(deadline):
			// If one page never gets there, the rest may not either.
			v.patience = selectorPatience / 10
			return withMissing(never, page.Missing())
		}
		time.Sleep(pause)
		if err := page.Pass(ctx, pageTimePerPause); err != nil {
			return err
		}
	}
}

func withMissing(err error, missing []string) error {
	if len(missing) == 0 {
		return err
	}
	return fmt.Errorf("%w (%s)", err, missing[0])
}

// scroll goes down the page a screen at a time, as a reader does, until stop
// says so. It reports whether it moved at all.
func scroll(ctx context.Context, page *browser.Page, screens int, stop func() (bool, error)) (moved bool, err error) {
	if screens == 0 {
		return false, nil
	}
	// A very long page is covered in longer strides.
	stride := 1 + screens/mostScreens
	for range screens/stride + grownScreens {
		if more, err := browser.Call[bool](ctx, page, "scrollDown", stride); err != nil || !more {
			return moved, err
		}
		moved = true
		if err := page.Pass(ctx, perScreen); err != nil {
			return moved, err
		}
		if done, err := stop(); err != nil || done {
			return moved, err
		}
	}
	return moved, nil
}

// pagePath is how messages name a page.
func pagePath(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	if parsed.Fragment != "" {
		return parsed.RequestURI() + "#" + parsed.EscapedFragment()
	}
	return parsed.RequestURI()
}
