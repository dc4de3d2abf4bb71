package site

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"time"
)

const (
	requestTimeout = 60 * time.Second
	maxRedirects   = 20
	maxBodyBytes   = 10 << 20
	userAgent      = "Mozilla/5.0 (compatible; Gauntlet)"
)

// Page is the final response to a visit, after any redirects.
type Page struct {
	// URL is where the visit ended.
	URL    string
	Status int
	Header http.Header
	// SetCookies holds the Set-Cookie lines of every response on the way.
	SetCookies []string
}

// IsHTML reports whether a browser would show the page as a document.
func (p Page) IsHTML() bool {
	kind, _, _ := mime.ParseMediaType(p.Header.Get("Content-Type"))
	return kind == "text/html" || kind == "application/xhtml+xml"
}

// Transport reaches the app without signing in.
func (s *Site) Transport() http.RoundTripper { return s.transport }

// Client returns a new signed-in visitor, with a cookie jar of its own.
func (s *Site) Client() *http.Client {
	jar, _ := cookiejar.New(nil) // It has no way to fail.
	return &http.Client{
		Transport: signedIn{s},
		Jar:       originJar{s.base, jar},
		Timeout:   requestTimeout,
		CheckRedirect: func(_ *http.Request, via []*http.Request) error {
			if len(via) > maxRedirects {
				return fmt.Errorf("it redirects more than %d times", maxRedirects)
			}
			return nil
		},
	}
}

// originJar keeps the app's session from the other ports of its host.
type originJar struct {
	origin *url.URL
	http.CookieJar
}

func (j originJar) Cookies(address *url.URL) []*http.Cookie {
	if address.Hostname() == j.origin.Hostname() && isLoopbackHost(address.Hostname()) && !sameOrigin(address, j.origin) {
		return nil
	}
	return j.CookieJar.Cookies(address)
}

// Visit asks for a page as a browser would, with any extra request headers,
// and does not wait for its body. Pass the page to CheckArrival before judging
// it.
func (s *Site) Visit(ctx context.Context, address string, extra http.Header) (Page, error) {
	return s.get(ctx, address, extra, func(Page, io.Reader) error { return nil })
}

func (s *Site) get(ctx context.Context, address string, extra http.Header, read func(Page, io.Reader) error) (Page, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return Page{}, err
	}
	request.Header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	request.Header.Set("User-Agent", userAgent)
	maps.Copy(request.Header, extra)
	response, err := s.Client().Do(request)
	if err != nil {
		if crash := s.Crash(); crash != nil {
			return Page{}, fmt.Errorf("%s could not be fetched, because %w", address, crash)
		}
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		return Page{}, fmt.Errorf("%s could not be fetched (%w): check that the server is running at that address", address, err)
	}
	defer func() { _ = response.Body.Close() }()

	page := Page{URL: response.Request.URL.String(), Status: response.StatusCode, Header: response.Header}
	for hop := response; hop != nil; hop = hop.Request.Response {
		page.SetCookies = append(page.SetCookies, hop.Header.Values("Set-Cookie")...)
	}
	return page, read(page, io.LimitReader(response.Body, maxBodyBytes))
}
