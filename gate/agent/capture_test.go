package agent_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

func TestCaptureCarriesBackEveryKindOfEdit(t *testing.T) {
	files := gittest.Files{
		".gitignore": "*.log\n", "edited": "old", "deleted": "old", "tool": "old", "frozen": "old",
		".gauntlet/trials/a.yaml": "old", "api/.gauntlet/trials/b.yaml": "old", "holdout/c.yaml": "old",
	}
	change := gittest.Change(t, gittest.Files{"edited": ""}, files)
	export, err := agent.NewExport(t.Context(), change, change.After, func(name string) bool { return strings.HasPrefix(name, "holdout/") })
	if err != nil {
		t.Fatal(err)
	}
	defer export.Remove()
	builder := agent.Agent{Role: "builder", Command: `set -e; git init -q; echo new | tee edited frozen debug.log ':odd *name' api
		rm deleted; chmod +x tool; printf '\0\377' >logo.png; ln -s edited link
		mkdir -p .gauntlet/trials holdout; echo new | tee .gauntlet/trials/{a,z}.yaml holdout/c.yaml`}
	if _, err := builder.Tell(t.Context(), agent.Call{Dir: export.Path}); err != nil {
		t.Fatal(err)
	}
	captured, err := export.Capture(t.Context(), change.Repo, func(name string) bool { return name == "frozen" })
	if err != nil {
		t.Fatal(err)
	}

	got, err := change.Repo.Run(t.Context(), "diff-tree", "-r", "--name-status", change.After.ID(), captured.Tree)
	if want := "A\t:odd *name\nD\tdeleted\nM\tedited\nA\tlink\nA\tlogo.png\nM\ttool"; err != nil || got != want {
		t.Errorf("the patch (%v):\n%s\nwant:\n%s", err, got, want)
	}
	if modes, _ := change.Repo.Run(t.Context(), "ls-tree", "--format=%(objectmode) %(objectsize)", captured.Tree, "link", "logo.png", "tool"); modes != "120000 6\n100644 2\n100755 3" {
		t.Errorf("modes and sizes:\n%s", modes)
	}
	if !slices.Equal(captured.Refused, []string{"frozen"}) {
		t.Errorf("refused %q", captured.Refused)
	}
	if status, _ := change.Repo.Run(t.Context(), "status", "--porcelain"); status != "" {
		t.Errorf("the repository changed:\n%s", status)
	}
}
