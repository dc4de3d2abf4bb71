// Package githubtest is a loopback stand-in for GitHub's API. It enforces the
// documented limits and permissions, counts requests, and fails on demand.
package githubtest

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	api "github.com/google/go-github/v66/github"
)

// Repository is the one repository that the stand-in serves.
const Repository = "octo-org/shop"

// ActionsBot is the account behind a job's token.
const ActionsBot = "github-actions[bot]"

// The tokens that the stand-in accepts.
const (
	// JobToken is a job's token with every permission.
	JobToken = "job-token-that-writes"
	// ReadOnlyToken is what a fork's job gets.
	ReadOnlyToken = "job-token-that-reads"
	// AppToken belongs to the App "gatekeeper".
	AppToken = "token-of-an-app"
	// PersonalToken belongs to the user "robot". It cannot write check runs.
	PersonalToken = "token-of-a-person"
)

var logins = map[string]string{
	JobToken: ActionsBot, ReadOnlyToken: ActionsBot, AppToken: "gatekeeper[bot]", PersonalToken: "robot",
}

// Server is the stand-in.
type Server struct {
	// URL is the root of the REST API.
	URL string

	mu          sync.Mutex
	clock       time.Time
	lastID      int64
	requests    []string
	faults      []*Fault
	permissions map[string]string
	pulls       map[int]*api.PullRequest
	comments    map[int][]*api.IssueComment
	checkRuns   []*api.CheckRun
	runs        []*api.WorkflowRun
}

// Fault makes matching requests fail.
type Fault struct {
	// Method and Path, a part of the request's path, match anything when empty.
	Method, Path string
	// Times is how many fail; 0 is all.
	Times int
	// Status 0 drops the connection.
	Status  int
	Header  http.Header
	Message string
	// AfterEffect lets the request take effect before its answer is lost.
	AfterEffect bool

	seen int
}

// New starts a stand-in with the paths of github.com.
func New(t testing.TB) *Server { return start(t, "", "/graphql") }

// NewEnterprise starts a stand-in with the paths of GitHub Enterprise Server.
func NewEnterprise(t testing.TB) *Server { return start(t, "/api/v3", "/api/graphql") }

func start(t testing.TB, root, graphQL string) *Server {
	s := &Server{
		clock:       time.Now().UTC().Truncate(time.Second),
		permissions: map[string]string{},
		pulls:       map[int]*api.PullRequest{},
		comments:    map[int][]*api.IssueComment{},
	}
	mux := http.NewServeMux()
	mux.Handle("POST "+graphQL, handler(s.viewer))
	mux.Handle("GET "+root+"/user", handler(s.user))
	for route, handle := range map[string]handler{
		"GET collaborators/{login}/permission": s.permission,
		"GET pulls":                            s.listPulls,
		"GET pulls/{id}":                       s.getPull,
		"GET commits/{sha}/pulls":              s.listPullsWithCommit,
		"GET issues/{id}/comments":             s.listComments,
		"POST issues/{id}/comments":            writing(s.createComment),
		"PATCH issues/comments/{id}":           writing(s.updateComment),
		"POST check-runs":                      writing(s.createCheckRun),
		"GET check-runs/{id}":                  s.getCheckRun,
		"PATCH check-runs/{id}":                writing(s.updateCheckRun),
		"GET commits/{sha}/check-runs":         s.listCheckRuns,
		"GET actions/runs":                     s.listRuns,
		"GET actions/runs/{id}":                s.getRun,
		"POST actions/runs/{id}/rerun":         writing(s.rerun),
	} {
		method, path, _ := strings.Cut(route, " ")
		mux.Handle(fmt.Sprintf("%s %s/repos/%s/%s", method, root, Repository, path), handle)
	}
	server := httptest.NewServer(s.intercept(mux))
	t.Cleanup(server.Close)
	s.URL = server.URL + root
	return s
}

// Fail adds a fault.
func (s *Server) Fail(fault Fault) {
	defer s.lock()()
	s.faults = append(s.faults, &fault)
}

// Mend removes every fault.
func (s *Server) Mend() {
	defer s.lock()()
	s.faults = nil
}

// TakeRequests returns "METHOD path" for each request since the last call.
func (s *Server) TakeRequests() []string {
	defer s.lock()()
	requests := s.requests
	s.requests = nil
	return requests
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

// tick gives each write a second of its own, the finest time that GitHub shows.
func (s *Server) tick() *api.Timestamp {
	s.clock = s.clock.Add(time.Second)
	return &api.Timestamp{Time: s.clock}
}

func (s *Server) newID() *int64 {
	s.lastID++
	return api.Int64(s.lastID)
}

func (s *Server) intercept(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer s.lock()()
		s.requests = append(s.requests, r.Method+" "+r.URL.Path)
		at := slices.IndexFunc(s.faults, func(f *Fault) bool { return f.strikes(r) })
		if at < 0 {
			next.ServeHTTP(w, r)
			return
		}
		fault := s.faults[at]
		if fault.AfterEffect {
			next.ServeHTTP(httptest.NewRecorder(), r)
		}
		if fault.Status == 0 {
			panic(http.ErrAbortHandler)
		}
		maps.Copy(w.Header(), fault.Header)
		refuse(fault.Status, fault.Message).write(w)
	})
}

func (f *Fault) strikes(r *http.Request) bool {
	if (f.Method != "" && f.Method != r.Method) || !strings.Contains(r.URL.Path, f.Path) {
		return false
	}
	f.seen++
	return f.Times == 0 || f.seen <= f.Times
}
