package site

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		target := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(target, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// wantBodies checks each path's body; "" stands for a 404.
func wantBodies(t *testing.T, s *Site, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for path := range want {
		_, err := s.get(t.Context(), s.Origin()+path, nil, func(page Page, body io.Reader) error {
			text, err := io.ReadAll(body)
			if got[path] = string(text); page.Status == http.StatusNotFound {
				got[path] = ""
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestStaticServesOnlyItsOwnPages(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"outside.txt": "outside", "dist/index.html": "home", "dist/about.html": "about",
		"dist/docs/index.html": "docs", "dist/.env": "hidden", "dist/_headers": "",
	})
	for link, target := range map[string]string{"dist/out.txt": "../outside.txt", "dist/in.txt": "about.html"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	s := start(t, Config{Dir: dir, Web: contract.Web{Static: "dist"}})
	wantBodies(t, s, map[string]string{
		"/": "home", "/about": "about", "/docs": "docs", "/docs/": "docs", "/in.txt": "about",
		"/lost": "", "/out.txt": "", "/%2e%2e/outside.txt": "", "/.env": "", "/_headers": "",
	})
	wantError(t, s.CheckArrival(s.Origin()+"/lost", s.Origin()+"/lost", 404), "web.spa")
}

func TestStaticFolderCannotBeALinkOutOfTheRepository(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink(writeFiles(t, map[string]string{"index.html": "outside"}), filepath.Join(dir, "dist")); err != nil {
		t.Fatal(err)
	}
	_, err := Start(t.Context(), Config{Dir: dir, Web: contract.Web{Static: "dist"}})
	wantError(t, err, "inside the repository")
}

func TestSinglePageApps(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		spa   bool
	}{
		"one page":   {files: map[string]string{"index.html": "app"}},
		"declared":   {files: map[string]string{"index.html": "app", "other.html": ""}, spa: true},
		"_redirects": {files: map[string]string{"index.html": "app", "other.html": "", "_redirects": "/*  /index.html  200\n"}},
		"200.html":   {files: map[string]string{"index.html": "home", "200.html": "app"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, Config{Dir: writeFiles(t, c.files), Web: contract.Web{Static: ".", SPA: c.spa}})
			wantBodies(t, s, map[string]string{"/users/7": "app", "/assets/lost.js": ""})
			if !s.LacksHeadersFile() {
				t.Error("a _headers file was reported")
			}
		})
	}
}

const sampleRules = "\ufeff# all\r\n/*\r\n  X-A: one\r\n  X-B: https://b.example\r\n\r\n/users/:id/edit\n  x-a: two\n/embed/*\n  ! X-B\nhttps://other.example/*\n  X-C: no\n"

func TestHeadersFile(t *testing.T) {
	s := start(t, Config{Dir: writeFiles(t, map[string]string{"index.html": "", "_headers": sampleRules}), Web: contract.Web{Static: "."}})
	for path, want := range map[string]string{
		"/":               "one|https://b.example|",
		"/users/7/edit":   "one, two|https://b.example|",
		"/users/7/8/edit": "one|https://b.example|",
		"/embed/a/b":      "one||",
	} {
		page, err := s.Visit(t.Context(), s.Origin()+path, nil)
		got := strings.Join([]string{page.Header.Get("X-A"), page.Header.Get("X-B"), page.Header.Get("X-C")}, "|")
		if err != nil || got != want {
			t.Errorf("%s: %q, %v; want %q", path, got, err, want)
		}
	}
	_, err := Start(t.Context(), Config{Dir: writeFiles(t, map[string]string{"_headers": "/*\n  X-Frame-Options DENY\n"}), Web: contract.Web{Static: "."}})
	wantError(t, err, "_headers: line 2")
}

func FuzzHeaderRules(f *testing.F) {
	f.Add(sampleRules, "/users/7/edit")
	f.Add("/(\n!\n", "/(")
	f.Fuzz(func(t *testing.T, text, path string) {
		rules, _ := parseHeaderRules(text)
		for name, values := range rules.forPath(path) {
			if strings.ContainsAny(name+strings.Join(values, ""), "\r\n") {
				t.Errorf("header %q: %q spans lines", name, values)
			}
		}
	})
}
