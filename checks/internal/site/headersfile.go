package site

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// HeadersFile is where Netlify and Cloudflare Pages read a static site's headers.
const HeadersFile = "_headers"

var wildcardOrPlaceholder = regexp.MustCompile(`\\\*|:[A-Za-z]\w*`)

// headerRule is one block of a _headers file.
type headerRule struct {
	// paths is nil for a block that names a host, which this server is not.
	paths  *regexp.Regexp
	add    http.Header
	detach []string
}

type headerRules []headerRule

func parseHeaderRules(text string) (headerRules, error) {
	var rules headerRules
	for i, line := range strings.Split(strings.TrimPrefix(strings.ToValidUTF8(text, "?"), "\ufeff"), "\n") {
		line = strings.TrimSpace(line)
		name, value, hasValue := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '/':
			paths, err := pathPattern(line)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", i+1, err)
			}
			rules = append(rules, headerRule{paths: paths, add: http.Header{}})
		case strings.HasPrefix(line, "https://") || strings.HasPrefix(line, "http://"):
			rules = append(rules, headerRule{add: http.Header{}})
		case len(rules) == 0:
			return nil, fmt.Errorf("line %d comes before any path: begin the file with a line such as /*", i+1)
		case line[0] == '!':
			last := &rules[len(rules)-1]
			last.detach = append(last.detach, strings.TrimSpace(line[1:]))
		case hasValue && httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value):
			rules[len(rules)-1].add.Add(name, value)
		default:
			return nil, fmt.Errorf("line %d is neither a path nor a header: write it as Name: value", i+1)
		}
	}
	return rules, nil
}

func pathPattern(line string) (*regexp.Regexp, error) {
	pattern := wildcardOrPlaceholder.ReplaceAllStringFunc(regexp.QuoteMeta(strings.TrimSuffix(line, "/")), func(part string) string {
		if part[0] == ':' {
			return "[^/]+"
		}
		return ".*"
	})
	return regexp.Compile("^" + pattern + "/?$")
}

// forPath applies every matching block in order. As on the real hosts, the
// values of a repeated header are joined with commas.
func (rules headerRules) forPath(path string) http.Header {
	header := http.Header{}
	for _, rule := range rules {
		if rule.paths == nil || !rule.paths.MatchString(path) {
			continue
		}
		for _, name := range rule.detach {
			header.Del(name)
		}
		for name, values := range rule.add {
			header.Set(name, strings.Join(append(header.Values(name), values...), ", "))
		}
	}
	return header
}
