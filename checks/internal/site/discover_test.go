package site

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

func wantPages(t *testing.T, s *Site, want ...string) {
	t.Helper()
	var got []string
	for _, page := range s.Pages() {
		got = append(got, strings.TrimPrefix(page, s.Origin()))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPathsLieBelowTheURL(t *testing.T) {
	app := listen(t, func(http.ResponseWriter, *http.Request) {})
	wantPages(t, start(t, Config{Web: contract.Web{URL: app}}), "/")
	wantPages(t, start(t, Config{Web: contract.Web{URL: app + "/shop/", Paths: []string{"/", "cart", "/shop/cart", "/shopping?q=1"}}}),
		"/shop/", "/shop/cart", "/shop/shopping?q=1")
}

const sampleSitemap = `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>https://shop.example/</loc></url><url><loc> https://shop.example/a?x=1&amp;y=2 </loc></url>
<url><loc>https://shop.example/terms.pdf</loc></url><url><loc>https://shop.example/b</loc></url></urlset>`

func TestSitemap(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"sitemap.xml": `<sitemapindex><sitemap><loc>https://shop.example/pages.xml</loc></sitemap>
			<sitemap><loc>https://shop.example/sitemap.xml</loc></sitemap></sitemapindex>`,
		"pages.xml": sampleSitemap, "index.html": "<html></html>",
	})
	wantPages(t, start(t, Config{Dir: dir, Web: contract.Web{Static: ".", Sitemap: "/sitemap.xml"}}), "/", "/a?x=1&y=2", "/b")

	bounded := start(t, Config{Dir: dir, Web: contract.Web{Static: ".", Sitemap: "/sitemap.xml", MaxPages: 1}})
	wantPages(t, bounded, "/", "/a?x=1&y=2")
	if notes := bounded.Notes(); len(notes) != 1 || !strings.Contains(notes[0], "web.max_pages") {
		t.Errorf("notes = %q", notes)
	}
	for path, want := range map[string]string{"/lost.xml": "404", "/route": "lists no page"} {
		_, err := Start(t.Context(), Config{Dir: dir, Web: contract.Web{Static: ".", Sitemap: path}})
		wantError(t, err, "web.sitemap", want)
	}
}

func TestCrawl(t *testing.T) {
	other := listen(t, func(http.ResponseWriter, *http.Request) { t.Error("the crawl left the origin") })
	app := listen(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch r.URL.Path {
		case "/":
			fmt.Fprintf(w, `<a href="docs/#top"><a href="/docs/?page=2"><a href=%q><a href="/logout"><a href="/a.pdf">
				<a href="/delete" data-method="delete"><a href="mailto:a@b.example"><a href="/lost"><a href="/broken"><a href="/admin">`, other)
		case "/docs/":
			fmt.Fprint(w, `<a href="intro"><a href="/">`)
		case "/docs/intro", "/login":
		case "/admin":
			http.Redirect(w, r, "/login", http.StatusFound)
		case "/broken":
			w.WriteHeader(http.StatusInternalServerError)
		case "/lost":
			w.WriteHeader(http.StatusNotFound)
		default:
			t.Errorf("the crawl asked for %s", r.URL)
		}
	})
	s := start(t, Config{Web: contract.Web{URL: app, Crawl: true}})
	wantPages(t, s, "/", "/docs/", "/broken", "/docs/intro")
	if notes := strings.Join(s.Notes(), "\n"); !strings.Contains(notes, "/lost answered 404") || !strings.Contains(notes, "/admin redirects to a login page") {
		t.Errorf("notes = %s", notes)
	}
}

func TestCrawlOfAnEndlessSiteStops(t *testing.T) {
	app := listen(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `<html><a href="x/">`) })
	wantPages(t, start(t, Config{Web: contract.Web{URL: app, Crawl: true, MaxPages: 2}}), "/", "/x/", "/x/x/")
}

func FuzzSitemap(f *testing.F) {
	f.Add(sampleSitemap)
	f.Add("<urlset><url><loc>https://a.example//b.example/@c</loc></url></urlset>")
	f.Add("\x1f\x8b")
	base, _ := parseAddress("http://app.example")
	s := newSite(base)
	f.Fuzz(func(t *testing.T, text string) {
		listed, _ := parseSitemap(strings.NewReader(text))
		for _, page := range s.rehost(listed.Pages) {
			if !strings.HasPrefix(page, s.Origin()+"/") {
				t.Errorf("%q is not on the app", page)
			}
		}
	})
}
