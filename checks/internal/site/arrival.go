package site

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const (
	loginWord = `((wp-)?(log|sign)[-_]?(in|on)|sessions?/new)(\.\w+)?`
	// gatewayWord may also be a topic, as in /docs/auth/intro.
	gatewayWord = `(sso|saml2?|oauth2?|authorize|authenticate|auth)`
)

var (
	loginPage = regexp.MustCompile(`(?i)/(` + loginWord + `|` + gatewayWord + `)/?$`)
	loginArea = regexp.MustCompile(`(?i)/` + loginWord + `/|^/` + gatewayWord + `/`)
	loginHost = regexp.MustCompile(`(?i)^(login|signin|sso|auth|accounts)\.`)
)

// CheckArrival says why the response to a request for one URL, which ended at
// another with a status, cannot be judged as that page. It returns nil if it
// can. The error gives the cause and the cure.
func (s *Site) CheckArrival(requested, final string, status int) error {
	from, err := url.Parse(requested)
	if err != nil {
		return err
	}
	to, err := url.Parse(final)
	if err != nil {
		return err
	}
	// The query of a login URL may hold a token.
	shown := (&url.URL{Scheme: to.Scheme, Host: to.Host, Path: to.Path}).String()
	switch {
	case s.divertsToLogin(from, to):
		return fmt.Errorf("%s redirects to a login page (%s), which was not judged in its place: %s", requested, shown, s.signInCure())
	case !s.adHoc && bareHost(to) != bareHost(from):
		return fmt.Errorf("%s redirects to another site (%s), which was not judged in its place: list the app's own pages in web.paths", requested, shown)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Errorf("%s answered %d %s: %s", requested, status, http.StatusText(status), s.signInCure()+s.apiCure(from))
	case status == http.StatusNotFound && s.static != nil && s.static.fallback == "":
		return fmt.Errorf("%s answered 404 Not Found: name a page that exists or, if it is a route of a single-page app, set web.spa to true", requested)
	case status < 200 || status >= 300 && status != http.StatusNotModified:
		return fmt.Errorf("%s answered %d %s: mend the page, or name one that exists%s", requested, status, http.StatusText(status), s.apiCure(from))
	}
	return nil
}

// isLogin reports whether a URL is that of a login page itself.
func (s *Site) isLogin(address *url.URL) bool {
	route, _, _ := strings.Cut(address.Fragment, "?")
	return loginPage.MatchString(address.Path) || loginPage.MatchString(route) ||
		s.loginPage != "" && strings.Trim(address.Path, "/") == strings.Trim(s.loginPage, "/")
}

func (s *Site) divertsToLogin(from, to *url.URL) bool {
	return !s.isLogin(from) && (s.isLogin(to) || asksToReturn(from, to) ||
		loginArea.MatchString(to.Path) && !loginArea.MatchString(from.Path) ||
		loginHost.MatchString(to.Host) && to.Hostname() != from.Hostname())
}

// asksToReturn spots a gateway under any name by its ?next=/the/page.
func asksToReturn(from, to *url.URL) bool {
	if from.Path == to.Path || strings.Trim(from.Path, "/") == "" {
		return false
	}
	for name, values := range to.Query() {
		if !from.Query().Has(name) && slices.ContainsFunc(values, func(value string) bool {
			back, err := url.Parse(value)
			return err == nil && back.Path == from.Path
		}) {
			return true
		}
	}
	return false
}

func bareHost(address *url.URL) string {
	if isLoopbackHost(address.Hostname()) {
		return "localhost"
	}
	return strings.TrimPrefix(strings.ToLower(address.Hostname()), "www.")
}

func (s *Site) signInCure() string {
	if s.SignsIn() {
		return "the app did not accept web.sign_in, so check that its values are current"
	}
	return "set web.sign_in.headers or web.sign_in.cookies in the contract, or name a page that needs no login"
}

// apiCure is for a root that is no page, which is what an API's is.
func (s *Site) apiCure(page *url.URL) string {
	if s.adHoc || s.static != nil || strings.Trim(page.Path, "/") != "" {
		return ""
	}
	return "; if the app has no pages, set web.api_only to true"
}
