package pipeline

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/command"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

func (e *expander) read(runner, dir, file string, variables []string) []task.Task {
	key := strings.Join(append([]string{runner, dir, file}, variables...), "\x00")
	if _, ok := e.tasks[key]; !ok {
		e.tasks[key] = task.Read(e.side, runner, dir, file, variables)
	}
	return e.tasks[key]
}

// choiceVariables name the tasks that a runner takes in place of its default ones.
var choiceVariables = map[string]string{"tox": "TOXENV", "nox": "NOXSESSION"}

// call follows a call of a task runner.
func (e *expander) call(call command.TaskCall, c caller) []run {
	at := c.chain[len(c.chain)-1]
	if slices.Contains(c.chain[:len(c.chain)-1], at) {
		return nil
	}
	if chosen := c.env[choiceVariables[call.Runner]].Text; call.Name == "" && chosen != "" && !strings.Contains(chosen, "$") {
		var runs []run
		for _, call.Name = range strings.FieldsFunc(chosen, func(c rune) bool { return c == ',' }) {
			runs = append(runs, e.call(call, c)...)
		}
		return runs
	}
	if call.Name == "$EXPRESSION" && choiceVariables[call.Runner] != "" {
		// A matrix that is computed mostly comes from the runner's own list.
		call.Name = ""
	}
	if skip := c.env["TOX_SKIP_ENV"]; call.Runner == "tox" && call.Name != "" && skip.Text != "" {
		if skipped, _ := regexp.MatchString("^(?:"+skip.Text+")", call.Name); skipped {
			c = c.restricted(task.Never(task.Place{Path: skip.Path, Line: skip.Line, Text: "skip-env: " + skip.Text}))
		}
	}
	if call.Hindrance != "" {
		c = c.restricted(task.Tolerated(at))
	}
	c.dir, c.args = path.Join(c.dir, call.Dir), call.Args
	var variables []string
	if call.Runner == "make" || call.Runner == "just" {
		for _, variable := range call.Args {
			name, value, _ := strings.Cut(variable, "=")
			c.env[name] = task.Place{Path: at.Path, Line: at.Line, Text: value}
			e.noteLimit(name, c.env[name])
		}
		c.variables = slices.Concat(c.variables, call.Args)
		variables, c.args = c.variables, nil
	}
	var runs []run
	defined, found := false, false
	for _, dir := range e.folders(call, c.dir) {
		tasks := e.read(call.Runner, dir, call.File, variables)
		defined = defined || len(tasks) > 0
		for _, t := range choose(tasks, call, c) {
			found = true
			runs = append(runs, e.task(t, c)...)
		}
	}
	if found || (defined && call.Optional) {
		return runs
	}
	return e.undefined(call, c)
}

// undefined returns what a call runs when the project has no such task.
func (e *expander) undefined(call command.TaskCall, c caller) []run {
	if call.Runner == "docker" || call.Runner == "cargo" {
		return nil
	}
	if call.Runner == "npm" || call.Runner == "pyproject" {
		// These run a program when there is no such script.
		words := append([]string{call.Name}, call.Args...)
		if call.Runner == "pyproject" {
			words[0] = call.Name[strings.IndexByte(call.Name, ':')+1:]
		}
		if identified := command.Identify(words, false); identified.Known || len(identified.Tasks)+len(identified.Scripts) > 0 ||
			call.Runner == "pyproject" && identified.File != "" {
			return e.command(words, c, false)
		}
	}
	name := call.Name
	if name == "" || (call.Runner == "tox" && command.KindOfName(name) == "" && strings.HasPrefix(name, "py")) {
		name = map[string]string{"tox": "test", "nox": "test", "rake": "test", "pre-commit": "lint"}[call.Runner]
	}
	// The flags of a script that cannot be read are most often Jest's.
	return guessRuns(name, map[string]string{"npm": "jest", "tox": "pytest", "composer": "phpunit"}[call.Runner], c)
}

var nameSeparators = strings.NewReplacer(":", "/")

func choose(tasks []task.Task, call command.TaskCall, c caller) []task.Task {
	matches := func(name string) bool {
		if len(call.Name) > 2 && call.Name[0] == '/' {
			pattern, err := regexp.Compile(strings.Trim(call.Name, "/"))
			return err == nil && pattern.MatchString(name)
		}
		return name == call.Name || (name != "" && doublestar.MatchUnvalidated(nameSeparators.Replace(call.Name), nameSeparators.Replace(name)))
	}
	chosen := slices.DeleteFunc(slices.Clone(tasks), func(t task.Task) bool { return !matches(t.Name) })
	if len(chosen) == 0 && call.Runner == "tox" && call.Name != task.BaseEnvironment {
		call.Name = task.BaseEnvironment
		return choose(tasks, call, c)
	}
	if skip := c.env["SKIP"]; call.Runner == "pre-commit" {
		for i := range chosen {
			chosen[i].Steps = slices.Clone(chosen[i].Steps)
			for j, step := range chosen[i].Steps {
				if slices.Contains(strings.Split(skip.Text, ","), step.Name) {
					at := task.Place{Path: skip.Path, Line: skip.Line, Text: "SKIP=" + skip.Text}
					chosen[i].Steps[j].Restrictions = []task.Restriction{task.Never(at)}
				}
			}
		}
	}
	return chosen
}

// folders returns where a call looks for its task: in one folder, or in the
// packages of a monorepo that it chooses.
func (e *expander) folders(call command.TaskCall, dir string) []string {
	if len(call.Workspaces) == 0 {
		return []string{dir}
	}
	var dirs []string
	for _, name := range e.side.Paths() {
		folder := path.Dir(name)
		if path.Base(name) != "package.json" || folder == dir || strings.Contains(name, "node_modules/") {
			continue
		}
		chosen := strings.HasPrefix(call.Workspaces[0], "!")
		for _, filter := range call.Workspaces {
			pattern := strings.Trim(filter, "!.{}^/")
			packageName := e.side.Document(name).Get("name").Value()
			if pattern == "*" || strings.Contains(pattern, "$") || slices.ContainsFunc([]string{folder, packageName, path.Base(cmp.Or(packageName, folder))},
				func(candidate string) bool { return doublestar.MatchUnvalidated(pattern, candidate) }) {
				chosen = !strings.HasPrefix(filter, "!")
			}
		}
		if chosen {
			dirs = append(dirs, folder)
		}
	}
	return dirs
}
