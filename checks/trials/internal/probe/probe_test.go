package probe

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
)

func TestStackTraces(t *testing.T) {
	for body, want := range map[string]string{
		"goroutine 7 [running]:\nmain.f()":                           "Go",
		`{"error": "  File \"/app/views.py\", line 3, in get"}`:      "Python",
		`{"trace": "x\n\tat com.shop.Cart.add(Cart.java:41)"}`:       "JVM",
		"<br> &nbsp;at parse (/app/node_modules/b/json.js:92:19)":    "JavaScript",
		"   at Shop.Cart.Add(Int32 id) in /src/Cart.cs:line 41":      ".NET",
		"app/models/cart.rb:41:in 'add'":                             "Ruby",
		"#0 /var/www/Cart.php(41): add()":                            "PHP",
		"Meet at 10:30:00, see main.go:12 and the stack trace guide": "",
		"opens at (https://shop.example:8080) at /a 12:30:45":        "",
	} {
		incident, found := (*API)(nil).Inspect(plan.Step{}, plan.Reply{Status: http.StatusBadRequest, Body: []byte(body)})
		if found != (want != "") || found && !strings.Contains(incident.Summary, " "+want+" ") {
			t.Errorf("%q: %+v, want %q", body, incident, want)
		}
	}
}

var documents = map[string]string{
	"api/main.yaml": `
openapi: 3.1.0
info: {title: t, version: "1"}
servers: [{url: "https://shop.example/v1"}]
security: [{token: []}]
paths:
  /pets/mine: {get: {security: [], responses: {"200": {description: d}}}}
  /logout: {post: {responses: {"204": {description: d}}}}
  /pets/{id}:
    put:
      parameters: [{name: id, in: path, required: true, schema: {type: integer, exclusiveMinimum: 4}}]
      requestBody: {content: {application/json: {schema: {$ref: pet.yaml}}}}
      responses: {"200": {description: d}}
    get:
      responses: {"200": {description: d, content: {application/json: {schema: {$ref: pet.yaml}}}}}`,
	"api/pet.yaml": `
allOf: [{type: object, required: [kind], properties: {kind: {enum: [cat, dog]}}}]
properties: {name: {type: [string, "null"], minLength: 3}, id: {type: integer, readOnly: true}}`,
	"api/remote.yaml": `{openapi: 3.0.0, info: {title: t, version: "1"}, paths: {/a: {$ref: "http://other.invalid/a.yaml"}}}`,
	"api/old.yaml":    `{swagger: "2.0", paths: {/a: {}}}`,
}

func load(t *testing.T, name string) (*API, error) {
	return LoadAPI(t.Context(), name, "", func(name string) ([]byte, error) {
		if text, ok := documents[name]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	})
}

func TestRepliesAgainstTheDocument(t *testing.T) {
	api, err := load(t, "api/main.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		user, path, body string
		want             Kind
	}{
		{"ann", "/v1/pets/1", `{"kind": "cat", "name": null}`, ""},
		{"ann", "/v1/pets/1", `{"kind": "cat", "name": 1}`, BrokenSchema},
		{"ann", "/pets/1", `{}`, BrokenSchema},
		{"ann", "/v1/pets/1", `<p>`, BrokenSchema},
		{"ann", "/v1/other", `<p>`, ""},
		{plan.Nobody, "/v1/pets/1", `{"kind": "cat"}`, Unauthenticated},
		{plan.Nobody, "/v1/pets/mine", `[]`, ""},
	} {
		step := plan.Step{User: c.user, Request: plan.Request{Method: http.MethodGet}}
		incident, found := api.Inspect(step, plan.Reply{Path: c.path, Status: http.StatusOK, Body: []byte(c.body), Header: http.Header{}})
		if found != (c.want != "") || found && incident.Kind != c.want {
			t.Errorf("%+v: %+v", c, incident)
		}
	}
	request := api.Seeds("", []string{"GET /pets/mine", "GET /pets/{id}"})[0].target.Request
	if got := request.Path + " " + plan.Text(request.Body); got != `/v1/pets/5 {"kind":"cat","name":"aaa"}` {
		t.Errorf("sample request = %s", got)
	}
}

func TestUnusableDocuments(t *testing.T) {
	for name, want := range map[string]string{"api/remote.yaml": "other hosts", "api/old.yaml": "Swagger 2", "lost.yaml": "does not exist"} {
		if _, err := load(t, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %q", name, err, want)
		}
	}
}

