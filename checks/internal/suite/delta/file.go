package delta

import (
	"cmp"
	"errors"
	"fmt"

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
	// governed lists the files whose tests it may have started or stopped running.
	governed []string
	// outlined says that its unchanged tests were not read.
	outlined bool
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

// read compares the two sides of a file; with quick, in outline if that will do.
func (r *reader) read(changed git.File, quick bool) (*File, error) {
	before, errBefore := r.before.testCode(changed.Old)
	after, errAfter := r.after.testCode(changed.New)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return nil, err
	}
	if quick && !r.data.isNamedIn(after.text) && changed.Old.Path == changed.New.Path && before.text != nil && after.text != nil && len(after.language.Openings) > 0 {
		if texts, stubs := blankEqualTests([2][]byte{before.text, after.text}, after.language.Openings); len(stubs[0]) > 0 {
			file, err := r.compare(changed, testCode{language: before.language, text: texts[0]}, testCode{language: after.language, text: texts[1]})
			if err == nil && file.outlineSuffices(stubs) {
				file.outlined = true
				return file, nil
			}
		}
	}
	return r.compare(changed, before, after)
}

func (r *reader) compare(changed git.File, before, after testCode) (*File, error) {
	file := &File{File: changed}
	var errBefore, errAfter, errGoverned error
	file.governed, errGoverned = r.after.workspace.Governed(cmp.Or(before.language, after.language), changed.Path(), before.text, after.text)
	file.Before, errBefore = r.before.tests(changed.Old.Path, before)
	file.After, errAfter = r.after.tests(changed.New.Path, after)
	if err := errors.Join(errBefore, errAfter, errGoverned); err != nil {
		return nil, err
	}
	file.helpers = changedHelpers(file.Before.declarations, file.After.declarations, r.data)
	file.Before.declarations, file.After.declarations = nil, nil
	if file.After.Err != nil {
		// Its tests are not known to be gone; the file is reported as a whole.
		file.Before.differing = nil
	}
	file.dropEqual(r.options.DropGrown)
	return file, nil
}

// testCode is one side of a file. It has no language unless a reader takes it.
type testCode struct {
	language *suite.Language
	text     []byte
	tooLarge bool
}

func (s side) testCode(entry git.Entry) (testCode, error) {
	language := languages.For(entry.Path)
	if language == nil || entry.Kind != git.Regular {
		return testCode{}, nil
	}
	text, err := s.Read(entry.Path)
	if errors.Is(err, git.ErrTooLarge) {
		return testCode{tooLarge: suite.IsNamedAsTest(entry.Path)}, nil
	}
	if err != nil || !language.HoldsTests(entry.Path, text) {
		return testCode{}, err
	}
	return testCode{language: language, text: text}, nil
}

func (s side) tests(name string, code testCode) (content Content, err error) {
	language := code.language
	if code.tooLarge {
		content.Err = git.ErrTooLarge
	}
	if language == nil {
		return content, nil
	}
	// A fault in a reader must block one file, not end the process.
	defer func() {
		if fault := recover(); fault != nil {
			content, err = Content{Err: fmt.Errorf("the %s reader failed: %v", language.Name, fault)}, nil
		}
	}()
	var parsed *tree.File
	if parsed, content.Err = s.workspace.Parse(language, name, code.text); parsed == nil || content.Err != nil {
		return content, nil
	}
	tests, err := s.workspace.Tests(language, name, parsed)
	return Content{
		Read: true, Tests: len(tests), differing: tests, declarations: declarationsOf(parsed.Body),
		mixed: len(parsed.Inline) > 0 && !suite.IsTestPath(name), inline: parsed.Inline,
	}, err
}
