package suite

import "github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"

// Language is a reader: all that is known about one language. Only Name,
// Extensions and Parse are required.
type Language struct {
	Name       string
	Extensions []string

	// Parse lowers a file. It is called from several goroutines at once. It
	// returns an error when syntax that it cannot read may hide a test.
	Parse func(path string, content []byte) (*tree.File, error)
	// ParseAmong, if set, takes the place of Parse where other files say what a
	// file means, or whether it runs.
	ParseAmong func(path string, content []byte, files Neighbours) (*tree.File, error)
	// Governs lists the files whose tests may start or stop running through an
	// edit to a file of test code. The neighbours are those of the head.
	Governs func(path string, before, after []byte, files Neighbours) []string

	// Holds reports whether a file has tests or their helpers. Other files are
	// code under test, and are never parsed. The default is IsTestPath.
	Holds func(path string, content []byte) bool
	// Discovers reports whether a runner picks up the tests of a file at this
	// path. The default is that it does.
	Discovers func(path string) bool

	// Resolve lists the paths that an import may name, best first. Paths that do
	// not exist are passed over.
	Resolve func(from, module string) []string
	// Ambient lists the files that may declare a name that from does not import,
	// best first. For the name "", it lists those whose hooks apply to from.
	Ambient func(from, name string) []string
	// Declared is for languages in which the files of a folder share one scope.
	// It lists a file's top-level names quickly, and may list too many. Resolve
	// may then name a folder.
	Declared func(content []byte) []string

	// Openings are how the first line of a test may start. They let unchanged tests
	// go unparsed, in a language where `0` is a statement.
	Openings []string

	// CatchAll lists the error types that a failed assertion belongs to. Catching
	// one swallows the failure, and expecting one accepts any error.
	CatchAll []string
	// Broad lists the error types that take in nearly any error but a failed
	// assertion. Expecting one accepts any error, and catching one lets a test
	// pass when its subject throws.
	Broad []string
	// BareCalls says that to name a declared function is to call it, as in Ruby.
	BareCalls bool
	// Accessors says that a record's field is read by calling it, as in Java.
	Accessors bool
	// DistinctNil says that nil equals no other value, and EmptyIsFalse that an
	// empty list or record is a false condition.
	DistinctNil, EmptyIsFalse bool
	// Eager says that steps are taken in the order in which they are written, and
	// that a variable keeps what was read into it.
	Eager bool
	// PythonLibrary says that built-in functions and the methods of strings and records are Python's.
	PythonLibrary bool
	// Typed says that a condition is always a boolean, so that `x` and
	// `x == true` are the same check.
	Typed bool
}

// Neighbours are the files of one revision.
type Neighbours interface {
	// Content is nil for a file that is missing.
	Content(path string) []byte
	// Paths lists the files directly inside a folder.
	Paths(dir string) []string
}

// HoldsTests applies Holds or its default.
func (l *Language) HoldsTests(path string, content []byte) bool {
	if l.Holds == nil {
		return IsTestPath(path)
	}
	return l.Holds(path, content)
}
