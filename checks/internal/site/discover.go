package site

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

const (
	defaultMaxPages = 25
	maxSitemaps     = 20
	// linksPerPage bounds the links that a crawl tries for each page it may add.
	linksPerPage = 4
)

var (
	logoutPath = regexp.MustCompile(`(?i)(log|sign)[-_]?(out|off)\b`)
	download   = regexp.MustCompile(`(?i)\.(pdf|zip|gz|dmg|exe|png|jpe?g|gif|svg|webp|avif|ico|mp[34]|webm|css|js|json|xml|txt|csv)$`)
)

// IsLogout reports whether asking for a URL is likely to end the session.
func IsLogout(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && logoutPath.MatchString(parsed.Path)
}

func (s *Site) findPages(ctx context.Context, web contract.Web) error {
	paths := web.Paths
	if len(paths) == 0 {
		paths = []string{"/"}
	}
	for _, page := range paths {
		address, err := s.Resolve(page)
		if err != nil {
			return fmt.Errorf("web.paths: %w", err)
		}
		s.addPage(address)
	}
	limit := len(s.pages) + cmp.Or(web.MaxPages, defaultMaxPages)
	if web.Sitemap != "" {
		if err := s.readSitemaps(ctx, web.Sitemap, limit); err != nil {
			return fmt.Errorf("web.sitemap: %w", err)
		}
	}
	if web.Crawl {
		s.crawl(ctx, limit)
	}
	return ctx.Err()
}

// Resolve gives the URL of a path on the app. Where web.url has a path of its
// own, other paths are below it, whether or not they repeat it.
func (s *Site) Resolve(path string) (string, error) {
	parsed, err := url.Parse(path)
	if err != nil || parsed.Scheme != "" || strings.HasPrefix(path, "//") {
		return "", fmt.Errorf("%q is not a path on the app, such as /pricing", path)
	}
	path = "/" + strings.TrimPrefix(path, "/")
	prefix := strings.TrimSuffix(s.base.EscapedPath(), "/")
	switch {
	case path == "/":
		path = s.base.RequestURI()
	case !strings.HasPrefix(path+"/", prefix+"/"):
		path = prefix + path
	}
	return s.Origin() + path, nil
}

// sitemap is a list of pages, or an index of other sitemaps.
type sitemap struct {
	XMLName  xml.Name
	Pages    []string `xml:"url>loc"`
	Sitemaps []string `xml:"sitemap>loc"`
}

func parseSitemap(body io.Reader) (sitemap, error) {
	buffered := bufio.NewReader(body)
	body = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return sitemap{}, err
		}
		body = io.LimitReader(unzipped, maxBodyBytes)
	}
	var parsed sitemap
	if err := xml.NewDecoder(body).Decode(&parsed); err != nil {
		return sitemap{}, err
	}
	if len(parsed.Pages)+len(parsed.Sitemaps) == 0 {
		return sitemap{}, fmt.Errorf("its <%s> lists no page", parsed.XMLName.Local)
	}
	return parsed, nil
}

func (s *Site) readSitemaps(ctx context.Context, path string, limit int) error {
	first, err := s.Resolve(path)
	if err != nil {
		return err
	}
	queue := []string{first}
	for i := 0; i < len(queue); i++ {
		if i == maxSitemaps {
			s.notes = append(s.notes, fmt.Sprintf("Only the first %d sitemaps were read.", maxSitemaps))
			break
		}
		listed, err := s.fetchSitemap(ctx, queue[i])
		if err != nil {
			return err
		}
		for _, nested := range s.rehost(listed.Sitemaps) {
			if len(queue) <= maxSitemaps && !slices.Contains(queue, nested) {
				queue = append(queue, nested)
			}
		}
		for _, page := range s.rehost(listed.Pages) {
			if len(s.pages) >= limit && !slices.Contains(s.pages, page) {
				s.notes = append(s.notes, "The sitemap lists more pages than web.max_pages allows; the rest were not examined.")
				return nil
			}
			s.addPage(page)
		}
	}
	return nil
}

