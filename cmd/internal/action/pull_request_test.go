package action_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github/githubtest"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

const cartTest = `package shop

import "testing"

func TestTotal(t *testing.T) {
%s	if Total(2, 3) != 5 {
		t.Fatal("wrong total")
	}
}
`

func TestAWholePullRequest(t *testing.T) {
	h := newHub(t, files{"cart_test.go": fmt.Sprintf(cartTest, "")})
	p := h.open(1)
	wantRound := func(s *step, number int, verdict gate.Verdict, conclusion string) {
		t.Helper()
		report, check := s.report(), h.checkRun(p.Head)
		if report.Round != number || report.Verdict != verdict || report.Head != p.Head || check.GetConclusion() != conclusion {
			t.Fatalf("round %d of %.7s is %s, and its check run %s; want round %d of %.7s, %s, %s",
				report.Round, report.Head, report.Verdict, check.GetConclusion(), number, p.Head, verdict, conclusion)
		}
		wantText(t, "the outputs", s.outputs, "verdict="+string(verdict)+"\n", "report=.gauntlet/out/report.json\n")
		for what, text := range map[string]string{"the ledger": p.ledger(), "the summary": s.summary, "the title": check.Output.GetTitle()} {
			wantText(t, what, text, string(verdict))
		}
		if len(s.requests) > 10 {
			t.Errorf("the round made %d requests, want at most 10: %q", len(s.requests), s.requests)
		}
		t.Logf("round %d, %s: %d requests", number, verdict, len(s.requests))
	}

	wantRound(p.push(files{"shop.txt": "closed\n"}).run(1), 1, gate.VerdictFail, "failure")
	wantRound(p.push(files{"shop.txt": "open\n", "news.txt": "a sale\n"}).run(0), 2, gate.VerdictPass, "success")

	skip := p.push(files{"cart_test.go": fmt.Sprintf(cartTest, "\tt.Skip(\"the tax service is down\")\n")})
	skipped := skip.run(1)
	wantRound(skipped, 3, gate.VerdictFail, "failure")
	finding, annotations := skipped.blocker(), h.checkRun(p.Head).Output.Annotations
	if len(annotations) == 0 || annotations[0].GetPath() != "cart_test.go" || annotations[0].GetStartLine() != finding.Line {
		t.Errorf("annotations = %v, want one on cart_test.go:%d", annotations, finding.Line)
	}
	wantText(t, "the ledger", p.ledger(), "/gauntlet accept "+finding.ID)

	run := h.AddRun(githubtest.Run{Pull: 1, Workflow: workflowFile})
	p.commentJob("created", p.comment(maintainer, "/gauntlet accept "+finding.ID+" the vendor returns on Monday")).run(0)
	if h.Attempts(run) != 2 {
		t.Fatal("the waiver did not re-run the pull request's run")
	}
	wantRound(skip.run(0), 3, gate.VerdictConditional, "success")
	wantText(t, "the ledger", p.ledger(), "waived by maintainer: the vendor returns on Monday", finding.ID)

	h.dispatch("main", "1").run(0)
	if h.Attempts(run) != 3 {
		t.Fatal("the dispatch did not re-run the pull request's run")
	}
	wantRound(skip.run(0), 3, gate.VerdictConditional, "success")

	before, ledger := h.tip("main"), p.ledger()
	queue := h.enqueue(p, before, before)
	if verdict := queue.run(0).report().Verdict; verdict != gate.VerdictConditional || h.checkRun(queue.checkout).GetConclusion() != "success" {
		t.Errorf("the merge group is %s, want a conditional pass and its check run", verdict)
	}

	h.remote.Git("update-ref", "refs/heads/main", queue.checkout)
	p.MergedAs = queue.checkout
	h.SetPull(p.Pull)
	if verdict := h.pushJob("main", before).run(0).report().Verdict; verdict != gate.VerdictConditional {
		t.Errorf("the push of the merge is %s, want a conditional pass", verdict)
	}
	if p.ledger() != ledger {
		t.Error("the merge group or the push changed the pull request's ledger")
	}
}

// enqueue puts a pull request in the merge queue on top of a commit, and returns
// the job for the group that starts at base.
func (h *hub) enqueue(p *pull, onto, base string) *job {
	ref := fmt.Sprintf("refs/heads/gh-readonly-queue/main/pr-%d-%s", p.Number, onto)
	head := h.merge(onto, p.Head, ref, "Queued")
	return h.job("merge_group", head, ref, fields{"merge_group": fields{"head_sha": head, "head_ref": ref, "base_sha": base}})
}

func TestWhatLandedOnTheBaseIsNotBlamedOnTheChange(t *testing.T) {
	h := newHub(t, nil)
	p := h.open(1)
	p.Head = h.commit(p.Branch, files{"news.txt": "a sale\n"})
	landed := h.commit("main", files{"landed.js": suppressed(1)})

	merged := p.job() // Its event still names the old base.
	merged.prepare = func(workspace *gittest.Repo) { workspace.Write(files{"built-by-an-earlier-step.js": suppressed(1)}) }
	if report := merged.run(0).report(); report.Base != landed || report.Merge != merged.checkout || report.Head != p.Head {
		t.Errorf("compared %.7s with %.7s as %.7s, want %.7s with %.7s as %.7s", report.Base, report.Head, report.Merge, landed, p.Head, merged.checkout)
	}

	head := p.job()
	head.checkout = p.Head
	if report := head.run(0).report(); report.Base != p.Base || report.Merge != "" {
		t.Errorf("with the head checked out, base = %.7s and merge = %q; want the merge base %.7s and none", report.Base, report.Merge, p.Base)
	}
}

