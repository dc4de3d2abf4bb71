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

// BaseEnvironment is the task that tox runs for a name that has no section.
const BaseEnvironment = "testenv"

var (
	toxArguments    = regexp.MustCompile(`\{posargs(?::([^}]*))?\}`)
	toxSubstitution = regexp.MustCompile(`\{env:\w+:([^}]*)\}|\{(?:tox_?(?:inidir|root))\}/?|\{[\w:\[\]]+\}`)
	toxFactor       = regexp.MustCompile(`^[\w!{},.-]+: `)
	toxName         = regexp.MustCompile(`(?:\{[^}]*\}|[^\s,])+`)
)

func toxEnvironments(side *revision.Side, name string, _ []string) []Task {
	root := side.Document(name)
	if path.Base(name) == "pyproject.toml" {
		root = root.Get("tool", "tox")
	}
	base, core := cmp.Or(root.Get("testenv"), root.Get("env_run_base")), cmp.Or(root.Get("tox", "tox"), root.Get("tox"), root)
	var tasks []Task
	if base.Get("commands") != nil {
		tasks = append(tasks, toxEnvironment(name, BaseEnvironment, base, base))
	}
	for _, section := range slices.Concat(root.Get("testenv").Fields(), root.Get("env").Fields()) {
		if section.Kind == document.Map {
			tasks = append(tasks, toxEnvironment(name, section.Key, section, base))
		}
	}
	if len(tasks) == 0 {
		return nil
	}
	var all Task
	list := cmp.Or(core.Get("envlist"), core.Get("env_list"), &document.Node{Text: BaseEnvironment, Line: 1})
	for _, environment := range toxName.FindAllString(strings.Join(list.Values(), " "), -1) {
		if strings.Contains(environment, "{") {
			environment = BaseEnvironment
		}
		all.Steps = append(all.Steps, stepAt(name, list.Line, "tox -e "+Quote([]string{environment})))
	}
	return append(tasks, all)
}

func toxEnvironment(file, name string, section, base *document.Node) Task {
	setting := func(key string) *document.Node { return cmp.Or(section.Get(key), base.Get(key)) }
	t := Task{Name: name}
	for _, command := range setting("commands").Items() {
		text := command.Text
		if command.Kind == document.List {
			text = Quote(command.Values()) + " " + Arguments
		}
		for _, line := range logicalLines(file, text) {
			text := toxFactor.ReplaceAllString(line.Text, "")
			text = toxArguments.ReplaceAllString(text, `$${@:-$1}`)
			text = toxSubstitution.ReplaceAllString(text, "$1")
			step := stepAt(file, command.Line+line.Line-1, strings.TrimPrefix(text, "-"))
			if strings.HasPrefix(text, "-") {
				step.Restrictions = append(step.Restrictions, Tolerated(Place{file, step.Line, line.Text}))
			}
			step.tolerateIf(setting("ignore_outcome"))
			t.Steps = append(t.Steps, step)
		}
	}
	return t
}

func noxSessions(side *revision.Side, name string, _ []string) []Task {
	root := side.Document(name)
	var tasks []Task
	var all Task
	for _, function := range root.Fields() {
		t := Task{Name: function.Key}
		for _, call := range function.Fields() {
			if call.Key == "run" {
				t.Steps = append(t.Steps, noxRun(name, call))
			}
		}
		if len(t.Steps) == 0 {
			continue
		}
		tasks = append(tasks, t)
		if chosen := root.Get("sessions"); chosen == nil || slices.Contains(chosen.Values(), t.Name) {
			all.Steps = append(all.Steps, stepAt(name, cmp.Or(chosen, function).Line, "nox -s "+t.Name))
		}
	}
	if len(tasks) == 0 {
		return nil
	}
	return append(tasks, all)
}

func noxRun(name string, call *document.Node) Step {
	var words []string
	var restrictions []Restriction
	var add func(arguments []*document.Node)
	add = func(arguments []*document.Node) {
		for _, argument := range arguments {
			switch argument.Kind {
			case document.Scalar:
				words = append(words, argument.Text)
			case document.List:
				add(argument.Children)
			default:
				if codes := argument.Get("success_codes"); codes != nil && (codes.Kind == document.Computed || slices.Contains(codes.Values(), "1")) {
					restrictions = append(restrictions, Tolerated(Place{name, codes.Line, "success_codes"}))
				}
			}
		}
	}
	add(call.Children)
	step := stepAt(name, call.Line, Quote(append(words, Arguments)))
	step.Restrictions = restrictions
	return step
}
