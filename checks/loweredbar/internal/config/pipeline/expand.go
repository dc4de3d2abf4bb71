package pipeline

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/ci"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/command"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/setting"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

// Bounds on following one revision's scripts.
const (
	maxCallDepth  = 24
	maxStatements = 300_000
)

var errTooMuch = fmt.Errorf("the scripts and jobs expand to more than %d commands, the most that are followed", maxStatements)

// expander follows steps through scripts and tasks to the checks that they run.
type expander struct {
	side *revision.Side
	// visited holds each command that was reached.
	visited map[task.Place]bool
	// limits are the numbers that scripts themselves enforce.
	limits     []setting.Fact
	tasks      map[string][]task.Task
	statements int
}

func newExpander(side *revision.Side) *expander {
	return &expander{side: side, visited: map[task.Place]bool{}, tasks: map[string][]task.Task{}}
}

func (e *expander) spend() bool {
	e.statements++
	return e.statements <= maxStatements
}

// linkOf is a command without its line, which edits elsewhere move.
func linkOf(at task.Place) task.Place { return task.Place{Path: at.Path, Text: at.Text} }

// caller is what a command inherits from those that led to it.
type caller struct {
	dir  string
	args []string
	// variables are those given to make, which its prerequisites inherit.
	variables    []string
	env          map[string]task.Place
	chain        []task.Place
	restrictions []task.Restriction
}

func (c caller) through(at task.Place) caller {
	c.chain = append(slices.Clip(c.chain), at)
	return c
}

func (c caller) restricted(more ...task.Restriction) caller {
	c.restrictions = slices.Concat(c.restrictions, more)
	return c
}

// task returns the checks that a task runs. One whose name promises a check,
// but which runs none that is known, is taken at its word.
func (e *expander) task(t task.Task, c caller) []run {
	var runs []run
	for _, step := range t.Steps {
		runs = append(runs, e.step(step, c)...)
	}
	if len(runs) > 0 {
		return runs
	}
	for _, step := range t.Steps {
		runs = append(runs, e.guess(t.Name, step, c)...)
	}
	return runs
}

// job is task for a CI job, in which each step has a name of its own.
func (e *expander) job(job task.Task) []run {
	var runs []run
	seen := map[string]bool{}
	for _, step := range job.Steps {
		// A matrix repeats most steps unchanged.
		key := fmt.Sprint(step)
		if seen[key] {
			continue
		}
		seen[key] = true
		found := e.task(task.Task{Name: step.Name, Steps: []task.Step{step}}, caller{})
		// To try a download or a message again lowers no bar.
		if step.Retry.Text != "" && slices.ContainsFunc(found, func(r run) bool { return r.Kind != command.Build }) {
			e.noteFlags([]string{"retry-action", step.Retry.Text}, step.Retry)
		}
		runs = append(runs, found...)
	}
	return runs
}

func (e *expander) step(step task.Step, c caller) []run {
	if job, ok := strings.CutPrefix(step.Text, ci.AwaitsJob); ok {
		c = c.through(step.Place).restricted(step.Restrictions...)
		c.dir = "."
		return []run{newRun(command.Check{Name: job, Kind: awaited}, c)}
	}
	c.dir, c.env = step.Dir, maps.Clone(c.env)
	if c.env == nil {
		c.env = map[string]task.Place{}
	}
	for _, name := range slices.Sorted(maps.Keys(step.Env)) {
		c.env[name] = step.Env[name]
		e.noteLimit(name, step.Env[name])
	}
	runs := e.script(step, c.restricted(step.Restrictions...), map[string]*syntax.FuncDecl{})
	for i := range runs {
		if step.Platforms != nil {
			runs[i].platforms = step.Platforms
		}
	}
	return runs
}

func (e *expander) script(step task.Step, c caller, functions map[string]*syntax.FuncDecl) []run {
	if len(c.chain) > maxCallDepth || !e.spend() {
		return nil
	}
	parsed, ok := parseShell(step)
	if ok {
		c.env = maps.Clone(c.env)
		w := &walker{expander: e, shellScript: parsed, caller: c, functions: functions}
		w.statements(parsed.file.Stmts, nil)
		return w.runs
	}
	// PowerShell and cmd scripts still have lines that read as shell.
	var runs []run
	lines := strings.Split(strings.TrimSpace(step.Text), "\n")
	for i := 0; i < len(lines) && len(lines) > 1; i++ {
		line := step
		line.Line, line.Text = step.Line+i, lines[i]
		runs = append(runs, e.script(line, c, functions)...)
	}
	return runs
}

