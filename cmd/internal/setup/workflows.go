package setup

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// workflow holds the parts that bear on the gate. GitHub allows several shapes
// for `on` and `permissions`, so they stay nodes.
type workflow struct {
	On          yaml.Node
	Permissions yaml.Node
	Jobs        map[string]job
}

type job struct {
	Permissions     yaml.Node
	ContinueOnError string `yaml:"continue-on-error"`
	Steps           []step
}

type step struct {
	Uses, Run       string
	ContinueOnError string `yaml:"continue-on-error"`
}

func (s step) isGate() bool {
	return regexp.MustCompile(`(?i)/gauntlet[@/]|/actions/native(@|$)`).MatchString(s.Uses) || strings.Contains(s.Run, "gauntlet action")
}

func diagnoseWorkflows(root string) []Diagnosis {
	var found []Diagnosis
	entries, _ := os.ReadDir(filepath.Join(root, workflowsDir)) // No folder is no workflow, which is said below.
	for _, entry := range entries {
		name := workflowsDir + "/" + entry.Name()
		if ext := filepath.Ext(name); ext != ".yml" && ext != ".yaml" {
			continue
		}
		text := folder(root).text(name)
		var parsed workflow
		if err := yaml.Unmarshal([]byte(text), &parsed); err == nil {
			found = append(found, parsed.diagnose(name)...)
		} else if strings.Contains(strings.ToLower(text), "gauntlet") {
			found = append(found, Diagnosis{"workflow", Problem, fmt.Sprintf("%s cannot be read; mend it: %v", name, err)})
		}
	}
	if len(found) == 0 {
		return []Diagnosis{{"workflow", Warning, "no workflow runs the gate on pull_request; `gauntlet init` writes one"}}
	}
	return found
}

func (w workflow) diagnose(name string) []Diagnosis {
	trigger, judges := child(w.On, "pull_request")
	var found []Diagnosis
	for _, id := range slices.Sorted(maps.Keys(w.Jobs)) {
		at := slices.IndexFunc(w.Jobs[id].Steps, step.isGate)
		if at < 0 || !judges {
			continue
		}
		faults := w.problems(trigger, w.Jobs[id], w.Jobs[id].Steps[at])
		for _, fault := range faults {
			found = append(found, Diagnosis{"workflow", Problem, name + ": " + fault})
		}
		if len(faults) == 0 {
			found = append(found, Diagnosis{"workflow", OK, fmt.Sprintf("%s: require the job %q in the branch's ruleset", name, id)})
		}
		if strings.HasPrefix(w.Jobs[id].Steps[at].Uses, "OWNER/") {
			found = append(found, Diagnosis{"workflow", Warning, name + ": replace OWNER with the account that hosts the action"})
		}
		if _, queues := child(w.On, "merge_group"); !queues {
			found = append(found, Diagnosis{"workflow", Warning, name + ": a merge queue would wait for ever; add merge_group under `on`"})
		}
	}
	return found
}

func (w workflow) problems(trigger yaml.Node, gateJob job, gateStep step) []string {
	var faults []string
	for _, filter := range []string{"paths", "paths-ignore"} {
		if _, filtered := child(trigger, filter); filtered {
			faults = append(faults, fmt.Sprintf("a pull request that the path filter `%s` leaves out waits for ever for the required check; remove the filter", filter))
		}
	}
	granted := gateJob.Permissions
	if granted.IsZero() {
		granted = w.Permissions
	}
	for _, need := range []struct{ scope, level, purpose string }{
		{"contents", "read", "check out the code"}, {"checks", "write", "post the check run"}, {"pull-requests", "write", "post the ledger"},
	} {
		if level, _ := child(granted, need.scope); level.Value != need.level && level.Value != "write" && granted.Value != "write-all" {
			faults = append(faults, fmt.Sprintf("to %s, add `%s: %s` to the job's permissions", need.purpose, need.scope, need.level))
		}
	}
	if cmp.Or(gateJob.ContinueOnError, "false") != "false" || cmp.Or(gateStep.ContinueOnError, "false") != "false" {
		faults = append(faults, "continue-on-error lets a failed gate pass; remove it")
	}
	return faults
}

// child finds a name as a scalar, an item of a list or a key of a mapping, and
// in the last case returns its value.
func child(node yaml.Node, name string) (yaml.Node, bool) {
	if node.Alias != nil {
		node = *node.Alias
	}
	for i, item := range node.Content {
		if item.Value == name && node.Kind == yaml.SequenceNode {
			return yaml.Node{}, true
		} else if item.Value == name && i%2 == 0 {
			return *node.Content[i+1], true
		}
	}
	return yaml.Node{}, node.Value == name
}
