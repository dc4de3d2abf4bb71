// Package jvm holds what the Java and Kotlin readers share: JUnit, TestNG, the
// assertion and mocking libraries, and the layout of a project.
package jvm

import (
	"bytes"
	"path"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// CatchAll are the types of a failed assertion, and Broad those of nearly any other error.
var (
	CatchAll = []string{"Throwable", "Error", "AssertionError", "AssertionFailedError", "ComparisonFailure", "MultipleFailuresError"}
	Broad    = []string{"Exception", "RuntimeException"}
)

// Telling are the words that make a piece of syntax too important to read past.
var Telling = []string{"assert", "should", "@Test", "@Parameterized", "@Disabled", "@Ignore"}

func isMain(name string) bool {
	return strings.Contains("/"+name, "/src/main/") || strings.Contains(name, "Main/kotlin/")
}

// Holds accepts test folders, and test classes wherever they are. A package of
// the product may be called test or spec.
func Holds(name string, content []byte) bool {
	if suite.IsTestPath(name) && !isMain(name) {
		return true
	}
	return bytes.Contains(content, []byte("@Test")) &&
		(bytes.Contains(content, []byte("import org.junit")) || bytes.Contains(content, []byte("import org.testng")) || bytes.Contains(content, []byte("import kotlin.test")))
}

// Discovers leaves out the product's own sources, and resources.
func Discovers(name string) bool {
	return !isMain(name) && !strings.Contains(name, "src/test/resources/")
}

// folders lists a folder, and the same package under the other language's root.
func folders(dir string) []string {
	for _, roots := range [][2]string{{"/java/", "/kotlin/"}, {"/kotlin/", "/java/"}} {
		if before, after, found := strings.Cut(dir+"/", roots[0]); found {
			return []string{dir, path.Clean(before + roots[1] + after)}
		}
	}
	return []string{dir}
}

func classFiles(dir, class string, extensions []string) []string {
	var files []string
	for _, folder := range folders(dir) {
		for _, extension := range extensions {
			files = append(files, path.Join(folder, class+extension))
		}
	}
	return files
}

// Ambient finds a class of the same package, in files with the given extensions.
func Ambient(extensions ...string) func(from, name string) []string {
	return func(from, name string) []string {
		if !IsClassName(name) {
			return nil
		}
		return classFiles(path.Dir(from), name, extensions)
	}
}

// Resolve finds an imported class, and its package's folder, under the root of
// the importing file. A module is a qualified name.
func Resolve(extensions ...string) func(from, module string) []string {
	return func(from, module string) []string {
		top, _, _ := strings.Cut(module, ".")
		root := strings.LastIndex("/"+path.Dir(from)+"/", "/"+top+"/")
		if top == "java" || top == "kotlin" || root < 0 {
			return nil
		}
		dir, class := path.Split(from[:root] + strings.ReplaceAll(module, ".", "/"))
		return append(classFiles(path.Clean(dir), class, extensions), path.Clean(dir))
	}
}

// IsClassName goes by the convention that only a class starts with a capital.
func IsClassName(name string) bool {
	return name != "" && name[0] >= 'A' && name[0] <= 'Z' && name != strings.ToUpper(name)
}

// libraries are the packages whose functions are known by their bare names.
var libraries = []string{
	"org.junit.", "junit.", "org.testng.", "org.assertj.", "org.hamcrest.", "com.google.common.truth.", "org.mockito.",
	"kotlin.", "io.kotest.", "assertk.", "io.mockk.", "java.",
}

// File gathers what a file's imports say of its libraries.
type File struct {
	imports []string
	// Spec says that the file holds a Kotest or Spek specification.
	Spec bool
	// Extensions are the names of its functions that take a receiver first.
	Extensions map[string]bool

	declared   map[string]bool
	shorthands fluent.Shorthands
}

func (f *File) uses(prefixes ...string) bool {
	for _, name := range f.imports {
		if hasPrefix(name, prefixes) {
			return true
		}
	}
	return false
}

func hasPrefix(name string, prefixes []string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// Import lowers the import of a qualified name, which may end in ".*".
func (f *File) Import(name, alias string) []*tree.Node {
	f.imports = append(f.imports, name)
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 || hasPrefix(name, libraries) {
		return nil
	}
	owner, last := name[:dot], name[dot+1:]
	class := owner[strings.LastIndexByte(owner, '.')+1:]
	if alias == "" {
		alias = last
	}
	switch {
	case IsClassName(class) && last == "*":
		return []*tree.Node{tree.Import(class, owner, class), tree.Include(tree.Name(class))}
	case IsClassName(class) && !IsClassName(last):
		return []*tree.Node{tree.Import(class, owner, class), tree.Bind(tree.Name(alias), tree.Member(tree.Name(class), last))}
	}
	return []*tree.Node{tree.Import(alias, name, last)}
}
