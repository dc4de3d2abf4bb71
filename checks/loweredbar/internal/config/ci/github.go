package ci

import (
	"cmp"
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

// Bounds on one workflow, which also end a workflow or action that calls itself.
const (
	maxNesting = 5
	maxSteps   = 20_000
)

// workflow reads GitHub Actions. Each level hands down a step that holds what
// its steps inherit.
type workflow struct {
	side  *revision.Side
	steps int
}

// frame is the file being read, and what expressions in it can refer to.
type frame struct {
	name   string
	values context
	shell  string
	depth  int
}

func readWorkflow(side *revision.Side, name string) []task.Task {
	root := side.Document(name)
	on := root.Get("on")
	if root == nil || (slices.Equal(eventNames(on), []string{"workflow_call"}) && isCalled(side, name)) {
		return nil
	}
	event, restrictions := triggers(name, on)
	w := &workflow{side: side}
	return w.jobs(frame{name: name, values: pullRequest(event)}, task.Step{Dir: ".", Restrictions: restrictions})
}

func isCalled(side *revision.Side, name string) bool {
	return slices.ContainsFunc(side.List(path.Dir(name)), func(other string) bool {
		return other != name && strings.Contains(side.Peek(other), "/"+path.Base(name))
	})
}

// Action returns the steps of a composite action, for one that no workflow uses.
func Action(side *revision.Side, name string) []task.Step {
	w := &workflow{side: side}
	return w.composite(frame{values: pullRequest("pull_request")}, task.Step{Dir: "."}, path.Dir(name), nil)
}

func (w *workflow) jobs(f frame, inherited task.Step) []task.Task {
	root := w.side.Document(f.name)
	inherited = withEnv(inherited, f.name, root.Get("env"))
	var jobs []task.Task
	for _, job := range root.Get("jobs").Fields() {
		t := task.Task{Name: f.name + " " + job.Key}
		for _, combination := range combinations(job.Get("strategy", "matrix")) {
			inner := f
			inner.values = maps.Clone(f.values)
			maps.Copy(inner.values, combination)
			t.Steps = append(t.Steps, w.job(inner, inherited, root, job)...)
		}
		jobs = append(jobs, t)
	}
	return jobs
}

func (w *workflow) job(f frame, inherited task.Step, root, job *document.Node) []task.Step {
	inherited = f.enter(inherited, job)
	inherited = restricted(inherited, f.prerequisites(root.Get("jobs"), job)...)
	inherited.Platforms = platforms(f.values.expand(strings.Join(job.Get("runs-on").Values(), " ")))
	for _, platform := range inherited.Platforms {
		f.values["runner.os"] = platform
	}
	for _, defaults := range []*document.Node{root.Get("defaults", "run"), job.Get("defaults", "run")} {
		f.shell = cmp.Or(defaults.Get("shell").Value(), f.shell)
		inherited.Dir = cmp.Or(f.values.expand(defaults.Get("working-directory").Value()), inherited.Dir)
	}
	uses := job.Get("uses")
	if uses == nil {
		return append(w.list(f, inherited, job.Get("steps")), awaited(f.name, inherited, root.Get("jobs"), job)...)
	}
	called := path.Clean(uses.Text)
	if !w.side.HasFile(called) || f.depth >= maxNesting {
		name, _, _ := strings.Cut(path.Base(uses.Text), "@")
		inherited.Place = task.Place{Path: f.name, Line: uses.Line, Text: script.Quote("shared/" + name)}
		return []task.Step{inherited}
	}
	var steps []task.Step
	inner := f.call(called, w.side.Document(called).Get("on", "workflow_call", "inputs"), job.Get("with"))
	for _, t := range w.jobs(inner, inherited) {
		steps = append(steps, t.Steps...)
	}
	return steps
}

// enter applies what a job and a step may both have.
func (f frame) enter(inherited task.Step, node *document.Node) task.Step {
	step := withEnv(inherited, f.name, node.Get("env"))
	for _, name := range slices.Sorted(maps.Keys(step.Env)) {
		variable := step.Env[name]
		variable.Text = f.values.expand(variable.Text)
		step.Env[name], f.values["env."+name] = variable, variable.Text
	}
	step = restricted(step, f.condition(node.Get("if"))...)
	if tolerance := node.Get("continue-on-error"); tolerance != nil && f.values.truth(tolerance.Text) != no {
		step = restricted(step, task.Tolerated(placeOf(f.name, tolerance)))
	}
	return step
}

func (f frame) condition(node *document.Node) []task.Restriction {
	if node == nil {
		return nil
	}
	switch f.values.truth(node.Text) {
	case no:
		return []task.Restriction{task.Never(placeOf(f.name, node))}
	case maybe:
		return []task.Restriction{task.Conditional(placeOf(f.name, node))}
	default:
		return nil
	}
}

// prerequisites returns the conditions of the jobs that a job needs: when one
// of them is skipped, so is the job, and a skipped job counts as passed.
func (f frame) prerequisites(jobs, job *document.Node) []task.Restriction {
	var restrictions []task.Restriction
	seen := map[string]bool{}
	for queue := []*document.Node{job}; len(queue) > 0; queue = queue[1:] {
		if condition := queue[0].Get("if").Value(); strings.Contains(condition, "always()") || strings.Contains(condition, "cancelled()") {
			continue
		}
		for _, name := range queue[0].Get("needs").Values() {
			if !seen[name] {
				seen[name] = true
				queue = append(queue, jobs.Get(name))
				restrictions = append(restrictions, f.condition(jobs.Get(name, "if"))...)
			}
		}
	}
	return restrictions
}

// call returns the frame of a reusable workflow or a composite action.
func (f frame) call(name string, declared, given *document.Node) frame {
	inner := frame{name: name, values: maps.Clone(f.values), depth: f.depth + 1}
	for _, input := range declared.Fields() {
		inner.values["inputs."+input.Key] = input.Get("default").Value()
	}
	for _, input := range given.Fields() {
		inner.values["inputs."+input.Key] = f.values.expand(input.Text)
	}
	return inner
}

func (w *workflow) composite(f frame, inherited task.Step, dir string, with *document.Node) []task.Step {
	for _, file := range []string{"action.yml", "action.yaml"} {
		if root := w.side.Document(path.Join(dir, file)); root != nil && f.depth < maxNesting {
			return w.list(f.call(path.Join(dir, file), root.Get("inputs"), with), inherited, root.Get("runs", "steps"))
		}
	}
	return nil
}

func (w *workflow) list(f frame, inherited task.Step, list *document.Node) []task.Step {
	var steps []task.Step
	for _, node := range list.Items() {
		if w.steps++; w.steps > maxSteps {
			w.side.Unreadable[f.name] = errTooManySteps
			break
		}
		inherited = f.checkOut(inherited, node)
		step := f.enter(inherited, node)
		step.Name = node.Get("name").Value()
		step.Dir = path.Clean(cmp.Or(f.values.expand(node.Get("working-directory").Value()), step.Dir))
		if isOutcomeRead(node.Get("id").Value(), list) {
			step.Restrictions = slices.DeleteFunc(step.Restrictions, func(r task.Restriction) bool { return r.ID == "tolerated" && r.Line >= node.Line })
		}
		if id := node.Get("id").Value(); id != "" && node.Get("if") == nil && node.Get("continue-on-error") == nil {
			// Had the step failed, so had the job.
			f.values["steps."+id+".outcome"], f.values["steps."+id+".conclusion"] = "success", "success"
		}
		if run := node.Get("run"); run != nil {
			step.Place = task.Place{Path: f.name, Line: run.Line, Text: f.values.expand(run.Text)}
			steps = append(steps, withShell(step, cmp.Or(node.Get("shell").Value(), f.shell)))
			inherited = f.handOn(inherited, step.Place, node.Get("id").Value())
		} else if uses := node.Get("uses"); strings.HasPrefix(uses.Value(), "./") {
			steps = append(steps, w.composite(f, step, uses.Text, node.Get("with"))...)
		} else if uses != nil {
			steps = append(steps, f.published(step, uses, node.Get("with"))...)
		}
	}
	return steps
}

// isOutcomeRead reports whether a later step fails the job for a tolerated one.
func isOutcomeRead(id string, steps *document.Node) bool {
	return id != "" && slices.ContainsFunc(steps.Items(), func(step *document.Node) bool {
		run := step.Get("run").Value()
		return strings.Contains(step.Get("if").Value()+run, "steps."+id+".outcome") && strings.Contains(run, "exit 1") && step.Get("continue-on-error") == nil
	})
}

var errExitFlag = regexp.MustCompile(`\s-[a-z]*e`)

func withShell(step task.Step, shell string) task.Step {
	switch program, _, _ := strings.Cut(shell, " "); {
	case shell == "bash":
		step.Options = strictShell
	case slices.Contains([]string{"true", "echo", "cat", ":"}, path.Base(program)):
		return restricted(step, task.Never(task.Place{Path: step.Path, Line: step.Line, Text: "shell: " + shell}))
	case strings.Contains(shell, "{0}"):
		step.Options = script.Options{ErrExit: errExitFlag.MatchString(shell), Pipefail: strings.Contains(shell, "pipefail")}
	default:
		step.Options = script.Options{ErrExit: true}
	}
	return step
}

func platforms(runner string) []string {
	for word, platform := range map[string]string{"ubuntu": "Linux", "windows": "Windows", "macos": "macOS"} {
		if strings.HasPrefix(strings.ToLower(runner), word) {
			return []string{platform}
		}
	}
	return nil
}
