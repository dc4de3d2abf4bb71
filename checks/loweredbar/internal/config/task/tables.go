package task

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
)

// table reads the runners that keep their tasks in a table of TOML or JSON.
type table struct {
	// call runs another task of the table.
	call string
	// listsNames says that a list's texts name tasks, and are not commands.
	listsNames bool
}

var (
	argumentsWithDefault = regexp.MustCompile(`\{args:([^}]*)\}`)

	poeTable = table{call: "poe", listsNames: true}
	pdmTable = table{call: "pdm run"}
)

func pyprojectTasks(side *revision.Side, name string, _ []string) []Task {
	tool := side.Document(name).Get("tool")
	tasks := append(poeTable.read(name, tool.Get("poe", "tasks")), pdmTable.read(name, tool.Get("pdm", "scripts"))...)
	for _, environment := range tool.Get("hatch", "envs").Fields() {
		prefix := strings.TrimPrefix(environment.Key+":", "default:")
		for _, t := range (table{call: "hatch run " + prefix}).read(name, environment.Get("scripts")) {
			t.Name = prefix + t.Name
			tasks = append(tasks, t)
		}
	}
	return tasks
}

func miseTasks(side *revision.Side, name string, _ []string) []Task {
	return withDefault(table{call: "mise run"}.read(name, side.Document(name).Get("tasks")), "default")
}

func denoTasks(side *revision.Side, name string, _ []string) []Task {
	return table{call: "deno task"}.read(name, side.Document(name).Get("tasks"))
}

func cargoAliases(side *revision.Side, name string, _ []string) []Task {
	var tasks []Task
	for _, alias := range side.Document(name).Get("alias").Fields() {
		step := stepAt(name, alias.Line, "cargo "+strings.Join(alias.Values(), " ")+" "+Arguments)
		step.Dir = path.Dir(step.Dir)
		tasks = append(tasks, Task{Name: alias.Key, Steps: []Step{step}})
	}
	return tasks
}

func (t table) read(name string, entries *document.Node) []Task {
	var tasks []Task
	for _, entry := range entries.Fields() {
		task := Task{Name: entry.Key}
		for _, needed := range cmp.Or(entry.Get("depends"), entry.Get("dependencies"), entry.Get("deps")).Items() {
			task.Steps = append(task.Steps, stepAt(name, needed.Line, t.callOf(needed.Text)))
		}
		body := cmp.Or(commandOf(entry), entry.Get("sequence"), entry.Get("composite"), entry)
		if entry.Get("cmd") != nil && body.Kind == document.List {
			body = &document.Node{Text: Quote(body.Values()), Line: body.Line}
		}
		for _, item := range body.Items() {
			task.Steps = append(task.Steps, t.step(name, entries, entry, item, t.listsNames && body.Kind == document.List))
		}
		tasks = append(tasks, task)
	}
	return tasks
}

func commandOf(entry *document.Node) *document.Node {
	return cmp.Or(entry.Get("cmd"), entry.Get("shell"), entry.Get("run"), entry.Get("command"))
}

func (t table) callOf(task string) string { return strings.Replace(t.call+" "+task, ": ", ":", 1) }

func (t table) step(name string, entries, entry, item *document.Node, isName bool) Step {
	text, isTolerated := strings.CutPrefix(strings.TrimSpace(cmp.Or(commandOf(item), item.Get("ref"), item).Text), "- ")
	first, _, _ := strings.Cut(text, " ")
	if commandOf(item) == nil && (isName || first != entry.Key && entries.Get(first) != nil && entry.Kind != document.Scalar) {
		text = t.callOf(text)
	}
	text = argumentsWithDefault.ReplaceAllString(strings.ReplaceAll(text, "{args}", Arguments), "$${@:-$1}")
	if !strings.Contains(text, Arguments) && !strings.Contains(text, "${@") && takesArguments(text) {
		text += " " + Arguments
	}
	step := stepAt(name, item.Line, text)
	step.Options.ErrExit = true
	if step.tolerateIf(entry.Get("ignore_fail")); isTolerated {
		step.Restrictions = append(step.Restrictions, Tolerated(Place{name, item.Line, item.Text}))
	}
	return step
}
