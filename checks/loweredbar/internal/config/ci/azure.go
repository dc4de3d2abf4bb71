package ci

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

// azureTasks gives the command that a built-in task amounts to. {name} is one
// of its inputs, and {name=x} one with a default.
var azureTasks = map[string]string{
	"dotnetcorecli": "dotnet {command=build} {custom} {arguments}",
	"vstest":        "dotnet test --filter='{testFiltercriteria}'",
	"maven":         "mvn {goals=package} {options}",
	"gradle":        "gradle {tasks=build} {options}",
	"npm":           "npm {customCommand=install}",
	"go":            "go {command=get} {customCommand} {arguments}",
	"cmdline":       "{script}",
	"bash":          "{script}{filePath} {arguments}",
	"powershell":    "{script}{filePath} {arguments}",
}

var (
	azureInput    = regexp.MustCompile(`\{(\w+)(?:=(\w+))?\}`)
	azureVariable = regexp.MustCompile(`\$\(([\w.]+)\)`)
	azureIf       = regexp.MustCompile(`^\$\{\{\s*if\s(.*)\}\}$`)
)

// azure reads Azure Pipelines, through the templates of the same repository.
type azure struct {
	side  *revision.Side
	steps []task.Step
	nodes int
}

func readAzure(side *revision.Side, name string) []task.Task {
	root, a := side.Document(name), &azure{side: side}
	step := task.Step{Dir: "."}
	if pr := root.Get("pr"); pr.Value() == "none" {
		step = restricted(step, task.Restriction{Place: placeOf(name, pr), ID: afterMerge, Reason: "no longer runs before a merge"})
	} else {
		step = restricted(step, pathFilters(name, pr.Get("paths", "include"), pr.Get("paths", "exclude"))...)
	}
	a.file(frame{name: name, values: context{}}, step, nil)
	if a.nodes > maxSteps {
		side.Unreadable[name] = errTooManySteps
	}
	return []task.Task{{Name: name, Steps: a.steps}}
}

// file reads a pipeline or a template, and returns the step with its variables.
func (a *azure) file(f frame, step task.Step, given context) task.Step {
	root := a.side.Document(f.name)
	for _, parameter := range root.Get("parameters").Items() {
		for _, field := range parameter.Fields() {
			f.values["parameters."+field.Key] = field.Text
		}
		f.values["parameters."+parameter.Get("name").Value()] = parameter.Get("default").Value()
	}
	maps.Copy(f.values, given)
	return a.walk(f, step, root)
}

func (a *azure) walk(f frame, step task.Step, node *document.Node) task.Step {
	if a.nodes++; node == nil || a.nodes > maxSteps {
		return step
	}
	step = a.enter(f, step, node)
	if template := node.Get("template"); template != nil {
		return a.template(f, step, template, node.Get("parameters"))
	}
	if run := cmp.Or(node.Get("script"), node.Get("bash"), node.Get("pwsh"), node.Get("powershell")); run != nil {
		a.add(f, step, run.Line, run.Text)
	} else if uses := node.Get("task"); uses != nil {
		a.add(f, step, uses.Line, azureCommand(uses.Text, node.Get("inputs")))
	} else {
		for _, child := range node.Children {
			inner := step
			if condition := azureIf.FindStringSubmatch(child.Key); condition != nil {
				inner = restricted(step, f.condition(&document.Node{Key: "if", Text: condition[1], Line: child.Line})...)
			}
			// The steps that are handed to a template are run by it.
			if child.Key != "variables" && len(child.Children) > 0 {
				a.walk(f, inner, child)
			}
		}
	}
	return step
}

// enter applies what a stage, a job and a step may all have.
func (a *azure) enter(f frame, step task.Step, node *document.Node) task.Step {
	for _, variables := range append(node.Get("variables").Items(), node.Get("env")) {
		if name, value := variables.Get("name"), variables.Get("value"); name != nil && value != nil {
			variables = oneVariable(name.Text, value.Text, value.Line)
		} else if variables.Get("template") != nil {
			step = a.walk(f, step, variables)
			continue
		}
		step = withEnv(step, f.name, variables)
		for _, variable := range variables.Fields() {
			f.values["variables."+variable.Key] = variable.Text
		}
	}
	step = restricted(step, f.condition(node.Get("condition"))...)
	step = restricted(step, f.condition(node.Get("enabled"))...)
	if tolerance := node.Get("continueOnError"); tolerance != nil && f.values.truth(tolerance.Text) != no {
		step = restricted(step, task.Tolerated(placeOf(f.name, tolerance)))
	}
	if retry := node.Get("retryCountOnTaskFailure"); retry != nil {
		step.Retry = task.Place{Path: f.name, Line: retry.Line, Text: "--retry=" + retry.Text}
	}
	step.Name = node.Get("displayName").Value()
	if dir := f.values.expand(cmp.Or(node.Get("workingDirectory"), node.Get("inputs", "workingDirectory"), node.Get("inputs", "workingDir")).Value()); dir != "" {
		step.Dir = path.Join(".", azureVariable.ReplaceAllString(interpolate(dir, azureVariable, step.Env), "."))
	}
	return step
}

func (a *azure) template(f frame, step task.Step, template, parameters *document.Node) task.Step {
	written, repository, _ := strings.Cut(template.Text, "@")
	name := path.Join(path.Dir(f.name), written)
	if strings.HasPrefix(written, "/") {
		name = path.Clean(written[1:])
	}
	a.walk(f, step, parameters)
	if (repository != "" && repository != "self") || !a.side.HasFile(name) || f.depth >= maxNesting {
		a.add(f, step, template.Line, script.Quote("shared/"+path.Base(written)))
		return step
	}
	given := context{}
	for _, parameter := range parameters.Fields() {
		given["parameters."+parameter.Key] = f.values.expand(parameter.Text)
	}
	return a.file(frame{name: name, values: maps.Clone(f.values), depth: f.depth + 1}, step, given)
}

// add keeps the options unset: Azure judges a script by its last command alone.
func (a *azure) add(f frame, step task.Step, line int, text string) {
	text = interpolate(f.values.expand(text), azureVariable, step.Env)
	step.Place = task.Place{Path: f.name, Line: line, Text: azureVariable.ReplaceAllString(text, "$${VARIABLE}")}
	a.steps = append(a.steps, step)
}

func azureCommand(uses string, inputs *document.Node) string {
	name, _, _ := strings.Cut(strings.ToLower(uses), "@")
	return azureInput.ReplaceAllStringFunc(azureTasks[name], func(reference string) string {
		parts := azureInput.FindStringSubmatch(reference)
		value := strings.TrimSpace(cmp.Or(inputs.Get(parts[1]).Value(), parts[2]))
		if parts[1] == "command" && value == "custom" {
			return ""
		}
		return value
	})
}
