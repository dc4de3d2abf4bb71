package plan

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

var users = map[string]map[string]string{"ann": {"Authorization": "Bearer $ANN"}, "ben": {}}

func serve(t *testing.T, handler http.HandlerFunc) *site.Site {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	app, err := site.Start(t.Context(), site.Config{
		Web: contract.Web{URL: server.URL, Users: users}, Runner: shell.Runner{Env: []string{"ANN=ann-value"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(app.Stop)
	return app
}

func TestAssertions(t *testing.T) {
	app := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Total", "12")
		if r.URL.Path == "/page" {
			fmt.Fprint(w, "<p>sorry")
			return
		}
		fmt.Fprint(w, `{"id": 9007199254740993, "n": 1.50, "none": null, "a-items": [{"id": 1, "by": "ann"}, {"id": 2}]}`)
	})
	for expect, holds := range map[string]bool{
		"status: 200": true, "status: 201": false, "status: [404, 200]": true, "status: {in: [404]}": false,
		"status: 2xx": true, "status: {not: 2xx}": false, "status: {not: [500, 502]}": true, "status: {not: 200}": false,
		"status: {min: 200, max: 200}": true, "status: {min: 201}": false, "status: {max: 199}": false,
		"headers: {x-total: 12}": true, "headers: {X-Total: {min: 13}}": false, "headers: {X-None: {exists: false}}": true,
		"headers: {X-None: {not: a}}":  false,
		"json: {id: 9007199254740993}": true, "json: {id: 9007199254740992}": false, "json: {id: {id}}": true,
		"json: {n: 1.5}": true, `json: {n: "1.5"}`: false, "json: {none: null}": true, "json: {lost: null}": false,
		"json: {lost: {not: 1}}": false, "json: {lost: {not: {contains: 1}}}": false, "json: {lost: {exists: false}}": true,
		"json: {none: {not: {min: 1}}}": false, "json: {a-items.1: {id: 2}}": true, "json: {a-items: {length: {min: 3}}}": false,
		"json: {a-items: {contains: {by: ann}}}": true, `json: {"$.*[*].id": [1, 2]}`: true,
		`json: {"$.*[?@.id=={id}]": {exists: true}}`: false, `json: {"$.*[*].id": {not: {contains: "{id}"}}}`: true,
		`json: {"$..id": [9007199254740993, 1, 2]}`: true, "json: {n: {same_as: first}}": true, "json: {lost: {same_as: first}}": false, "same_as: previous": true,
		"body: {contains: ann}": true, "body: {matches: '^x'}": false,
	} {
		outcome := Run(t.Context(), app, mustRead(t, "- {name: first, request: {path: /}, extract: {id: id}}\n- {request: {path: /}, expect: {"+expect+"}}"))
		if outcome.Err != nil || outcome.Held+outcome.Failed != 1 || (outcome.Held == 1) != holds {
			t.Errorf("%s: held %d, failed %d, %v", expect, outcome.Held, outcome.Failed, outcome.Err)
		}
	}
	if outcome := Run(t.Context(), app, mustRead(t, "- {request: {path: /page}, expect: {json: {password: {exists: false}}}}")); outcome.Failed != 1 {
		t.Errorf("a body that is not JSON passed: %+v", outcome)
	}
}

func TestErrorsAreNeverPassesAndQuoteNothing(t *testing.T) {
	app := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/SECRET/drop":
			panic(http.ErrAbortHandler)
		case "/SECRET/loop":
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
		case "/SECRET/huge":
			_, _ = w.Write(make([]byte, MaxBodyBytes+1))
		}
	})
	for step, want := range map[string]string{
		"request: {path: /}, extract: {SECRET: SECRET}": "step 1: a value to extract is missing",
		"request: {path: /}, user: SECRET":              "not among those of web.users [ann ben]",
		"request: {path: /SECRET/drop}":                 "closed the connection",
		"request: {path: /SECRET/loop}":                 "redirected more than",
		"request: {path: /SECRET/huge}":                 "larger than 4 MiB",
	} {
		outcome := Run(t.Context(), app, mustRead(t, "- {"+step+"}\n"+goodStep))
		if got := fmt.Sprint(outcome.Err); outcome.Held > 0 || !strings.Contains(got, want) || strings.Contains(got, "SECRET") {
			t.Errorf("%s: held %d, %s; want %q", step, outcome.Held, got, want)
		}
	}
}