func (e *expander) command(words []string, c caller, isHook bool) []run {
	if words[0] == "coverage-action" {
		e.noteFlags(words, c.chain[len(c.chain)-1])
		return nil
	}
	identified := command.Identify(words, isHook)
	for _, variable := range identified.Env {
		at := c.chain[len(c.chain)-1]
		name, value, _ := strings.Cut(variable, "=")
		at.Text = value
		c.env[name] = at
	}
	c.dir = path.Join(c.dir, identified.Dir)
	var runs []run
	for _, check := range identified.Checks {
		r := newRun(e.withRelativePackages(check, c.dir), c)
		r.flags = append(r.flags, e.cratesLeftOut(r)...)
		runs = append(runs, r)
	}
	runs = append(runs, e.delegated(identified, c)...)
	if identified.File != "" {
		c.args = identified.Args
		runs = append(runs, e.file(identified.File, c)...)
	}
	return runs
}

// delegated follows the tasks and scripts that a command starts.
func (e *expander) delegated(identified command.Command, c caller) []run {
	var runs []run
	// A server that runs beside a check never ends, so it is no rival for the status.
	rivals := 0
	add := func(found []run, endsAtOnce bool) {
		if runs = append(runs, found...); len(found) > 0 || endsAtOnce {
			rivals++
		}
	}
	for _, call := range identified.Tasks {
		add(e.call(call, c), false)
	}
	for _, text := range identified.Scripts {
		at := c.chain[len(c.chain)-1]
		at.Text = text
		add(e.script(task.Step{Place: at, Dir: c.dir}, c, map[string]*syntax.FuncDecl{}), identified.Races && !script.CanFail(text, script.Options{}))
	}
	if identified.Races && rivals > 1 {
		for i := range runs {
			runs[i].restrictions = slices.Concat(runs[i].restrictions, []task.Restriction{task.Tolerated(c.chain[len(c.chain)-1])})
		}
	}
	return runs
}

var (
	shebang = regexp.MustCompile(`^#!.*\b(ba|z|da)?sh\b(.*)`)
	// A program that loads no other code cannot check any.
	usesOtherCode  = regexp.MustCompile(`require|import|include|load|system|exec|\$`)
	variablePrefix = regexp.MustCompile(`^.*[$)}][^/]*/`)
)

func (e *expander) isShellFile(name string) bool {
	switch path.Ext(name) {
	case ".sh", ".bash":
		return e.side.HasFile(name)
	case "":
		return e.side.HasFile(name) && (strings.HasPrefix(name, ".husky/") || shebang.MatchString(e.side.Peek(name)))
	}
	return false
}

// mayCheck reports whether a script that cannot be followed may check something.
func (e *expander) mayCheck(name string) bool {
	return !e.isShellFile(name) && usesOtherCode.MatchString(e.side.Peek(name))
}

// file follows a script of the project, or else goes by its name.
func (e *expander) file(written string, c caller) []run {
	relative := variablePrefix.ReplaceAllString(written, "")
	candidates := []string{path.Join(c.dir, relative)}
	if len(c.chain) > 0 {
		candidates = append(candidates, path.Join(path.Dir(c.chain[len(c.chain)-1].Path), relative))
	}
	for _, name := range candidates {
		if !e.isShellFile(name) || slices.ContainsFunc(c.chain, func(at task.Place) bool { return at.Path == name }) {
			continue
		}
		step := task.Step{Place: task.Place{Path: name, Line: 1, Text: e.side.Text(name)}, Dir: c.dir}
		flags := shebang.FindStringSubmatch(step.Text)
		step.Options = script.Options{ErrExit: strings.HasPrefix(name, ".husky/") || (flags != nil && strings.Contains(flags[2], " -e"))}
		return e.script(step, c, map[string]*syntax.FuncDecl{})
	}
	if e.side.HasFile(candidates[0]) && !e.mayCheck(candidates[0]) {
		return nil
	}
	stem := strings.TrimSuffix(path.Base(relative), path.Ext(relative))
	if strings.HasPrefix(written, "shared/") && !e.side.HasFile(candidates[0]) {
		return newRuns(command.GuessRemote(stem), c)
	}
	return guessRuns(stem, "", c)
}
