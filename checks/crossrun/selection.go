package crossrun

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/crossrun/internal/scratch"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun"
)

// affected chooses the tests of an invocation that the change bears on.
func (c *changes) affected(ctx context.Context, invocation testrun.Invocation) (_ testrun.Selection, found bool) {
	var selection testrun.Selection
	narrow := true
	for _, name := range c.tests {
		files, all := c.affectedBy(ctx, invocation, name)
		if all {
			return testrun.Selection{}, true
		}
		if len(files) == 0 {
			continue
		}
		selection.Files = append(selection.Files, files...)
		tests, ownOnly := c.goTests(name)
		selection.GoTests, narrow = append(selection.GoTests, tests...), narrow && ownOnly
	}
	selection.Files = slices.Compact(slices.Sorted(slices.Values(selection.Files)))
	// A command line has room for only so many names.
	const mostNames = 500
	if len(selection.Files) > mostNames {
		return testrun.Selection{}, true
	}
	if selection.GoTests = slices.Compact(slices.Sorted(slices.Values(selection.GoTests))); !narrow || len(selection.GoTests) > mostNames {
		selection.GoTests = nil
	}
	return selection, len(selection.Files) > 0
}

// affectedBy lists the test files that one changed file bears on, or says that
// it may bear on all.
func (c *changes) affectedBy(ctx context.Context, invocation testrun.Invocation, name string) (files []string, all bool) {
	dir, base := path.Dir(name), path.Base(name)
	owner, _, inTestdata := strings.Cut("/"+name, "/testdata/")
	reads := func(extension string) bool { return invocation.Reads(path.Join(invocation.Dir(), "x"+extension)) }
	switch {
	case inTestdata && reads(".go"):
		return c.goTestFiles(path.Clean("." + owner))
	case scratch.IsRunnerConfig(name):
		isPython := slices.Contains([]string{".py", ".ini", ".cfg"}, path.Ext(name)) || strings.HasPrefix(base, "py")
		return nil, (isPython && reads(".py")) || (!isPython && reads(".js"))
	case c.holdsTests(name):
		return slices.DeleteFunc([]string{name}, func(string) bool { return !invocation.Reads(name) }), false
	case path.Base(dir) == "__snapshots__" && path.Ext(name) == ".snap":
		test := path.Join(path.Dir(dir), strings.TrimSuffix(base, ".snap"))
		return slices.DeleteFunc([]string{test}, func(string) bool { return !invocation.Reads(test) }), false
	case path.Ext(name) == ".go":
		return nil, invocation.Reads(name)
	case suite.IsCodePath(name) && !inTestdata && !strings.Contains(name, "fixtures"):
		if !invocation.Reads(name) {
			return nil, false
		}
		return c.users(ctx, invocation, strings.TrimSuffix(base, path.Ext(base)))
	case strings.EqualFold(base, "README.md"), !inside(name, invocation.Dir()):
		return nil, false
	}
	return c.users(ctx, invocation, base)
}

func inside(name, dir string) bool { return dir == "." || strings.HasPrefix(name, dir+"/") }

func (c *changes) holdsTests(name string) bool {
	if model := c.model(name); model != nil && model.Before.Tests+model.After.Tests > 0 {
		return true
	}
	return path.Base(name) != "conftest.py" && (suite.IsNamedAsTest(name) || c.parts[name] == scratch.Both)
}

// users finds the test files that name a helper or a fixture. If none does, or
// another helper does, any test may use it.
func (c *changes) users(ctx context.Context, invocation testrun.Invocation, word string) (files []string, all bool) {
	found, err := c.change.After.Search(ctx, []string{word}, invocation.Dir())
	found = slices.DeleteFunc(found, func(name string) bool { return !suite.IsTestPath(name) || !suite.IsCodePath(name) })
	if err != nil || len(found) == 0 || slices.Contains([]string{"index", "mod", "__init__"}, word) {
		return nil, true
	}
	for _, name := range found {
		if invocation.Reads(name) && !c.holdsTests(name) && !slices.Contains(c.tests, name) {
			return nil, true
		}
		if invocation.Reads(name) && c.holdsTests(name) {
			files = append(files, name)
		}
	}
	return files, false
}

// goTestFiles lists a package's test files. Data beside no test may serve any.
func (c *changes) goTestFiles(dir string) (files []string, all bool) {
	entries, _ := c.change.After.List(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Path, "_test.go") {
			files = append(files, entry.Path)
		}
	}
	return files, len(files) == 0
}
