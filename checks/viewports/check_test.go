package viewports

import (
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

const widePage = `<p>Text</p><div id="wide" style="width:600px">Wide</div>`

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q lacks %q", got, part)
		}
	}
}

func readPicture(t *testing.T, outDir, name string) *image.RGBA {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(outDir, name))
	if err != nil {
		t.Fatal(err)
	}
	picture, err := decodePNG(data)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestScreenshotOutlinesTheCulprit(t *testing.T) {
	const box = `<div style="height:3000px"></div><div id="wide" style="width:600px;height:100px;background:#00f"></div><div style="height:3000px"></div>`
	origin := serve(t, pageHandler(map[string]string{"ltr": box, "rtl": `<style>html{direction:rtl}</style>` + box}))
	out := t.TempDir()
	result := Check(t.Context(), siteOf(t, origin, "ltr", "rtl"), contract.Web{}, out)
	for _, outcome := range result.Viewports {
		if outcome.Viewport != 375 {
			if outcome.Status != gate.StatusPass || outcome.Screenshot != "" {
				t.Errorf("got %+v, want a pass with no screenshot", outcome)
			}
			continue
		}
		if outcome.Status != gate.StatusFail || outcome.OverflowPx != 225 || outcome.Selector != "#wide" {
			t.Fatalf("got %+v", outcome)
		}
		picture := readPicture(t, out, outcome.Screenshot)
		const middle = 667/4 + 50
		if picture.Rect.Dx() != 600 || picture.RGBAAt(1, middle) != changedInk || picture.RGBAAt(598, middle) != changedInk ||
			picture.RGBAAt(300, middle).B != 255 || picture.RGBAAt(300, middle).R != 0 {
			t.Errorf("%s does not show the whole box, outlined", outcome.URL)
		}
	}
}

func TestOneCauseOnManyPagesIsOneFindingForEachWidth(t *testing.T) {
	origin := serve(t, pageHandler(map[string]string{"a": widePage, "b": widePage, "c": widePage}))
	result := Check(t.Context(), siteOf(t, origin, "a", "b", "c"), contract.Web{Widths: []int{320, 375}}, "")
	if got := sketch(result); got != "overflow 320,375 #wide" {
		t.Fatalf("got %q", got)
	}
	wantText(t, result.Findings[1].Message, "At 375px, #wide makes /a scroll sideways by 225px", "The same on 2 more pages")
	wantText(t, result.Findings[1].Detail, "/b, /c")
	wantText(t, result.Summary, "3 pages at 320, 375, 768 and 1280px")
	if len(result.Viewports) != 12 {
		t.Errorf("got %d outcomes, want 12", len(result.Viewports))
	}
}

func TestMissingTagBlocksOnlyWhenItHidesOverflow(t *testing.T) {
	origin := serve(t, pageHandler(map[string]string{"bare": `<!doctype html><body style="margin:0">` + widePage}))
	result := Check(t.Context(), siteOf(t, origin, "bare"), contract.Web{}, "")
	if sketch(result) != "no-viewport-meta 375,768" || !result.Findings[0].Blocking || result.Findings[1].Blocking {
		t.Fatalf("got %+v", result)
	}
	wantText(t, result.Findings[0].Message, "hides 225px")
}

func TestWhatIsNotThePageIsNeverAPass(t *testing.T) {
	mux := pageHandler(map[string]string{
		"login":         "<p>Sign in</p>",
		"script-guard":  `<p>Wait</p><script>setTimeout(() => location = '/login', 200)</script>`,
		"router-guard":  `<p>Wait</p><script>fetch('/ping').then(() => history.replaceState(null, '', '/login'))</script>`,
		"leads-nowhere": `<p>Wait</p><script>location = '/absent'</script>`,
	})
	mux.Handle("/server-guard", http.RedirectHandler("/login", http.StatusFound))
	mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	mux.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	mux.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	mux.HandleFunc("/hangs-up", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	reasons := map[string]string{
		"absent": "answered 404", "broken": "answered 500", "leads-nowhere": "answered 404", "empty": "not a download",
		"server-guard": "login page", "script-guard": "login page", "router-guard": "login page",
		"loop": "redirect loop", "hangs-up": "check that the app is running",
	}
	var names []string
	for name := range reasons {
		names = append(names, name)
	}
	for name, result := range judgeEach(t, siteOf(t, serve(t, mux), names...)) {
		wantText(t, result.Reason, "/"+name, reasons[name])
		if result.Status != gate.StatusNotJudged || result.Viewports[0].Status != gate.StatusNotJudged || strings.Contains(result.Reason, "\n") {
			t.Errorf("%s: got %+v, want not judged for one reason", name, result)
		}
	}
}

func TestUnusualPagesAreStillJudged(t *testing.T) {
	mux := pageHandler(map[string]string{
		"router":   `<p>Home</p><script>location.hash === '#/wide' && wide('wide')</script>`,
		"unstyled": `<link rel="stylesheet" href="/absent.css?key=secret"><p>Text</p>`,
	})
	mux.HandleFunc("/sandboxed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "sandbox")
		fmt.Fprint(w, pageHead+`<script></script><p style="height:2000px">Text</p><img id="late" loading="lazy" src="/picture.svg">`)
	})
	origin := serve(t, mux)
	result := Check(t.Context(), siteOf(t, origin, "router#/", "router#/wide", "ping", "unstyled", "sandboxed"), contract.Web{}, "")
	if got := sketch(result); got != "overflow 375 #wide\noverflow 375,768 #late" {
		t.Errorf("got %q", got)
	}
	notes := strings.Join(result.Notes, "\n")
	wantText(t, notes, "Not HTML, so not examined: /ping", "/absent.css")
	if strings.Contains(notes, "secret") {
		t.Errorf("%q shows a query", notes)
	}
}

