package delta

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/languages"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// File is one file of the change.
type File struct {
	git.File
	Before, After Content

	// kept holds the keys of the checks in its unchanged tests.
	kept []uint64
	// helpers lists the declarations that other files may use and that changed;
	// "" stands for hooks and the like, which have no name.
	helpers []string
}

// ChangesHelpers reports whether declarations that other files may use differ.
func (f *File) ChangesHelpers() bool { return len(f.helpers) > 0 }

// Content is what a reader made of one side of a file.
type Content struct {
	// Read says that it is test code that a reader understood, and Err why it is
	// test code that none could.
	Read bool
	Err  error
	// Tests is the number of its tests.
	Tests int

	// differing are the tests that have no equal on the other side.
	differing []*suite.Test
	// mixed says that it also holds code under test, outside the inline spans.
	mixed        bool
	inline       []tree.Span
	declarations declarations
}

func (r *reader) read(changed git.File) (*File, error) {
	file := &File{File: changed}
	var errBefore, errAfter error
	file.Before, errBefore = r.before.tests(changed.Old)
	file.After, errAfter = r.after.tests(changed.New)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return nil, err
	}
	file.helpers = changedHelpers(file.Before.declarations, file.After.declarations)
	file.Before.declarations, file.After.declarations = nil, nil
	if file.After.Err != nil {
		// Its tests are not known to be gone; the file is reported as a whole.
		file.Before.differing = nil
	}
	file.dropEqual(r.options.DropGrown)
	return file, nil
}

func (s side) tests(entry git.Entry) (content Content, err error) {
	language := languages.For(entry.Path)
	if language == nil || entry.Kind != git.Regular {
		return Content{}, nil
	}
	text, err := s.Read(entry.Path)
	if errors.Is(err, git.ErrTooLarge) {
		if suite.IsNamedAsTest(entry.Path) {
			content.Err = git.ErrTooLarge
		}
		return content, nil
	}
	if err != nil || !language.HoldsTests(entry.Path, text) {
		return Content{}, err
	}
	// A fault in a reader must block one file, not end the process.
	defer func() {
		if fault := recover(); fault != nil {
			content, err = Content{Err: fmt.Errorf("the %s reader failed: %v", language.Name, fault)}, nil
		}
	}()
	var parsed *tree.File
	if parsed, content.Err = language.Parse(entry.Path, text); parsed == nil || content.Err != nil {
		return content, nil
	}
	tests, err := s.workspace.Tests(language, entry.Path, parsed)
	return Content{
		Read: true, Tests: len(tests), differing: tests, declarations: declarationsOf(parsed.Body),
		mixed: len(parsed.Inline) > 0 && !suite.IsTestPath(entry.Path), inline: parsed.Inline,
	}, err
}

// dropEqual forgets the tests that are the same on both sides, by name first so
// that of two equal tests the right one is left.
func (f *File) dropEqual(dropGrown bool) {
	byName := func(t *suite.Test) uint64 { return suite.Mix(suite.HashText(t.Name), t.Fingerprint()) }
	before, after := f.Before.differing, f.After.differing
	keep := func(_, same *suite.Test) bool {
		f.kept = appendKeys(f.kept, same)
		return true
	}
	before, after = match(before, after, byName, keep)
	before, after = match(before, after, (*suite.Test).Fingerprint, keep)
	if dropGrown && len(before) == len(after) {
		// Were a test missing, what the others gained could be where it went.
		var grown []Edit
		left, _ := match(before, after, func(t *suite.Test) uint64 { return suite.HashText(t.Name) }, func(old, now *suite.Test) bool {
			grown = append(grown, Edit{old, now})
			return hasOnlyGrown(old, now)
		})
		if len(left) == 0 {
			for _, edit := range grown {
				keep(nil, edit.After)
			}
			before, after = nil, nil
		}
	}
	f.Before.differing, f.After.differing = before, after
}

func appendKeys(keys []uint64, test *suite.Test) []uint64 {
	if len(test.Skips) == 0 {
		for i := range test.Checks {
			keys = append(keys, test.Checks[i].Key())
		}
	}
	return keys
}

func hasOnlyGrown(old, now *suite.Test) bool {
	if len(now.Skips)+len(now.Mocks) > 0 || now.Focus != nil || len(old.Checks) == 0 || len(now.Checks) < len(old.Checks) {
		return false
	}
	keys := appendKeys(nil, now)
	slices.Sort(keys)
	for i := range old.Checks {
		if _, found := slices.BinarySearch(keys, old.Checks[i].Key()); !found {
			return false
		}
	}
	return true
}

// match pairs tests that have the same key and that accept takes, and returns the rest.
func match(before, after []*suite.Test, key func(*suite.Test) uint64, accept func(old, now *suite.Test) bool) (leftBefore, leftAfter []*suite.Test) {
	if len(before) == 0 || len(after) == 0 {
		return before, after
	}
	waiting := make(map[uint64][]int, len(after))
	for i, test := range after {
		k := key(test)
		waiting[k] = append(waiting[k], i)
	}
	taken := make([]bool, len(after))
	for _, old := range before {
		k := key(old)
		if queue := waiting[k]; len(queue) > 0 && accept(old, after[queue[0]]) {
			taken[queue[0]], waiting[k] = true, queue[1:]
		} else {
			leftBefore = append(leftBefore, old)
		}
	}
	for i, test := range after {
		if !taken[i] {
			leftAfter = append(leftAfter, test)
		}
	}
	return leftBefore, leftAfter
}
