package action_test

import (
	"testing"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github/githubtest"
)

func TestTheReportSaysWhyAWaiverWasIgnored(t *testing.T) {
	h := newHub(t, nil)
	p := h.open(1)
	j := p.push(files{"debug.js": suppressed(1)})
	command := "/gauntlet accept " + j.run(1).blocker().ID

	h.Grant("helper[bot]", "admin")
	h.Grant("triager", "triage")
	h.Grant("unreachable", "admin")
	h.Fail(githubtest.Fault{Path: "collaborators/unreachable", Status: 403})
	for _, login := range []string{"helper[bot]", "triager", "unreachable", author} {
		p.comment(login, command+" agreed")
	}
	h.EditComment(p.comment(maintainer, "Hello").GetID(), command+" agreed")
	p.comment(maintainer, command+" <reason>")
	p.comment(maintainer, "> "+command+" agreed\n\nI do not agree.")

	wantText(t, "the notes", j.run(1).notes(),
		"helper[bot] was ignored: a bot cannot waive",
		"triager was ignored: waiving needs write permission",
		"unreachable was ignored: their permission could not be checked",
		"author was ignored: the pull request's author cannot waive",
		"maintainer was ignored: the comment was edited",
		"maintainer was ignored: it gives no reason",
	)
	wantText(t, "the ledger", p.ledger(), "a bot cannot waive")
}

func TestWaiversAreReadAfreshAtEveryRun(t *testing.T) {
	h := newHub(t, files{contractFile: contractWith("", pausing)})
	p := h.open(1)
	j := p.push(files{"debug.js": suppressed(1)})
	id := j.run(1).blocker().ID

	running := j.pause()
	waiver := p.comment(maintainer, "/gauntlet accept "+id+" agreed")
	wantNoText(t, "the notes", running.resume(0).notes(), "ignored")

	h.Grant(maintainer, "read")
	j.run(1)
	h.Grant(maintainer, "admin")
	h.DeleteComment(waiver.GetID())
	j.run(1)
}

func TestOnlyTheStandingContractAllowsSelfWaivers(t *testing.T) {
	solo := files{contractFile: contractWith("github: {self_waivers: true}", "grep -q open shop.txt")}
	h := newHub(t, nil)
	p := h.open(1)
	j := p.push(solo)
	p.comment(author, "/gauntlet accept "+j.run(1).blocker().ID+" I work alone")
	wantText(t, "the notes", j.run(1).notes(), "author cannot waive")

	h.commit("main", solo)
	p = h.open(2)
	j = p.push(files{"debug.js": suppressed(1)})
	p.comment(author, "/gauntlet accept "+j.run(1).blocker().ID+" I work alone")
	j.run(0)
	wantText(t, "the ledger", p.ledger(), "self-waived by author: I work alone")
}

func TestAFailedProofCannotBeWaived(t *testing.T) {
	p := newHub(t, nil).open(1)
	j := p.push(files{"shop.txt": "closed\n"})
	p.comment(maintainer, "/gauntlet accept "+j.run(1).blocker().ID+" agreed")
	wantText(t, "the notes", j.run(1).notes(), "cannot be waived")
}
