package plan

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func read(text string) (Plan, error) {
	document, err := ReadDocument([]byte(text))
	if err != nil {
		return Plan{}, err
	}
	return Parse(document)
}

func mustRead(t *testing.T, text string) Plan {
	t.Helper()
	p, err := read(text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return p
}

const goodStep = "- {request: {path: /}, expect: {status: 200}}\n"

func TestBadPlansNameTheLineAndQuoteNothing(t *testing.T) {
	for step, want := range map[string]string{
		`{SECRET: 1}`:    "unknown key in a step",
		`{user: SECRET}`: "no request",
		`{request: {path: "http://SECRET.example/"}}`:                                    "only to the contract's web target",
		`{request: {path: //SECRET.example/}}`:                                           "only to the contract's web target",
		`{request: {path: "/{SECRET}"}}`:                                                 "not extracted by an earlier step",
		`{request: {path: /, method: GET SECRET}}`:                                       "one word",
		`{request: {path: /, headers: {Host: SECRET}}}`:                                  "cannot be sent",
		`{request: {path: /, body: {SECRET: 1, SECRET: 2}}}`:                             "repeated",
		`{request: {path: /, body: [.inf]}}`:                                             "no such number",
		`{request: {path: /}, repeat: 51}`:                                               "from 1 to 50",
		`{request: {path: /}, parallel: true}`:                                           "beside repeat",
		`{request: {path: /}, extract: {a: "$[SECRET"}}`:                                 "not a JSON path",
		`{request: {path: /}, expect: {status: SECRET}}`:                                 "100 to 599",
		`{request: {path: /}, expect: {status: }}`:                                       "100 to 599",
		`{request: {path: /}, expect: {status: []}}`:                                     "empty",
		`{request: {path: /}, expect: {status: {}}}`:                                     "asserts nothing",
		`{request: {path: /}, expect: {status: {not: []}}}`:                              "empty",
		`{request: {path: /}, expect: {json: {a: {min: 1, SECRET: 2}}}}`:                 "unknown key in a condition",
		`{request: {path: /}, expect: {body: {matches: "(SECRET"}}}`:                     "regular expression",
		`{request: {path: /}, expect: {same_as: SECRET}}`:                                "earlier step",
		`{request: {path: /}, expect: {same_as: 2}}`:                                     "with itself",
		`{request: {path: /}, expect: {count: 1}}`:                                       "what to count",
		`{parallel: [{request: {path: /}, extract: {a: b}}, {request: {path: "/{a}"}}]}`: "not extracted by an earlier step",
		`a: b: SECRET`: "not valid YAML",
	} {
		_, err := read(goodStep + "- " + step + "\n")
		fault, ok := errors.AsType[*SyntaxError](err)
		if !ok || fault.Line != 2 || !strings.Contains(fault.Message, want) || strings.Contains(fault.Message, "SECRET") {
			t.Errorf("%s: %v; want line 2 and %q", step, err, want)
		}
	}
}

func TestDocumentsThatAreRefusedWhole(t *testing.T) {
	bomb := "- &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("- &a%d [*a%d, *a%d]\n", i+1, i, i)
	}
	for _, c := range [][2]string{
		{"- {request: {path: /}}", "asserts nothing"},
		{"- {request: {path: /}, expect: {json: {}}}", "asserts nothing"},
		{"", "empty"},
		{"- *SECRET", "not valid YAML"},
		{goodStep + "---\n" + goodStep, "second document"},
		{bomb, "too large"},
		{"&a [*a]", "too deep"},
		{strings.Repeat(" ", MaxFileBytes+1), "1 MiB"},
		{strings.Repeat(goodStep, MaxRequests+1), "more than 200 requests"},
	} {
		if _, err := read(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%.40q: %v; want %q", c[0], err, c[1])
		}
	}
}

func TestJSONIsReadLikeYAML(t *testing.T) {
	fromJSON := mustRead(t, `[{"request": {"method": "post", "path": "/a", "body": {"n": 1.0}}, "expect": {"status": [201]}}]`)
	fromYAML := mustRead(t, "- request: {method: POST, path: /a, body: {n: 1.0}}\n  expect: {status: 201}\n")
	if !fromJSON.Covers(fromYAML) || !fromYAML.Covers(fromJSON) {
		t.Errorf("%+v differs from %+v", fromJSON, fromYAML)
	}
}

func TestCovers(t *testing.T) {
	const base = "- {request: {path: /}, extract: {id: id}}\n- {user: a, request: {path: /a}, repeat: 2, expect: {status: [403, 404], json: {n: {max: 5, not: [1]}}}}\n"
	for _, c := range []struct {
		from, to string
		covers   bool
	}{
		{"[403, 404]", "403", true},
		{"max: 5", "max: 4, min: 0", true},
		{"not: [1]", "not: [1, 2]", true},
		{"json:", "body: x, json:", true},
		{"}}}}\n", "}}}}\n" + goodStep, true},
		{"user: a", "user: a, extract: {more: n}", true},
		{"user: a", "user: a, extract: {id: n}", false},
		{"id: id", "id: n", false},
		{"user: a", "name: renamed, user: a", true},
		{"404", "404, 200", false},
		{"max: 5", "max: 6", false},
		{"not: [1]", "not: [2]", false},
		{"status: [403, 404], ", "", false},
		{"status:", "count: 0, status:", false},
		{"user: a", "user: b", false},
		{"/a", "/b", false},
		{"repeat: 2", "repeat: 1", false},
		{"- ", goodStep + "- ", false},
	} {
		if got := mustRead(t, strings.Replace(base, c.from, c.to, 1)).Covers(mustRead(t, base)); got != c.covers {
			t.Errorf("%q to %q: covers = %t", c.from, c.to, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(goodStep)
	f.Add("- parallel:\n  - {request: {path: /, body: {a: {unique}}}, expect: {json: {a: {not: {length: [1]}}}}}\n")
	f.Add("---\n...\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := read(text)
		if _, located := errors.AsType[*SyntaxError](err); err != nil && !located {
			t.Errorf("%v has no line", err)
		}
		if err == nil && (p.Assertions() == 0 || !p.Covers(p)) {
			t.Errorf("%+v asserts nothing, or does not cover itself", p)
		}
	})
}