func TestRequestsStayOnTheTarget(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request left the target") })
	app := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", other.Origin()+"/")
		w.WriteHeader(http.StatusFound)
	})
	outcome := Run(t.Context(), app, mustRead(t, `
- {user: ann, request: {path: /}, extract: {link: "header:Location"}, expect: {status: 302}}
- {user: ann, request: {path: "{link}"}}`))
	if outcome.Held != 1 || !errors.Is(outcome.Err, errOffTarget) {
		t.Errorf("outcome = %+v", outcome)
	}
}

func TestParallelStepsAreInFlightTogether(t *testing.T) {
	var arrived atomic.Int32
	everyone := make(chan struct{})
	app := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if arrived.Add(1) == 4 {
			close(everyone)
		}
		select {
		case <-everyone:
		case <-r.Context().Done():
		}
		if r.URL.Path == "/2" {
			w.WriteHeader(http.StatusCreated)
		}
	})
	outcome := Run(t.Context(), app, mustRead(t, `
- parallel:
  - {user: ann, request: {path: "/{index}"}, repeat: 3, expect: {status: 201, count: 1}}
  - {user: ben, request: {path: /}, expect: {status: 200}}
- {request: {path: "/{index}"}, parallel: 3, expect: {status: 200, count: 3}}
- {request: {path: "/{index}"}, repeat: 3, expect: {status: 200}}`))
	if outcome.Err != nil || outcome.Held != 2 || outcome.Failed != 2 {
		t.Errorf("outcome = %+v", outcome)
	}
}

// The script must send just what the run did, so each checks the other.
func TestRunAndCurlSendTheSameRequests(t *testing.T) {
	var mu sync.Mutex
	var seen []string
	app := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		seen = append(seen, strings.Join([]string{r.Method, r.RequestURI, r.Header.Get("Authorization"), r.Header.Get("Cookie"), string(body)}, "|"))
		if r.URL.Path == "/login" {
			http.SetCookie(w, &http.Cookie{Name: "visit", Value: "1"})
			w.Header().Set("Location", "https://"+r.Host+"/home")
		}
		fmt.Fprint(w, `{"items": [{"id": 7, "name": "fern"}]}`)
	})
	long := strings.Repeat("a", 300)
	p := mustRead(t, `
- user: ann
  request: {method: POST, path: /login, headers: {Content-Type: `+FormType+`}, body: {who: a b}}
  extract: {id: items.0.id, name: "$..name"}
- user: ann
  request: {method: PUT, path: "/items/{id}?q=a b&n={name}", body: {id: "{id}", name: "{name}", text: "it's $(id) {{id}} {index}", long: `+long+`}}
  repeat: 2
- {user: ben, request: {method: DELETE, path: /items, body: "@file"}, expect: {status: 200}}`)
	put := `PUT|/items/7?q=a%%20b&n=fern|Bearer ann-value|visit=1|{"id":7,"long":"` + long + `","name":"fern","text":"it's $(id) {id} %d"}`
	want := []string{"POST|/login|Bearer ann-value||who=a+b", fmt.Sprintf(put, 1), fmt.Sprintf(put, 2), "DELETE|/items|||@file"}

	script := Curl(app, users, p, Run(t.Context(), app, p))
	command := exec.CommandContext(t.Context(), "sh", "-e", "-c", script)
	command.Env = append(os.Environ(), "ANN=ann-value", "TMPDIR="+t.TempDir(), "no_proxy=*")
	if out, err := command.CombinedOutput(); err != nil || strings.Contains(script, "ann-value") {
		t.Fatalf("%v (install curl and jq)\n%s\n%s", err, script, out)
	}
	mu.Lock()
	defer mu.Unlock()
	if diff := cmp.Diff(slices.Concat(want, want), seen); diff != "" {
		t.Errorf("%s\n%s", diff, script)
	}
}
