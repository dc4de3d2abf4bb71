package action_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	api "github.com/google/go-github/v66/github"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github/githubtest"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

const (
	contractFile = "GAUNTLET_JOB_CONTRACT.md"
	workflowFile = ".github/workflows/gate.yml"
	author       = "author"
	maintainer   = "maintainer"
)

type files = gittest.Files

// suppressed is a source file with waivable findings.
func suppressed(findings int) string {
	var source strings.Builder
	for i := range findings {
		fmt.Fprintf(&source, "// eslint-disable-next-line no-console\nconsole.log(%d)\n", i)
	}
	return source.String()
}

func contractWith(settings string, proofs ...string) string {
	text := "# Job\n\n## Goal\n\nKeep the shop open.\n\n## Proof Commands\n\n```sh\n" + strings.Join(proofs, "\n") + "\n```\n"
	if settings != "" {
		text += "\n## Settings\n\n```yaml\n" + settings + "\n```\n"
	}
	return text
}

// hub plays GitHub: the API's stand-in, and a real remote with its branches and
// test merge commits.
type hub struct {
	*githubtest.Server
	t      *testing.T
	remote *gittest.Repo
}

// newHub starts a repository whose proof is that the shop is open. Files add to
// it or replace parts of it.
func newHub(t *testing.T, more files) *hub {
	t.Helper()
	h := &hub{Server: githubtest.NewEnterprise(t), t: t, remote: gittest.New(t)}
	h.Grant(author, "write")
	h.Grant(maintainer, "maintain")
	h.remote.Commit(files{contractFile: contractWith("", "grep -q open shop.txt"), "shop.txt": "open\n"})
	h.remote.Commit(more)
	return h
}

// commit adds a commit to a branch, which starts from main if it is new.
func (h *hub) commit(branch string, changed files) string {
	h.t.Helper()
	if h.remote.Git("branch", "--list", branch) == "" {
		h.remote.Git("branch", branch, "main")
	}
	h.remote.Git("switch", "--quiet", branch)
	return h.remote.Commit(changed)
}

// merge makes the commit that merges head into base, and keeps it under ref.
func (h *hub) merge(base, head, ref, subject string) string {
	h.t.Helper()
	h.remote.Git("switch", "--quiet", "--detach", base)
	h.remote.Git("merge", "--quiet", "--no-ff", "--message", subject, head)
	h.remote.Git("update-ref", ref, "HEAD")
	return h.tip("HEAD")
}

func (h *hub) tip(revision string) string { return h.remote.Git("rev-parse", revision) }

type pull struct {
	githubtest.Pull
	hub *hub
}

func (h *hub) open(number int) *pull {
	return &pull{hub: h, Pull: githubtest.Pull{
		Number: number, Title: "Add a feature", Author: author, Branch: fmt.Sprint("topic-", number), Base: h.tip("main"),
	}}
}

// push commits to the pull request, and returns the job that this starts.
func (p *pull) push(changed files) *job {
	p.hub.t.Helper()
	p.Head = p.hub.commit(p.Branch, changed)
	return p.job()
}

func (p *pull) job() *job {
	p.hub.t.Helper()
	ref := fmt.Sprintf("refs/pull/%d/merge", p.Number)
	stored := p.hub.SetPull(p.Pull)
	j := p.hub.job("pull_request", p.hub.merge("main", p.Head, ref, "Test merge"), ref, fields{"number": p.Number, "pull_request": stored})
	if p.Fork != "" {
		j.env["INPUT_GITHUB-TOKEN"] = githubtest.ReadOnlyToken
	}
	return j
}

func (p *pull) comment(login, body string) *api.IssueComment {
	return p.hub.AddComment(p.Number, login, body)
}

// commentJob is the job that a comment's creation, edit or deletion starts.
func (p *pull) commentJob(action string, comment *api.IssueComment) *job {
	return p.hub.job("issue_comment", p.hub.tip("main"), "refs/heads/main", fields{
		"action": action, "comment": comment,
		"issue": fields{"number": p.Number, "pull_request": fields{"url": "https://github.example/pull"}},
	})
}

// ledger is the one comment that the action has made.
func (p *pull) ledger() string {
	p.hub.t.Helper()
	comments := p.hub.CommentsBy(p.Number, githubtest.ActionsBot)
	if len(comments) != 1 {
		p.hub.t.Fatalf("the action has made %d comments, want 1", len(comments))
	}
	return comments[0].GetBody()
}

func (h *hub) dispatch(branch, pull string) *job {
	ref := "refs/heads/" + branch
	j := h.job("workflow_dispatch", h.tip(branch), ref, fields{"ref": ref})
	j.env["INPUT_PR"] = pull
	return j
}

func (h *hub) pushJob(branch, before string) *job {
	ref := "refs/heads/" + branch
	return h.job("push", h.tip(branch), ref, fields{"ref": ref, "before": before, "after": h.tip(branch)})
}

// checkRun is the newest check run of a commit.
func (h *hub) checkRun(commit string) *api.CheckRun {
	h.t.Helper()
	runs := h.CheckRuns(commit)
	if len(runs) == 0 {
		h.t.Fatalf("%.7s has no check run", commit)
	}
	return runs[len(runs)-1]
}

// fields is a part of an event's payload.
type fields = map[string]any

// payload lays changes over a payload that GitHub really sent.
func payload(t *testing.T, event string, changes fields) []byte {
	t.Helper()
	var sample, patch fields
	must(t, json.Unmarshal([]byte(read(t, filepath.Join("testdata", "events", event+".json"))), &sample))
	changes["repository"] = fields{"full_name": githubtest.Repository, "default_branch": "main"}
	encoded, err := json.Marshal(changes)
	must(t, err)
	must(t, json.Unmarshal(encoded, &patch))
	overlay(sample, patch)
	encoded, err = json.Marshal(sample)
	must(t, err)
	return encoded
}

func overlay(under, over fields) {
	for key, value := range over {
		inner, isObject := value.(fields)
		if existing, ok := under[key].(fields); ok && isObject {
			overlay(existing, inner)
		} else {
			under[key] = value
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	must(t, err)
	return string(content)
}

func wantText(t *testing.T, what, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %q:\n%.6000s", what, want, text)
		}
	}
}

func wantNoText(t *testing.T, what, text string, unwanted ...string) {
	t.Helper()
	for _, bad := range unwanted {
		if strings.Contains(text, bad) {
			t.Errorf("%s holds %q:\n%.6000s", what, bad, text)
		}
	}
}
