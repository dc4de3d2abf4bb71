package browser

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// Access is what a tab needs to reach one origin. Its headers and cookies go
// to no other scheme, host or port.
type Access struct {
	// Origin has no final slash.
	Origin  string
	Headers http.Header
	Cookies []*http.Cookie
	// SelfSigned accepts certificates that no authority vouches for.
	SelfSigned bool
}

func (s *session) signIn() error {
	access := s.options.Access
	if len(access.Headers) > 0 {
		// Headers set for the whole tab would go to every origin, so each request
		// is paused instead. Each hop of a redirect is paused on its own.
		if err := send(s.ctx, s, fetch.Enable, fetch.EnableParams{}); err != nil {
			return err
		}
	}
	if len(access.Cookies) == 0 {
		return nil
	}
	origin, err := url.Parse(access.Origin)
	if err != nil {
		return err
	}
	scheme, port := network.CookieSourceSchemeNonSecure, int64(80)
	if origin.Scheme == "https" {
		scheme, port = network.CookieSourceSchemeSecure, 443
	}
	if given, err := strconv.ParseInt(origin.Port(), 10, 64); err == nil {
		port = given
	}
	for _, cookie := range access.Cookies {
		prefixed := strings.HasPrefix(cookie.Name, "__Host-") || strings.HasPrefix(cookie.Name, "__Secure-")
		params := network.SetCookieParams{Name: cookie.Name, Value: cookie.Value, URL: access.Origin, Path: "/", SourceScheme: scheme, SourcePort: port}
		if prefixed || origin.Scheme == "https" {
			params.Secure = new(true)
		}
		if send(s.ctx, s, network.SetCookie, params) != nil {
			return fmt.Errorf("it refused the cookie %s of web.sign_in.cookies", cookie.Name)
		}
	}
	return s.checkCookiesAreBound(*origin)
}

// checkCookiesAreBound makes sure that this browser keeps cookies from the
// host's other ports, which an old one does not.
func (s *session) checkCookiesAreBound(other url.URL) error {
	port := "65535"
	if other.Port() == port {
		port = "65534"
	}
	other.Host = net.JoinHostPort(other.Hostname(), port)
	shared, err := cdp.Call(s.ctx, s.target, network.GetCookies, network.GetCookiesParams{URLs: []string{other.String()}})
	if err == nil && len(shared.Cookies) > 0 {
		return errors.New("it would send web.sign_in.cookies to other ports, so it needs an upgrade")
	}
	return err
}

// resume lets a paused request go on, with the headers if it is for the origin.
func (a Access) resume(paused *fetch.EventRequestPaused) fetch.ContinueRequestParams {
	params := fetch.ContinueRequestParams{RequestID: paused.RequestID}
	if originOf(paused.Request.URL) != originOf(a.Origin) {
		return params
	}
	for name, value := range paused.Request.Headers {
		if a.Headers.Get(name) == "" {
			params.Headers = append(params.Headers, &fetch.HeaderEntry{Name: name, Value: fmt.Sprint(value)})
		}
	}
	for name, values := range a.Headers {
		params.Headers = append(params.Headers, &fetch.HeaderEntry{Name: name, Value: strings.Join(values, ", ")})
	}
	return params
}

// originOf spells an origin as the browser does: lower case, no default port.
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	host := strings.ToLower(parsed.Host)
	if slices.Contains([]string{"http:80", "https:443"}, parsed.Scheme+":"+parsed.Port()) {
		host = strings.TrimSuffix(host, ":"+parsed.Port())
	}
	return parsed.Scheme + "://" + host
}
