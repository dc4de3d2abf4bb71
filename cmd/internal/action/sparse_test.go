package action_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github/githubtest"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

func TestAPushIsJudgedWhenItsEventNamesNoDefaultBranch(t *testing.T) {
	h := newHub(t, nil)
	h.commit("topic", files{"debug.js": suppressed(1)})
	j := h.pushJob("topic", h.tip("main"))
	j.event = fmt.Appendf(nil, `{"before": %q}`, h.tip("main"))
	h.remote.Git("switch", "--quiet", "main")
	j.run(1).blocker()

	j.prepare = func(workspace *gittest.Repo) {
		workspace.Git("fetch", "--quiet", "--unshallow", "origin", "main:main")
		workspace.Git("remote", "remove", "origin")
	}
	j.run(1).blocker()
}

func TestTheLedgerIsKeptOnAServerWithOnlyCommentsAndChecks(t *testing.T) {
	h := newHub(t, nil)
	p := h.open(1)
	h.Fail(githubtest.Fault{Path: "graphql", Status: http.StatusMethodNotAllowed})
	h.Fail(githubtest.Fault{Path: "pulls", Status: http.StatusOK})
	p.push(nil).run(0)
	p.push(nil).run(0)
	wantText(t, "the ledger", p.ledger(), "round 2")
}
