package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

const (
	// mostRounds bounds how often one Pass stops its clock for the network.
	mostRounds = 25
	// mostStandstills bounds how often it lets a page work with the clock stopped.
	mostStandstills = 16
	// afterLateCode is the page time left to a script that a timer asked for.
	// The clock cannot see an import, so it runs on while the script loads.
	afterLateCode = 2 * time.Second
)

const worldName = "gauntlet"

var errLeft = errors.New("the page went on to another")

// Page is a loaded document. Its timers stand still except during Pass.
type Page struct {
	// Status and MIME describe the response that the document came in.
	Status int
	MIME   string

	session  *session
	loader   cdp.LoaderID
	world    runtime.ExecutionContextID
	timeless bool
}

// Missing describes what the page went without: styles and scripts that
// failed, and requests that were given up on.
func (p *Page) Missing() []string {
	return slices.Compact(slices.Sorted(slices.Values(p.session.traffic.document().missing)))
}

// Pass lets a span of the page's time go by, in as little real time as it
// takes to run its timers and answer their requests. Animations that end are
// taken to their end, and the others are held still.
func (p *Page) Pass(ctx context.Context, span time.Duration) error {
	if p.timeless {
		span = 0
	}
	left, extended := span, false
	standstills, astir := mostStandstills, true
	for round := 1; ; round++ {
		// Code or data that is on its way may yet set a timer, so no time passes until it is in.
		for ; astir && standstills > 0; standstills-- {
			step, err := p.advance(ctx, 0, false)
			if err != nil {
				return err
			}
			astir = step.Busy || step.requested
		}
		last := round == mostRounds
		step, err := p.advance(ctx, left, last)
		if err != nil || last || !step.requested && !step.Busy {
			return err
		}
		left, astir = time.Duration(step.LeftMS)*time.Millisecond, step.requested
		if step.loadedCode && !extended {
			left, extended = max(left, min(span, afterLateCode)), true
		}
	}
}

// progress is what came of moving the page's clock.
type progress struct {
	LeftMS int64 `json:"left"`
	Busy   bool  `json:"busy"`

	requested, loadedCode bool
}

// advance moves the page's clock, and waits for the requests that follow.
func (p *Page) advance(ctx context.Context, span time.Duration, toTheEnd bool) (step progress, err error) {
	before := p.session.traffic.document()
	script := fmt.Sprintf("window[Symbol.for('gauntlet.clock')](%d, %t)", span.Milliseconds(), toTheEnd)
	if err := p.evaluate(ctx, 0, script, &step); err != nil {
		return step, err
	}
	waited, err := p.awaitIdle(ctx)
	after := p.session.traffic.document()
	step.requested, step.loadedCode = waited || after.requests != before.requests, after.scripts != before.scripts
	return step, err
}

// awaitIdle reports whether there was a request to wait for.
func (p *Page) awaitIdle(ctx context.Context) (waited bool, err error) {
	left := false
	err = p.session.traffic.await(ctx, func(current document, idle bool) bool {
		waited, left = waited || !idle, current.loader != p.loader
		return idle || left
	})
	if left {
		return waited, errLeft
	}
	return waited, err
}

// Load runs a script that declares functions for Call. They see the page's
// document but none of its scripts, and its security policy does not bind them.
// The tab keeps the script and runs it before its later documents are parsed,
// so it must only declare, and be the same on each visit.
func (p *Page) Load(ctx context.Context, script string) error {
	world, err := cdp.Call(ctx, p.session.target, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{
		FrameID: p.session.traffic.frame, WorldName: worldName,
	})
	if err != nil {
		return err
	}
	p.world = world.ExecutionContextID
	if p.session.keepsScript {
		return nil
	}
	err = send(ctx, p.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: script, WorldName: worldName, RunImmediately: new(true),
	})
	p.session.keepsScript = err == nil
	return err
}

// Call calls a function that Load declared. Arguments and result cross as JSON.
func Call[T any](ctx context.Context, p *Page, function string, args ...any) (result T, err error) {
	list, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return result, err
	}
	err = p.evaluate(ctx, p.world, fmt.Sprintf("%s(...%s)", function, list), &result)
	return result, err
}

// evaluate runs an expression in a world, where zero is the page's own.
func (p *Page) evaluate(ctx context.Context, world runtime.ExecutionContextID, expression string, result any) error {
	reply, err := cdp.Call(ctx, p.session.target, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, ContextID: world, ReturnByValue: new(true), AwaitPromise: new(true),
	})
	switch {
	case err != nil:
		return err
	case reply.ExceptionDetails != nil:
		thrown := reply.ExceptionDetails.Text
		if exception := reply.ExceptionDetails.Exception; exception != nil {
			thrown, _, _ = strings.Cut(exception.Description, "\n")
		}
		return fmt.Errorf("the page could not be measured (%s)", thrown)
	case len(reply.Result.Value) == 0:
		return nil
	}
	return json.Unmarshal(reply.Result.Value, result)
}

// Area is a rectangle in CSS pixels, from the top left of the scrollable page.
type Area struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Screenshot returns a PNG of an area, which may lie outside the viewport.
func (p *Page) Screenshot(ctx context.Context, area Area) ([]byte, error) {
	shot, err := cdp.Call(ctx, p.session.target, page.CaptureScreenshot, page.CaptureScreenshotParams{
		Format: page.CaptureScreenshotFormatPng, CaptureBeyondViewport: new(true),
		Clip: &page.Viewport{X: area.X, Y: area.Y, Width: area.Width, Height: area.Height, Scale: 1},
	})
	return shot.Data, err
}
