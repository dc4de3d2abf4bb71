// Package ruby reads Ruby tests: RSpec, and minitest in both of its forms.
package ruby

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// Language is the reader for Ruby.
var Language = &suite.Language{
	Name:       "Ruby",
	Extensions: []string{".rb"},
	Parse:      func(name string, content []byte) (*tree.File, error) { return parse(name, content, nil) },
	ParseAmong: parse,
	Holds:      holds,
	Discovers:  discovers,
	Resolve:    resolve,
	Ambient:    ambient,
	Declared:   declared,
	CatchAll:   []string{"Exception", "Assertion", "ExpectationNotMetError", "AssertionFailedError"},
	Broad:      []string{"StandardError"},
	BareCalls:  true,
}

var (
	opensTests = regexp.MustCompile(`(?m)^\s*(RSpec\.describe\b|describe\b|def test_|class \S+ < .*Test)`)
	topLevel   = regexp.MustCompile(`(?m)^(?:([A-Z]\w*) *=|def (\w+[?!]?)|\s*(?:class|module) (?:\w+::)*(\w+)|\s*(?:RSpec\.)?shared_\w+[ (]['":]([^'",\n]+?)(?:['",)]| do))`)
	anyMethod  = regexp.MustCompile(`(?m)^\s*(?:def |(?:RSpec::Matchers\.define|matcher)[ (]:)(\w+[?!]?)`)
)

// holds leaves out a library's own folder called test or spec.
func holds(name string, content []byte) bool {
	if strings.HasPrefix(name, "lib/") || strings.HasPrefix(name, "app/") {
		return suite.IsNamedAsTest(name) && opensTests.Match(content)
	}
	return suite.IsTestPath(name)
}

func discovers(name string) bool {
	base := path.Base(name)
	return suite.IsNamedAsTest(name) || strings.HasPrefix(base, "spec_") || strings.HasPrefix(base, "tc_") || strings.HasPrefix(base, "test-")
}

// root is the folder, such as spec, that a runner puts on the load path.
func root(name string) string {
	dir := path.Dir(name)
	for dir != "." && path.Dir(dir) != "." && suite.IsTestPath(path.Dir(dir)+"/x") {
		dir = path.Dir(dir)
	}
	return dir
}

const support = "·support"

func resolve(from, module string) []string {
	if module == support {
		return []string{root(from) + "/support", root(from) + "/support/shared_examples", root(from) + "/shared_examples", root(from) + "/support/matchers", root(from)}
	}
	file := strings.TrimSuffix(module, ".rb") + ".rb"
	return []string{path.Join(path.Dir(from), file), path.Join(root(from), file)}
}

func ambient(from, _ string) []string {
	return []string{root(from) + "/spec_helper.rb", root(from) + "/test_helper.rb", root(from) + "/helper.rb"}
}

func declared(content []byte) []string {
	var names []string
	for _, match := range topLevel.FindAllSubmatch(content, -1) {
		names = append(names, string(bytes.Join(match[1:], nil)))
	}
	if !opensTests.Match(content) {
		for _, match := range anyMethod.FindAllSubmatch(content, -1) {
			names = append(names, string(match[1]))
		}
	}
	return names
}

type reader struct {
	*lower.Walker
	// heredocs maps the opening of each to its text, which comes after the statement.
	heredocs map[*lower.Node]*lower.Node
	// methods holds the names of the file's methods, and says which take keywords.
	methods map[string]bool
	// matchers returns the names of the project's own matchers.
	matchers   func() []string
	shorthands fluent.Shorthands
}

var matcherDefinition = regexp.MustCompile(`(?:Matchers\.define|\bmatcher)[ (]:(\w+)`)

func ownMatchers(name string, content []byte, files suite.Neighbours) []string {
	texts := [][]byte{content}
	if files != nil {
		for _, file := range slices.Concat(ambient(name, ""), files.Paths(root(name)+"/support"), files.Paths(root(name)+"/support/matchers")) {
			texts = append(texts, files.Content(file))
		}
	}
	var names []string
	for _, text := range texts {
		if bytes.Contains(text, []byte("atcher")) {
			for _, match := range matcherDefinition.FindAllSubmatch(text, -1) {
				names = append(names, string(match[1]))
			}
		}
	}
	return names
}

func parse(name string, content []byte, files suite.Neighbours) (*tree.File, error) {
	source, err := lower.Parse(syntax.Ruby, content)
	if err == nil {
		err = source.Check("assert", "expect", "must_", "def test", "it ")
	}
	if err != nil {
		return nil, err
	}
	r := &reader{heredocs: heredocs(source.Root), methods: map[string]bool{}}
	r.matchers = sync.OnceValue(func() []string { return ownMatchers(name, content, files) })
	r.Walker = lower.NewWalker(plain, r.expressions(), r.statements())
	file := tree.Func("", nil, r.Under(source.Root, "")...)
	lower.DeclareLocals(file, isLocal)
	body := lower.Append(file.Kid(1).Kids, tree.Import("*", support, ""))
	r.shorthands = fluent.ShorthandsOf(body)
	if body, err = fluent.Rewrite(body, r.step); err != nil {
		return nil, err
	}
	if !opensTests.Match(content) {
		body = append(body, mixedIn(body)...)
	}
	return &tree.File{Body: body}, nil
}

func isLocal(name string) bool {
	return name != "" && (name[0] == '_' || name[0] >= 'a' && name[0] <= 'z')
}

// mixedIn lists the methods of a support file's modules, which the runner's
// configuration usually includes in every test.
func mixedIn(body []*tree.Node) []*tree.Node {
	var functions []*tree.Node
	for _, n := range body {
		if !n.Is(tree.KindGroup) || n.Kid(0) != nil {
			continue
		}
		for _, member := range n.Kid(1).Kids {
			if member.Is(tree.KindFunc) {
				functions = append(functions, member)
			}
		}
	}
	return functions
}
