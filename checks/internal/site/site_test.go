package site

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

func start(t *testing.T, config Config) *Site {
	t.Helper()
	s, err := Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Stop)
	return s
}

func listen(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error = %v, want it to hold %q", err, part)
		}
	}
}

func TestFromURLsRefusesWhatIsNotAWebAddress(t *testing.T) {
	for _, address := range []string{"localhost:3000", "file:///tmp/index.html", "http://", ""} {
		_, err := FromURLs([]string{address})
		wantError(t, err, "not an http or https address")
	}
	_, err := FromURLs([]string{"http://ann:" + "hunter2@127.0.0.1/"})
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("error = %v, want a refusal without the password", err)
	}
}

func TestSignInReachesOnlyTheAppsOrigin(t *testing.T) {
	describe := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Seen", fmt.Sprintf("%s|%s", r.Header.Get("X-Key"), r.Header.Get("Cookie")))
	}
	other := listen(t, describe)
	app := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "renewed"})
			http.Redirect(w, r, other, http.StatusFound)
			return
		}
		describe(w, r)
	})
	masker := &redact.Masker{}
	s := start(t, Config{
		Web: contract.Web{URL: app, SignIn: contract.SignIn{
			Headers: map[string]string{"X-Key": "$ANN"}, Cookies: map[string]string{"session": "${VISIT}"},
		}},
		Runner: shell.Runner{Env: []string{"ANN=Bearer ann-value", "VISIT=visit-value"}, Masker: masker},
	})
	for path, want := range map[string]string{"/": "Bearer ann-value|session=visit-value", "/away": "|"} {
		page, err := s.Visit(t.Context(), app+path, nil)
		if got := page.Header.Get("Seen"); err != nil || got != want {
			t.Errorf("%s: the server saw %q (%v), want %q", path, got, err, want)
		}
	}
	if got := s.SignInHeaders(other); len(got) > 0 {
		t.Errorf("headers for another origin = %v", got)
	}
	if got := masker.Mask("ann-value visit-value"); got != "*** ***" {
		t.Errorf("masked = %q", got)
	}
}

func TestSignInCannotReadTheGatesOwnToken(t *testing.T) {
	_, err := Start(t.Context(), Config{
		Web:    contract.Web{Static: ".", SignIn: contract.SignIn{Headers: map[string]string{"X-Key": "$GITHUB_TOKEN"}}},
		Runner: shell.Runner{Env: []string{"GITHUB_TOKEN=made-up-value"}},
	})
	wantError(t, err, "web.sign_in.headers.X-Key needs $GITHUB_TOKEN")
}

func TestLoopbackStandsBehindAnHTTPSProxy(t *testing.T) {
	app := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			http.Redirect(w, r, r.Header.Get("X-Forwarded-Proto")+"://"+r.Host+"/en", http.StatusFound)
		}
		w.Header().Set("Proto", r.Header.Get("X-Forwarded-Proto"))
	})
	page, err := start(t, Config{Web: contract.Web{URL: app}}).Visit(t.Context(), app, nil)
	if err != nil || page.URL != app+"/en" || page.Header.Get("Proto") != "https" {
		t.Errorf("page = %+v, %v", page, err)
	}
}

func TestSelfSignedCertificateOnLoopback(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	page, err := start(t, Config{Web: contract.Web{URL: server.URL}}).Visit(t.Context(), server.URL, nil)
	if err != nil || page.Status != http.StatusOK {
		t.Errorf("page = %+v, %v", page, err)
	}
	for address, want := range map[string]bool{
		"https://localhost": true, "https://[::1]:8443": true, "https://app.localhost": true,
		"https://localhost.example.com": false, "https://127.0.0.1.example.com": false,
	} {
		if IsLoopback(address) != want {
			t.Errorf("IsLoopback(%s) = %t", address, !want)
		}
	}
}

func TestCheckArrival(t *testing.T) {
	const app = "http://app.example"
	base, _ := parseAddress(app)
	s := newSite(base)
	s.loginPage = "/door"
	for _, c := range []struct {
		from, to string
		status   int
		want     string
	}{
		{"/a", app + "/a", 200, ""},
		{"/", app + "/en/", 200, ""},
		{"/a", "https://www.app.example/a", 200, ""},
		{"/login", app + "/login", 200, ""},
		{"/login", app + "/accounts/login/", 200, ""},
		{"/a", app + "/authors/ann", 200, ""},
		{"/a", app + "/blog/sign-in-forms", 200, ""},
		{"/a", app + "/users/sign_in", 200, "login page"},
		{"/a", app + "/#/login", 200, "login page"},
		{"/docs", app + "/docs/auth/intro", 200, ""},
		{"/auth/profile", app + "/auth/profile/", 200, ""},
		{"/auth/profile", app + "/auth/login", 200, "login page"},
		{"/a", app + "/u/login/identifier", 200, "login page"},
		{"/a", app + "/door", 200, "login page"},
		{"/a", app + "/anmelden?weiter=%2Fa", 200, "login page"},
		{"/a", "https://login.idp.example/?state=x", 200, "login page (https://login.idp.example/)"},
		{"/a", "https://other.example/a", 200, "another site"},
		{"/a", app + "/a", 401, "web.sign_in"},
		{"/", app + "/", 401, "web.api_only"},
		{"/", app + "/", 404, "web.api_only"},
		{"/a", app + "/a", 404, "404 Not Found"},
		{"/a", app + "/a", 302, "302 Found"},
		{"/a", app + "/a", 500, "500"},
	} {
		err := s.CheckArrival(app+c.from, c.to, c.status)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s to %s, %d: %v; want %q", c.from, c.to, c.status, err, c.want)
		}
	}
}
