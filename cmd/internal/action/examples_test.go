package action_test

import (
	"maps"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

func examples(t *testing.T) []string {
	t.Helper()
	names, err := filepath.Glob("../../../docs/examples/*.yml")
	if err != nil || len(names) == 0 {
		t.Fatalf("no example workflows: %v", err)
	}
	return names
}

func TestTheExampleWorkflowsPassActionlint(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Fatal("install actionlint: go install github.com/rhysd/actionlint/cmd/actionlint@latest")
	}
	if out, err := exec.CommandContext(t.Context(), "actionlint", examples(t)...).CombinedOutput(); err != nil {
		t.Errorf("actionlint: %v\n%s", err, out)
	}
}

type concurrency struct{ Group string }

type workflow struct {
	On          map[string]yaml.Node
	Permissions map[string]string
	Concurrency concurrency
	Jobs        map[string]struct {
		If          string
		Needs       yaml.Node
		Permissions map[string]string
		Concurrency concurrency
	}
}

// skips reports whether a condition, or the failure of a job that it needs, can
// keep a job from running.
func (w workflow) skips(id string) bool {
	job := w.Jobs[id]
	return (job.If != "" || !job.Needs.IsZero()) && job.If != "${{ always() }}"
}

func TestTheExampleWorkflowsAskForTheLeast(t *testing.T) {
	least := map[string]map[string]string{
		"gauntlet": {"contents": "read", "checks": "write", "pull-requests": "write"},
		"shard":    {"contents": "read", "pull-requests": "read"},
		"rerun":    {"actions": "write", "pull-requests": "read"},
		"relay":    {"actions": "read", "pull-requests": "write"},
	}
	for _, name := range examples(t) {
		text := read(t, name)
		var parsed workflow
		must(t, yaml.Unmarshal([]byte(text), &parsed))
		wantNoText(t, name, text, "paths:", "paths-ignore:", "pull_request_target")
		if parsed.Permissions == nil || len(parsed.Permissions) > 0 {
			t.Errorf("%s must grant nothing to the workflow as a whole", name)
		}
		for id, job := range parsed.Jobs {
			if want, known := least[id]; known && !maps.Equal(job.Permissions, want) {
				t.Errorf("%s: the job %s asks for %v, want %v", name, id, job.Permissions, want)
			}
			if parsed.Concurrency.Group+job.Concurrency.Group == "" {
				t.Errorf("%s: the job %s has no concurrency group", name, id)
			}
		}
		if _, judges := parsed.On["pull_request"]; judges {
			wantText(t, name, text, "persist-credentials: false", "report.json", "report.html", "report.sarif", "junit.xml")
			if !strings.Contains(parsed.Concurrency.Group, "pull_request.number") {
				t.Errorf("%s: the concurrency group is not the pull request's", name)
			}
			if parsed.skips("gauntlet") {
				t.Errorf("%s: the required job can be skipped, which counts as a pass", name)
			}
		}
	}
}
