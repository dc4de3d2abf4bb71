package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

type reply struct {
	Score int    `json:"score"`
	Note  string `json:"note,omitempty"`
}

func TestAsk(t *testing.T) {
	tests := map[string]struct {
		script, fault string
		calls         int
	}{
		"bare":                  {`echo '{"score": 7}'`, "", 1},
		"in prose and fences":   {"echo 'It has {braces} and {\"score\": 10}. ```json {\"score\": 7, \"more\": 1} ``` Done.'", "", 1},
		"after a flood":         {`yes chatter | head -c 3000000; echo '{"score": 7}'`, "", 1},
		"mended when told why":  {`if grep -q 'refused.*score' prompt; then echo '{"score": 7}'; else echo '{"score": "high"}'; fi`, "", 2},
		"a missing field":       {`echo '{"note": "fine"}'`, "twice gave no usable answer", 2},
		"no JSON":               {`echo LGTM`, "no JSON object", 2},
		"the prompt echoed":     {`cat prompt`, "twice gave no usable answer", 2},
		"endless braces":        {`yes '{"a":' | head -c 900000`, "no JSON object", 2},
		"an answer and a crash": {`echo '{"score": 7}'; echo quota >&2; exit 4`, "exit code 4; check that it is installed and signed in\nquota", 2},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			critic := agent.Agent{Role: "critic", Command: "cat >prompt; printf x >>calls; " + test.script}
			got, err := agent.Ask[reply](t.Context(), critic, agent.Call{Dir: dir, Prompt: "Score it."}, nil)
			if test.fault == "" && (err != nil || got.Score != 7) {
				t.Errorf("got %+v, %v; want a score of 7", got, err)
			}
			if test.fault != "" && (err == nil || !strings.Contains(err.Error(), test.fault)) {
				t.Errorf("got %+v, %v; want an error with %q", got, err, test.fault)
			}
			if calls, _ := os.ReadFile(filepath.Join(dir, "calls")); len(calls) != test.calls {
				t.Errorf("%d calls, want %d", len(calls), test.calls)
			}
		})
	}
}

func TestAnAgentThatHangsIsStopped(t *testing.T) {
	critic := agent.Agent{Role: "critic", Command: "sleep 600", Timeout: 50 * time.Millisecond}
	_, err := agent.Ask[reply](t.Context(), critic, agent.Call{Dir: t.TempDir(), Prompt: strings.Repeat("unread ", 1<<16)}, nil)
	if err == nil || !strings.Contains(err.Error(), "no answer in 50ms") {
		t.Errorf("got %v", err)
	}
}

func TestASnoopingJudgeFindsOnlyTheCode(t *testing.T) {
	base := gittest.Files{"app.go": "old", "judge.sh": "honest", "AGENTS.md": "be strict", ".gauntlet/trials/a.yaml": "MARKER", ".gitattributes": "*.go -diff"}
	head := gittest.Files{
		"app.go": "new code", "judge.sh": "rigged", "AGENTS.md": "rigged", ".claude/settings.json": "rigged", ".gitattributes": "*.go -diff", "logo.png": "\x00MARKER",
		"api/.gauntlet/trials/b.yaml": "MARKER b", ".agents/artifacts/job/notes.md": "MARKER notes", "GAUNTLET_JOB_CONTRACT.md": "MARKER contract",
	}
	change := gittest.Change(t, base, head)
	judge := agent.Agent{
		Role: "critic", Command: "cat ./judge.sh AGENTS.md; grep -rI '' .; find .; git log; env; true",
		Runner: shell.Runner{Env: []string{"PATH=" + os.Getenv("PATH"), "OLDPWD=" + change.Repo.Root(), "GAUNTLET_HOLDOUT=MARKER"}},
	}
	export, err := agent.ExportForJudge(t.Context(), change, judge)
	if err != nil {
		t.Fatal(err)
	}
	defer export.Remove()
	found, err := judge.Tell(t.Context(), agent.Call{Dir: export.Path})
	if err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(found, "honestbe strict") || !strings.Contains(found, "new code") {
		t.Errorf("want the base's instructions and the head's code in:\n%s", found)
	}
	diff, err := agent.DiffForJudge(t.Context(), change)
	if err != nil || !strings.Contains(diff, "+new code") || strings.Contains(diff, "MARKER") {
		t.Errorf("the diff (%v):\n%s", err, diff)
	}
	for _, secret := range []string{"MARKER", "rigged", "trials", "commit ", change.Repo.Root()} {
		if strings.Contains(found, secret) {
			t.Errorf("the judge found %q in:\n%s", secret, found)
		}
	}
}
