package task

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
)

// packageScripts reads package.json and composer.json, whose runners append
// their arguments to the script.
func packageScripts(side *revision.Side, name string, _ []string) []Task {
	scripts := side.Document(name).Get("scripts")
	var tasks []Task
	for _, entry := range scripts.Fields() {
		t := Task{Name: entry.Key}
		for _, key := range []string{"pre" + entry.Key, entry.Key, "post" + entry.Key} {
			for _, line := range scripts.Get(key).Items() {
				text := strings.TrimSpace(line.Text)
				if called, ok := strings.CutPrefix(text, "@"); ok {
					text = strings.NewReplacer("composer php ", "php ", "composer composer ", "composer ").Replace("composer " + called)
				}
				if key == entry.Key && takesArguments(text) {
					text += " " + Arguments
				}
				t.Steps = append(t.Steps, stepAt(name, line.Line, text))
			}
		}
		tasks = append(tasks, t)
	}
	return tasks
}

// takesArguments reports whether words can be added to the end of a script.
func takesArguments(text string) bool {
	last := text[strings.LastIndexAny(text, " \n")+1:]
	return !strings.ContainsAny(text[max(0, len(text)-1):], ";&)}") && last != "fi" && last != "done"
}

func taskfileTasks(side *revision.Side, name string, _ []string) []Task {
	var tasks []Task
	root := side.Document(name)
	for _, entry := range root.Get("tasks").Fields() {
		t := Task{Name: entry.Key}
		fill := func(text string) string { return fillTaskVariables(text, root.Get("vars"), entry.Get("vars")) }
		for _, dependency := range entry.Get("deps").Items() {
			t.Steps = append(t.Steps, stepAt(name, dependency.Line, "task "+cmp.Or(dependency.Text, dependency.Get("task").Value())))
		}
		for _, item := range cmp.Or(entry.Get("cmds"), entry.Get("cmd"), entry).Items() {
			step := stepAt(name, item.Line, fill(cmp.Or(item.Text, item.Get("cmd").Value(), "task "+item.Get("task").Value())))
			if dir := fill(entry.Get("dir").Value()); !strings.Contains(dir, "$") {
				step.Dir = path.Join(step.Dir, dir)
			}
			step.Options.ErrExit = true
			step.tolerateIf(cmp.Or(item.Get("ignore_error"), entry.Get("ignore_error")))
			t.Steps = append(t.Steps, step)
		}
		tasks = append(tasks, t)
	}
	return withDefault(tasks, "default")
}

var taskVariable = regexp.MustCompile(`\{\{-?\s*\.(\w+)\s*(?:\|\s*default\s+"([^"]*)"\s*)?-?\}\}`)

// fillTaskVariables fills in a Taskfile's constants. The rest become shell variables that are not set.
func fillTaskVariables(text string, shared, own *document.Node) string {
	return taskVariable.ReplaceAllStringFunc(text, func(reference string) string {
		parts := taskVariable.FindStringSubmatch(reference)
		if value := cmp.Or(own.Get(parts[1]).Value(), shared.Get(parts[1]).Value(), parts[2]); value != "" && len(value) < maxTaskVariable && !strings.Contains(value, "{{") {
			return value
		}
		if parts[1] == "CLI_ARGS" {
			return Arguments
		}
		return "${" + parts[1] + "}"
	})
}

const maxTaskVariable = 1024

func (s *Step) tolerateIf(setting *document.Node) {
	if strings.EqualFold(setting.Value(), "true") {
		s.Restrictions = append(s.Restrictions, Tolerated(Place{s.Path, setting.Line, setting.Key + ": true"}))
	}
}

func withDefault(tasks []Task, name string) []Task {
	if at := slices.IndexFunc(tasks, func(t Task) bool { return t.Name == name }); at >= 0 {
		tasks = append(tasks, Task{Steps: tasks[at].Steps})
	}
	return tasks
}

// hookCommands holds the hooks whose id is not their command.
var hookCommands = map[string]string{
	"ruff-check": "ruff check", "ruff-format": "ruff format", "golangci-lint": "golangci-lint run", "golangci-lint-full": "golangci-lint run",
	"go-vet": "go vet", "go-fmt": "gofmt", "clippy": "cargo clippy", "cargo-check": "cargo check", "fmt": "cargo fmt", "biome-check": "biome check",
	"detect-secrets": "gitleaks", "go-unit-tests": "go test ./...",
}

func preCommitHooks(side *revision.Side, name string, _ []string) []Task {
	root := side.Document(name)
	var tasks []Task
	var all Task
	for _, repo := range root.Get("repos").Items() {
		for _, hook := range repo.Get("hooks").Items() {
			id := hook.Get("id").Value()
			step := stepAt(name, hook.Line, strings.TrimSpace(cmp.Or(hook.Get("entry").Value(), hookCommands[id], id)+" "+Quote(hook.Get("args").Values())))
			step.IsHook = true
			if stages := cmp.Or(hook.Get("stages"), root.Get("default_stages")); slices.Equal(stages.Values(), []string{"manual"}) {
				step.Restrictions = append(step.Restrictions, Never(Place{name, stages.Line, "stages: [manual]"}))
			}
			if files := hook.Get("files"); files.Value() == "^$" {
				step.Restrictions = append(step.Restrictions, Never(Place{name, files.Line, "files: ^$"}))
			}
			step.Name = id
			tasks, all.Steps = append(tasks, Task{Name: id, Steps: []Step{step}}), append(all.Steps, step)
		}
	}
	if len(tasks) == 0 {
		return nil
	}
	return append(tasks, all)
}
