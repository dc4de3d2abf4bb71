// Package task reads the named tasks of a project: package scripts, make
// targets, tox environments and the like. Each is a list of shell steps.
package task

import (
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
)

// Place is a line of a file, with what it says.
type Place struct {
	Path string
	Line int
	Text string
}

// Restriction is something that keeps a step from failing every bad change.
type Restriction struct {
	Place
	// ID is the same for restrictions that are equally narrow.
	ID string
	// Reason completes a sentence about the step, such as "may now fail".
	Reason string
	// Total says that the step can fail no change at all.
	Total bool
	// Only lists what the step is restricted to, where that is a list.
	Only []string
}

// Tolerated is the restriction on a step whose failure is ignored.
func Tolerated(at Place) Restriction {
	return Restriction{Place: at, ID: "tolerated", Reason: "can now fail without failing the run", Total: true}
}

// Never is the restriction on a step that does not run for a change.
func Never(at Place) Restriction {
	return Restriction{Place: at, ID: "never", Reason: "no longer runs for a change", Total: true}
}

// Conditional is the restriction on a step that runs for only some changes.
func Conditional(at Place) Restriction {
	return Restriction{Place: at, ID: "conditional", Reason: "now runs only under a condition"}
}

// Step is a piece of shell; its Text is the script.
type Step struct {
	Place
	// Name is what the step is called, if anything.
	Name string
	// Dir is where it runs, relative to the repository's root.
	Dir          string
	Options      script.Options
	Env          map[string]Place
	Restrictions []Restriction
	// Platforms are the operating systems that it runs on, where known.
	Platforms []string
	// Retry holds the flag of `retry-action` that says how often a failure is tried again.
	Retry Place
	// IsHook says that the step fails if it changes a file.
	IsHook bool
}

// Task is a named list of steps.
type Task struct {
	Name  string
	Steps []Step
}

// Arguments stands in a step for the arguments that the task is given.
const Arguments = `"$@"`

type format struct {
	runner string
	files  []string
	// read returns a file's tasks; the one named "" is the default. variables
	// are NAME=value words from the command line.
	read func(side *revision.Side, name string, variables []string) []Task
}

var formats = []format{
	{"npm", []string{"package.json"}, packageScripts},
	{"composer", []string{"composer.json"}, packageScripts},
	{"make", []string{"GNUmakefile", "makefile", "Makefile"}, makeTargets},
	{"just", []string{"justfile", "Justfile", ".justfile"}, justRecipes},
	{"task", []string{"Taskfile.yml", "Taskfile.yaml"}, taskfileTasks},
	{"tox", []string{"tox.ini", "tox.toml", "setup.cfg", "pyproject.toml"}, toxEnvironments},
	{"pyproject", []string{"pyproject.toml"}, pyprojectTasks},
	{"mise", []string{"mise.toml", ".mise.toml"}, miseTasks},
	{"deno", []string{"deno.json", "deno.jsonc"}, denoTasks},
	{"cargo", []string{".cargo/config.toml"}, cargoAliases},
	{"docker", []string{"Dockerfile", "Containerfile"}, dockerStages},
	{"nox", []string{"noxfile.py"}, noxSessions},
	{"rake", []string{"Rakefile", "rakefile"}, rakeTasks},
	{"pre-commit", []string{".pre-commit-config.yaml"}, preCommitHooks},
}

// RunnersOf returns the runners that read their tasks from a file.
func RunnersOf(name string) (runners []string) {
	for _, f := range formats {
		if slices.Contains(f.files, path.Base(name)) || slices.Contains(f.files, name) {
			runners = append(runners, f.runner)
		}
	}
	return runners
}

// Read returns the tasks that a runner finds in a folder, or in the file given.
func Read(side *revision.Side, runner, dir, file string, variables []string) []Task {
	f := formats[slices.IndexFunc(formats, func(f format) bool { return f.runner == runner })]
	if file != "" {
		f.files = []string{file}
	}
	for _, name := range f.files {
		if tasks := f.read(side, path.Join(dir, name), variables); len(tasks) > 0 {
			return tasks
		}
	}
	return nil
}

func stepAt(name string, line int, text string) Step {
	return Step{Place: Place{Path: name, Line: line, Text: text}, Dir: path.Dir(name)}
}

// Quote joins words into a command line.
func Quote(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; word != Arguments {
			quoted[i] = script.Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}
