package site

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

type credentials struct {
	headers http.Header
	cookies []*http.Cookie
}

func readCredentials(signIn contract.SignIn, getenv func(string) string) (credentials, error) {
	headers, err := expandHeaders("web.sign_in.headers", signIn.Headers, getenv)
	if err != nil {
		return credentials{}, err
	}
	found := credentials{headers: headers}
	for _, name := range slices.Sorted(maps.Keys(signIn.Cookies)) {
		value, err := expand("web.sign_in.cookies."+name, signIn.Cookies[name], getenv)
		if err != nil {
			return credentials{}, err
		}
		found.cookies = append(found.cookies, &http.Cookie{Name: name, Value: value})
	}
	return found, nil
}

// UserHeaders returns the request headers of a user named under web.users.
// An error does not repeat an unknown name, which may come from a withheld plan.
func (s *Site) UserHeaders(name string) (http.Header, error) {
	templates, known := s.users[name]
	if !known {
		return nil, fmt.Errorf("a user is not among those of web.users %v: add it there, like `alice: {Authorization: $ALICE}`", slices.Sorted(maps.Keys(s.users)))
	}
	return expandHeaders("web.users."+name, templates, s.getenv)
}

func expandHeaders(setting string, templates map[string]string, getenv func(string) string) (http.Header, error) {
	headers := http.Header{}
	for _, name := range slices.Sorted(maps.Keys(templates)) {
		value, err := expand(setting+"."+name, templates[name], getenv)
		if err != nil {
			return nil, err
		}
		headers.Set(name, value)
	}
	return headers, nil
}

// expand fills in environment variables. Its errors never hold a value.
func expand(setting, template string, getenv func(string) string) (string, error) {
	var missing []string
	value := os.Expand(template, func(name string) string {
		if name == "$" {
			return name
		}
		found := strings.TrimSpace(getenv(name))
		if found == "" {
			missing = append(missing, "$"+name)
		}
		return found
	})
	if len(missing) > 0 {
		return "", fmt.Errorf("%s needs %s, which is empty or is one of the gate's own credentials: set it in the environment (on GitHub, under the step's env)",
			setting, strings.Join(missing, " and "))
	}
	if !httpguts.ValidHeaderFieldValue(value) {
		return "", fmt.Errorf("%s holds a line break or a control character: set it to one line", setting)
	}
	return value, nil
}

// signedIn adds the credentials to each request for the app's origin. It works
// below the client, so that no redirect can carry them elsewhere.
type signedIn struct{ site *Site }

func (t signedIn) RoundTrip(request *http.Request) (*http.Response, error) {
	if t.site.SignsIn() && sameOrigin(request.URL, t.site.base) {
		request = request.Clone(request.Context())
		maps.Copy(request.Header, t.site.signIn.headers)
		for _, cookie := range t.site.signIn.cookies {
			// A cookie that the app has renewed replaces the configured one.
			if _, err := request.Cookie(cookie.Name); err != nil {
				pairs := append(request.Header.Values("Cookie"), cookie.Name+"="+cookie.Value)
				request.Header.Set("Cookie", strings.Join(pairs, "; "))
			}
		}
	}
	return t.site.transport.RoundTrip(request)
}
