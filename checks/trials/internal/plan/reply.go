package plan

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"
)

// Reply is the app's answer to one request.
type Reply struct {
	// Path is the path that was asked for, without its query.
	Path       string
	Status     int
	Header     http.Header
	Body       []byte
	Redirected bool
	// SetsCookie also covers the redirects on the way.
	SetsCookie bool
	// Err says why there was no whole answer.
	Err error
}

// Succeeded reports whether the status is 2xx.
func (r Reply) Succeeded() bool { return r.Err == nil && r.Status/100 == 2 }

type part string

const (
	partStatus part = "status"
	partHeader part = "header"
	partJSON   part = "json"
	partBody   part = "body"
)

// Subject is a part of a reply.
type Subject struct {
	Part part
	// Name is a header's name or an RFC 9535 JSON path.
	Name string
}

var plainPath = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)

// JSONPath is the subject at a path. Without its "$.", a path may also use
// dashes in names and dots before indexes, as in "line-items.0.id".
func JSONPath(path string) Subject {
	switch {
	case plainPath.MatchString(path):
		full := "$"
		for name := range strings.SplitSeq(path, ".") {
			if strings.Trim(name, "0123456789") != "" {
				name = `"` + name + `"`
			}
			full += "[" + name + "]"
		}
		path = full
	case strings.HasPrefix(path, "["):
		path = "$" + path
	case !strings.HasPrefix(path, "$"):
		path = "$." + path
	}
	return Subject{partJSON, path}
}

func (s Subject) String() string { return strings.TrimSpace(string(s.Part) + " " + s.Name) }

// reading is a subject's value in one reply.
type reading struct {
	value Value
	found bool
	// untyped marks text that may stand for a number.
	untyped bool
	// unreadable marks a body that is not the JSON that the subject needs.
	unreadable bool
	// matches marks the list of all that a wildcard or a filter matched.
	matches bool
	// location is where the first match is, as a jq filter.
	location string
}

func (r reading) exists() bool {
	list, _ := r.value.([]Value)
	return r.found && (!r.matches || len(list) > 0)
}

func (s Subject) read(reply Reply, known values) reading {
	switch s.Part {
	case partStatus:
		return reading{value: Number(reply.Status), found: true, untyped: true}
	case partHeader:
		lines := reply.Header.Values(s.Name)
		return reading{value: strings.Join(lines, ", "), found: len(lines) > 0, untyped: true}
	case partBody:
		// Two JSON bodies are the same whatever their spacing and key order.
		if document, ok := DecodeJSON(reply.Body); ok {
			return reading{value: encodeJSON(document), found: true, untyped: true}
		}
		return reading{value: string(reply.Body), found: true, untyped: true}
	}
	document, isJSON := DecodeJSON(reply.Body)
	path, err := jsonpath.Parse(known.fillText(s.Name, unescaped))
	if !isJSON || err != nil {
		return reading{unreadable: true}
	}
	nodes := path.SelectLocated(document)
	// Objects have no order, so give them one, with the outermost match first.
	nodes.Sort()
	slices.SortStableFunc(nodes, func(a, b *spec.LocatedNode) int { return len(a.Path) - len(b.Path) })
	list := make([]Value, len(nodes))
	for i, node := range nodes {
		list[i] = node.Node
	}
	got := reading{value: list, found: true, matches: true}
	if len(nodes) > 0 {
		got.location = jqFilter(nodes[0].Path)
	}
	if path.Query().Singular() != nil {
		if got.value, got.found, got.matches = nil, len(list) > 0, false; got.found {
			got.value = list[0]
		}
	}
	return got
}

func jqFilter(path spec.NormalizedPath) string {
	filter := "."
	for _, selector := range path {
		if name, ok := selector.(spec.Name); ok {
			filter += "[" + encodeJSON(string(name)) + "]"
		} else {
			filter += fmt.Sprintf("[%v]", selector)
		}
	}
	return filter
}
