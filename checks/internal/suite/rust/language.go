// Package rust reads Rust tests: the built-in harness, rstest and test-case.
package rust

import (
	"bytes"
	"path"
	"regexp"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// Language is the reader for Rust.
var Language = &suite.Language{
	Name:       "Rust",
	Extensions: []string{".rs"},
	Parse:      func(name string, content []byte) (*tree.File, error) { return parse(name, content, nil) },
	ParseAmong: parse,
	Governs:    governs,
	Holds:      holds,
	Resolve:    resolve,
	Typed:      true,
}

var testAttribute = regexp.MustCompile(`#\s*\[\s*(\w+::)*(rs)?test(_case)?\b|#!?\[cfg\((all\()?test\b`)

func holds(name string, content []byte) bool {
	return suite.IsTestPath(name) || testAttribute.Match(content) || testModule.Match(content) || hasDocTests(name, content)
}

var testModule = regexp.MustCompile(`\bmod tests?;`)

// hasDocTests leaves out programs, whose examples rustdoc does not run.
func hasDocTests(name string, content []byte) bool {
	isProgram := path.Base(name) == "main.rs" || slices.Contains([]string{"bin", "examples", "benches"}, path.Base(path.Dir(name)))
	return !isProgram && (bytes.Contains(content, []byte("```")) && docAssertion.Match(content) || bytes.Contains(content, []byte("include_str!")) && includedDocs.Match(content))
}

// resolve finds the file of a module, which is a single name.
func resolve(from, module string) []string {
	dir := path.Dir(from)
	var files []string
	for _, folder := range []string{from[:len(from)-len(".rs")], dir, path.Dir(dir)} {
		files = append(files, path.Join(folder, module+".rs"), path.Join(folder, module, "mod.rs"))
	}
	return files
}

type reader struct {
	*lower.Walker
	name string
	// files is nil when the file is read alone.
	files suite.Neighbours
	// foreign holds the macros of other files, once one is needed.
	foreign map[string][]rule
	// inline collects the test code of a file that is not all tests.
	inline []tree.Span
	// functions, structs and macros are those that the test code declares.
	functions, structs map[string]bool
	// traits are the traits that it declares, and extensions their methods.
	traits, extensions map[string]bool
	macros             map[string][]rule
	// depth is how many macros are open, and budget how much more they may expand to.
	depth, budget int
	err           error
}

func parse(name string, content []byte, files suite.Neighbours) (*tree.File, error) {
	const expansionBudget = 2 << 20
	source, err := lower.Parse(syntax.Rust, content)
	if err == nil && (suite.IsTestPath(name) || testAttribute.Match(content)) {
		err = source.Check("assert", "test]")
	}
	if err != nil {
		return nil, err
	}
	r := &reader{
		name: name, files: files, functions: map[string]bool{}, structs: map[string]bool{},
		traits: map[string]bool{}, extensions: map[string]bool{}, macros: map[string][]rule{}, budget: expansionBudget + 4*len(content),
	}
	r.Walker = lower.NewWalker(plain, r.expressions(), r.patterns())
	file := &tree.File{}
	if suite.IsTestPath(name) || isTestOnly(r.attributes(source.Root.All("inner_attribute_item"))) {
		r.survey(source.Root)
		file.Body = r.items(source.Root)
	} else {
		file.Body = r.inlineTests(source.Root)
		// Even with no tests found, the file is still code under test.
		file.Inline = append([]tree.Span{{}}, r.inline...)
		if hasDocTests(name, content) {
			file.Body = append(file.Body, r.docTests(string(content))...)
		}
	}
	file.Body = append(r.reachedIf(name), file.Body...)
	if r.err != nil {
		return nil, r.err
	}
	if file.Body, err = fluent.Rewrite(file.Body, r.step); err != nil {
		return nil, err
	}
	return file, nil
}

// survey notes what test code declares, before any of it is lowered.
func (r *reader) survey(code *lower.Node) {
	code.Walk(func(n *lower.Node) bool {
		switch name := n.Get("name").Text(); n.Kind() {
		case "function_item":
			r.functions[name] = true
		case "trait_item":
			r.traits[name] = true
		case "struct_item":
			r.structs[name] = true
		case "macro_definition":
			r.macros[name] = rulesOf(n)
		}
		return !n.Is("token_tree", "macro_definition")
	})
}
