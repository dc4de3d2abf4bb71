package headers

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// flawless follows every remedy, so it also shows that the remedies work.
func flawless() http.Header {
	header := http.Header{"Content-Type": {"text/html"}}
	for _, required := range requirements {
		header.Set(required.name, required.value)
	}
	for _, wanted := range recommendations {
		_, value, _ := strings.Cut(strings.Split(wanted.rule.Cure, "`")[1], ": ")
		header.Set(wanted.name, value)
	}
	return header
}

func check(t *testing.T, web contract.Web, handler http.HandlerFunc) gate.Result {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		maps.Copy(w.Header(), flawless())
		handler(w, r)
	}))
	defer server.Close()
	web.URL = server.URL
	app, err := site.Start(t.Context(), site.Config{Web: web})
	if err != nil {
		t.Fatal(err)
	}
	defer app.Stop()
	return Check(t.Context(), app, web)
}

func ruleIDs(result gate.Result) string {
	var ids []string
	for _, finding := range result.Findings {
		ids = append(ids, finding.Rule)
	}
	return strings.Join(ids, " ")
}

func TestAdvisories(t *testing.T) {
	for line, want := range map[string]string{
		"X-Unrelated: 1": "",
		csp + ": default-src 'self' 'unsafe-eval'; base-uri 'none'":      "csp-unsafe-eval",
		csp + ": default-src 'self' 'wasm-unsafe-eval'; base-uri 'none'": "",
		csp + ": script-src 'self'":                                      "csp-incomplete",
		sts + ": max-age=31536000":                                       "hsts-subdomains",
		"Cross-Origin-Opener-Policy: unsafe-none":                        "cross-origin-opener-policy",
		`Cross-Origin-Opener-Policy: same-origin; report-to="r"`:         "",
		"Cross-Origin-Embedder-Policy: ":                                 "cross-origin-embedder-policy",
		"Cross-Origin-Resource-Policy: cross-origin":                     "cross-origin-resource-policy",
		"Permissions-Policy: camera 'none'":                              "permissions-policy",
		`Permissions-Policy: camera=(self "https://a.example"),usb=()`:   "",
		"X-Permitted-Cross-Domain-Policies: all":                         "permitted-cross-domain-policies",
		"X-DNS-Prefetch-Control: on":                                     "dns-prefetch-control",
		"Server: nginx/1.22.1":                                           "header-disclosure",
		"Server: nginx":                                                  "",
		"X-Powered-By: Express":                                          "header-disclosure",
		"X-XSS-Protection: 1; mode=block":                                "header-obsolete",
		"X-XSS-Protection: 0":                                            "",
		`Set-Cookie: id={"a":"private"}; Secure; HttpOnly`:               "cookie-flags",
		"Set-Cookie: id=private; secure; httponly; samesite=strict":      "",
		"Set-Cookie: XSRF-TOKEN=private; Secure; SameSite=Lax":           "",
		"Set-Cookie: id=; Max-Age=0":                                     "",
		"Set-Cookie: id=; Expires=Thu, 01 Jan 1970 00:00:00 GMT":         "",
	} {
		name, value, _ := strings.Cut(line, ": ")
		result := check(t, contract.Web{}, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set(name, value) })
		if got := ruleIDs(result); got != want || len(blocked(result)) > 0 || strings.Contains(fmt.Sprint(result), "private") {
			t.Errorf("%s: findings = %+v, want %q", line, result.Findings, want)
		}
	}
}

func TestPersonalPages(t *testing.T) {
	web := contract.Web{Paths: []string{"/logout"}, SignIn: contract.SignIn{Headers: map[string]string{"X-User": "ann"}}}
	if got := ruleIDs(check(t, web, func(http.ResponseWriter, *http.Request) {})); got != "cache-control clear-site-data" {
		t.Errorf("findings = %s", got)
	}
	if got := ruleIDs(check(t, web, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=0, private")
		w.Header().Set("Clear-Site-Data", `"*"`)
	})); got != "" {
		t.Errorf("findings = %s", got)
	}
}

