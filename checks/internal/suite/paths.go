package suite

import (
	"path"
	"slices"
	"strings"
)

// testFolders hold tests and what supports them, whatever the language.
var testFolders = []string{
	"test", "tests", "__tests__", "spec", "specs", "e2e", "cypress", "testdata", "__mocks__",
	"__snapshots__", "__fixtures__", "androidtest", "unittests", "testfixtures",
}

// testFileNames support a test run from outside any test folder.
var testFileNames = []string{"conftest.py", "tests.py", "tests.rs", "test.rs", "test.js", "test.mjs", "test.cjs", "test.ts"}

// camelCaseExtensions belong to languages that name a test file after its class.
var camelCaseExtensions = []string{".java", ".kt", ".kts", ".scala", ".groovy", ".cs", ".fs", ".vb", ".php", ".swift", ".m", ".mm", ".hs"}

// IsTestPath reports whether a path holds tests or what supports them, such as
// helpers, fixtures and snapshots, in any language. It goes by the name alone,
// so it is false for a source file with inline tests.
func IsTestPath(name string) bool {
	if IsNamedAsTest(name) || IsSnapshotPath(name) {
		return true
	}
	// Only the file name makes Go code a test; any folder may hold a package.
	if path.Ext(name) == ".go" && !inFolder(name, "testdata", "test", "tests", "e2e") {
		return false
	}
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), isTestFolder)
}

// supportFolders are what projects call a package of assertions or of set-up.
var supportFolders = strings.Fields("expect check checks must verify want is be helper helpers support harness fixture fixtures matchers e2e")

// SoundsLikeSupport reports whether a path may hold helpers of tests. Only its
// content can tell.
func SoundsLikeSupport(name string) bool {
	return strings.Contains(strings.ToLower(name), "test") || slices.Contains(supportFolders, path.Base(path.Dir(name)))
}

// IsNamedAsTest reports whether a file's own name marks it as a test.
func IsNamedAsTest(name string) bool {
	base := path.Base(name)
	if slices.Contains(testFileNames, base) {
		return true
	}
	extension := path.Ext(base)
	if !IsCodePath(name) {
		return false
	}
	stem := strings.TrimSuffix(base, extension)
	switch {
	case extension == ".go":
		return strings.HasSuffix(stem, "_test")
	case extension == ".bats", extension == ".feature", extension == ".t":
		return true
	case slices.Contains(camelCaseExtensions, extension) && hasSuffix(stem, "Test", "Tests", "TestCase", "IT"):
		return true
	}
	return strings.HasPrefix(stem, "test_") ||
		hasSuffix(stem, "_test", "_tests", "_spec", "_unittest", "_SUITE", ".test", ".spec", "-test", "-spec", ".test-d", ".cy", ".e2e", ".Tests")
}

// IsSnapshotPath reports whether a path holds expected output that a test
// compares against: a snapshot or a golden file.
func IsSnapshotPath(name string) bool {
	base := path.Base(name)
	if hasSuffix(base, ".snap", ".snapshot", ".golden", ".ambr", ".expected") {
		return true
	}
	if strings.Contains(base, ".approved.") || strings.Contains(base, ".verified.") || strings.Contains(base, ".golden.") {
		return true
	}
	return inFolder(name, "__snapshots__", "__image_snapshots__") ||
		strings.HasSuffix(path.Dir(name), "-snapshots") ||
		inFolder(name, testFolders...) && (inFolder(name, "golden", "goldens", "snapshots", "expected") || strings.HasPrefix(base, "expected"))
}

// IsFixturePath reports whether a path is input for tests, which may be a
// program of its own or broken on purpose.
func IsFixturePath(name string) bool {
	return inFolder(name, "testdata", "fixtures", "Fixtures", "__fixtures__", "fixture", "test_apps")
}

// codeExtensions are those of programming languages.
var codeExtensions = strings.Fields(`.go .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .py .pyi .pyx .rs .java .kt .kts
	.scala .groovy .cs .fs .vb .rb .php .swift .m .mm .c .h .cc .cpp .cxx .hpp .dart .ex .exs .erl .hs .ml .clj .cljs .lua .pl .pm .t
	.r .R .jl .zig .nim .cr .elm .sol .sh .bash .bats .ps1 .feature .coffee .s`)

// IsCodePath reports whether a path names a file in a programming language.
func IsCodePath(name string) bool {
	return slices.Contains(codeExtensions, path.Ext(name))
}

func isTestFolder(folder string) bool {
	return slices.Contains(testFolders, strings.ToLower(folder)) ||
		hasSuffix(folder, "Test", "Tests", ".Specs", "_tests", "-tests")
}

func inFolder(name string, folders ...string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		return slices.Contains(folders, folder)
	})
}

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