func (s *Site) fetchSitemap(ctx context.Context, address string) (listed sitemap, err error) {
	_, err = s.get(ctx, address, nil, func(page Page, body io.Reader) error {
		if err := s.CheckArrival(address, page.URL, page.Status); err != nil {
			return err
		}
		if listed, err = parseSitemap(body); err != nil {
			return fmt.Errorf("%s is not an XML sitemap of at most 10 MiB: %w", address, err)
		}
		return nil
	})
	return listed, err
}

// rehost moves a sitemap's URLs, which name the production host, to the app.
func (s *Site) rehost(addresses []string) []string {
	var moved []string
	for _, address := range addresses {
		parsed, err := url.Parse(strings.TrimSpace(address))
		if err == nil && parsed.Opaque == "" && !download.MatchString(strings.TrimSuffix(strings.TrimSuffix(parsed.Path, ".gz"), ".xml")) {
			moved = append(moved, s.Origin()+"/"+strings.TrimPrefix(parsed.RequestURI(), "/"))
		}
	}
	return moved
}

// crawl follows links breadth first, one at a time, so that the same site
// always gives the same pages.
func (s *Site) crawl(ctx context.Context, limit int) {
	queue, listed := slices.Clone(s.pages), len(s.pages)
	queued := map[string]bool{}
	for _, address := range queue {
		queued[address] = true
	}
	for i := 0; i < len(queue) && ctx.Err() == nil; i++ {
		if i >= listed && len(s.pages) >= limit || i >= limit*linksPerPage {
			s.notes = append(s.notes, "The crawl stopped at web.max_pages with links left to follow.")
			return
		}
		for _, link := range s.crawlPage(ctx, queue[i], i < listed) {
			if !queued[link] {
				queued[link] = true
				queue = append(queue, link)
			}
		}
	}
}

// crawlPage adds a page and returns its links. A page that crashes is added
// too, so that breaking a page cannot take it out of the checks.
func (s *Site) crawlPage(ctx context.Context, address string, listed bool) (links []string) {
	page, err := s.get(ctx, address, nil, func(page Page, body io.Reader) error {
		if page.IsHTML() && s.CheckArrival(address, page.URL, page.Status) == nil {
			links = s.links(page.URL, body)
		}
		return nil
	})
	switch refusal := s.CheckArrival(address, page.URL, page.Status); {
	case listed:
	case err != nil || page.Status >= 500:
		s.addPage(address)
	case refusal != nil:
		s.notes = append(s.notes, "The crawl left out a link: "+refusal.Error()+".")
	case page.IsHTML() && s.Owns(page.URL):
		s.addPage(page.URL)
	}
	return links
}

// links lists the app's pages that a document links to, without queries, which
// would multiply one page into many.
func (s *Site) links(address string, body io.Reader) []string {
	base, err := url.Parse(address)
	if err != nil {
		return nil
	}
	var links []string
	for tokens := html.NewTokenizer(body); tokens.Next() != html.ErrorToken; {
		tag := tokens.Token()
		at := slices.IndexFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == "href" })
		if at < 0 {
			continue
		}
		target, err := base.Parse(strings.TrimSpace(tag.Attr[at].Val))
		switch {
		case err != nil:
		case tag.Data == "base":
			base = target
		case tag.Data == "a" && sameOrigin(target, s.base) && !slices.ContainsFunc(tag.Attr, marksAnAction) &&
			!logoutPath.MatchString(target.Path) && !download.MatchString(target.Path):
			links = append(links, s.Origin()+cmp.Or(target.EscapedPath(), "/"))
		}
	}
	return links
}

func marksAnAction(attribute html.Attribute) bool {
	return attribute.Key == "download" || attribute.Key == "data-method" || attribute.Key == "data-turbo-method"
}