func FuzzDocument(f *testing.F) {
	f.Add(documents["api/main.yaml"])
	f.Add(`{openapi: 3.0.0, paths: {/a: {post: {requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/A"}}}}}},
"/a/{b}.{c}": {get: {parameters: [{name: q, in: query}]}, put: {requestBody: {content: {application/json: {}}}}}},
components: {schemas: {A: {required: [a], properties: {a: {items: {$ref: "#/components/schemas/A"}, type: array}}}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		api, err := LoadAPI(t.Context(), "main.yaml", "", func(name string) ([]byte, error) {
			if name == "main.yaml" {
				return []byte(text), nil
			}
			return []byte(documents["api/"+name]), nil
		})
		if err != nil {
			return
		}
		for _, seed := range api.Seeds("", nil) {
			for _, p := range append(seed.boundaryProbes(rand.New(rand.NewPCG(1, 1))), seed.misuseProbes(nil)...) {
				if !strings.HasPrefix(p.target.Request.Path, "/") {
					t.Errorf("%q is not a path", p.target.Request.Path)
				}
			}
		}
	})
}

// probeAll derives every stage from a plan, and returns the findings.
func probeAll(t *testing.T, config Config, steps string, handler http.HandlerFunc) []*Finding {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	app, siteErr := site.FromURLs([]string{server.URL})
	document, err := plan.ReadDocument([]byte(steps))
	if err := errors.Join(siteErr, err); err != nil {
		t.Fatal(err)
	}
	p, err := plan.Parse(document)
	if err != nil {
		t.Fatal(err)
	}
	config.App = app
	session := NewSession(config, config.API.SeedsFrom(p, plan.Run(t.Context(), app, p)))
	var findings []*Finding
	for _, stage := range []Stage{session.Plain(t.Context()), session.Boundary(t.Context()), session.Misuse(t.Context()), session.Escalate(t.Context())} {
		if stage.Err != nil || stage.Sent > config.MaxProbes {
			t.Fatalf("stage = %+v", stage)
		}
		findings = append(findings, stage.Findings...)
	}
	for _, finding := range findings {
		finding.Curl = strings.ReplaceAll(finding.Curl, server.URL, "http://app")
	}
	return findings
}

func TestReproductionsAreMinimalAndHoldNoValueOfThePlan(t *testing.T) {
	findings := probeAll(t, Config{MaxProbes: 300}, `
- request:
    method: POST
    path: /shops/SECRET_1/orders?note=SECRET2
    headers: {X-Note: SECRET3}
    body: {amount: 31337, currency: SECRET4, payee: SECRET5, extra: {deep: [SECRET6, SECRET7]}}
  expect: {status: 200}`, func(w http.ResponseWriter, r *http.Request) {
		var order struct {
			Amount          *int
			Currency, Payee string
		}
		if json.NewDecoder(r.Body).Decode(&order) != nil || order.Amount == nil || order.Currency != "SECRET4" || order.Payee == "" {
			w.WriteHeader(http.StatusBadRequest)
		} else if *order.Amount < 0 {
			http.Error(w, fmt.Sprint(order), http.StatusInternalServerError)
		}
	})
	want := []*Finding{{
		Incident: Incident{Kind: ServerError, Summary: "answered 500"},
		Endpoint: "POST /shops/{id}/orders", How: "with -1 in field amount",
		Also: []string{"with -2147483649 in field amount", "with -9223372036854775808 in field amount"},
		Curl: "# The plan's own value is withheld: set VALUE1 to a good one for \"field currency\".\n" +
			`curl -sg http://app/shops/a/orders -H 'Content-Type: application/json' --data-raw '{"amount":-1,"currency":"'"${VALUE1}"'","payee":"a"}' -i`,
	}}
	if diff := cmp.Diff(want, findings); diff != "" {
		t.Error(diff)
	}
}

func TestASetupThatCannotBeRepeatedIsStoodInFor(t *testing.T) {
	made := false
	findings := probeAll(t, Config{MaxProbes: 300}, `
- {request: {method: POST, path: /users}, extract: {SECRET: link}}
- {request: {path: "{SECRET}?page=2"}, expect: {status: 200}}`, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodPost && !made:
			made = true
			fmt.Fprint(w, `{"link": "/users/7"}`)
		case r.Method == http.MethodPost:
			w.WriteHeader(http.StatusConflict)
		case r.URL.Query().Get("page") == "0":
			panic(http.ErrAbortHandler)
		}
	})
	if len(findings) != 1 || findings[0].Kind != Dropped || !strings.HasSuffix(findings[0].Curl, `curl -sg 'http://app'"${VALUE1}"'?page=0' -i`) {
		t.Fatalf("findings = %s", plan.Text(findings))
	}
}

func TestTheSeedDecidesTheProbes(t *testing.T) {
	sent := func(seed uint64) string {
		var log strings.Builder
		probeAll(t, Config{Seed: seed, MaxProbes: 5}, `[{request: {path: "/a?n=1&s=x"}, expect: {status: 200}}]`,
			func(_ http.ResponseWriter, r *http.Request) { fmt.Fprintln(&log, r.RequestURI) })
		return log.String()
	}
	if first := sent(1); first != sent(1) || first == sent(2) {
		t.Errorf("seed 1 sent:\n%s", first)
	}
}