func TestAnnotationsAreOnTheLinesOfTheHead(t *testing.T) {
	const body = "one()\ntwo()\nthree()\nfour()\n"
	h := newHub(t, files{"app.js": body})
	p := h.open(1)
	p.Head = h.commit(p.Branch, files{"app.js": body + suppressed(1)})
	h.commit("main", files{"app.js": "landed()\nsince()\n" + body})
	inMerge := p.job().run(1).blocker().Line
	if inHead := h.checkRun(p.Head).Output.Annotations[0].GetStartLine(); inMerge != 7 || inHead != 5 {
		t.Errorf("the finding is on line %d and its annotation on %d, want 7 and 5", inMerge, inHead)
	}
}

func TestAJobContractFreezesAtItsFirstRound(t *testing.T) {
	h := newHub(t, nil)
	p, name := h.open(1), "job/"+contractFile
	p.push(files{name: contractWith("", "test -s shop.txt", "test -s news.txt")}).run(1)

	h.remote.Git("branch", "--force", p.Branch, "main") // A force-push leaves only the ledger to remember.
	j := p.push(files{name: contractWith("", "test -s shop.txt"), "news.txt": "a sale\n"})
	weakened := j.run(1).blocker()
	queue := h.enqueue(p, h.tip("main"), h.tip("main"))
	if queued := queue.run(1).blocker(); weakened.Rule != "contract-weakened" || queued.ID != weakened.ID {
		t.Fatalf("blocked by %+v, and in the queue by %+v; want one contract-weakened", weakened, queued)
	}
	p.comment(maintainer, "/gauntlet accept "+weakened.ID+" there is no news")
	j.run(0)
	queue.run(0)
}

func TestAProjectInAFolder(t *testing.T) {
	h := newHub(t, files{"api/" + contractFile: contractWith("", "grep -q up health.txt"), "api/health.txt": "up\n"})
	p := h.open(1)
	j := p.push(files{"api/health.txt": "down\n"})
	j.run(0)
	j.env["INPUT_WORKING-DIRECTORY"], j.env["INPUT_CHECK_NAME"] = "api", "API --> gate"
	j.run(1)
	wantText(t, "the outputs", j.run(1).outputs, "report=api/.gauntlet/out/report.json")
	if comments := h.CommentsBy(1, githubtest.ActionsBot); len(comments) != 2 || h.checkRun(p.Head).GetName() != "API --> gate" {
		t.Errorf("%d ledgers, want one for each check name", len(comments))
	}
}

func TestWhatCannotBeJudgedEndsInAFailedCheckRun(t *testing.T) {
	tests := map[string]struct {
		spoil func(*pull) *job
		code  int
		says  string
	}{
		"no contract": {code: 2, says: "gauntlet init", spoil: func(p *pull) *job {
			p.hub.remote.Git("rm", "--quiet", contractFile)
			p.hub.commit("main", nil)
			return p.push(files{"news.txt": ""})
		}},
		"a bad contract": {code: 2, says: "timeuot", spoil: func(p *pull) *job {
			return p.push(files{"job/" + contractFile: contractWith("timeuot: 1m", "grep -q open shop.txt")})
		}},
		"no checkout": {code: 2, says: "actions/checkout", spoil: func(p *pull) *job {
			j := p.push(nil)
			j.prepare = func(workspace *gittest.Repo) { _ = os.RemoveAll(workspace.Dir + "/.git") }
			return j
		}},
		"history that cannot be fetched": {code: 3, says: "contents: read", spoil: func(p *pull) *job {
			j := p.push(nil)
			j.prepare = func(workspace *gittest.Repo) { workspace.Git("remote", "set-url", "origin", workspace.Dir+"/gone") }
			return j
		}},
		"results that the change brings along": {code: 2, says: "its own results", spoil: func(p *pull) *job {
			return p.push(files{".gauntlet/out/report.sarif": "forged"})
		}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			p := newHub(t, nil).open(1)
			s := test.spoil(p).run(test.code)
			check := p.hub.checkRun(p.Head)
			if check.GetConclusion() != "failure" || s.outputs != "verdict=NOT JUDGED\n" {
				t.Errorf("conclusion %s, outputs %q", check.GetConclusion(), s.outputs)
			}
			_, annotation, _ := strings.Cut(s.log, "::error::")
			for what, text := range map[string]string{"the check run": check.Output.GetSummary(), "the summary": s.summary, "the annotation": annotation} {
				wantText(t, what, text, test.says)
			}
		})
	}
}

func TestACheckThatCannotRunIsAFailureAndNotNeutral(t *testing.T) {
	h := newHub(t, files{contractFile: contractWith("", "a-program-that-is-not-installed")})
	p := h.open(1)
	p.push(files{"news.txt": ""}).run(3)
	if conclusion := h.checkRun(p.Head).GetConclusion(); conclusion != "failure" {
		t.Errorf("conclusion = %s", conclusion)
	}
}