func TestReflectedOrigin(t *testing.T) {
	for _, c := range []struct{ allowed, credentials, want string }{
		{"", "true", "cors-reflected-origin"}, {"null", "true", "cors-reflected-origin"},
		{"", "false", ""}, {"*", "true", ""}, {"https://app.example", "true", ""},
	} {
		result := check(t, contract.Web{}, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Access-Control-Allow-Origin", c.allowed)
			if c.allowed == "" {
				w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
			}
			w.Header().Set("Access-Control-Allow-Credentials", c.credentials)
		})
		if got := ruleIDs(result); got != c.want {
			t.Errorf("%+v: findings = %q", c, got)
		}
	}
}

func TestOneCauseOnFiftyPagesIsOneFinding(t *testing.T) {
	var web contract.Web
	for i := range 50 {
		web.Paths = append(web.Paths, fmt.Sprint("/", i))
	}
	result := check(t, web, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(csp, "default-src https: 'nonce-"+r.URL.Path+"'; base-uri 'none'")
	})
	if len(result.Findings) != 1 || !strings.HasSuffix(result.Findings[0].Message, "(on 50 pages)") || len(result.Headers) != 250 {
		t.Errorf("%d outcomes, findings = %+v", len(result.Headers), result.Findings)
	}
}

func TestExemptionsAreShown(t *testing.T) {
	web := contract.Web{Headers: contract.HeaderAudit{Exempt: []string{sts}, AllowSameOrigin: true}}
	result := check(t, web, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Del(sts)
		w.Header().Set(csp, "default-src 'self'; base-uri 'none'")
		w.Header().Set(framing, "SAMEORIGIN")
	})
	var got []string
	for _, outcome := range result.Headers[1:3] {
		got = append(got, fmt.Sprint(outcome.Status, ": ", outcome.Note))
	}
	want := []string{"not_applicable: exempt by web.headers.exempt", "pass: same-origin framing is allowed by web.headers.allow_sameorigin"}
	if diff := cmp.Diff(want, got); diff != "" || len(result.Findings) > 0 || len(result.Notes) != 2 {
		t.Errorf("%s%+v", diff, result)
	}
}

func TestOnlyTheFinalPageIsJudged(t *testing.T) {
	for path, want := range map[string]gate.Status{
		"/moved": gate.StatusPass, "/private": gate.StatusNotJudged, "/lost": gate.StatusNotJudged, "/loop": gate.StatusNotJudged,
	} {
		result := check(t, contract.Web{Paths: []string{path}}, func(w http.ResponseWriter, r *http.Request) {
			if next, moved := map[string]string{"/moved": "/new", "/private": "/login", "/loop": "/loop"}[r.URL.Path]; moved {
				clear(w.Header())
				http.Redirect(w, r, next, http.StatusFound)
			} else if r.URL.Path == "/lost" {
				w.WriteHeader(http.StatusNotFound)
			}
		})
		if result.Status != want || len(result.Findings) > 0 {
			t.Errorf("%s: %+v", path, result)
		}
	}
}

func TestStaticSiteWithoutAHeadersFile(t *testing.T) {
	for _, c := range []struct {
		baseFile  string
		calledFor bool
		want      gate.Status
	}{
		{"web/index.html", false, gate.StatusNotApplicable},
		{"web/index.html", true, gate.StatusNotJudged},
		{"web/dist/_headers", false, gate.StatusFail},
		{"web/public/_headers", true, gate.StatusFail},
		{"docs/_headers", false, gate.StatusNotApplicable},
	} {
		change := gittest.Change(t, gittest.Files{c.baseFile: "/*\n"}, gittest.Files{"README.md": ""})
		result := WithoutFile(change.Standing, ".", contract.Web{Static: "web/dist"}, c.calledFor)
		if _, decided := gate.Decide([]gate.Result{result}, gate.Policy{Rules: Rules()}); decided[0].Status != c.want {
			t.Errorf("%+v: %+v", c, decided[0])
		}
	}
}
