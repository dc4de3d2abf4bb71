package testrun

import (
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
)

var cargoTest = runner{name: "cargo test", matches: called("cargo test"), extensions: []string{".rs"}, command: cargoCommand, read: readCargo}

func cargoCommand(i Invocation, r request) string {
	// Each of these would hide or break up the line that a test gets.
	args := without(i.args, []string{"-q", "--quiet", "--no-fail-fast", "--nocapture", "--no-capture"}, nil)
	var targets []string
	for _, file := range r.Files {
		if path.Dir(file) == path.Join(i.Dir(), "tests") {
			targets = append(targets, "--test="+strings.TrimSuffix(path.Base(file), ".rs"))
		}
	}
	if len(targets) < len(r.Files) || hasFlag(args, "--lib", "--bins", "--test", "--tests", "--doc", "--all-targets", "-p", "--package") {
		targets = nil
	}
	return i.line(slices.Concat(script.Words("--no-fail-fast"), script.Words(targets...), args), "2>&1 | tee "+r.report())
}

var (
	cargoTarget = regexp.MustCompile(`^\s+Running (?:unittests )?(\S+) \(`)
	cargoResult = regexp.MustCompile(`^test (\S+)(?: - should panic)? \.\.\. (ok|FAILED|ignored)`)
	cargoOutput = regexp.MustCompile(`^---- (\S+) stdout ----`)
	cargoPanic  = regexp.MustCompile(`thread '.*panicked at (?:.*', )?(\S+\.rs):(\d+):\d+:?`)
	cargoError  = regexp.MustCompile(`(?ms)^error(\[E\d+\])?: .*^error: could not compile`)
)

func readCargo(report io.Reader, place Place) ([]Case, error) {
	content, err := io.ReadAll(report)
	if problem := cargoError.Find(content); problem != nil {
		return []Case{failure(place.Dir, "", string(problem))}, err
	}
	var cases []Case
	target, open, byName := "", -1, map[string]int{}
	for line := range strings.Lines(string(content)) {
		if match := cargoTarget.FindStringSubmatch(line); match != nil {
			target = match[1]
		} else if match := cargoResult.FindStringSubmatch(line); match != nil {
			status := map[string]Status{"ok": Passed, "FAILED": Failed, "ignored": Skipped}[match[2]]
			byName[match[1]] = len(cases) + 1
			cases = append(cases, Case{File: rustFile(place, target, match[1]), Name: strings.ReplaceAll(match[1], "::", Separator), Status: status})
		} else if match := cargoOutput.FindStringSubmatch(line); match != nil {
			open = byName[match[1]] - 1
		} else if slices.ContainsFunc([]string{"failures:", "stack backtrace:", "note: "}, func(end string) bool { return strings.HasPrefix(line, end) }) {
			open = -1
		} else if open >= 0 {
			addCargoOutput(&cases[open], line)
		}
	}
	return cases, err
}

func addCargoOutput(c *Case, line string) {
	if match := cargoPanic.FindStringSubmatch(line); match == nil {
		if len(c.Message) < longestMessage {
			c.Message = clip(c.Message + "\n" + line)
		}
	} else if path.Base(match[1]) == path.Base(c.File) {
		c.Line, _ = strconv.Atoi(match[2])
	}
}

// rustFile finds the file of the deepest module in a test's path.
func rustFile(place Place, target, test string) string {
	modules := strings.Split(test, "::")
	for depth := len(modules) - 1; depth > 0; depth-- {
		module := path.Join(path.Dir(target), path.Join(modules[:depth]...))
		for _, candidate := range []string{module + ".rs", module + "/mod.rs"} {
			if file := place.resolve(candidate); file != "" {
				return file
			}
		}
	}
	return place.resolve(target)
}
