// Package site is the app under test: it starts or finds the server, lists its
// pages, and makes requests to it as a signed-in visitor.
package site

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// Site is a running app and the pages to examine. It is safe for concurrent
// use.
type Site struct {
	base  *url.URL
	pages []string
	notes []string
	// adHoc marks pages named on the command line, which may be of any origin.
	adHoc     bool
	signIn    credentials
	loginPage string
	users     map[string]map[string]string
	getenv    func(string) string
	// static is nil unless Gauntlet serves the app from a folder.
	static    *folder
	transport *transport
	// process is nil unless web.start serves the app.
	process *shell.Process
	logFile string
	// frozenTail stands in for the end of the log once that is withheld.
	frozenTail string
	stop       func()
}

// FromURLs makes a site of pages that are already being served.
func FromURLs(urls []string) (*Site, error) {
	if len(urls) == 0 {
		return nil, errors.New("no URL was given")
	}
	var s *Site
	for _, address := range urls {
		parsed, err := parseAddress(address)
		if err != nil {
			return nil, err
		}
		if s == nil {
			s = newSite(parsed)
		}
		s.addPage(parsed.String())
	}
	s.adHoc = true
	return s, nil
}

func newSite(base *url.URL) *Site {
	return &Site{base: base, transport: newTransport(), stop: func() {}}
}

func parseAddress(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return nil, fmt.Errorf("%q is not an http or https address: write it like http://127.0.0.1:4173/", address)
	}
	if parsed.User != nil {
		return nil, fmt.Errorf("%s holds a user name or password, which reports would show: use web.sign_in in a contract", parsed.Redacted())
	}
	return parsed, nil
}

func (s *Site) addPage(address string) {
	if !slices.Contains(s.pages, address) {
		s.pages = append(s.pages, address)
	}
}

// Pages lists the URLs to examine. There is at least one.
func (s *Site) Pages() []string { return slices.Clone(s.pages) }

// Notes says what a reader should know of how the app was reached, such as the
// pages that were left out.
func (s *Site) Notes() []string {
	notes := slices.Clone(s.notes)
	if s.hasEnded() && s.Crash() == nil {
		notes = append(notes, "web.start returned and left the server in the background, where a crash goes unseen and a container outlives this run. "+
			"Keep it in the foreground, as `nginx -g 'daemon off;'` does.")
	}
	return notes
}

// Origin is the app's scheme, host and port, with no final slash.
func (s *Site) Origin() string { return s.base.Scheme + "://" + s.base.Host }

// Owns reports whether a URL is of the app's origin.
func (s *Site) Owns(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && sameOrigin(parsed, s.base)
}

// SignInHeaders returns the headers to add to a request for a URL: none unless
// it is of the app's origin. Ask again for each redirect.
func (s *Site) SignInHeaders(address string) http.Header {
	if !s.Owns(address) {
		return nil
	}
	return s.signIn.headers.Clone()
}

// SignInCookies returns the cookies to set for Origin. A browser shares cookies
// between the ports of a host, so it must keep them from the other ports.
func (s *Site) SignInCookies() []*http.Cookie { return slices.Clone(s.signIn.cookies) }

// SignsIn reports whether there are any sign-in headers or cookies.
func (s *Site) SignsIn() bool { return len(s.signIn.headers)+len(s.signIn.cookies) > 0 }

// Stop ends whatever was started to serve the app. It may be called twice.
func (s *Site) Stop() {
	s.transport.closeIdleConnections()
	s.stop()
}

// IsLoopback reports whether a URL names this machine. Only there is a
// self-signed certificate accepted.
func IsLoopback(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && isLoopbackHost(parsed.Hostname())
}

func isLoopbackHost(host string) bool {
	host = strings.ToLower(host)
	ip := net.ParseIP(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(hostPort(a), hostPort(b))
}

func hostPort(address *url.URL) string {
	port := address.Port()
	switch {
	case port != "":
	case address.Scheme == "https":
		port = "443"
	default:
		port = "80"
	}
	return net.JoinHostPort(address.Hostname(), port)
}
