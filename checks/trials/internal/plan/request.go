package plan

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
)

// FormType is the Content-Type that sends an object as a form.
const FormType = "application/x-www-form-urlencoded"

var errOffTarget = errors.New("the path does not lead to the contract's web target")

// prepared is a request with nothing left to fill in.
type prepared struct {
	url    *url.URL
	header http.Header
	body   string
}

func (r Request) prepare(app *site.Site, known values) (prepared, error) {
	if slices.ContainsFunc(r.Needs(), func(name string) bool { _, ok := known[name]; return !ok }) {
		return prepared{}, errNoValue
	}
	address, err := r.address(app, known)
	if err != nil {
		return prepared{}, err
	}
	ready := prepared{url: address, header: http.Header{}}
	for name, value := range r.Headers {
		if value = known.fillText(value, unescaped); !httpguts.ValidHeaderFieldValue(value) {
			return prepared{}, errors.New("an extracted value cannot be sent in a header")
		}
		ready.header.Set(name, value)
	}
	if r.Body == nil {
		return ready, nil
	}
	contentType := "application/json"
	switch body := known.fill(r.Body).(type) {
	case string:
		if ready.body = body; !json.Valid([]byte(body)) {
			contentType = "text/plain; charset=utf-8"
		}
	default:
		ready.body = encodeJSON(body)
		if fields, ok := body.(map[string]Value); ok && strings.HasPrefix(ready.header.Get("Content-Type"), FormType) {
			ready.body = encodeForm(fields)
		}
	}
	if len(ready.body) > MaxBodyBytes {
		return prepared{}, errors.New("the request's body is larger than 4 MiB")
	}
	if _, set := ready.header["Content-Type"]; !set {
		ready.header.Set("Content-Type", contentType)
	}
	return ready, nil
}

// address escapes the values in a path, but for one at its start: that is a
// link which the app gave, and may be a whole URL.
func (r Request) address(app *site.Site, known values) (*url.URL, error) {
	link, rest := "", r.Path
	if span := placeholder.FindStringIndex(rest); span != nil && span[0] == 0 {
		link, rest = known.fillText(rest[:span[1]], unescaped), rest[span[1]:]
	}
	path, query, hasQuery := strings.Cut(rest, "?")
	target := link + known.fillText(path, url.PathEscape)
	if hasQuery {
		target += "?" + strings.ReplaceAll(known.fillText(query, url.QueryEscape), " ", "%20")
	}
	// An app that believes in a proxy writes https in its own links.
	if after, ok := strings.CutPrefix(target, strings.Replace(app.Origin(), "http:", "https:", 1)+"/"); ok {
		target = app.Origin() + "/" + after
	}
	if !app.Owns(target) {
		var err error
		if target, err = app.Resolve(target); err != nil {
			return nil, errOffTarget
		}
	}
	parsed, err := url.Parse(target)
	if err != nil {
		return nil, errOffTarget
	}
	return parsed, nil
}

func encodeForm(fields map[string]Value) string {
	form := url.Values{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		items, isList := fields[name].([]Value)
		if !isList {
			items = []Value{fields[name]}
		}
		for _, item := range items {
			form.Add(name, Text(item))
		}
	}
	return form.Encode()
}
