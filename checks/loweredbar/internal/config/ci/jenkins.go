package ci

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

// IsJenkinsfile reports whether a file is named as a Jenkins pipeline.
func IsJenkinsfile(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.HasPrefix(base, "jenkinsfile") && path.Ext(base) != ".md" || strings.HasSuffix(base, ".jenkinsfile")
}

// jenkins reads declarative and scripted pipelines alike.
type jenkins struct {
	name      string
	functions map[string]groovyCall
	// hasLibrary says that a step which is not known may come from a shared library.
	hasLibrary bool
	steps      []task.Step
	calls      int
}

var usesLibrary = regexp.MustCompile(`@Library\b|(?m)^\s*library\b`)

func readJenkinsfile(side *revision.Side, name string) []task.Task {
	text := side.Text(name)
	calls, err := parseGroovy(text)
	j := &jenkins{name: name, functions: map[string]groovyCall{}, hasLibrary: usesLibrary.MatchString(text)}
	calls = slices.DeleteFunc(calls, func(c groovyCall) bool {
		isFunction := (c.word(0) == "def" || c.word(0) == "void") && c.word(2) == "("
		if isFunction {
			j.functions[c.word(1)] = c
		}
		return isFunction
	})
	if j.block(calls, task.Step{Dir: ".", Options: script.Options{ErrExit: true}}, 0); j.calls > maxSteps {
		err = errTooManySteps
	}
	if err != nil {
		side.Unreadable[name] = err
		return nil
	}
	return []task.Task{{Name: name, Steps: j.steps}}
}

func (j *jenkins) place(c groovyCall) task.Place {
	return task.Place{Path: j.name, Line: c.words[0].line, Text: script.Brief(c.String())}
}

func (j *jenkins) head(c groovyCall) task.Place { return j.place(groovyCall{words: c.words}) }

var (
	seesChanges = regexp.MustCompile(`^when \{ (anyOf .*)?changeRequest\b|^if\((!? ?isUnix\(\)|true|env\.CHANGE_ID)\)`)
	neverHolds  = regexp.MustCompile(`expression \{ (return )?false \}|^if\(false\)`)
	failsBuild  = regexp.MustCompile(`\b(throw|error|FAILURE)\b`)
	// Unless told otherwise, catchError goes on but still fails the build.
	keepsGreen = regexp.MustCompile(`^warnError|buildResult: (null|.SUCCESS|.UNSTABLE)`)
)

func (j *jenkins) block(calls []groovyCall, step task.Step, depth int) {
	// A directive holds for its whole block, wherever it stands.
	for _, c := range calls {
		switch c.word(0) {
		case "when":
			step = j.guarded(step, c)
		case "environment", "options", "parameters":
			for _, inner := range c.block {
				step = j.enter(step, inner)
			}
		}
	}
	for i, c := range calls {
		if j.calls++; j.calls > maxSteps {
			return
		}
		inner := j.enter(step, c)
		switch c.word(0) {
		case "when", "environment", "options", "parameters", "failure", "aborted", "catch":
			continue
		case "try":
			if next := calls[min(i+1, len(calls)-1)]; next.word(0) == "catch" && !soonFails(calls[i+1:]) {
				inner = restricted(inner, task.Tolerated(j.head(next)))
			}
		case "if":
			// With steps in both branches, one of them runs.
			if next := calls[min(i+1, len(calls)-1)]; next.word(0) != "else" || !slices.ContainsFunc(next.block, runsShell) || neverHolds.MatchString(c.String()) {
				inner = j.guarded(inner, groovyCall{words: c.words})
			}
		}
		if c.block == nil && slices.ContainsFunc(c.words, func(w groovyWord) bool { return w.text == "=" }) {
			step = inner
		}
		j.run(c, inner, calls[i+1:], depth)
		j.block(c.block, inner, depth)
	}
}

// soonFails reports whether one of the next statements can fail the build.
func soonFails(calls []groovyCall) bool {
	const reach = 5
	return failsBuild.MatchString(groovyCall{block: calls[:min(len(calls), reach)]}.String())
}

