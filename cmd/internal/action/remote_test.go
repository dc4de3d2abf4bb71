package action

import (
	"context"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/github/githubtest"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

func TestHistoryIsFetchedWithTheTokenAlone(t *testing.T) {
	remote := gittest.New(t)
	base, head := remote.Commit(nil), remote.Commit(nil)
	program, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	backend := &cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + remote.Dir, "GIT_HTTP_EXPORT_ALL=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, token, _ := r.BasicAuth(); token != githubtest.JobToken || len(r.Header.Values("Authorization")) != 1 {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer server.Close()

	local := gittest.New(t)
	local.Git("fetch", "--quiet", "--depth=1", "file://"+remote.Dir, head)
	local.Git("remote", "add", "origin", server.URL+"/.git")
	local.Git("config", "http."+server.URL+"/.extraheader", "AUTHORIZATION: basic persisted")
	for _, token := range []string{"wrong", githubtest.JobToken} {
		repo, err := openCheckout(t.Context(), local.Dir, server.URL, token)
		if err == nil {
			err = repo.connect(t.Context(), base, head)
		}
		if (err == nil) != (token == githubtest.JobToken) {
			t.Fatalf("with the token %q: %v", token, err)
		}
	}
	if got := local.Git("merge-base", base, head); got != base {
		t.Errorf("the merge base is %s, want %s", got, base)
	}
}

func TestARunInProgressIsAwaitedBeforeItIsRerun(t *testing.T) {
	for _, pushedMeanwhile := range []bool{false, true} {
		server := githubtest.New(t)
		state := githubtest.Pull{Number: 1, Branch: "topic", Head: strings.Repeat("a", 40)}
		pull := github.PullOf(server.SetPull(state))
		run := server.AddRun(githubtest.Run{Pull: 1, Workflow: "gauntlet.yml", Running: true})
		client, err := github.New(github.Config{
			APIURL: server.URL, Repository: githubtest.Repository, Token: githubtest.JobToken,
			Sleep: func(context.Context, time.Duration) error {
				if pushedMeanwhile {
					state.Head = strings.Repeat("b", 40)
					server.SetPull(state)
				}
				return nil
			},
		})
		if err == nil {
			j := &job{client: client, console: console{log: t.Output()}}
			err = j.rerun(t.Context(), pull, func(github.Run) bool { return true })
		}
		if rerun := server.Attempts(run) == 2; err != nil || rerun == pushedMeanwhile {
			t.Errorf("pushed meanwhile = %v: re-run = %v, %v", pushedMeanwhile, rerun, err)
		}
	}
}

func TestARunOfUnknownAgeAndBranchIsRerun(t *testing.T) {
	server := githubtest.New(t)
	pull := github.PullOf(server.SetPull(githubtest.Pull{Number: 1, Branch: "topic", Head: strings.Repeat("a", 40)}))
	stored := server.AddRun(githubtest.Run{Pull: 1, Workflow: "gauntlet.yml"})
	client, err := github.New(github.Config{APIURL: server.URL, Repository: githubtest.Repository, Token: githubtest.JobToken})
	if err != nil {
		t.Fatal(err)
	}
	j := &job{client: client, console: console{log: t.Output()}}
	for _, run := range ownRuns([]github.Run{{ID: stored.GetID(), Event: onPullRequest, Workflow: "gauntlet.yml", Completed: true}}, pull, "") {
		err = j.repeat(t.Context(), pull, run, func(github.Run) bool { return true })
	}
	if attempts := server.Attempts(stored); err != nil || attempts != 2 {
		t.Errorf("%d attempts, want 2: %v", attempts, err)
	}
}
