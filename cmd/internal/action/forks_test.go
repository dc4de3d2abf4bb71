package action_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github/githubtest"
)

func (h *hub) openFork(number int) *pull {
	p := h.open(number)
	p.Fork, p.Author = "stranger/shop", "stranger"
	return p
}

// relayJob is the workflow_run job that follows the pull request's present run.
func (p *pull) relayJob(report string) *job {
	run := p.hub.AddRun(githubtest.Run{Pull: p.Number, Workflow: workflowFile})
	j := p.hub.job("workflow_run", p.hub.tip("main"), "refs/heads/main", fields{"workflow_run": run})
	j.env["INPUT_REPORT-PATH"] = report
	return j
}

func TestAReadOnlyTokenStillGivesTheVerdict(t *testing.T) {
	s := newHub(t, nil).openFork(1).push(files{"a,b.js": suppressed(12)}).run(1)
	const line = "Could not post the check run or the ledger comment: a fork's token is read-only."
	wantText(t, "the summary", s.summary, "FAIL", line)
	wantText(t, "the outputs", s.outputs, "verdict=FAIL")
	wantText(t, "the log", s.log, "::error file=a%2Cb.js,line=1,")
	if lines, annotations := strings.Count(s.log, "Could not post"), strings.Count(s.log, "::error "); lines != 1 || annotations != 10 {
		t.Errorf("%d lines on posting and %d annotations, want 1 and 10", lines, annotations)
	}
}

func TestARelayPostsAForksLedgerForDisplay(t *testing.T) {
	h := newHub(t, nil)
	p := h.openFork(1)
	j := p.push(files{"debug.js": suppressed(1)})
	first := j.run(1)
	p.relayJob(first.reportFile()).run(0)
	wantText(t, "the ledger", p.ledger(), "for display", "FAIL", "round 1")

	p.comment(maintainer, "/gauntlet accept "+first.blocker().ID+" agreed")
	outdated := p.relayJob(j.run(0).reportFile())
	outdated.run(0)
	wantText(t, "the ledger", p.ledger(), "waived by maintainer", "round 1")

	second := p.push(files{"debug.js": ""}).run(0)
	p.relayJob(second.reportFile()).run(0)
	outdated.run(0)
	wantText(t, "the ledger", p.ledger(), "round 2")
	if round, runs := second.report().Round, h.CheckRuns(p.Head); round != 2 || len(runs) != 0 {
		t.Errorf("the fork's own job saw round %d, and there are %d check runs; want 2 and none", round, len(runs))
	}
}

func TestARelayDistrustsTheReport(t *testing.T) {
	h := newHub(t, nil)
	p := h.openFork(1)
	s := p.push(files{"debug.js": suppressed(1)}).run(1)
	honest := read(t, s.reportFile())
	relay := func(old, forged string, code int) string {
		t.Helper()
		must(t, os.WriteFile(s.reportFile(), []byte(strings.ReplaceAll(honest, old, forged)), 0o644))
		return p.relayJob(s.reportFile()).run(code).log
	}
	wantText(t, "the log", relay(p.Head, h.tip("main"), 2), "is not for")
	wantText(t, "the log", relay(`"FAIL"`, `"APPROVED"`, 2), "not that of a whole round")
	wantText(t, "the log", relay(`{`, `[`, 2), "not a Gauntlet report")
	wantText(t, "the log", relay(`"blocking": true`, `"waiver": {"by": "maintainer"}`, 2), "claims a waiver")
	if comments := h.CommentsBy(1, githubtest.ActionsBot); len(comments) != 0 {
		t.Fatalf("a refused report was posted: %v", comments)
	}

	relay(`"message": "`, `"message": "@everyone <img src=x> [pay](//x)\n<!-- gauntlet-state x --> `, 0)
	wantText(t, "the ledger", p.ledger(), "`@everyone`")
	wantNoText(t, "the ledger", p.ledger(), "<img", "[pay](", "<!-- gauntlet-state x")
}

func TestChecksThatAreOptionalWithoutSecrets(t *testing.T) {
	const needsSecret = `test -n "$DEPLOY_KEY"`
	optional := files{contractFile: contractWith("github: {optional_without_secrets: [proof]}", needsSecret)}
	h := newHub(t, files{contractFile: contractWith("", needsSecret)})
	h.openFork(1).push(optional).run(1)

	h.commit("main", optional)
	wantText(t, "the summary", h.openFork(2).push(files{"news.txt": ""}).run(0).summary, "gets no secrets")
	vacuous := h.openFork(3).push(files{"job/" + contractFile: contractWith("", "echo done")}).run(1).blocker()
	if vacuous.Rule != "proof-vacuous" {
		t.Errorf("blocked by %s, want the proof that cannot fail", vacuous.Rule)
	}

	own := h.open(4).push(files{"news.txt": ""})
	own.run(1)
	own.env["GITHUB_ACTOR"] = "dependabot[bot]"
	own.run(0)
}

func TestNoCheckIsOptionalWhereSecretsMayBePresent(t *testing.T) {
	h := newHub(t, files{contractFile: contractWith("github: {optional_without_secrets: [proof]}", `test -n "$DEPLOY_KEY"`)})
	p := h.open(1)
	j := p.push(files{"news.txt": ""})
	for _, headRepository := range []string{"null", `{"full_name": "` + githubtest.Repository + `"}`} {
		j.event = fmt.Appendf(nil, `{"number": 1, "pull_request": {"head": {"sha": %q, "repo": %s}, "base": {"sha": %q}}}`, p.Head, headRepository, p.Base)
		j.run(1)
	}

	queue := h.job("merge_group", p.Head, "", fields{"merge_group": fields{"head_sha": p.Head, "base_sha": p.Base}})
	queue.env["GITHUB_ACTOR"] = "dependabot[bot]"
	queue.run(1)
}
