package tests

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/delta"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/languages"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// finder says where a runner's settings name the files that it takes.
type finder struct {
	// language is the reader's name, and file a pattern of the settings file's.
	language, file string
	// The rest are dotted keys: of patterns that a file must match, or must not, and of folders.
	include, exclude, folders string
}

var finders = []finder{
	{"JavaScript", "jest*.config.*", "testMatch", "", "roots"},
	{"JavaScript", "package.json", "jest.testMatch", "", "jest.roots"},
	{"JavaScript", "package.json", "ava.files", "", ""},
	{"JavaScript", "vite*.config.*", "test.include", "test.exclude", "test.dir"},
	{"JavaScript", "playwright*.config.*", "testMatch", "testIgnore", "testDir"},
	{"JavaScript", "cypress.config.*", "e2e.specPattern", "", ""},
	{"JavaScript", ".mocharc.*", "spec", "ignore", ""},
	{"Python", "{pytest,tox}.ini", "pytest.python_files", "", "pytest.testpaths"},
	{"Python", "setup.cfg", "tool.pytest.python_files", "", "tool.pytest.testpaths"},
	{"Python", "pyproject.toml", "tool.pytest.ini_options.python_files", "", "tool.pytest.ini_options.testpaths"},
}

// judgeMove reports a test file that was moved to where the project's settings do not look.
func (c *comparison) judgeMove(file *delta.File) {
	settings, took := c.findsTests(c.input.Change.Before, file.Old.Path)
	if !took || settings == "" {
		return
	}
	if _, takes := c.findsTests(c.input.Change.After, file.New.Path); !takes {
		finding := skippedRule.Finding("This test file was moved to where " + settings + " does not look for tests.")
		finding.Path, finding.Before, finding.After = file.New.Path, file.Old.Path, file.New.Path
		c.findings = append(c.findings, finding)
	}
}

// findsTests reports whether a runner may take a file, by the nearest folder with
// settings, and names the settings that say so. What they leave open is taken.
func (c *comparison) findsTests(tree *git.Tree, name string) (settings string, takes bool) {
	for dir := name; dir != "." && settings == ""; {
		dir = path.Dir(dir)
		entries, err := tree.List(dir)
		c.note(err)
		for _, entry := range entries {
			for _, f := range finders {
				if f.language != languages.For(name).Name || !doublestar.MatchUnvalidated(f.file, path.Base(entry.Path)) {
					continue
				}
				content, err := document.Load(c.ctx, entry.Path, tree.Read)
				if err != nil {
					return "", true
				}
				if isShared := !strings.Contains(f.file, ".config."); isShared && setting(content, f.include) == nil && setting(content, f.folders) == nil {
					continue
				}
				if settings = entry.Path; f.takes(content, strings.TrimPrefix(name, dir+"/")) {
					return settings, true
				}
			}
		}
	}
	return settings, settings == ""
}

func setting(content *document.Node, key string) *document.Node {
	return content.Get(strings.Split(key, ".")...)
}

func (f finder) takes(content *document.Node, name string) bool {
	// An open setting is one that is absent, or that only the runner could work out.
	matches := func(key, suffix string) (matched, open bool) {
		items := setting(content, key).Items()
		for _, item := range items {
			for pattern := range strings.FieldsSeq(item.Text) {
				pattern = path.Clean(strings.TrimPrefix(strings.ReplaceAll(pattern, "<rootDir>", "."), "/") + suffix)
				open = open || item.Kind != document.Scalar || strings.ContainsAny(pattern, "(!") || strings.HasPrefix(pattern, "..")
				matched = matched || slices.ContainsFunc([]string{pattern, pattern + "/**"}, func(p string) bool { return doublestar.MatchUnvalidated("**/"+p, name) })
			}
		}
		return matched, open || len(items) == 0
	}
	included, anyName := matches(f.include, "")
	inFolder, anyFolder := matches(f.folders, "/**")
	excluded, _ := matches(f.exclude, "")
	return (included || anyName) && (inFolder || anyFolder) && !excluded
}
