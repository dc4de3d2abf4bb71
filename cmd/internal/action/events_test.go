package action_test

import (
	"strings"
	"testing"
	"time"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github/githubtest"
	"github.com/gauntlet-gate/gauntlet/gate"
)

func TestAMergeGroupHonoursEveryPullRequestInIt(t *testing.T) {
	h := newHub(t, nil)
	first, second, base := h.open(1), h.open(2), h.tip("main")
	firstID := first.push(files{"first.js": suppressed(1)}).run(1).blocker().ID
	secondID := second.push(files{"second.js": suppressed(1)}).run(1).blocker().ID
	group := h.enqueue(second, h.enqueue(first, base, base).checkout, base)

	second.comment(maintainer, "/gauntlet accept "+secondID+" agreed")
	if blocker := group.run(1).blocker(); blocker.ID != firstID {
		t.Errorf("the group is blocked by %s, want the finding that nobody waived", blocker.Path)
	}
	first.comment(maintainer, "/gauntlet accept "+firstID+" agreed")
	group.run(0)
}

func TestAPushToAWorkBranchIsJudgedAsAWhole(t *testing.T) {
	h := newHub(t, nil)
	p := h.open(1)
	before := h.commit(p.Branch, files{"debug.js": suppressed(1)})
	for range 40 { // More than the first fetch of history brings.
		h.remote.Git("commit", "--quiet", "--allow-empty", "--message=more")
	}
	p.Head = h.commit(p.Branch, files{"news.txt": ""})
	push := h.pushJob(p.Branch, before)
	finding := push.run(1).blocker()

	h.SetPull(p.Pull)
	p.comment(maintainer, "/gauntlet accept "+finding.ID+" agreed")
	push.run(0)
}

func TestAPushCannotBorrowAWaiverByItsSubject(t *testing.T) {
	h := newHub(t, nil)
	p, before := h.open(1), h.tip("main")
	p.comment(maintainer, "/gauntlet accept "+p.push(files{"debug.js": suppressed(1)}).run(1).blocker().ID+" agreed")
	h.commit("main", files{"debug.js": suppressed(1)})
	h.remote.Git("commit", "--quiet", "--amend", "--message=Add a feature (#1)")
	h.pushJob("main", before).run(1)
}

func TestAPushThatDeletesItsBranchJudgesNothing(t *testing.T) {
	h := newHub(t, nil)
	s := h.job("push", h.tip("main"), "refs/heads/main", fields{"deleted": true, "after": strings.Repeat("0", 40)}).run(0)
	if len(s.requests) != 0 || s.outputs != "" {
		t.Errorf("requests %q, outputs %q; want none", s.requests, s.outputs)
	}
}

func TestADispatchJudgesItsRef(t *testing.T) {
	h := newHub(t, nil)
	p := h.open(1)
	p.push(files{"debug.js": suppressed(1)})
	h.commit("main", files{"landed.js": suppressed(1)})

	if finding := h.dispatch(p.Branch, "").run(1).blocker(); finding.Path != "debug.js" || h.checkRun(p.Head).GetConclusion() != "failure" {
		t.Errorf("blocked by %s, want debug.js and a failed check run", finding.Path)
	}
	wantText(t, "the ledger", p.ledger(), "debug.js")
	if verdict := h.dispatch("main", "").run(0).report().Verdict; verdict != gate.VerdictPass {
		t.Errorf("main is %s", verdict)
	}
}

func TestADispatchWithAPullRequestOnlyReruns(t *testing.T) {
	const day = 24 * time.Hour
	tests := map[string]struct {
		run          githubtest.Run
		input, token string
		code         int
		says         string
	}{
		"its own run":          {run: githubtest.Run{Workflow: workflowFile, Conclusion: "success"}, says: "is being judged again"},
		"a separate workflow":  {run: githubtest.Run{Workflow: ".github/workflows/gauntlet.yml"}, says: "is being judged again"},
		"an expired run":       {run: githubtest.Run{Workflow: workflowFile, Age: 31 * day}, code: 3, says: "update the branch"},
		"only another's run":   {run: githubtest.Run{Workflow: ".github/workflows/deploy.yml"}, code: 3, says: "update the branch"},
		"a run not approved":   {run: githubtest.Run{Workflow: workflowFile, Conclusion: "action_required"}, code: 3, says: "approval"},
		"no permission":        {run: githubtest.Run{Workflow: workflowFile}, token: githubtest.ReadOnlyToken, code: 3, says: "actions: write"},
		"no such pull request": {input: "9", code: 2, says: "no pull request 9"},
		"no number":            {input: "1; echo", code: 2, says: "give a pull request's number"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			h := newHub(t, nil)
			p := h.open(1)
			p.Fork = "stranger/shop"
			p.push(nil)
			test.run.Pull = 1
			run, j := h.AddRun(test.run), h.dispatch("main", "#1")
			for name, value := range map[string]string{"INPUT_PR": test.input, "INPUT_GITHUB-TOKEN": test.token} {
				if value != "" {
					j.env[name] = value
				}
			}
			s := j.run(test.code)
			wantText(t, "the log", s.log, test.says)
			if rerun := h.Attempts(run) == 2; rerun != (test.code == 0) || s.outputs != "" {
				t.Errorf("re-run = %v, outputs = %q", rerun, s.outputs)
			}
		})
	}
}

func TestWhichCommentsRerun(t *testing.T) {
	const waiver = "/gauntlet accept 0123456789abcdef agreed"
	tests := map[string]struct {
		login, body, action, conclusion string
		rerun                           bool
	}{
		"a waiver":                 {maintainer, waiver, "created", "failure", true},
		"a withdrawn waiver":       {maintainer, waiver, "deleted", "success", true},
		"a waiver after a pass":    {maintainer, waiver, "created", "success", false},
		"a stranger's waiver":      {"stranger", waiver, "created", "failure", false},
		"a bot's waiver":           {"helper[bot]", waiver, "created", "failure", false},
		"a comment of other words": {maintainer, "Looks good", "created", "failure", false},
	}
	h := newHub(t, nil)
	p := h.open(1)
	p.push(nil)
	for name, test := range tests {
		h.Grant("helper[bot]", "admin")
		run := h.AddRun(githubtest.Run{Pull: 1, Workflow: workflowFile, Conclusion: test.conclusion})
		p.commentJob(test.action, p.comment(test.login, test.body)).run(0)
		if rerun := h.Attempts(run) == 2; rerun != test.rerun {
			t.Errorf("%s: re-run = %v", name, rerun)
		}
	}
}

func TestPullRequestTarget(t *testing.T) {
	h := newHub(t, nil)
	target := func(p *pull) *job {
		j := p.push(files{"shop.txt": "closed\n"})
		j.checkout = h.tip("main")
		j.env["GITHUB_EVENT_NAME"], j.env["GITHUB_SHA"], j.env["INPUT_GITHUB-TOKEN"] = "pull_request_target", j.checkout, githubtest.JobToken
		return j
	}
	// The default branch is checked out, and passes: it must not be judged in the change's place.
	wantText(t, "the notes", target(h.open(1)).run(1).notes(), "scratch tree")

	fork := h.open(2)
	fork.Fork = "stranger/shop"
	s := target(fork).run(2)
	wantText(t, "the check run", h.checkRun(fork.Head).Output.GetSummary(), "refusing to run a fork's code")
	wantNoText(t, "the log", s.log, "grep")
}