func TestWaitsForTheSelector(t *testing.T) {
	origin := serve(t, pageHandler(map[string]string{"late": `<p>Text</p><script>setTimeout(() => wide('chart'), 7000)</script>`}))
	app := siteOf(t, origin, "late")
	if got := sketch(Check(t.Context(), app, contract.Web{WaitFor: "#chart"}, "")); got != "overflow 375 #chart" {
		t.Errorf("got %q", got)
	}
	wantText(t, sketch(Check(t.Context(), app, contract.Web{WaitFor: `"]) ::`}, "")), "is not a CSS selector")
}

func TestAPageThatNeverGetsReadyIsNotJudged(t *testing.T) {
	origin := serve(t, pageHandler(map[string]string{"blank": `<div id="root"></div><script src="/absent.js"></script>`}))
	chromium := startBrowser(t)
	for waitFor, want := range map[string]string{"": "stayed blank", "#chart": "web.wait_for (#chart)"} {
		v := newVisitor(chromium, siteOf(t, origin, "blank"), contract.Web{WaitFor: waitFor}, phone)
		v.patience = 0
		wantText(t, sketch(judge([]observation{v.observe(t.Context(), origin+"/blank", "")})), want, "/absent.js answered 404")
		v.close()
	}
}

func TestNoBrowserIsNotJudged(t *testing.T) {
	result := Check(t.Context(), siteOf(t, "http://127.0.0.1:1", ""), contract.Web{Browser: "no-such-browser"}, "")
	if result.Status != gate.StatusNotJudged {
		t.Errorf("got %+v", result)
	}
	wantText(t, result.Reason, "web.browser", "no-such-browser")
}

func TestSelfSignedAndProxiedAppsOnLoopback(t *testing.T) {
	pages := pageHandler(map[string]string{"wide": widePage})
	secure := httptest.NewTLSServer(pages)
	defer secure.Close()
	proxied := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Forwarded-Proto") != "https" {
			http.Redirect(w, r, "https://"+r.Host+r.URL.Path, http.StatusMovedPermanently)
			return
		}
		pages.ServeHTTP(w, r)
	}))
	for _, origin := range []string{secure.URL, proxied} {
		if got := sketch(Check(t.Context(), siteOf(t, origin, "wide"), contract.Web{}, "")); got != "overflow 375 #wide" {
			t.Errorf("%s: got %q", origin, got)
		}
	}
}

func TestSignInStaysWithItsOrigin(t *testing.T) {
	const secret = "open-sesame"
	var received sync.Map
	other := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { received.Store(r.URL.Path, fmt.Sprint(r.Header)) }))
	pages := pageHandler(map[string]string{"account": fmt.Sprintf(`<p>Text</p><img src="%[1]s/image"><img src="/away"><iframe src="%[1]s/frame"></iframe>
<script>fetch('%[1]s/fetch', {credentials: 'include', mode: 'no-cors'}); new WebSocket('%[1]s/socket'.replace('http', 'ws'));
document.cookie.includes('session') && fetch('/ping').then(r => r.ok && wide('balance'))</script>`, other)})
	pages.Handle("/away", http.RedirectHandler(other+"/redirected", http.StatusFound))
	origin := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("session"); err != nil || cookie.Value != secret || r.Header.Get("X-Key") != secret {
			http.Error(w, "who?", http.StatusUnauthorized)
			return
		}
		pages.ServeHTTP(w, r)
	}))
	web := contract.Web{URL: origin, Paths: []string{"/account"}, SignIn: contract.SignIn{
		Headers: map[string]string{"X-Key": "$KEY"}, Cookies: map[string]string{"session": "$KEY"},
	}}
	app, err := site.Start(t.Context(), site.Config{Web: web, Runner: shell.Runner{Env: []string{"KEY=" + secret}}})
	if err != nil {
		t.Fatal(err)
	}
	defer app.Stop()

	if got := sketch(Check(t.Context(), app, web, "")); got != "overflow 375 #balance" {
		t.Errorf("got %q", got)
	}
	for _, path := range []string{"/image", "/redirected", "/frame", "/fetch", "/socket"} {
		if headers, asked := received.Load(path); !asked || strings.Contains(fmt.Sprint(headers), secret) {
			t.Errorf("the other origin's %s got %v", path, headers)
		}
	}
}
