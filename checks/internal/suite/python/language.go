// Package python reads Python tests: pytest, unittest and mock.
package python

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// Language is the reader for Python.
var Language = &suite.Language{
	Name:       "Python",
	Extensions: []string{".py"},
	Parse:      parse,
	Holds:      holds,
	Resolve:    resolve,
	Ambient:    ambient,
	Openings:   []string{"def test", "async def test"},
	CatchAll:   []string{"Exception", "BaseException", "AssertionError", "failureException"},

	DistinctNil: true, EmptyIsFalse: true, Eager: true, PythonLibrary: true,
}

// reader lowers one file.
type reader struct {
	*lower.Walker
	scope *scope
	// aliases maps local names to the dotted names that they stand for.
	aliases map[string]string
	// defined holds the file's top-level functions, classes and assignments.
	defined map[string]*lower.Node
	// ownModules maps the names that may be modules of test code to those modules,
	// and ownImports holds all that come from test code.
	ownModules map[string]string
	ownImports map[string]bool
	// moduleMembers are the imports that the uses of ownModules call for.
	moduleMembers []*tree.Node
	// deleted holds the top-level del statements, by what they delete.
	deleted map[string]*lower.Node
	// errors holds the names that are bound to an expected error.
	errors map[string]bool
	// coroutines holds the names of the async functions and methods.
	coroutines map[string]bool
}

func parse(name string, content []byte) (*tree.File, error) {
	source, err := lower.Parse(syntax.Python, content)
	if err != nil {
		return nil, err
	}
	if err := source.Check("test", "assert", "skip", "class "); err != nil {
		return nil, err
	}
	r := &reader{
		scope: &scope{}, aliases: map[string]string{}, defined: map[string]*lower.Node{}, ownModules: map[string]string{},
		ownImports: map[string]bool{}, deleted: map[string]*lower.Node{}, errors: map[string]bool{}, coroutines: map[string]bool{},
	}
	r.Walker = lower.NewWalker(plainRules, r.expressionRules(), r.statementRules())
	r.survey(source.Root)
	body := r.definitions(source.Root)
	if path.Base(name) == "conftest.py" {
		body = append(body, r.sharedTables()...)
	}
	body = slices.Concat(r.scope.prologue, r.moduleMembers, body)
	if !isListed(name) {
		body = slices.Insert(body, 0, tree.Unlisted())
	}
	return &tree.File{Body: body}, nil
}

// isListed reports whether runners look at a file unless they are told otherwise.
func isListed(name string) bool {
	folders := strings.Split(name, "/")
	base, folders := folders[len(folders)-1], folders[:len(folders)-1]
	return (strings.HasPrefix(base, "test") || strings.HasSuffix(base, "_test.py")) && !slices.ContainsFunc(folders, func(folder string) bool {
		return strings.HasPrefix(folder, ".") || slices.Contains([]string{"build", "dist", "node_modules", "venv"}, folder)
	})
}

// survey notes what the file defines, which code above a definition may use.
func (r *reader) survey(root *lower.Node) {
	for _, n := range root.Kids() {
		definition := undecorated(n)
		if assignment := n.Get("assignment"); assignment != nil {
			r.defined[assignment.Get("left").Text()] = assignment
		} else if name := definition.Get("name").Text(); definition.Is("function_definition", "class_definition") {
			r.defined[name] = definition
		}
		if n.Is("delete_statement") {
			r.deleted[n.Kid(0).Text()] = n
		}
		methods := []*lower.Node{n}
		if definition.Is("class_definition") {
			methods = definition.Get("body").Kids()
		}
		for _, method := range methods {
			if method.Is("function_definition") && method.Has("async") {
				r.coroutines[method.Get("name").Text()] = true
			}
		}
	}
}

func holds(name string, content []byte) bool {
	if suite.IsTestPath(name) {
		return true
	}
	base := path.Base(name)
	supports := strings.Contains(base, "util") || strings.Contains(base, "helper") || strings.Contains(base, "support")
	return supports && strings.Contains(name, "test") && bytes.Contains(content, []byte("assert"))
}

// resolve tries an absolute module from each folder above the importing file,
// as any of them may be on the search path.
func resolve(from, module string) []string {
	relative := strings.TrimLeft(module, ".")
	if top, _, _ := strings.Cut(module, "."); standardModules[top] {
		return nil
	}
	dots, dir := len(module)-len(relative), path.Dir(from)
	for range dots - 1 {
		dir = path.Dir(dir)
	}
	var paths []string
	for {
		stem := path.Join(dir, strings.ReplaceAll(relative, ".", "/"))
		if strings.Contains(stem, "test") || suite.IsTestPath(stem+"/x.py") {
			paths = append(paths, stem+".py", stem+"/__init__.py")
		}
		if dots > 0 || dir == "." {
			return paths
		}
		dir = path.Dir(dir)
	}
}

func ambient(from, _ string) []string {
	var paths []string
	for dir := path.Dir(from); ; dir = path.Dir(dir) {
		if paths = append(paths, path.Join(dir, "conftest.py")); dir == "." {
			return paths
		}
	}
}
