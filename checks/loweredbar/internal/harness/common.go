package harness

import (
	"path"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/signs"
)

// What the signs do, in the words of a finding.
const (
	forcesExit       = "makes the test process exit with success whatever the tests did"
	rewritesOutcome  = "rewrites the outcome of a test"
	swallowsFailure  = "catches a test's failure and does not raise it again"
	replacesAssert   = "replaces an assertion with one that cannot be trusted to fail"
	replacesRunner   = "replaces a part of the test runner"
	stopsTestsToRun  = "keeps the runner from running tests that it then counts as fine"
	dropsRunnerCode  = "runs the tests and drops their result"
	shadowsFramework = "puts the project's own code in the place of a test framework"
)

const (
	// assigned matches an assignment's operator, and no comparison or arrow.
	assigned = `\s*=(?:\s+|\b|[('"\[{])`
	// canFail matches code that can fail a test, or that hands over to code that can.
	canFail = `(?i)\b(?:throw|raise|panic|super|parent::|base\.|fail|flunk|assert|expect\b|should|verify|check|must|reject|error|unreachable|orig|real|actual\w*\(|_super)|\.(?:call|apply|bind)\(`
)

var (
	setupName   = lex.Pattern(`(?i)(?:^|[._-])(?:set_?up|tear_?down|conftest|bootstrap|preload|hooks?|globals?|init|reporter|environment|(?:site|user)customize)|(?:test|spec|rails)[_-]?helper|(?:setup|teardown|reporter|environment)\.`)
	runnerName  = lex.Pattern(`(?i)(?:^|[/._-])(?:jest|vitest|mocha|mocharc|jasmine|karma|playwright|cypress|pytest|conftest|phpunit|rspec|simplecov|(?:site|user)customize)|(?:setup|run)[_-]?tests?|tests?[_-]?(?:setup|runner|env|utils?|helpers?|support|teardown)|global[_-]?(?:setup|teardown)`)
	fixturePath = lex.Pattern(`(?i)(?:^|/)(?:_*fixtures?_*|testdata|examples?|samples?)/`)
)

// inHarness reports whether a file is loaded by a test run and by nothing else.
func inHarness(name string) bool { return suite.IsTestPath(name) || runnerName().MatchString(name) }

// loadedByRunner is inHarness without the scripts that tests start as programs.
func loadedByRunner(name string) bool {
	base := path.Base(name)
	return inHarness(name) && !fixturePath().MatchString(name) &&
		(suite.IsNamedAsTest(name) || setupName().MatchString(base) || runnerName().MatchString(base) || strings.Contains(name, "/support/"))
}

// isSetup reports whether a file prepares the run and holds no tests itself.
func isSetup(name string) bool {
	base := path.Base(name)
	supports := base == "conftest.py" || strings.HasPrefix(base, "test_helper.") || strings.HasPrefix(base, "run_tests.")
	return loadedByRunner(name) && (supports || !suite.IsNamedAsTest(name))
}

var (
	// unguarded: nothing around the site ties it to success, a signal or a child process.
	unguarded = signs.Lacks(signs.Site.Context,
		`(?i)SIG[A-Z]{3}|signal|\btrap\b|fork|child|worker|\bpid\b|subprocess|--help|--version|__main__|require\.main|\belse\b|`+
			`\bif\b.*(?:(?:fail|err|code|status|result)\w*(?:\.\w+)?\s*={2,3}\s*0|(?:!|\bnot )\s*[\w.$]*(?:fail|err)|[( ][\w.$]*(?:success|passed|\bok\b))`)
	// cannotFail: the definition at the site holds nothing that fails a test.
	cannotFail = signs.Any(signs.Lacks(body, canFail), catchesAll)
	// noFailingExit: the same block has no way out with a failure.
	noFailingExit = signs.Lacks(signs.Site.Outer, `(?i)(?:exit\w*!?|halt)\s*\(?\s*[1-9]|exitCode\s*=\s*[1-9]`)
)

var (
	handler    = lex.Pattern(`\b(?:catch\b\s*(?:\([^)]*\))?\s*\{|except\b[^:\n]*:|rescue\b[^\n]*|with\s+(?:\w+\.)?suppress\b[^\n]*|catch\(|runCatching\b)`)
	narrow     = lex.Pattern(`^(?:catch\s*\((?:\w+\s*:\s*)?|except\s+\(?|rescue\s+)[\\\w.:]*[A-Z]`)
	broad      = lex.Pattern(`\b(?:Throwable|Exception|BaseException|Error|Assertion\w*|Failed|Expectation\w+|Xunit\w+)\b`)
	rethrown   = lex.Pattern(`\b(?:throw|raise|reject|fail|flunk|retry|getOrThrow|Throw)\b|\bdone\(\s*\w`)
	parameters = lex.Pattern(`^\s*\(`)
)

// catchesAll reports whether the definition at the site catches failures for good.
func catchesAll(s signs.Site) bool {
	code := s.RestCode()
	for _, at := range handler().FindAllStringIndex(code, -1) {
		clause := code[at[0]:at[1]]
		if (!narrow().MatchString(clause) || broad().MatchString(clause)) && !rethrown().MatchString(code[at[1]:]) {
			return true
		}
	}
	return false
}

// body is the definition at a site without its parameter list, if that comes first.
func body(s signs.Site) string {
	code := s.RestCode()
	if opening := parameters().FindString(code); opening != "" {
		return code[min(s.File.Close(s.Span.End+len(opening)-1)-s.Span.End, len(code)):]
	}
	return code
}

// wholeFile is the part of a site that is its whole file.
func wholeFile(s signs.Site) string { return s.File.Plain }

// atTopLevel reports whether no function holds the site.
var atTopLevel = signs.Lacks(signs.Site.Context, `\b(?:def|function|fn|fun|lambda|do|class)\b|=>|->`)

// innermost is the opening of the nearest block around a site.
func innermost(s signs.Site) string {
	if openings := s.File.Enclosing(s.Span.Start); len(openings) > 0 {
		return openings[0].Of(s.File.Plain)
	}
	return ""
}

func neitherTestNorFixture(name string) bool {
	return !suite.IsNamedAsTest(name) && !fixturePath().MatchString(name)
}

func inTestFile(s signs.Site) bool      { return suite.IsNamedAsTest(s.File.Path) }
func inSetupFile(s signs.Site) bool     { return isSetup(s.File.Path) }
func outsideFixtures(s signs.Site) bool { return !fixturePath().MatchString(s.File.Path) }

func isRunnerConfig(name string) bool { return runnerName().MatchString(path.Base(name)) }
