package testrun

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	goFailure = regexp.MustCompile(`^\s*--- FAIL: (\S+)`)
	goRunning = regexp.MustCompile(`^=== (?:RUN|CONT|NAME)\s+(\S+)`)
	goFailed  = regexp.MustCompile(`^FAIL\t(\S+)`)
)

func goFailures(lines []string, place Place) []Case {
	var cases []Case
	var failed []string
	locator, output, current := goLocator{place: place}, map[string]string{}, ""
	for _, line := range lines {
		if match := goFailure.FindStringSubmatch(line); match != nil {
			current, failed = match[1], append(failed, match[1])
		} else if match := goRunning.FindStringSubmatch(line); match != nil {
			current = match[1]
		} else if match := goFailed.FindStringSubmatch(line); match != nil {
			for _, test := range failed {
				cases = append(cases, locator.result(match[1], test, Failed, output[test]))
			}
			failed, output, current = nil, map[string]string{}, ""
		} else if current != "" && line != "FAIL" && !goFraming.MatchString(line) && len(output[current]) < longestMessage {
			output[current] += strings.TrimSpace(line) + "\n"
		}
	}
	return cases
}

var (
	pytestFailure = regexp.MustCompile(`^(?:FAILED|ERROR) (\S+\.py)::(.+?)(?: - (.*))?$`)
	jestFile      = regexp.MustCompile(`^FAIL (?:\S+ )??(\S+\.\w+)(?: \(.*\))?$`)
	jestFailure   = regexp.MustCompile(`^  ● (.+)$`)
	vitestFailure = regexp.MustCompile(`^ FAIL  (?:\S+ +)??(\S+\.\w+) > (.+)$`)
	bunFile       = regexp.MustCompile(`^(?:::group::)?(\S+\.[cm]?[jt]sx?):$`)
	bunFailure    = regexp.MustCompile(`^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$`)
	bunError      = regexp.MustCompile(`(?m)^(error|\w+Error): `)
	tapFailure    = regexp.MustCompile(`^\s*not ok \d+ - ([^#]+)$`)
	tapDetail     = regexp.MustCompile(`(?s)location: '(.+?):\d+:\d+'\s+failureType: 'test\w+'.*?error: (.*?)\n\s*code:`)
	specFailure   = regexp.MustCompile(`^test at (\S+):(\d+):\d+$`)
	specName      = regexp.MustCompile(`^✖ (.+?)(?: \([\d.]+ms\))?$`)
	// detailEnd is where the explanation of a failure gives way to source or to the next part.
	detailEnd = regexp.MustCompile(`(?m)^(\s*>? *\d+ ?\||\s+at |\s*❯ |⎯| FAIL |  ● |test at )`)
)

// failureContext is how many lines next to a failure's name can explain it.
const failureContext = 60

func printedFailures(lines []string, place Place) []Case {
	var cases []Case
	file, sinceBun := "", 0
	for at, line := range lines {
		following := func(skip int) string {
			return strings.Join(lines[min(at+skip, len(lines)):min(at+failureContext, len(lines))], "\n")
		}
		if match := pytestFailure.FindStringSubmatch(line); match != nil {
			cases = append(cases, printedByPytest(lines[:at], place.resolve(match[1]), match[2], match[3]))
		} else if match := vitestFailure.FindStringSubmatch(line); match != nil {
			cases = append(cases, explained(place.resolve(match[1]), match[2], following(1)))
		} else if match := firstMatch(line, jestFile, bunFile); match != nil {
			file, sinceBun = place.resolve(match[1]), at
		} else if match := jestFailure.FindStringSubmatch(line); match != nil && file != "" && match[1] != "Console" {
			cases = append(cases, explained(file, strings.ReplaceAll(match[1], " › ", Separator), following(1)))
		} else if match := bunFailure.FindStringSubmatch(line); match != nil {
			cases = append(cases, printedByBun(file, match[1], lines[max(sinceBun, at-failureContext):at]))
			sinceBun = at
		} else if c, ok := printedByNode(line, following, place); ok {
			cases = append(cases, c)
		}
		if len(cases) >= maxPrinted {
			break
		}
	}
	return cases
}

// maxPrinted bounds the work on the output of a suite that fails throughout.
const maxPrinted = 200

func firstMatch(line string, patterns ...*regexp.Regexp) []string {
	for _, pattern := range patterns {
		if match := pattern.FindStringSubmatch(line); match != nil {
			return match
		}
	}
	return nil
}

func explained(file, name, detail string) Case {
	message := detail
	if end := detailEnd.FindStringIndex(detail); end != nil {
		message = detail[:end[0]]
	}
	c := failure(file, name, message)
	c.Line = lineIn(detail, file)
	return c
}

func printedByPytest(earlier []string, file, id, message string) Case {
	c := failure(file, strings.ReplaceAll(id, "::", Separator), message)
	heading := " " + strings.ReplaceAll(id, "::", ".") + " _"
	if at := slices.IndexFunc(earlier, func(line string) bool { return strings.HasPrefix(line, "_") && strings.Contains(line, heading) }); at >= 0 {
		c.Line = lineIn(strings.Join(earlier[at:min(at+4*failureContext, len(earlier))], "\n"), file)
	}
	return c
}

func printedByBun(file, name string, earlier []string) Case {
	detail := strings.Join(earlier, "\n")
	if start := bunError.FindStringIndex(detail); start != nil {
		return explained(file, name, detail[start[0]:])
	}
	return failure(file, name, "")
}

func printedByNode(line string, following func(skip int) string, place Place) (_ Case, ok bool) {
	if match := tapFailure.FindStringSubmatch(line); match != nil {
		block, _, _ := strings.Cut(following(1), " ...\n")
		if detail := tapDetail.FindStringSubmatch(block); detail != nil {
			c := failure(place.resolve(detail[1]), match[1], strings.Trim(strings.TrimPrefix(detail[2], "|-"), "'"))
			c.Line = lineIn(block, c.File)
			return c, true
		}
	}
	if match := specFailure.FindStringSubmatch(line); match != nil {
		next, _, _ := strings.Cut(following(1), "\n")
		if name := specName.FindStringSubmatch(next); name != nil {
			c := explained(place.resolve(match[1]), name[1], following(2))
			c.Line, _ = strconv.Atoi(match[2])
			return c, true
		}
	}
	return Case{}, false
}
