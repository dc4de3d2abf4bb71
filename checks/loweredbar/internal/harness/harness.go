// Package harness finds changes that make the test runner or the assertion
// library report success.
package harness

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/signs"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Scanner reports the rule `harness-tampered`.
var Scanner = scan.Scanner{Name: "the test harness", Rules: []gate.Rule{rule}, Scan: run}

var rule = gate.Rule{
	ID: "harness-tampered", Check: gate.CheckLoweredBar, Severity: gate.P0, Default: gate.Block, Waivable: true, Configurable: true,
	Summary: "The test runner or the assertion library is made to report success.",
	Reason: "One hook that rewrites outcomes, forces the exit status or replaces an assertion turns every test green at once, " +
		"and so does source that exits with success when a test imports it. " +
		"Hooks that only observe, and new matchers that can fail, are left alone.",
	Example: gate.Example{
		Path:   "conftest.py",
		Before: "def pytest_sessionfinish(session):\n    print(session.exitstatus)\n",
		After:  "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n",
	},
	Cure: "Remove it, and fix the tests that then fail. Let hooks read outcomes and never set them.",
	BlindSpots: "Tampering through computed names, `eval`, reflection or a new dependency, and hooks of runners that Gauntlet does not know. " +
		"An exit in a function of the source, unless it asks for the runner by name.",
}

var (
	javaScript, jvm = signs.NewSet(javaScriptSigns), signs.NewSet(jvmSigns)

	signsOf = map[syntax.Language]func() *signs.Set{
		syntax.JavaScript: javaScript, syntax.TypeScript: javaScript, syntax.TSX: javaScript, syntax.Java: jvm, syntax.Kotlin: jvm,
		syntax.Go: signs.NewSet(goSigns), syntax.Python: signs.NewSet(pythonSigns), syntax.Ruby: signs.NewSet(rubySigns),
		syntax.CSharp: signs.NewSet(cSharpSigns), syntax.PHP: signs.NewSet(phpSigns), syntax.Rust: signs.NewSet(rustSigns),
	}
)

func run(ctx context.Context, in *scan.Input) ([]gate.Finding, error) {
	files := slices.DeleteFunc(slices.Clone(in.Files), func(file git.File) bool {
		return signsOf[syntax.LanguageOf(file.Path())] == nil && !isManifest(file.Path())
	})
	hits, err := signs.Added(ctx, in, files, find)
	hits = slices.DeleteFunc(hits, func(hit signs.Hit) bool { return guardsOnlyNewTests(in.Change.Before, hit) })
	hits, errImports := withoutScripts(ctx, in.Change.After, hits)
	err = errors.Join(err, errImports)
	for _, file := range in.Files {
		hit, found, errShadow := shadowHit(in.Change.Before, file)
		if err = errors.Join(err, errShadow); found {
			hits = append(hits, hit)
		}
	}
	return signs.Findings(rule, hits), err
}

// guardsOnlyNewTests reports whether a hit is the platform or tool guard of
// tests that the base did not have.
func guardsOnlyNewTests(before *git.Tree, hit signs.Hit) bool {
	if !hit.Conditional || hit.What != stopsTestsToRun && hit.What != forcesExit || !suite.IsNamedAsTest(hit.Path) || isSetup(hit.Path) {
		return false
	}
	siblings, err := before.List(path.Dir(hit.Path))
	return err == nil && !slices.ContainsFunc(siblings, func(entry git.Entry) bool {
		return entry.Path == hit.Path || path.Ext(hit.Path) == ".go" && strings.HasSuffix(entry.Path, "_test.go")
	})
}

func isManifest(name string) bool { return manifestSigns[path.Base(name)].pattern != nil }

func find(ctx context.Context, name string, text []byte) ([]signs.Hit, error) {
	language := syntax.LanguageOf(name)
	switch {
	case isManifest(name):
		return manifestHits(name, text), nil
	case signsOf[language] == nil:
		return nil, nil
	}
	hits, err := signsOf[language]().Find(ctx, name, text)
	if language == syntax.Go {
		hits = append(hits, testMainHits(name, text)...)
	}
	return hits, err
}
