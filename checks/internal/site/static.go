package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

const maxRulesBytes = 1 << 20

var catchAllRewrite = regexp.MustCompile(`(?m)^\s*/\*\s+/(index\.html)?\s+200\b`)

// folder serves a built site as a static host would. Its os.Root keeps every
// path and symbolic link inside the folder.
type folder struct {
	root       *os.Root
	hasHeaders bool
	rules      headerRules
	// fallback is the page that answers for a single-page app's routes, or "".
	fallback string
}

func serveStatic(ctx context.Context, dir string, web contract.Web) (*Site, error) {
	base, err := parseAddress(cmp.Or(web.URL, "http://127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	if base.Scheme != "http" || !isLoopbackHost(base.Hostname()) {
		return nil, fmt.Errorf("web.static is served on this machine, not at %s: remove web.url, or write it like http://127.0.0.1:4173", web.URL)
	}
	served, err := openFolder(dir, web)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", hostPort(base))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("web.static cannot be served at %s (%w): remove web.url to use a free port", base.Host, err), served.root.Close())
	}
	if base.Port() == "0" {
		base.Host = listener.Addr().String()
	}
	server := &http.Server{Handler: http.StripPrefix(strings.TrimSuffix(base.Path, "/"), served)}
	go func() { _ = server.Serve(listener) }() // It ends only when closed.

	s := newSite(base)
	s.static = served
	s.stop = func() { _, _ = server.Close(), served.root.Close() }
	if slices.ContainsFunc(served.rules, func(r headerRule) bool { return r.paths == nil }) {
		s.notes = append(s.notes, "Blocks of "+HeadersFile+" that name a host were not applied.")
	}
	return s, nil
}

// LacksHeadersFile reports whether this is a static site that says nothing of
// its headers.
func (s *Site) LacksHeadersFile() bool { return s.static != nil && !s.static.hasHeaders }

func openFolder(dir string, web contract.Web) (*folder, error) {
	repository, err := os.OpenRoot(cmp.Or(dir, "."))
	if err != nil {
		return nil, err
	}
	defer func() { _ = repository.Close() }()
	root, err := repository.OpenRoot(web.Static)
	if err != nil {
		return nil, fmt.Errorf("web.static cannot be served (%w): name a folder inside the repository, and build it in setup or a proof", err)
	}
	served := &folder{root: root}
	text, err := served.readRules(HeadersFile)
	if served.hasHeaders = err == nil; served.hasHeaders {
		served.rules, err = parseHeaderRules(text)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Join(fmt.Errorf("%s: %w", path.Join(web.Static, HeadersFile), err), root.Close())
	}
	served.fallback = served.findFallback(web.SPA)
	return served, nil
}

func (f *folder) readRules(name string) (string, error) {
	info, err := f.root.Stat(name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxRulesBytes {
		return "", errors.New("it must be a file of at most 1 MiB")
	}
	text, err := f.root.ReadFile(name)
	return string(text), err
}

// findFallback does not assume a single-page app, because on a site of many
// pages the home page would then be judged in the place of a lost one.
func (f *folder) findFallback(declared bool) string {
	if f.isFile("200.html") {
		return "200.html"
	}
	redirects, _ := f.readRules("_redirects") // Without the file there is no rewrite.
	if declared || catchAllRewrite.MatchString(redirects) || !f.hasOtherPages() {
		return "index.html"
	}
	return ""
}

func (f *folder) hasOtherPages() bool {
	found := false
	_ = fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, entry.IsDir() && (isHidden(name) || entry.Name() == "node_modules"):
			return fs.SkipDir
		case name != "index.html" && path.Ext(name) == ".html":
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func (f *folder) isFile(name string) bool {
	info, err := f.root.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func isHidden(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return len(part) > 1 && part[0] == '.' && part != ".well-known"
	})
}

func (f *folder) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	requested := "/" + strings.TrimPrefix(request.URL.Path, "/")
	maps.Copy(w.Header(), f.rules.forPath(requested))
	name := cmp.Or(path.Clean(requested)[1:], ".")
	index := path.Join(name, "index.html")
	switch {
	case isHidden(name) || name == HeadersFile:
		http.NotFound(w, request)
	case f.isFile(name):
		f.send(w, request, name)
	case f.isFile(index) && name != "." && !strings.HasSuffix(requested, "/"):
		// The page's relative links depend on the final slash.
		w.Header().Set("Location", (&url.URL{Path: "./" + path.Base(name) + "/", RawQuery: request.URL.RawQuery}).String())
		w.WriteHeader(http.StatusMovedPermanently)
	case f.isFile(index):
		f.send(w, request, index)
	case f.isFile(name + ".html"):
		f.send(w, request, name+".html")
	case f.fallback != "" && path.Ext(name) == "":
		f.send(w, request, f.fallback)
	default:
		http.NotFound(w, request)
	}
}

func (f *folder) send(w http.ResponseWriter, request *http.Request, name string) {
	file, err := f.root.Open(name)
	if err != nil {
		http.NotFound(w, request)
		return
	}
	defer func() { _ = file.Close() }()
	http.ServeContent(w, request, name, time.Time{}, file)
}
