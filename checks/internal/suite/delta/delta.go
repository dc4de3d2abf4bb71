// Package delta reads both sides of a change, and tells which tests it adds,
// edits and removes, and what it does to the code under test.
package delta

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/eval"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Delta is what a change does to the tests.
type Delta struct {
	// Edits leave out the tests that were only moved, renamed or reformatted.
	Edits []Edit
	// Files are the changed files, and the unchanged tests whose helpers changed.
	Files []*File
	// Subject says what the change does to the code under test. It reads that
	// code on first use.
	Subject func() (*subject.Change, error)

	kept map[uint64]bool
}

// Edit is a test that differs. Before is nil for a new one, and After for one
// that is gone.
type Edit struct{ Before, After *suite.Test }

// Options adjust Read.
type Options struct {
	// Files are the changed files to read; nil means all.
	Files []git.File
	// LeavesAlone, if set, names unchanged files that are not to be read.
	LeavesAlone func(path string) (bool, error)
	// DropGrown leaves out a test that still does and checks all that it did. It
	// saves the time and memory that a large change would take.
	DropGrown bool
}

// Read compares the tests on the two sides of a change.
func Read(ctx context.Context, change *git.Change, options Options) (*Delta, error) {
	if options.Files == nil {
		options.Files = change.Files
	}
	r := &reader{change: change, options: options, before: newSide(change.Before), after: newSide(change.After)}
	r.watchData()
	loaders, err := r.loaders(ctx)
	if err != nil {
		return nil, err
	}
	files, err := r.readAll(ctx, slices.Concat(options.Files, loaders), options.DropGrown)
	if err != nil {
		return nil, err
	}
	if err := r.completeOutlines(ctx, files); err != nil {
		return nil, err
	}
	users, err := r.users(ctx, files)
	if err != nil {
		return nil, err
	}
	unchanged, err := r.readAll(ctx, users, false)
	if err != nil {
		return nil, err
	}
	d := &Delta{Files: append(files, unchanged...), kept: map[uint64]bool{}}
	d.Subject = sync.OnceValues(func() (*subject.Change, error) { return r.subject(files) })
	d.pair()
	return d, nil
}

// Keeps reports whether a test that did not change makes the very same check, and
// runs whenever the check's own test did. It knows the tests of Files only.
func (d *Delta) Keeps(test *suite.Test, check *suite.Check) bool {
	key := keyOf(test, check)
	return d.kept[key] || d.kept[key+skipsOf(test)]
}

type reader struct {
	change        *git.Change
	options       Options
	before, after side
	data          changedData
}

// side is one revision, whose files are read as text.
type side struct {
	*git.Tree
	workspace *eval.Workspace
}

func newSide(tree *git.Tree) side {
	s := side{Tree: tree}
	s.workspace = eval.NewWorkspace(s)
	return s
}

func (s side) Read(name string) ([]byte, error) { return Text(s.Tree, name) }

// Text returns a file's content as the spans of tests and checks count it.
func Text(tree *git.Tree, name string) ([]byte, error) {
	raw, err := tree.Read(name)
	return source.Text(name, raw), err
}

func (s side) content(entry git.Entry) ([]byte, error) {
	if entry.Kind != git.Regular {
		return nil, nil
	}
	return s.Read(entry.Path)
}

func (r *reader) readAll(ctx context.Context, changed []git.File, quick bool) ([]*File, error) {
	files := make([]*File, len(changed))
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range changed {
		workers.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				files[i], err = r.read(file, quick)
			}
			return err
		})
	}
	return files, workers.Wait()
}

func (r *reader) completeOutlines(ctx context.Context, files []*File) error {
	users, err := r.outlinedUsers(files)
	if err != nil {
		return err
	}
	changed := make([]git.File, len(users))
	for i, at := range users {
		changed[i] = files[at].File
	}
	complete, err := r.readAll(ctx, changed, false)
	for i, at := range users {
		files[at] = complete[i]
	}
	return err
}

func (r *reader) subject(files []*File) (*subject.Change, error) {
	var sources []subject.File
	for _, file := range files {
		isTests := file.Before.isAllTests() || file.After.isAllTests() || suite.IsNamedAsTest(file.Path())
		if file.Old == file.New || r.data.isOnlyRows(file.File) || !subject.Matters(file.Path()) || isTests && !suite.IsFixturePath(file.Path()) {
			continue
		}
		before, errBefore := r.before.content(file.Old)
		after, errAfter := r.after.content(file.New)
		if err := errors.Join(errBefore, errAfter); errors.Is(err, git.ErrTooLarge) {
			// All that is known of such a file is that it differs.
			before, after = []byte(file.Old.ID), []byte(file.New.ID)
		} else if err != nil {
			return nil, err
		}
		sources = append(sources, subject.File{File: file.File, Before: file.Before.withoutTests(before), After: file.After.withoutTests(after)})
	}
	return subject.NewChange(r.change.After, sources), nil
}

func (c *Content) isAllTests() bool { return c.Read && !c.mixed }

func (c *Content) withoutTests(text []byte) []byte {
	if len(c.inline) > 0 {
		text = slices.Clone(text)
	}
	for _, span := range c.inline {
		for at := int(span.Start); at < min(int(span.End), len(text)); at++ {
			text[at] = '\n'
		}
	}
	return text
}
