package github_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/github/githubtest"
)

var head = strings.Repeat("a", 40)

// connect returns a client that records its waits in place of waiting, and
// opens pull request 1.
func connect(t *testing.T, server *githubtest.Server, token string) (*github.Client, *[]time.Duration) {
	t.Helper()
	server.SetPull(githubtest.Pull{Number: 1, Author: "author", Branch: "topic", Head: head})
	var waits []time.Duration
	client, err := github.New(github.Config{
		APIURL: server.URL, Repository: githubtest.Repository, Token: token,
		Sleep: func(_ context.Context, wait time.Duration) error {
			waits = append(waits, wait)
			return nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return client, &waits
}

func TestNewNamesTheVariableAtFault(t *testing.T) {
	for want, config := range map[string]github.Config{
		"GITHUB_API_URL":    {APIURL: "github.example", Repository: "a/b"},
		"GITHUB_REPOSITORY": {APIURL: "https://github.example", Repository: "a"},
	} {
		if _, err := github.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New(%+v) = %v, want an error that names %s", config, err, want)
		}
	}
}

func TestCommentsAreReadFromEveryPage(t *testing.T) {
	server := githubtest.NewEnterprise(t)
	client, _ := connect(t, server, githubtest.JobToken)
	for i := range 301 {
		server.AddComment(1, "someone", strconv.Itoa(i))
	}
	all, err := client.Comments(t.Context(), 1, time.Time{})
	if requests := server.TakeRequests(); err != nil || len(all) != 301 || all[300].Body != "300" || len(requests) != 4 {
		t.Fatalf("got %d comments in %d requests, %v; want 301 in 4", len(all), len(requests), err)
	}

	server.EditComment(all[0].ID, "edited")
	recent, err := client.Comments(t.Context(), 1, all[300].Updated)
	if err != nil || len(recent) != 2 || !recent[0].Edited() || recent[1].Edited() {
		t.Errorf("recent comments = %+v, %v; want the edited one and the last", recent, err)
	}
}

func TestRetries(t *testing.T) {
	now := time.Now().Truncate(time.Second)
	spent := func(reset time.Duration) http.Header {
		return http.Header{
			"Date":                  {now.UTC().Format(http.TimeFormat)},
			"X-Ratelimit-Remaining": {"0"},
			"X-Ratelimit-Reset":     {fmt.Sprint(now.Add(reset).Unix())},
		}
	}
	const s = time.Second
	tests := map[string]struct {
		fault   githubtest.Fault
		waits   []time.Duration
		problem string
	}{
		"retry-after on 403":   {fault: githubtest.Fault{Status: 403, Times: 1, Header: http.Header{"Retry-After": {"7"}}}, waits: []time.Duration{7 * s}},
		"retry-after on 429":   {fault: githubtest.Fault{Status: 429, Times: 1, Header: http.Header{"Retry-After": {"3"}}}, waits: []time.Duration{3 * s}},
		"spent limit on 403":   {fault: githubtest.Fault{Status: 403, Times: 1, Header: spent(40 * s)}, waits: []time.Duration{41 * s}},
		"spent limit on 429":   {fault: githubtest.Fault{Status: 429, Times: 1, Header: spent(9 * s)}, waits: []time.Duration{10 * s}},
		"limit with no hint":   {fault: githubtest.Fault{Status: 403, Times: 2, Message: "You have exceeded a secondary rate limit"}, waits: []time.Duration{60 * s, 120 * s}},
		"limit lifts too late": {fault: githubtest.Fault{Status: 403, Header: spent(time.Hour)}, problem: "re-run the job then"},
		"server error passes":  {fault: githubtest.Fault{Status: 502, Times: 2}, waits: []time.Duration{s / 4, s}},
		"server error stays":   {fault: githubtest.Fault{Status: 503}, waits: []time.Duration{s / 4, s, 4 * s}, problem: "503: Service Unavailable"},
		"dropped connection":   {fault: githubtest.Fault{Times: 1}, waits: []time.Duration{s / 4}},
		"no permission":        {fault: githubtest.Fault{Status: 403, Message: "not accessible"}, problem: "403: not accessible"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			server := githubtest.New(t)
			client, waits := connect(t, server, githubtest.JobToken)
			server.Fail(test.fault)
			_, err := client.Pull(t.Context(), 1)
			if (err != nil) != (test.problem != "") || !strings.Contains(fmt.Sprint(err), test.problem) {
				t.Errorf("error = %v, want %q", err, test.problem)
			}
			if !slices.Equal(*waits, test.waits) {
				t.Errorf("waits = %v, want %v", *waits, test.waits)
			}
			if got, want := github.IsForbidden(err), name == "no permission"; got != want {
				t.Errorf("IsForbidden = %v, want %v", got, want)
			}
		})
	}
}

func TestAFailedWriteHappensExactlyOnce(t *testing.T) {
	for _, fault := range []githubtest.Fault{
		{Status: 502}, {Status: 502, AfterEffect: true}, {}, {AfterEffect: true}, {Status: 429},
	} {
		t.Run(fmt.Sprintf("status %d, took effect %v", fault.Status, fault.AfterEffect), func(t *testing.T) {
			server := githubtest.New(t)
			client, _ := connect(t, server, githubtest.JobToken)
			for _, write := range []string{"POST comments", "POST check-runs", "PATCH check-runs", "POST rerun"} {
				fault.Method, fault.Path, _ = strings.Cut(write, " ")
				fault.Times = 1
				server.Fail(fault)
			}

			err := client.CreateComment(t.Context(), 1, "ledger")
			if comments := server.CommentsBy(1, githubtest.ActionsBot); err != nil || len(comments) != 1 {
				t.Errorf("%d comments, %v; want 1", len(comments), err)
			}

			_, err = client.PostCheckRun(t.Context(), checkRun(120))
			if runs := server.CheckRuns(head); err != nil || len(runs) != 1 || len(runs[0].Output.Annotations) != 120 {
				t.Errorf("check runs = %v, %v; want one with 120 annotations", runs, err)
			}

			run := server.AddRun(githubtest.Run{Pull: 1})
			if err := client.Rerun(t.Context(), github.RunOf(run)); err != nil || server.Attempts(run) != 2 {
				t.Errorf("%d attempts, %v; want 2", server.Attempts(run), err)
			}
		})
	}
}

func TestAWriteOfUnknownEffectIsNotRepeated(t *testing.T) {
	server := githubtest.New(t)
	client, _ := connect(t, server, githubtest.JobToken)
	server.Fail(githubtest.Fault{Status: 500, AfterEffect: true})
	err := client.CreateComment(t.Context(), 1, "ledger")
	if comments := server.CommentsBy(1, githubtest.ActionsBot); err == nil || len(comments) != 1 {
		t.Errorf("%d comments, %v; want 1 and an error", len(comments), err)
	}
}

func checkRun(annotations int) github.CheckRun {
	return github.CheckRun{
		Name: "Gauntlet", Commit: head, Conclusion: github.Failure, Title: "FAIL", Summary: "summary",
		Annotations: slices.Repeat([]github.Annotation{{Path: "a.go", Message: "message"}}, annotations),
	}
}

func TestCheckRunTextIsCutToTheLimits(t *testing.T) {
	server := githubtest.New(t)
	client, _ := connect(t, server, githubtest.JobToken)
	run, long := checkRun(1), strings.Repeat("é\xff", 40_000)
	run.Summary, run.Annotations[0].Title, run.Annotations[0].Message = long, long, long
	if posted, err := client.PostCheckRun(t.Context(), run); !posted || err != nil {
		t.Errorf("PostCheckRun = %v, %v", posted, err)
	}
}

func TestTheConclusionArrivesBeforeTheLaterAnnotations(t *testing.T) {
	server := githubtest.New(t)
	client, _ := connect(t, server, githubtest.JobToken)
	server.Fail(githubtest.Fault{Method: http.MethodPatch, Status: 500})
	posted, err := client.PostCheckRun(t.Context(), checkRun(51))
	if !posted || err == nil || server.CheckRuns(head)[0].GetConclusion() != "failure" {
		t.Errorf("PostCheckRun = %v, %v; want a failed check run and an error", posted, err)
	}
}

func TestSelf(t *testing.T) {
	tests := []struct {
		token, want string
		noGraphQL   bool
	}{
		{token: githubtest.JobToken, want: githubtest.ActionsBot},
		{token: githubtest.AppToken, want: "gatekeeper[bot]"},
		{token: githubtest.PersonalToken, want: "robot"},
		{token: githubtest.JobToken, want: githubtest.ActionsBot, noGraphQL: true},
		{token: githubtest.PersonalToken, want: "robot", noGraphQL: true},
	}
	for _, test := range tests {
		for _, server := range []*githubtest.Server{githubtest.New(t), githubtest.NewEnterprise(t)} {
			client, _ := connect(t, server, test.token)
			if test.noGraphQL {
				server.Fail(githubtest.Fault{Path: "graphql", Status: 403})
			}
			if got, err := client.Self(t.Context()); got != test.want || err != nil {
				t.Errorf("%+v at %s: Self = %q, %v", test, server.URL, got, err)
			}
		}
	}
}

func TestSelfGuessesOnlyWhereTheServerCannotSay(t *testing.T) {
	for status, want := range map[int]string{400: githubtest.ActionsBot, 405: githubtest.ActionsBot, 501: githubtest.ActionsBot, 429: "", 502: ""} {
		server := githubtest.New(t)
		client, _ := connect(t, server, githubtest.JobToken)
		server.Fail(githubtest.Fault{Status: status})
		if got, err := client.Self(t.Context()); got != want || (err == nil) != (want != "") {
			t.Errorf("after %d, Self = %q, %v; want %q", status, got, err, want)
		}
	}
}

func TestCanWrite(t *testing.T) {
	server := githubtest.New(t)
	client, _ := connect(t, server, githubtest.ReadOnlyToken)
	for role, want := range map[string]bool{"admin": true, "maintain": true, "write": true, "triage": false, "read": false} {
		server.Grant("someone", role)
		if got, err := client.CanWrite(t.Context(), "someone"); got != want || err != nil {
			t.Errorf("CanWrite as %s = %v, %v", role, got, err)
		}
	}
}

func TestOpenPullsTellsForksOfOneOwnerApart(t *testing.T) {
	server := githubtest.New(t)
	client, _ := connect(t, server, githubtest.JobToken)
	server.SetPull(githubtest.Pull{Number: 2, Fork: "octo-org/shop-copy", Branch: "topic"})
	pulls, err := client.OpenPulls(t.Context(), "octo-org/shop-copy", "topic")
	if err != nil || len(pulls) != 1 || pulls[0].Number != 2 || !pulls[0].FromFork() {
		t.Errorf("OpenPulls = %+v, %v; want the fork's", pulls, err)
	}
}
