package browser

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
)

// How long, in real time, each kind of request is waited for.
const (
	// Styles, scripts and documents decide the layout.
	essentialPatience = 30 * time.Second
	// A slow answer and a long poll look alike.
	dataPatience = 5 * time.Second
	// A socket is waited for until its first message, which may never come.
	streamPatience = 500 * time.Millisecond
)

// leaving stands among the pending requests for a navigation that has none yet.
const leaving network.RequestID = "leaving"

type request struct {
	// address has no query, which may hold a token.
	address  string
	kind     network.ResourceType
	loader   cdp.LoaderID
	get      bool
	deadline time.Time
}

func (r request) essential() bool {
	return r.kind == network.ResourceTypeStylesheet || r.kind == network.ResourceTypeScript || r.kind == network.ResourceTypeDocument
}

// document is what is known of the main frame's current document.
type document struct {
	loader cdp.LoaderID
	status int
	mime   string
	parsed bool
	loaded bool
	// failure is the network's error, if the browser shows its own error page.
	failure string
	// missing describes the styles and scripts that failed, and the requests
	// that were given up on.
	missing []string
	// requests counts all that were begun, and scripts those for code.
	requests, scripts int
}

// traffic follows the main frame's documents and requests.
type traffic struct {
	frame cdp.FrameID

	mu      sync.Mutex
	changed chan struct{}
	current document
	// next is the document that is being fetched.
	next    document
	pending map[network.RequestID]request
	// longPolls are not waited for again on later pages.
	longPolls map[string]bool
}

func newTraffic(frame cdp.FrameID) *traffic {
	return &traffic{
		frame: frame, changed: make(chan struct{}, 1),
		pending: map[network.RequestID]request{}, longPolls: map[string]bool{},
	}
}

func (t *traffic) record(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		t.begin(event)
	case *network.EventResponseReceived:
		t.answer(event)
	case *network.EventLoadingFailed:
		t.fail(event)
	case *network.EventLoadingFinished:
		delete(t.pending, event.RequestID)
	case *network.EventWebSocketCreated:
		t.pending[event.RequestID] = request{kind: network.ResourceTypeWebSocket, deadline: time.Now().Add(dataPatience)}
	case *network.EventWebSocketHandshakeResponseReceived:
		t.stream(event.RequestID)
	case *network.EventWebSocketFrameReceived:
		delete(t.pending, event.RequestID)
	case *network.EventWebSocketClosed:
		delete(t.pending, event.RequestID)
	case *network.EventEventSourceMessageReceived:
		delete(t.pending, event.RequestID)
	case *page.EventFrameRequestedNavigation:
		// The request for the next document is announced a moment later.
		if event.FrameID == t.frame && event.Disposition == page.ClientNavigationDispositionCurrentTab {
			t.pending[leaving] = request{deadline: time.Now().Add(dataPatience)}
		}
	case *page.EventFrameNavigated:
		t.commit(event.Frame)
	case *page.EventLifecycleEvent:
		if event.LoaderID == t.current.loader {
			t.current.parsed = t.current.parsed || event.Name == "DOMContentLoaded"
			t.current.loaded = t.current.loaded || event.Name == "load"
		}
	case *page.EventFrameStoppedLoading:
		// After window.stop() there is no load event.
		if event.FrameID == t.frame {
			t.current.parsed, t.current.loaded = true, true
		}
	default:
		return
	}
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

func (t *traffic) begin(event *network.EventRequestWillBeSent) {
	address, _, _ := strings.Cut(event.Request.URL, "?")
	r := request{address: address, kind: event.Type, loader: event.LoaderID, get: event.Request.Method == http.MethodGet}
	layoutless := []network.ResourceType{
		network.ResourceTypePing, network.ResourceTypePrefetch, network.ResourceTypeOther,
		network.ResourceTypeManifest, network.ResourceTypeCSPViolationReport, network.ResourceTypeMedia,
	}
	// A worker's script has no loader, and its end is told to the worker alone.
	if event.FrameID != t.frame || event.LoaderID == "" || !strings.HasPrefix(address, "http") ||
		slices.Contains(layoutless, event.Type) || r.get && t.longPolls[address] {
		return
	}
	r.deadline = time.Now().Add(dataPatience)
	if r.essential() {
		r.deadline = time.Now().Add(essentialPatience)
	}
	if event.Type == network.ResourceTypeDocument {
		t.next = document{loader: event.LoaderID}
		delete(t.pending, leaving)
	}
	if event.Type == network.ResourceTypeScript {
		t.current.scripts++
	}
	t.current.requests++
	t.pending[event.RequestID] = r
}

func (t *traffic) answer(event *network.EventResponseReceived) {
	r, known := t.pending[event.RequestID]
	switch {
	case event.Type == network.ResourceTypeDocument && event.LoaderID == t.next.loader:
		t.next.status, t.next.mime = int(event.Response.Status), event.Response.MimeType
	case known && r.essential() && event.Response.Status >= http.StatusBadRequest:
		t.current.missing = append(t.current.missing, fmt.Sprintf("%s answered %d", r.address, event.Response.Status))
		delete(t.pending, event.RequestID)
	case event.Response.MimeType == "text/event-stream":
		t.stream(event.RequestID)
	}
}

func (t *traffic) fail(event *network.EventLoadingFailed) {
	r, known := t.pending[event.RequestID]
	delete(t.pending, event.RequestID)
	switch {
	case !known || event.Canceled && r.kind == network.ResourceTypeDocument:
	case r.kind == network.ResourceTypeDocument && r.loader == t.next.loader:
		t.next.failure = event.ErrorText
	case r.kind == network.ResourceTypeDocument && r.loader == t.current.loader:
		t.current.failure = event.ErrorText
	case r.essential():
		t.current.missing = append(t.current.missing, r.address+" did not load")
	}
}

func (t *traffic) stream(id network.RequestID) {
	if _, known := t.pending[id]; known {
		t.pending[id] = request{kind: network.ResourceTypeEventSource, deadline: time.Now().Add(streamPatience)}
	}
}

func (t *traffic) commit(frame *cdp.Frame) {
	if frame.ID != t.frame {
		return
	}
	t.current = document{loader: frame.LoaderID}
	if t.next.loader == frame.LoaderID {
		t.current = t.next
	}
	for id, r := range t.pending {
		if r.loader != frame.LoaderID {
			delete(t.pending, id)
		}
	}
}

// document returns the current document.
func (t *traffic) document() document {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.current
}

// await blocks until done holds. It is given the current document, and whether
// every request has ended or been given up on.
func (t *traffic) await(ctx context.Context, done func(current document, idle bool) bool) error {
	const recheck = 50 * time.Millisecond
	for !done(t.expire(time.Now())) {
		select {
		case <-t.changed:
		case <-time.After(recheck):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// expire gives up on the requests that have had their time.
func (t *traffic) expire(now time.Time) (current document, idle bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for id, r := range t.pending {
		if now.Before(r.deadline) {
			continue
		}
		delete(t.pending, id)
		if r.address != "" {
			t.current.missing = append(t.current.missing, r.address+" had not answered")
		}
		if r.get && (r.kind == network.ResourceTypeFetch || r.kind == network.ResourceTypeXHR) {
			t.longPolls[r.address] = true
		}
	}
	return t.current, len(t.pending) == 0
}

// statusOf returns the status of the document that was last fetched, if it is
// that loader's and the server answered.
func (t *traffic) statusOf(loader cdp.LoaderID) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.next.loader != loader {
		return 0
	}
	return t.next.status
}
