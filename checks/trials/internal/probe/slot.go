package probe

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
)

type place string

const (
	inPath   place = "path"
	inQuery  place = "query"
	inHeader place = "header"
	inBody   place = "body"
)

// slot is one value in a request.
type slot struct {
	place place
	// key is a segment's index, a parameter's or header's name, or the way into
	// the body.
	key   []string
	value plan.Value
}

// absent is the value that takes a slot out of its request.
type absent struct{}

func (s slot) String() string {
	switch {
	case s.place == inPath:
		return "path segment " + s.key[0]
	case s.place != inBody:
		return string(s.place) + " " + s.key[0]
	case len(s.key) == 0:
		return "the body"
	}
	return "field " + strings.Join(s.key, ".")
}

// overlaps reports whether one slot is, or lies inside, the other.
func (s slot) overlaps(other slot) bool {
	shared := min(len(s.key), len(other.key))
	return s.place == other.place && slices.Equal(s.key[:shared], other.key[:shared])
}

// slotsOf lists a request's values, each container before its content.
func slotsOf(request plan.Request) []slot {
	var slots []slot
	path, query, _ := strings.Cut(request.Path, "?")
	for i, segment := range strings.Split(path, "/") {
		if i > 0 && !routeWord.MatchString(segment) {
			slots = append(slots, slot{inPath, []string{strconv.Itoa(i)}, unescape(segment, url.PathUnescape)})
		}
	}
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if found := (slot{inQuery, []string{name}, unescape(value, url.QueryUnescape)}); name != "" && !slices.ContainsFunc(slots, found.overlaps) {
			slots = append(slots, found)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(request.Headers)) {
		slots = append(slots, slot{inHeader, []string{name}, request.Headers[name]})
	}
	if request.Body != nil {
		slots = appendBodySlots(slots, nil, request.Body)
	}
	return slots
}

func unescape(text string, decode func(string) (string, error)) string {
	if decoded, err := decode(text); err == nil {
		return decoded
	}
	return text
}

func appendBodySlots(slots []slot, key []string, value plan.Value) []slot {
	slots = append(slots, slot{inBody, key, value})
	switch value := value.(type) {
	case map[string]plan.Value:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			slots = appendBodySlots(slots, slices.Concat(key, []string{name}), value[name])
		}
	case []plan.Value:
		for i, item := range value {
			slots = appendBodySlots(slots, slices.Concat(key, []string{strconv.Itoa(i)}), item)
		}
	}
	return slots
}

// with returns a copy of the request that has another value in the slot.
func (s slot) with(request plan.Request, value plan.Value) plan.Request {
	_, remove := value.(absent)
	path, query, _ := strings.Cut(request.Path, "?")
	switch s.place {
	case inBody:
		if request.Body = replaceIn(request.Body, s.key, value); remove && len(s.key) == 0 {
			request.Body = nil
		}
		return request
	case inHeader:
		if request.Headers = maps.Clone(request.Headers); remove {
			delete(request.Headers, s.key[0])
		} else {
			request.Headers[s.key[0]] = plan.Text(value)
		}
		return request
	case inPath:
		segments := strings.Split(path, "/")
		i, _ := strconv.Atoi(s.key[0])
		segments[i] = plan.MapLiterals(plan.Text(value), url.PathEscape)
		path = strings.Join(segments, "/")
	case inQuery:
		pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool { return strings.HasPrefix(pair+"=", s.key[0]+"=") })
		if !remove {
			pairs = append(pairs, s.key[0]+"="+plan.MapLiterals(plan.Text(value), url.QueryEscape))
		}
		query = strings.Join(pairs, "&")
	}
	request.Path = strings.TrimSuffix(path+"?"+query, "?")
	return request
}

func replaceIn(whole plan.Value, key []string, value plan.Value) plan.Value {
	if len(key) == 0 {
		return value
	}
	switch whole := whole.(type) {
	case map[string]plan.Value:
		object := maps.Clone(whole)
		if object[key[0]] = replaceIn(whole[key[0]], key[1:], value); object[key[0]] == (absent{}) {
			delete(object, key[0])
		}
		return object
	case []plan.Value:
		list := slices.Clone(whole)
		if i, err := strconv.Atoi(key[0]); err == nil && i < len(list) {
			if list[i] = replaceIn(list[i], key[1:], value); list[i] == (absent{}) {
				return slices.Delete(list, i, i+1)
			}
		}
		return list
	}
	return whole
}
