// Package csharp reads C# tests: xUnit, NUnit and MSTest, with FluentAssertions,
// Shouldly, Moq and NSubstitute.
package csharp

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// Language is the reader for C#.
var Language = &suite.Language{
	Name:       "C#",
	Extensions: []string{".cs"},
	Parse:      parse,
	Holds:      holds,
	Resolve:    resolve,
	Ambient:    ambient,
	Declared:   declared,
	CatchAll:   []string{"Exception", "XunitException", "AssertionException", "AssertFailedException", "EqualException", "ShouldAssertException"},
	Typed:      true,
}

var (
	testAttribute = regexp.MustCompile(`\[(Fact|Theory|Test|TestCase|TestMethod|DataTestMethod)[\](,]`)
	className     = regexp.MustCompile(`\b(?:class|record) (\w+)`)
)

func holds(name string, content []byte) bool {
	return suite.IsTestPath(name) || testAttribute.Match(content)
}

func declared(content []byte) []string {
	var names []string
	for _, match := range className.FindAllSubmatch(content, -1) {
		names = append(names, string(match[1]))
	}
	return names
}

// testFolders lists a file's folder and those above it, as far as they hold tests.
func testFolders(from string) []string {
	folders := []string{path.Dir(from)}
	for dir := path.Dir(folders[0]); dir != "." && suite.IsTestPath(dir+"/x"); dir = path.Dir(dir) {
		folders = append(folders, dir)
	}
	return folders
}

// resolve goes by the convention that a namespace ends in the name of its folder.
func resolve(from, namespace string) []string {
	var folders []string
	for _, dir := range testFolders(from) {
		folders = append(folders, path.Join(dir, lower.Simple(namespace)))
	}
	return folders
}

func ambient(from, name string) []string {
	if name == "" || name[0] < 'A' || name[0] > 'Z' {
		return nil
	}
	var files []string
	for _, dir := range testFolders(from) {
		for _, folder := range []string{"", "Support", "Helpers"} {
			files = append(files, path.Join(dir, folder, name+".cs"))
		}
	}
	return files
}

type reader struct {
	*lower.Walker
	regions []region
	// declared are the file's functions, and extensions those that take a receiver first.
	declared, extensions map[string]bool
	// types holds the declared type of each variable.
	types map[string]string
	// nunit says that NUnit is in use, whose ThrowsAsync waits by itself.
	nunit, mstest bool
}

func parse(_ string, content []byte) (*tree.File, error) {
	mask, regions := preprocess(content, true)
	source, err := lower.ParseMasked(syntax.CSharp, content, mask)
	if err == nil && len(source.Flaws) > 0 && bytes.Contains(content, []byte("#el")) {
		// The branches of an #if may be two halves of one declaration.
		mask, _ = preprocess(content, false)
		if other, err := lower.ParseMasked(syntax.CSharp, content, mask); err == nil && len(other.Flaws) < len(source.Flaws) {
			source = other
		}
	}
	if err == nil {
		err = source.Check("Assert.", ".Should", "[Fact", "[Theory", "[Test")
	}
	if err != nil {
		return nil, err
	}
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(content, []byte(word)) })
	}
	r := &reader{regions: regions, types: map[string]string{}, extensions: map[string]bool{}, nunit: has("NUnit", "[Test]", "[TestCase"), mstest: has("TestMethod")}
	r.Walker = lower.NewWalker(plain, r.expressions(), r.statements(), r.declarations())
	body := r.Under(source.Root, "")
	r.declared = fluent.Declared(body)
	if body, err = fluent.Rewrite(body, r.step); err != nil {
		return nil, err
	}
	return &tree.File{Body: body}, nil
}

// using looks for helpers only in namespaces that may be test code.
func using(n *lower.Node) *tree.Node {
	name := n.Kid(-1).Text()
	switch {
	case !strings.Contains(name, "Test") && !strings.Contains(name, "Spec"), strings.HasPrefix(name, "Microsoft."), n.Has("="):
		return nil
	case n.Has("static"):
		return tree.Include(tree.Name(lower.Simple(name)))
	}
	return tree.Import("*", name, "")
}
