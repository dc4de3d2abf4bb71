package ci

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

func readCircleCI(side *revision.Side, name string) []task.Task {
	root := side.Document(name)
	c := &circleCI{name: name, commands: root.Get("commands")}
	var jobs []task.Task
	add := func(job string, step task.Step) {
		steps := c.steps(withEnv(step, name, root.Get("jobs", job, "environment")), root.Get("jobs", job, "steps"), 0)
		if strings.Contains(job, "/") {
			step.Text = "shared/" + path.Base(job)
			steps = []task.Step{step}
		}
		jobs = append(jobs, task.Task{Name: name + " " + job, Steps: steps})
	}
	base := task.Step{Dir: ".", Options: strictShell}
	for _, flow := range root.Get("workflows").Fields() {
		for _, use := range flow.Get("jobs").Items() {
			step := restricted(base, c.condition(flow.Get("when"))...)
			step.Place = task.Place{Path: name, Line: use.Line}
			for _, job := range use.Fields() {
				if only := job.Get("filters", "branches", "only"); only != nil && only.Text != "/.*/" {
					step = restricted(step, task.Conditional(placeOf(name, only)))
				}
				if ignored := job.Get("filters", "branches", "ignore"); ignored.Value() == "/.*/" {
					step = restricted(step, task.Never(placeOf(name, ignored)))
				}
				add(job.Key, step)
			}
			if use.Text != "" {
				add(use.Text, step)
			}
		}
	}
	if root.Get("workflows") == nil {
		for _, job := range root.Get("jobs").Fields() {
			add(job.Key, base)
		}
	}
	return jobs
}

type circleCI struct {
	name     string
	commands *document.Node
	count    int
}

func (c *circleCI) condition(node *document.Node) []task.Restriction {
	switch {
	case node == nil || node.Text == "true":
		return nil
	case node.Text == "false":
		return []task.Restriction{task.Never(placeOf(c.name, node))}
	}
	return []task.Restriction{task.Conditional(placeOf(c.name, node))}
}

var circleParameter = regexp.MustCompile(`<<\s*[\w.-]+\s*>>`)

func (c *circleCI) steps(inherited task.Step, list *document.Node, depth int) []task.Step {
	var steps []task.Step
	for _, node := range list.Items() {
		if c.count++; depth > maxNesting || c.count > maxSteps {
			break
		}
		use := append(node.Fields(), &document.Node{Key: node.Text})[0]
		switch use.Key {
		case "run":
			command := cmp.Or(use.Get("command"), use)
			step := withEnv(inherited, c.name, use.Get("environment"))
			step.Place = task.Place{Path: c.name, Line: command.Line, Text: circleParameter.ReplaceAllString(command.Text, "$${PARAMETER}")}
			step.Name = use.Get("name").Value()
			if when := use.Get("when"); when.Value() == "on_fail" {
				step = restricted(step, task.Never(placeOf(c.name, when)))
			}
			steps = append(steps, step)
		case "when":
			steps = append(steps, c.steps(restricted(inherited, c.condition(use.Get("condition"))...), use.Get("steps"), depth+1)...)
		default:
			steps = append(steps, c.steps(inherited, c.commands.Get(use.Key, "steps"), depth+1)...)
		}
	}
	return steps
}

// otherServices all keep scripts and their conditions under a few common keys.
var otherServices = strings.Fields(`bitbucket-pipelines .drone .woodpecker .buildkite/pipeline
	appveyor .appveyor .cirrus`)

var (
	scriptKeys    = strings.Fields("script commands command test_script")
	toleranceKeys = map[string]string{"soft_fail": "true", "failure": "ignore", "allow_failures": "true"}
	skipKeys      = map[string]string{"if": "false", "skip": "true", "trigger": "manual"}
)

func readOther(side *revision.Side, name string) []task.Task {
	root := side.Document(name)
	if root == nil {
		return nil
	}
	return []task.Task{{Name: name, Steps: nestedScripts(name, root, task.Step{Dir: ".", Options: strictShell})}}
}

func nestedScripts(name string, node *document.Node, step task.Step) []task.Step {
	step = restricted(step, fieldRestrictions(name, node)...)
	var steps []task.Step
	for _, child := range node.Children {
		if slices.Contains(scriptKeys, child.Key) {
			steps = append(steps, scriptOf(step, name, child)...)
		} else {
			steps = append(steps, nestedScripts(name, child, restricted(step, sectionRestrictions(name, node, child)...))...)
		}
	}
	return steps
}

func fieldRestrictions(name string, node *document.Node) []task.Restriction {
	var restrictions []task.Restriction
	for _, field := range node.Fields() {
		if value, ok := toleranceKeys[field.Key]; ok && field.Text == value || field.Key == "soft_fail" && toleratesStatus1(field) {
			restrictions = append(restrictions, task.Tolerated(placeOf(name, field)))
		}
		if value, ok := skipKeys[field.Key]; ok && field.Text == value {
			restrictions = append(restrictions, task.Never(placeOf(name, field)))
		}
		if isNarrowCondition(field) {
			restrictions = append(restrictions, task.Conditional(placeOf(name, field)))
		}
	}
	return restrictions
}

func toleratesStatus1(softFail *document.Node) bool {
	return slices.ContainsFunc(softFail.Items(), func(item *document.Node) bool {
		return item.Get("exit_status").Value() == "1" || item.Get("exit_status").Value() == "*"
	})
}

// isNarrowCondition reports whether a step's branches or events leave out pull requests.
func isNarrowCondition(field *document.Node) bool {
	if field.Key == "branches" {
		return field.Text != "" && !strings.ContainsAny(field.Text, "*!")
	}
	events := field.Get("event").Values()
	return (field.Key == "when" || field.Key == "trigger") && len(events) > 0 && !slices.Contains(events, "pull_request") && !slices.Contains(events, "push")
}

// sectionRestrictions knows the sections of Bitbucket's pipelines that no pull request starts.
func sectionRestrictions(name string, parent, section *document.Node) []task.Restriction {
	at := task.Place{Path: name, Line: section.Line, Text: section.Key + ":"}
	switch {
	case parent.Key == "pipelines" && (section.Key == "custom" || section.Key == "tags"), section.Key == "definitions":
		return []task.Restriction{task.Never(at)}
	case parent.Key == "branches" && !strings.HasPrefix(section.Key, "*"):
		return []task.Restriction{task.Conditional(at)}
	}
	return nil
}
