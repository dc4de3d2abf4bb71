package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
)

const (
	visitTimeout = 90 * time.Second
	// mostDocuments bounds a chain of pages that each go on to another.
	mostDocuments = 6
	// loadPatience is how long a load event is waited for once the page's own
	// requests have ended. Only a frame can hold it back by then.
	loadPatience = 5 * time.Second
)

var errTimedOut = fmt.Errorf("the page did not finish in %s: look for a server that does not answer or a script that never ends", visitTimeout)

// LoadError says that the browser got no page to show.
type LoadError struct {
	// Code is Chromium's name for the cause, such as net::ERR_CONNECTION_REFUSED.
	Code string
	// Status is the server's answer, if there was one.
	Status int
}

func (e *LoadError) Error() string {
	cure := "check that the app is running at that address"
	switch {
	case strings.Contains(e.Code, "ERR_CERT"):
		cure = "serve a valid certificate (a self-signed one is accepted only on loopback)"
	case strings.Contains(e.Code, "ERR_UNSAFE_PORT"):
		cure = "serve the app on another port, because browsers refuse this one"
	case strings.Contains(e.Code, "ERR_TOO_MANY_REDIRECTS"):
		cure = "mend the redirect loop"
	case strings.Contains(e.Code, "ERR_ABORTED"):
		cure = "name a page, not a download or an empty answer"
	}
	return fmt.Sprintf("the browser could not load it (%s): %s", e.Code, cure)
}

func (s *session) visit(ctx context.Context, address string, examine func(context.Context, *Page) error) error {
	s.visits++
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.alive, func() { cancel(context.Cause(s.alive)) })()
	defer time.AfterFunc(visitTimeout, func() { cancel(errTimedOut) }).Stop()

	err := s.navigate(ctx, address)
	if err == nil {
		err = s.follow(ctx, examine)
	}
	switch {
	case err == nil:
		return nil
	case s.alive.Err() != nil && errors.Is(context.Cause(s.alive), errCrashed):
		return errCrashed
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return err
}

func (s *session) navigate(ctx context.Context, address string) error {
	before := s.traffic.document().loader
	result, err := cdp.Call(ctx, s.target, page.Navigate, page.NavigateParams{URL: address})
	switch {
	case err != nil:
		return err
	case result.ErrorText != "":
		return &LoadError{Code: result.ErrorText, Status: s.traffic.statusOf(result.LoaderID)}
	case result.LoaderID == "":
		// Only the fragment differs from the last page, so nothing was loaded.
		if err := s.navigate(ctx, "about:blank"); err != nil {
			return err
		}
		return s.navigate(ctx, address)
	}
	return s.traffic.await(ctx, func(current document, _ bool) bool { return current.loader != before })
}

// follow examines each document in turn, until one stays.
func (s *session) follow(ctx context.Context, examine func(context.Context, *Page) error) error {
	for count := 1; count <= mostDocuments; count++ {
		current, err := s.awaitLoad(ctx)
		if err != nil {
			return err
		}
		if current.failure != "" {
			return &LoadError{Code: current.failure, Status: current.status}
		}
		// A page that reloads itself on a timer would never stay.
		p := &Page{session: s, Status: current.status, MIME: current.mime, loader: current.loader, timeless: count == mostDocuments}
		err = examine(ctx, p)
		if err != nil && ctx.Err() == nil {
			// A call can fail just before the navigation that broke it is announced.
			_ = s.traffic.await(ctx, func(_ document, idle bool) bool { return idle })
		}
		if s.traffic.document().loader == current.loader {
			return err
		}
	}
	return fmt.Errorf("the page went on to another %d times: name the page where it ends, or mend the loop", mostDocuments)
}

func (s *session) awaitLoad(ctx context.Context) (loaded document, err error) {
	var idleSince time.Time
	err = s.traffic.await(ctx, func(current document, idle bool) bool {
		loaded = current
		if !idle || !current.parsed {
			idleSince = time.Time{}
			return false
		}
		if idleSince.IsZero() {
			idleSince = time.Now()
		}
		return current.loaded || time.Since(idleSince) > loadPatience
	})
	return loaded, err
}
