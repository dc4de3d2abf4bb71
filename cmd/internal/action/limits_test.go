package action_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github/githubtest"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

func TestFiveThousandFindings(t *testing.T) {
	h := newHub(t, nil)
	p, noisy := h.open(1), files{}
	for i := range 50 {
		noisy[fmt.Sprintf("naïve-%d.js", i)] = suppressed(100)
	}
	s := p.push(noisy).run(1)
	check := h.checkRun(p.Head)
	if found, annotated := s.report().Blocking(), len(check.Output.Annotations); found != 5000 || annotated != 500 || len(s.summary) > 1<<20 {
		t.Errorf("%d findings, %d annotations and %d bytes of summary; want 5000, 500 and at most 1 MiB", found, annotated, len(s.summary))
	}
	wantText(t, "the check run", check.Output.GetSummary(), "5000 blocking findings", "The first 500 of 5000")
	wantText(t, "the ledger", p.ledger(), "5000 blocking findings")
	wantNoText(t, "the log", s.log, "Could not post")
	t.Logf("%d requests", len(s.requests))
}

func TestThreeHundredComments(t *testing.T) {
	h := newHub(t, nil)
	p := h.open(1)
	j := p.push(files{"debug.js": suppressed(1)})
	for i := range 300 {
		p.comment(fmt.Sprint("reader-", i), "Any news?")
	}
	p.comment(maintainer, "/gauntlet accept "+j.run(1).blocker().ID+" agreed")
	if requests := j.run(0).requests; len(requests) > 10 {
		t.Errorf("%d requests, want at most 10: %q", len(requests), requests)
	}
	wantText(t, "the ledger", p.ledger(), "CONDITIONAL PASS")
}

// ledgerOf is a ledger comment of failed rounds, in the first stored form.
func ledgerOf(t *testing.T, rounds int) string {
	var history ledger.Ledger
	for i := range rounds {
		result := gate.Result{ID: gate.CheckLoweredBar, Status: gate.StatusFail}
		for n := range 10 {
			noise := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i, n)))
			result.Findings = append(result.Findings, gate.Finding{ID: noise[:16], Rule: "suppression", Blocking: true, Message: noise})
		}
		head := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i)))[:40]
		history, _ = history.Record(gate.Report{Head: head, Verdict: gate.VerdictFail, MaxRounds: 3, Checks: []gate.Result{result}})
	}
	packed, err := history.Pack()
	must(t, err)
	return "<!-- gauntlet-ledger check=Gauntlet&started=2020-01-02T15%3A04%3A05Z -->\ntext\n<!-- gauntlet-state " + packed + " -->"
}

func TestTwoHundredRoundsKeepTheirRows(t *testing.T) {
	h := newHub(t, nil)
	p := h.open(1)
	p.comment(githubtest.ActionsBot, ledgerOf(t, 198))
	p.push(files{"debug.js": suppressed(300)}).run(1)
	p.push(files{"debug.js": ""}).run(0)
	for round := 1; round <= 200; round++ {
		wantText(t, "the ledger", p.ledger(), fmt.Sprintf("\n| %d | ", round))
	}
}

func TestOnlyTheActionsOwnLedgerIsBelieved(t *testing.T) {
	h := newHub(t, nil)
	p, forged := h.open(1), ledgerOf(t, 5)
	p.comment(author, forged)
	p.comment("gatekeeper[bot]", ledgerOf(t, 2))
	p.comment(githubtest.ActionsBot, "Another workflow quotes:\n"+forged)
	j := p.push(nil)
	if round := j.run(0).report().Round; round != 1 || h.CommentsBy(1, author)[0].GetBody() != forged {
		t.Errorf("round = %d, want 1 and the forgery left alone", round)
	}
	j.env["INPUT_GITHUB-TOKEN"] = githubtest.AppToken
	if round := j.run(0).report().Round; round != 3 {
		t.Errorf("with the App's token, round = %d, want 3", round)
	}
}

func TestADamagedLedgerIsKeptAndReported(t *testing.T) {
	h := newHub(t, nil)
	p := h.open(1)
	damaged := p.comment(githubtest.ActionsBot, strings.Replace(ledgerOf(t, 2), "gauntlet-state H4", "gauntlet-state XX", 1))
	wantText(t, "the notes", p.push(nil).run(0).notes(), "could not be read", damaged.GetHTMLURL())
	round := p.push(nil).run(0).report().Round
	if comments := h.CommentsBy(1, githubtest.ActionsBot); round != 2 || len(comments) != 2 || comments[0].GetBody() != damaged.GetBody() {
		t.Errorf("round %d with %d comments; want round 2 in a new comment beside the damaged one", round, len(comments))
	}
}

func TestASlowOlderRunNeverOverwritesANewerRound(t *testing.T) {
	h := newHub(t, files{contractFile: contractWith("", pausing)})
	p := h.open(1)
	older := p.push(files{"shop.txt": "closed\n"})
	slow := older.pause()
	newer := p.push(files{"shop.txt": "open\n"})
	slowTwin := newer.pause()
	newer.run(0)
	current := p.ledger()

	wantText(t, "the log", slow.resume(1).log, "newer head")
	wantText(t, "the log of a re-run", older.run(1).log, "newer head")
	wantText(t, "the log of the same head", slowTwin.resume(0).log, "A later run")
	if p.ledger() != current || len(h.CheckRuns(p.Head)) != 1 {
		t.Errorf("an older run wrote over the newer round:\n%s", p.ledger())
	}
}

func TestPublishingFaultsNeverChangeTheVerdict(t *testing.T) {
	h := newHub(t, nil)
	p := h.open(1)
	j := p.push(nil)
	h.Fail(githubtest.Fault{Method: http.MethodPost, Path: "comments", Status: 502, AfterEffect: true, Times: 1})
	h.Fail(githubtest.Fault{Path: "check-runs", Status: 429, Header: http.Header{"Retry-After": {"0"}}, Times: 1})
	wantNoText(t, "the log", j.run(0).log, "Could not post")
	posted := p.ledger()

	h.Mend()
	h.Fail(githubtest.Fault{Method: http.MethodGet, Path: "comments", Status: 422})
	wantText(t, "the log", j.run(0).log, "Could not post the ledger comment")

	h.Fail(githubtest.Fault{Status: 401, Message: "Bad credentials"})
	s := j.run(0)
	wantText(t, "the summary", s.summary, "PASS", "Could not post the check run or the ledger comment", "Bad credentials")
	wantText(t, "the local ledger", read(t, s.file(".gauntlet/out/ITERATION_LEDGER.md")), "PASS")
	if s.report().Verdict != gate.VerdictPass || p.ledger() != posted {
		t.Error("the outage changed the report or the posted ledger")
	}
}

func TestACancelledJobLeavesNoCheckRunInProgress(t *testing.T) {
	h := newHub(t, files{contractFile: contractWith("", pausing)})
	for i, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		p := h.open(i + 1)
		s := p.push(files{"news.txt": signal.String()}).pause()
		if runs := h.CheckRuns(p.Head); len(runs) != 0 {
			t.Errorf("a kill now would leave %v", runs)
		}
		must(t, s.cmd.Process.Signal(signal))
		if state, check := s.wait(3).report().RunState, h.checkRun(p.Head); state != gate.StateCancelled || check.GetConclusion() != "cancelled" {
			t.Errorf("after %s, the run state is %s and the check run %s", signal, state, check.GetConclusion())
		}
	}
}
