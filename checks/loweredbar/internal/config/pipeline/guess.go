package pipeline

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/command"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

var routineCommand = regexp.MustCompile(`^(\W|(echo|printf|true|false|exit|cd|rm|mkdir|cp|mv|cat|ls|export|set|sleep|touch|chmod|git|curl|wget|pip3?|apt(-get)?|apk|yum|dnf|ln|tar|chown|useradd|adduser|sudo|brew|` +
	`npm|pnpm|yarn|bun|uv|go|cargo|rustup|make|just|docker|tox|bundle|gem|if|for|test|open|coverage|codecov|rake|dotnet|mvn|gradle)\b|\w+=)`)

// guess returns a check for a one-line step that runs some unknown program.
func (e *expander) guess(name string, step task.Step, c caller) []run {
	text := strings.TrimSpace(step.Text)
	parsed, ok := parseShell(step)
	if !ok || text == "" || strings.Contains(text, "\n") || routineCommand.MatchString(strings.TrimPrefix(text, "./")) || step.IsHook {
		return nil
	}
	words := strings.Fields(text)
	identified := command.Identify(words, false)
	file := path.Join(step.Dir, identified.File)
	if identified.Known || len(identified.Tasks) > 0 || (e.side.HasFile(file) && !e.mayCheck(file)) || slices.Contains(words, "-e") ||
		slices.Contains(words, "install") {
		return nil
	}
	at := task.Place{Path: step.Path, Line: step.Line, Text: display(text)}
	e.visited[linkOf(at)] = true
	c = c.through(at).restricted(step.Restrictions...)
	c.dir = step.Dir
	if len(parsed.file.Stmts) > 0 && !parsed.failsWith(firstCall(parsed.file)) {
		c = c.restricted(task.Tolerated(at))
	}
	var runs []run
	for _, check := range command.Guess(name, "", nil) {
		check.Name = path.Base(words[0])
		runs = append(runs, newRun(check, c))
	}
	return runs
}

func firstCall(file *syntax.File) syntax.Node {
	var first syntax.Node
	syntax.Walk(file, func(node syntax.Node) bool {
		if _, ok := node.(*syntax.CallExpr); ok && first == nil {
			first = node
		}
		return first == nil
	})
	return cmp.Or(first, syntax.Node(file))
}

func guessRuns(name, program string, c caller) []run {
	return newRuns(command.Guess(name, program, c.args), c)
}

func newRuns(checks []command.Check, c caller) []run {
	var runs []run
	for _, check := range checks {
		runs = append(runs, newRun(check, c))
	}
	return runs
}
