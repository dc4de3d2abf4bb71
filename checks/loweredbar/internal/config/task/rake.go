package task

import (
	"cmp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
)

// rakeLibraries maps a class of task to its default name and its command.
var rakeLibraries = map[string][2]string{
	"Rake::TestTask":        {"test", "minitest"},
	"RSpec::Core::RakeTask": {"spec", "rspec"},
	"RuboCop::RakeTask":     {"rubocop", "rubocop"},
}

func rakeTasks(side *revision.Side, name string, _ []string) []Task {
	return withDefault(rakeBlock(name, "", side.Document(name)), "default")
}

func rakeBlock(file, namespace string, block *document.Node) []Task {
	var tasks []Task
	for _, call := range block.Fields() {
		first, body := &document.Node{}, &document.Node{}
		if arguments := call.Children; len(arguments) > 0 {
			first, body = arguments[0], arguments[len(arguments)-1]
		}
		if library, ok := rakeLibraries[call.Key]; ok {
			tasks = append(tasks, Task{Name: namespace + cmp.Or(first.Text, library[0]), Steps: []Step{stepAt(file, call.Line, library[1])}})
		}
		switch call.Key {
		case "namespace":
			tasks = append(tasks, rakeBlock(file, namespace+first.Text+":", body)...)
		case "task":
			tasks = append(tasks, rakeTask(file, namespace, first, body))
		}
	}
	return tasks
}

func rakeTask(file, namespace string, head, body *document.Node) Task {
	t := Task{Name: namespace + head.Text}
	for _, pair := range head.Fields() {
		t.Name = namespace + pair.Key
		for _, prerequisite := range pair.Values() {
			t.Steps = append(t.Steps, stepAt(file, pair.Line, "rake "+Quote([]string{prerequisite})))
		}
	}
	for _, call := range body.Fields() {
		if body == head || (call.Key != "sh" && call.Key != "system") {
			continue
		}
		step := stepAt(file, call.Line, strings.Join(call.Values(), " "))
		if call.Key == "system" {
			step.Restrictions = []Restriction{Tolerated(Place{file, call.Line, "system " + step.Text})}
		}
		t.Steps = append(t.Steps, step)
	}
	return t
}
