// Package javascript reads tests in JavaScript and TypeScript: those of jest,
// vitest, bun, node:test, mocha, jasmine, ava, tap, Playwright and Cypress, with their
// own assertions and those of node:assert, chai, supertest and type tests.
package javascript

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

var extensions = []string{".ts", ".js", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts"}

// Language is the reader for JavaScript and TypeScript.
var Language = &suite.Language{
	Name:        "JavaScript",
	Extensions:  extensions,
	Parse:       parse,
	Holds:       holds,
	Resolve:     resolve,
	Ambient:     ambient,
	DistinctNil: true,
	Openings:    []string{"it(", "test("},
	CatchAll:    []string{"Error", "AssertionError"},
}

// reader lowers one file.
type reader struct {
	*lower.Walker
	path    string
	content []byte
	// testsTypes says that the file is a type test which expects compiler errors.
	testsTypes bool
	// names holds what the names in each open scope mean.
	names []map[string]*chain
	// playwright says that matchers return promises, and queries that the file
	// uses Testing Library.
	playwright, queries bool
	// usesChai and usesAva say that the file names these.
	usesChai, usesAva bool
	// inGlobalTest says that the code at hand is in a test of a runner with no subtests.
	inGlobalTest bool
	// borrowsExpect says that expect comes from a module that is not a framework.
	borrowsExpect bool
	// sharesContext says that hooks and tests share t.context.
	sharesContext bool
	// fakesTime says that tests run timers themselves.
	fakesTime bool
	// waits says that the current test tells the runner when it has ended, so
	// that its callbacks and promises need no await.
	waits bool
	// planned says that the current test fails unless its assertions are reached.
	planned bool
	// plugins are the words that the file adds to chai, wherever in it.
	plugins []*tree.Node
}

func parse(name string, content []byte) (*tree.File, error) {
	source, err := parseSyntax(name, content)
	if err != nil {
		return nil, err
	}
	if err := source.Check("it(", "it.", "test", "describe", "expect", "assert", "should"); err != nil {
		return nil, err
	}
	queries := bytes.Contains(content, []byte("testing-library")) || bytes.Contains(content, []byte("render("))
	r := &reader{
		path:       name,
		content:    content,
		usesChai:   bytes.Contains(content, []byte("chai")),
		usesAva:    avaImport.Match(content),
		testsTypes: bytes.Contains(content, []byte(typeErrorDirective)) && (typeTestSigns.MatchString(name) || typeTestSigns.Match(content)),
		playwright: bytes.Contains(content, []byte("playwright")) || bytes.Contains(content, []byte("({ page")) && !queries,
		fakesTime:  bytes.Contains(content, []byte("FakeTimers")) || bytes.Contains(content, []byte("mock.timers")),
		queries:    queries,
	}
	r.Walker = lower.NewWalker(plainRules, r.expressionRules(), r.statementRules(), r.moduleRules())
	if r.isMixed() {
		return r.inSourceTests(source.Root), nil
	}
	body := r.asTestIfScript(r.statements(source.Root), source.Root)
	body = append(body, r.plugins...)
	if !suite.IsNamedAsTest(name) || strings.Contains(name, "node_modules/") {
		body = slices.Insert(body, 0, tree.Unlisted())
	}
	if r.sharesContext {
		body = slices.Insert(body, 0, tree.Bind(tree.Name(contextName), tree.Record("")))
	}
	if r.isAvaHelper() {
		body = slices.Insert(body, 0, tree.Skip())
	}
	return &tree.File{Body: body}, nil
}

var avaImport = regexp.MustCompile(`["']ava["']`)

// isAvaHelper reports whether ava passes a file over, which no setting can change.
func (r *reader) isAvaHelper() bool {
	return r.usesAva && strings.HasPrefix(path.Base(r.path), "_")
}

func parseSyntax(name string, content []byte) (*lower.Source, error) {
	language := syntax.LanguageOf(name)
	source, err := lower.Parse(language, content)
	if err != nil || len(source.Flaws) == 0 || language != syntax.JavaScript {
		return source, err
	}
	// Flow's types are mostly TypeScript's.
	if typed, err := lower.Parse(syntax.TSX, content); err == nil && len(typed.Flaws) < len(source.Flaws) {
		return typed, nil
	}
	return source, nil
}

// asTestIfScript makes one test of a file that asserts outside any test, as
// type tests and plain node scripts do.
func (r *reader) asTestIfScript(body []*tree.Node, root *lower.Node) []*tree.Node {
	asserts, declares := false, false
	for _, n := range body {
		n.Walk(func(part *tree.Node) bool {
			asserts = asserts || part.Kind == tree.KindAssert
			declares = declares || part.Kind == tree.KindTest || part.Kind == tree.KindGroup && part.Text == ""
			return !declares && part.Kind != tree.KindFunc && part.Kind != tree.KindHook
		})
	}
	if !asserts || declares {
		return body
	}
	return []*tree.Node{tree.Test(tree.String("top level"), body...).At(root.Kid(0).Span)}
}

const inSourceMarker = "import.meta.vitest"

func (r *reader) isMixed() bool { return !isTestCode(r.path) && !usesFramework(r.path, r.content) }

// inSourceTests reads the blocks that vitest runs in a file of source code.
func (r *reader) inSourceTests(root *lower.Node) *tree.File {
	file := &tree.File{Inline: []tree.Span{{}}}
	r.open()
	for _, n := range root.All("if_statement") {
		if n.Get("condition/0").Text() == inSourceMarker {
			file.Body, file.Inline = append(file.Body, r.At(n, "consequence")), append(file.Inline, n.Span)
		}
	}
	return file
}

var setupFiles = []string{"jest.setup.js", "jest.setup.ts", "vitest.setup.js", "vitest.setup.ts", "src/setupTests.js", "src/setupTests.ts"}

// matcherFiles are where projects that name a set-up file in their settings most often extend expect.
var matcherFiles = func() (files []string) {
	for _, folder := range []string{"test", "tests", "src/test"} {
		for _, name := range []string{"setup.ts", "setup.js", "matchers.ts", "matchers.js"} {
			files = append(files, folder+"/"+name)
		}
	}
	return append(files, setupFiles...)
}()

func ambient(_, name string) []string {
	if strings.HasPrefix(name, matcherPrefix) {
		return matcherFiles
	}
	if name != "" && !strings.HasPrefix(name, hollowPrefix) {
		return nil
	}
	return setupFiles
}