func (j *jenkins) guarded(step task.Step, condition groovyCall) task.Step {
	switch text := condition.String(); {
	case neverHolds.MatchString(text):
		return restricted(step, task.Never(j.place(condition)))
	case seesChanges.MatchString(text):
		return step
	}
	return restricted(step, task.Conditional(j.place(condition)))
}

// enter applies what a statement sets for the steps in its block, or after it.
func (j *jenkins) enter(step task.Step, c groovyCall) task.Step {
	switch c.word(0) {
	case "stage":
		step.Name = c.text(1)
	case "dir":
		step.Dir = path.Join(step.Dir, c.text(1))
	case "retry":
		step.Retry = j.head(c)
		step.Retry.Text = "--max_attempts=" + c.text(max(1, c.named("count")))
	case "catchError", "warnError":
		if keepsGreen.MatchString(j.head(c).Text) {
			step = restricted(step, task.Tolerated(j.head(c)))
		}
	case "string":
		step = j.assign(step, c, c.text(c.named("name")), c.text(c.named("defaultValue")))
	case "withEnv":
		for at := range c.words {
			if name, value, ok := strings.Cut(c.text(at), "="); ok {
				step = j.assign(step, c, name, value)
			}
		}
	default:
		if at := slices.IndexFunc(c.words, func(w groovyWord) bool { return w.text == "=" }); at == 1 || at == 2 {
			step = j.assign(step, c, strings.TrimPrefix(c.word(at-1), "env."), c.text(at+1))
		}
	}
	return step
}

var groovyVariable = regexp.MustCompile(`\$\{(\w+)\}`)

func (j *jenkins) assign(step task.Step, c groovyCall, name, value string) task.Step {
	return withEnv(step, j.name, oneVariable(name, interpolate(value, groovyVariable, step.Env), c.words[0].line))
}

func shellAt(c groovyCall) int {
	return slices.IndexFunc(c.words, func(w groovyWord) bool { return slices.Contains([]string{"sh", "bat", "powershell", "pwsh"}, w.text) })
}

func runsShell(c groovyCall) bool { return shellAt(c) >= 0 }

// run adds the script that a statement runs, or those of the function that it calls.
func (j *jenkins) run(c groovyCall, step task.Step, later []groovyCall, depth int) {
	if function, ok := j.functions[c.word(0)]; ok && depth < maxNesting {
		j.block(function.block, j.bind(step, function, c), depth+1)
		return
	}
	at := shellAt(c)
	if at < 0 {
		if j.hasLibrary && c.block == nil && c.word(1) == "(" && !strings.HasPrefix(c.word(0), "checkout") {
			step.Place = task.Place{Path: j.name, Line: c.words[0].line, Text: script.Quote("shared/" + c.word(0))}
			j.steps = append(j.steps, step)
		}
		return
	}
	isRead := c.word(at-1) == "=" && soonFails(later) || c.word(0) == "if" && failsBuild.MatchString(c.String())
	if c.word(c.named("returnStatus")) == "true" && !isRead {
		step = restricted(step, task.Tolerated(j.head(c)))
	}
	text := c.text(max(at+1, c.named("script")))
	if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "#!") {
		step.Options.ErrExit = errExitFlag.MatchString(first)
	}
	step.Place = task.Place{Path: j.name, Line: c.words[at].line, Text: interpolate(text, groovyVariable, step.Env)}
	j.steps = append(j.steps, step)
}

// bind gives a function's parameters the arguments of a call.
func (j *jenkins) bind(step task.Step, function, call groovyCall) task.Step {
	argument := 1
	for at := 3; at < len(function.words) && argument > 0; at++ {
		if next := function.word(at + 1); next == "," || next == ")" {
			step = j.assign(step, call, function.word(at), call.text(argument))
			for argument++; argument < len(call.words) && call.word(argument-1) != ","; {
				argument++
			}
		}
	}
	return step
}
