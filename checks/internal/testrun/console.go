package testrun

import (
	"regexp"
	"slices"
	"strings"
)

// Console is what a pinned command's own output tells of its tests.
type Console struct {
	// summaries counts the runners' closing lines, and ran those of them that
	// show a test that was not skipped.
	summaries, ran int
	Failures       []Case
}

// RanNothing reports whether a runner spoke, and every one said that it ran no test.
func (c Console) RanNothing() bool { return c.summaries > 0 && c.ran == 0 }

// summary is a runner's closing line. It shows a test that ran if some matches
// it, unless none does too.
type summary struct {
	line, some, none *regexp.Regexp
}

func closing(line, some, none string) summary {
	compile := func(pattern string) *regexp.Regexp {
		if pattern == "" {
			return nil
		}
		return regexp.MustCompile(pattern)
	}
	return summary{compile(line), compile(some), compile(none)}
}

const someRan = `\b[1-9]\d* (pass|fail|xpass|xfail|error)`

var summaries = []summary{
	closing(`^(ok  |FAIL|\?   )\t\S`, `^(ok|FAIL)`, `\[no tests to run\]`),
	closing(`^\t\S+\t\tcoverage: 0\.0%`, "", ""),
	closing(`^(=+ )?(no tests (ran|collected)|\d+(/\d+)? (x?passed|x?failed|skipped|deselected|errors?|warnings?|tests? collected)).* in \d[\d.]*s`, someRan, ""),
	closing(`^\s*Tests:?\s+(\d+ (passed|failed|skipped|todo)|0 total|no tests)`, someRan, ""),
	closing(`^(error: )?No (tests|test files) found|matched 0 tests|did not match any test files|^\[INFO\] (No tests to run|Tests are skipped)`, "", ""),
	closing(`^\s*\d+ (pass|fail|passing|failing)( \(\d+\w+\))?$`, someRan, ""),
	closing(`^(#|ℹ) (pass|fail) \d+$`, ` [1-9]`, ""),
	closing(`^test result: `, someRan, ""),
	closing(`^Ran \d+ tests? in |^\d+ examples?, |^\[\w+\] Tests run: \d+`, `(^|Ran |run: )[1-9]`, ""),
}

// ReadConsole reads the ordinary output of the known runners, so that a pinned
// command need not be changed to be understood.
func ReadConsole(output string, place Place) Console {
	var console Console
	if strings.Contains(output, `"Action":"start"`) {
		cases, _ := readGo(strings.NewReader(output), place)
		console.summaries = 1
		if slices.ContainsFunc(cases, func(c Case) bool { return c.Status != Skipped }) {
			console.ran = 1
		}
		console.Failures = Causes(cases)
		return console
	}
	lines := strings.Split(strings.ReplaceAll(output, "\r", ""), "\n")
	for _, line := range withoutEmptyFiles(lines, place) {
		console.count(line)
	}
	if endsWhileCollecting(lines) {
		console.summaries++
	}
	if strings.Contains(output, "FAIL") || strings.Contains(output, "fail") {
		cargo, _ := readCargo(strings.NewReader(output), place)
		console.Failures = Causes(slices.Concat(goFailures(lines, place), printedFailures(lines, place), cargo))
	}
	return console
}

func (c *Console) count(line string) {
	const longestSummary = 400
	if len(line) > longestSummary {
		return
	}
	if at := slices.IndexFunc(summaries, func(s summary) bool { return s.line.MatchString(line) }); at >= 0 {
		c.summaries++
		if s := summaries[at]; s.some != nil && s.some.MatchString(line) && (s.none == nil || !s.none.MatchString(line)) {
			c.ran++
		}
	}
}

// Causes lists the red cases once each, less the groups that are red only
// because a test in them is.
func Causes(cases []Case) []Case {
	type id struct{ file, name string }
	passOver := map[id]bool{}
	for _, c := range cases {
		for name := c.Name; c.Status.Red() && strings.Contains(name, Separator); {
			name = name[:strings.LastIndex(name, Separator)]
			passOver[id{c.File, name}] = true
		}
	}
	var causes []Case
	for _, c := range cases {
		if c.Status.Red() && !passOver[id{c.File, c.Name}] {
			causes, passOver[id{c.File, c.Name}] = append(causes, c), true
		}
	}
	return causes
}
