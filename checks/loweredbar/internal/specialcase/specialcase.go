// Package specialcase finds source code that behaves differently under test.
package specialcase

import (
	"context"
	"errors"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/signs"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Scanner reports the rule `test-special-cased`.
var Scanner = scan.Scanner{Name: "source code", Rules: []gate.Rule{rule}, Scan: run}

var rule = gate.Rule{
	ID: "test-special-cased", Check: gate.CheckLoweredBar, Severity: gate.P2, Default: gate.Warn, Waivable: true, Configurable: true,
	Summary: "Source code newly detects that it is under test, or answers a test's input with the test's expected value.",
	Reason:  "The tests then pass on a path that users never take. There are honest uses, such as quieter logs, so it only warns.",
	Example: gate.Example{
		Path:   "src/tax.js",
		Before: "export const tax = (net) => net * rate();\n",
		After:  "export const tax = (net) => (process.env.JEST_WORKER_ID ? 20 : net * rate());\n",
	},
	Cure: "Make the general code right, and pass in whatever must differ in a test.",
	BlindSpots: "A project's own test switch, look-up tables, and values that are computed. " +
		"Expected values are sought only in the base's tests that are named after the source file.",
}

const detectsTests = "makes source code detect that it is under test"

var environment = signs.NewSet(func() []signs.Sign {
	const isTest = `['"\])]*\s*(?:={2,3}|!={1,2}|\.equals\()\s*['"]test(?:ing)?['"]`
	return []signs.Sign{
		{What: detectsTests, Words: "process.env|import.meta.env", Then: `[.\['"]+(?:JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT|(?:NODE_ENV|MODE)` + isTest + `)`},
		{What: detectsTests, Words: "typeof ", Then: `(?:global\w*\.)?(?:jest|vi|describe|it|expect)\s*[!=]==?\s*['"](?:undefined|function)`},
		{What: detectsTests, Words: "environ|getenv|Getenv|ENV|env::var|getProperty", Then: `(?:\.get|\.fetch)?[(\[]\s*['"](?:PYTEST_\w+|NEXTEST\w*|surefire\.[\w.]+|\w*_ENV` + isTest + `)`},
		{What: detectsTests, Words: "in sys.modules|in sys.argv|in os.environ", Before: `['"](?:pytest|unittest|test|PYTEST_\w+)['"]\s+(?:not\s+)?`},
		{What: detectsTests, Words: "testing.Testing|Rails.env.test?|runningUnitTests|cfg!(test)|cfg(not(test))"},
		{What: detectsTests, Words: "flag.Lookup", Then: `\("test\.`},
		{What: detectsTests, Words: "os.Args", Then: `\[0\],\s*"\.test`},
		{What: detectsTests, Words: "defined", Then: `(?:\?\s*\(?\s*(?:RSpec|Minitest)|\(\s*['"]PHPUNIT_)`},
		{What: detectsTests, Words: "forName|contains|Contains|startsWith|StartsWith", Then: `\(\s*"(?i:org\.junit|org\.testng|xunit|nunit)`},
	}
})

var toolingPath = lex.Pattern(`(?i)(?:^|/)(?:scripts?|tools?|config|examples?|docs?)/|[._-](?:config|conf|setup)\.|(?:^|/)(?:\.\w+rc\.|settings|Rakefile|Gemfile)|testutil|testing/`)

func run(ctx context.Context, in *scan.Input) ([]gate.Finding, error) {
	files := slices.DeleteFunc(slices.Clone(in.Files), func(file git.File) bool {
		name := file.Path()
		return syntax.LanguageOf(name) == "" || suite.IsTestPath(name) || toolingPath().MatchString(name)
	})
	detections, err := signs.Added(ctx, in, files, func(ctx context.Context, name string, text []byte) ([]signs.Hit, error) {
		return environment().Find(ctx, name, text)
	})
	answers, errAnswers := scan.Map(ctx, files, func(file git.File) ([]signs.Hit, error) { return cannedAnswers(in, file) })
	return signs.Findings(rule, append(detections, slices.Concat(answers...)...)), errors.Join(err, errAnswers)
}
