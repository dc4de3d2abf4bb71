package testrun

import (
	"cmp"
	"encoding/json"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
)

var (
	jsExtensions = strings.Fields(".js .jsx .mjs .cjs .ts .tsx .mts .cts")
	// jsValuedFlags are those whose value may look like a path to tests.
	jsValuedFlags = strings.Fields(`-c --config --root --rootDir --roots --dir --project --projects --selectProjects -t --testNamePattern
		--exclude --testMatch --testRegex --testPathIgnorePatterns --testPathPattern --testPathPatterns --setupFiles --setupFilesAfterEnv
		--env --environment --mode --shard --coverageDirectory --collectCoverageFrom --preload -r --require --import --loader --env-file`)

	jest     = runner{name: "jest", matches: called("jest", "jest.js"), extensions: jsExtensions, command: jestCommand, read: readJest}
	vitest   = runner{name: "vitest", matches: called("vitest run", "vitest"), extensions: jsExtensions, command: vitestCommand, read: readJest}
	bunTest  = runner{name: "bun test", matches: called("bun test"), extensions: jsExtensions, command: bunCommand, read: readJUnit}
	nodeTest = runner{name: "node --test", matches: matchesNodeTest, extensions: jsExtensions, command: nodeCommand, read: readJest}
)

func matchesNodeTest(words []script.Word) int {
	if called("node", "tsx")(words) > 0 && hasFlag(words, "--test") {
		return 1
	}
	return 0
}

func jestCommand(i Invocation, r request) string {
	args := without(i.args, []string{"--json", "--coverage", "--collectCoverage", "-u", "--updateSnapshot", "--watchAll"}, []string{"--outputFile"})
	targets, flags, ok := jsTargets(i, r, args, func(file string) string { return regexp.QuoteMeta("/"+file) + "$" })
	if !ok {
		return ""
	}
	return i.line(slices.Concat(targets, flags), "--coverage=false --bail=0 --testLocationInResults --json --outputFile="+r.report())
}

func vitestCommand(i Invocation, r request) string {
	args := without(i.args, []string{"--run", "--watch", "--coverage", "--coverage.enabled", "-u", "--update"}, []string{"--reporter", "--outputFile", "--bail"})
	targets, flags, ok := jsTargets(i, r, args, func(file string) string { return file })
	if !ok {
		return ""
	}
	return i.line(slices.Concat(targets, flags), "--run --coverage.enabled=false --reporter=default --reporter=json --outputFile.json="+r.report())
}

func bunCommand(i Invocation, r request) string {
	args := without(i.args, []string{"--coverage", "--bail", "-u", "--update-snapshots"}, []string{"--reporter", "--reporter-outfile"})
	targets, flags, ok := jsTargets(i, r, args, func(file string) string { return file })
	if !ok {
		return ""
	}
	return i.line(slices.Concat(targets, flags), "--reporter=junit --reporter-outfile="+r.report())
}

func nodeCommand(i Invocation, r request) string {
	args := without(i.args, []string{"--experimental-test-coverage"}, []string{"--test-reporter", "--test-reporter-destination"})
	targets, flags, ok := jsTargets(i, r, args, func(file string) string { return "./" + file })
	if !ok {
		return ""
	}
	// Node takes no option after a file.
	return i.line(flags, "--test-reporter=tap --test-reporter-destination=stdout --test-reporter="+r.support+"/"+nodeReporterName+
		" --test-reporter-destination="+r.report()+" "+script.Join(targets))
}

// jsTargets replaces the paths in args by the chosen files that they cover.
func jsTargets(i Invocation, r request, args []script.Word, target func(file string) string) (targets, flags []script.Word, ok bool) {
	paths, flags := partition(args, jsValuedFlags, func(word script.Word) bool {
		return strings.Contains(word.Value, "*") || r.place.resolve(word.Value) != ""
	})
	if len(r.Files) == 0 {
		return paths, flags, true
	}
	for _, file := range r.Files {
		covers := func(word script.Word) bool {
			pattern := path.Join(i.Dir(), word.Value)
			return within(file, pattern) || doublestar.MatchUnvalidated(pattern, file)
		}
		if len(paths) == 0 || slices.ContainsFunc(paths, covers) {
			targets = append(targets, script.Words(target(relative(file, i.Dir())))...)
		}
	}
	return targets, flags, len(targets) > 0
}

// jestReport is the JSON of jest, of vitest and of our reporter for node.
type jestReport struct {
	TestResults []struct {
		Name, Status, Message string
		AssertionResults      []struct {
			AncestorTitles, FailureMessages []string
			Title, Status                   string
			Location                        struct{ Line int }
		}
	}
}

func readJest(report io.Reader, place Place) ([]Case, error) {
	var parsed jestReport
	if err := json.NewDecoder(report).Decode(&parsed); err != nil {
		return nil, err
	}
	var cases []Case
	for _, suite := range parsed.TestResults {
		file, explained := place.resolve(suite.Name), false
		for _, test := range suite.AssertionResults {
			c := Case{File: file, Name: strings.Join(append(test.AncestorTitles, test.Title), Separator), Status: Skipped}
			message := strings.Join(test.FailureMessages, "\n")
			switch test.Status {
			case "passed":
				c.Status = Passed
			case "failed":
				c, explained = failure(file, c.Name, message), true
			}
			c.Line = cmp.Or(lineIn(message, file), test.Location.Line)
			cases = append(cases, c)
		}
		if suite.Status == "failed" && !explained {
			cases = append(cases, failure(file, "", suite.Message))
		}
	}
	return cases, nil
}
