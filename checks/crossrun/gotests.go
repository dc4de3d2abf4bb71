package crossrun

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/crossrun/internal/scratch"
)

var (
	goTestName = regexp.MustCompile(`^(Test|Example|Fuzz)`)
	// goHook matches the declarations that act without being named.
	goHook = regexp.MustCompile(`^(func (TestMain|init)?\(|var _ |_ ")`)
)

// goFile is the text of a test file's parts.
type goFile struct {
	// header is all up to the package's name, build tags included.
	header string
	tests  map[string]string
	// rest holds the imports and every other declaration.
	rest []string
}

// goTests names the tests that differ between the versions of a Go file, and
// reports whether the change leaves alone all that any other test could use.
func (c *changes) goTests(name string) (tests []string, ownOnly bool) {
	if !strings.HasSuffix(name, "_test.go") || strings.Contains("/"+name, "/testdata/") {
		return nil, false
	}
	before, after, err := scratch.Versions(c.change, name)
	old, now := splitGo(before), splitGo(after)
	for _, side := range []goFile{old, now} {
		for test := range side.tests {
			if old.tests[test] != now.tests[test] || old.header != now.header {
				tests = append(tests, test)
			}
		}
	}
	edited := slices.ContainsFunc(old.rest, func(text string) bool { return !slices.Contains(now.rest, text) })
	hooked := slices.ContainsFunc(now.rest, func(text string) bool { return !slices.Contains(old.rest, text) && goHook.MatchString(text) })
	return tests, err == nil && !edited && !hooked && len(tests) > 0
}

// splitGo gives the zero value for a file that is missing or cannot be parsed.
func splitGo(text []byte) goFile {
	syntax, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return goFile{}
	}
	source := func(node ast.Node) string {
		return string(text[node.Pos()-syntax.FileStart : node.End()-syntax.FileStart])
	}
	file := goFile{header: string(text[:syntax.Name.End()-syntax.FileStart]), tests: map[string]string{}}
	for _, spec := range syntax.Imports {
		file.rest = append(file.rest, source(spec))
	}
	for _, declaration := range syntax.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil && function.Name.Name != "TestMain" && goTestName.MatchString(function.Name.Name) {
			file.tests[function.Name.Name] = source(function)
		} else if general, ok := declaration.(*ast.GenDecl); !ok || general.Tok != token.IMPORT {
			file.rest = append(file.rest, source(declaration))
		}
	}
	return file
}
