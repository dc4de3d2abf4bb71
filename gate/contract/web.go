package contract

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"
)

// mostPages bounds web.max_pages.
const mostPages = 1000

// Web describes the app under test.
type Web struct {
	// Start is the command that serves the app at URL.
	Start string `yaml:"start"`
	// StartTimeout is how long the app may take to answer.
	StartTimeout time.Duration `yaml:"start_timeout" stricter:"free" default:"2m"`
	// Static is a folder for Gauntlet to serve, instead of Start.
	Static string `yaml:"static"`
	// SPA makes Static answer unknown routes with index.html.
	SPA bool `yaml:"spa" stricter:"less"`
	// URL is where the app answers.
	URL string `yaml:"url"`
	// APIOnly says that the app has no pages, so that headers and viewports are
	// checked only if the criteria call for them.
	APIOnly bool `yaml:"api_only" stricter:"less"`
	// Paths lists the pages to examine.
	Paths []string `yaml:"paths" stricter:"more" default:"[/]"`
	// When lists the files whose change makes the checks of the app apply; by
	// default, all.
	When Paths `yaml:"when" stricter:"wider" standing:"only"`
	// Sitemap is the path of a sitemap whose pages are examined too.
	Sitemap string `yaml:"sitemap" stricter:"more"`
	// Crawl adds the pages that same-origin links lead to.
	Crawl bool `yaml:"crawl" stricter:"more"`
	// MaxPages bounds the pages that Sitemap and Crawl add.
	MaxPages int `yaml:"max_pages" stricter:"more" default:"25"`
	// SignIn is what a signed-in visitor sends.
	SignIn SignIn `yaml:"sign_in"`
	// Headers adjusts the audit of the mandatory security headers.
	Headers HeaderAudit `yaml:"headers"`
	// Users names the sets of request headers that trials act with. Values may
	// refer to environment variables as $NAME.
	Users map[string]map[string]string `yaml:"users" stricter:"more"`
	// OpenAPI is the file that describes the API or, with a leading slash, the
	// path where the app serves it.
	OpenAPI string `yaml:"openapi" stricter:"more"`
	// Browser is the path or name of the Chromium to use.
	Browser string `yaml:"browser"`
	// WaitFor is a CSS selector that every page must show before it is measured.
	WaitFor string `yaml:"wait_for"`
	// Widths lists screen widths to examine besides 375, 768 and 1280.
	Widths []int `yaml:"widths" stricter:"more"`
	// Visual compares each page's looks with the base revision.
	Visual Visual `yaml:"visual"`
}

// HasTarget reports whether there is an app to examine.
func (w Web) HasTarget() bool {
	return w.URL != "" || w.Static != ""
}

func (w Web) validate() error {
	switch {
	case w.Static != "" && w.Start != "":
		return errors.New("web.static and web.start both serve the app: keep one")
	case w.Static != "" && !filepath.IsLocal(w.Static):
		return fmt.Errorf("web.static is %q: name a folder inside the repository, such as dist", w.Static)
	case w.OpenAPI != "" && (!isSitePath(w.OpenAPI) || !filepath.IsLocal(strings.TrimPrefix(w.OpenAPI, "/"))):
		return fmt.Errorf("web.openapi is %q: name a file inside the repository, such as openapi.yaml, or a path on the app, such as /openapi.json", w.OpenAPI)
	case w.MaxPages < 0 || w.MaxPages > mostPages:
		return fmt.Errorf("web.max_pages is %d: choose a number from 1 to %d", w.MaxPages, mostPages)
	}
	if w.URL != "" {
		parsed, err := url.Parse(w.URL)
		if err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
			return errors.New("web.url is not an http or https address: write it like http://127.0.0.1:4173")
		}
		if parsed.User != nil {
			return errors.New("web.url holds a user name or password, which reports would show: send it through web.sign_in.headers")
		}
	}
	for _, page := range w.Paths {
		if !isSitePath(page) {
			return fmt.Errorf("web.paths has %q: write a path on the app, such as /pricing", page)
		}
	}
	if w.Sitemap != "" && !isSitePath(w.Sitemap) {
		return fmt.Errorf("web.sitemap is %q: write a path on the app, such as /sitemap.xml", w.Sitemap)
	}
	return errors.Join(w.When.check("web.when"), validateWidths(w.Widths))
}

func isSitePath(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && text != "" && parsed.Scheme == "" && !strings.HasPrefix(text, "//")
}
