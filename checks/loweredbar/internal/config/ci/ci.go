// Package ci reads the jobs of continuous integration services as shell steps,
// each with whatever keeps it from failing a bad change.
package ci

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

type reader func(side *revision.Side, name string) []task.Task

func readerOf(name string) reader {
	if IsJenkinsfile(name) {
		return readJenkinsfile
	}
	if extension := path.Ext(name); extension != ".yml" && extension != ".yaml" {
		return nil
	}
	switch dir, stem := path.Dir(name), strings.TrimSuffix(name, path.Ext(name)); {
	case slices.Contains([]string{".github/workflows", ".gitea/workflows", ".forgejo/workflows"}, dir):
		return readWorkflow
	case stem == ".gitlab-ci":
		return readGitLab
	case stem == ".travis":
		return readTravis
	case stem == ".circleci/config":
		return readCircleCI
	case strings.HasPrefix(strings.TrimPrefix(stem, "."), "azure-pipelines") && dir == ".":
		return readAzure
	case dir == ".woodpecker" || slices.Contains(otherServices, stem):
		return readOther
	}
	return nil
}

var folders = []string{".", ".github/workflows", ".gitea/workflows", ".forgejo/workflows", ".circleci", ".buildkite", ".woodpecker", "ci", ".ci", "jenkins", ".jenkins"}

// Jobs returns the jobs of every service that a revision configures.
func Jobs(side *revision.Side) []task.Task {
	var jobs []task.Task
	for _, dir := range folders {
		for _, name := range side.List(dir) {
			if read := readerOf(name); read != nil {
				jobs = append(jobs, read(side, name)...)
			}
		}
	}
	return jobs
}

func placeOf(name string, node *document.Node) task.Place {
	return task.Place{Path: name, Line: node.Line, Text: node.Key + ": " + strings.Join(node.Values(), ", ")}
}

// restricted returns a step with more restrictions, sharing none with the first.
func restricted(step task.Step, more ...task.Restriction) task.Step {
	step.Restrictions = slices.Concat(step.Restrictions, more)
	return step
}

// withEnv returns a step with the variables of a map added.
func withEnv(step task.Step, name string, variables *document.Node) task.Step {
	env := map[string]task.Place{}
	maps.Copy(env, step.Env)
	for _, variable := range variables.Fields() {
		env[variable.Key] = task.Place{Path: name, Line: variable.Line, Text: variable.Text}
	}
	step.Env = env
	return step
}

// oneVariable returns a map for withEnv, of a variable that is not written as one.
func oneVariable(name, value string, line int) *document.Node {
	return &document.Node{Kind: document.Map, Children: []*document.Node{{Key: name, Text: value, Line: line}}}
}

// interpolate fills in the known variables, which a pattern's first group names.
func interpolate(text string, reference *regexp.Regexp, env map[string]task.Place) string {
	return reference.ReplaceAllStringFunc(text, func(written string) string {
		if variable, ok := env[reference.FindStringSubmatch(written)[1]]; ok && len(variable.Text) < maxValue {
			return variable.Text
		}
		return written
	})
}

// strictShell is how most services run a script.
var strictShell = script.Options{ErrExit: true, Pipefail: true}

// scriptOf joins a list of commands into one script that keeps their lines.
func scriptOf(step task.Step, name string, commands *document.Node) []task.Step {
	var flatten func(node *document.Node)
	var text strings.Builder
	lines := 0
	flatten = func(node *document.Node) {
		for _, item := range node.Children {
			flatten(item)
		}
		if node.Text != "" {
			gap := min(max(node.Line-commands.Line-lines, 0), maxGap)
			text.WriteString(strings.Repeat("\n", gap) + strings.TrimRight(node.Text, "\n") + "\n")
			lines += gap + strings.Count(strings.TrimRight(node.Text, "\n"), "\n") + 1
		}
	}
	if commands == nil {
		return nil
	}
	flatten(commands)
	step.Place = task.Place{Path: name, Line: commands.Line, Text: text.String()}
	return []task.Step{step}
}

const maxGap = 20
