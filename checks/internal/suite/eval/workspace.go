// Package eval runs a lowered test file symbolically and reports what each of
// its tests checks. It follows helpers, fixtures and constants, unrolls tables,
// folds constant conditions and notices swallowed failures, for every language.
package eval

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Files is the content of one revision; a *git.Tree is one.
type Files interface {
	Read(name string) ([]byte, error)
	List(dir string) ([]git.Entry, error)
}

// Workspace reads the tests of one revision. It loads other files only when a
// test uses them. It is safe for concurrent use.
type Workspace struct {
	files   Files
	uses    dataUses
	support sync.Map // path to func() (*tree.File, error)
	folders sync.Map // folderKey to func() (map[string][]string, error)
}

type folderKey struct {
	language *suite.Language
	dir      string
}

// NewWorkspace returns a workspace over a revision.
func NewWorkspace(files Files) *Workspace { return &Workspace{files: files} }

// Tests returns the tests of a lowered file. The error is a failure to read
// the revision.
func (w *Workspace) Tests(language *suite.Language, name string, file *tree.File) ([]*suite.Test, error) {
	m := newMachine(w, language, name, nil)
	m.runFile(name, file)
	if plain := m.plainData(); len(plain) > 0 {
		m = newMachine(w, language, name, plain)
		m.runFile(name, file)
	}
	m.dropLoading()
	m.noteDataUses()
	return m.tests, m.err
}

// supportFile returns a file of test code, or nil if there is none to follow.
func (w *Workspace) supportFile(language *suite.Language, name string) (*tree.File, error) {
	return once(&w.support, name, func() (*tree.File, error) {
		content, err := w.read(name)
		if content == nil || !language.HoldsTests(name, content) {
			return nil, err
		}
		// A broken file is reported when a change touches it, not by its users.
		file, _ := w.Parse(language, name, content)
		return file, nil
	})
}

// declaring lists the files of test code in a folder that may declare a name.
func (w *Workspace) declaring(language *suite.Language, dir, name string) ([]string, error) {
	index, err := once(&w.folders, folderKey{language, dir}, func() (map[string][]string, error) {
		return w.indexFolder(language, dir)
	})
	return index[name], err
}

func (w *Workspace) indexFolder(language *suite.Language, dir string) (map[string][]string, error) {
	entries, err := w.files.List(dir)
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", dir, err)
	}
	index := map[string][]string{}
	for _, entry := range entries {
		if entry.Kind != git.Regular || path.Ext(entry.Path) != language.Extensions[0] || !mayBeTestCode(entry.Path) {
			continue
		}
		content, err := w.read(entry.Path)
		if err != nil {
			return nil, err
		}
		if language.HoldsTests(entry.Path, content) {
			for _, declared := range language.Declared(content) {
				index[declared] = append(index[declared], entry.Path)
			}
		}
	}
	return index, nil
}

// read returns nil for a file that is missing or too large to follow.
func (w *Workspace) read(name string) ([]byte, error) {
	content, err := w.files.Read(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, git.ErrTooLarge) {
		return nil, nil
	}
	return content, err
}

func once[K comparable, V any](cache *sync.Map, key K, load func() (V, error)) (V, error) {
	loader, found := cache.Load(key)
	if !found {
		loader, _ = cache.LoadOrStore(key, sync.OnceValues(load))
	}
	return loader.(func() (V, error))()
}

// mayBeTestCode spares reading the source files that lie beside tests.
func mayBeTestCode(name string) bool {
	return suite.SoundsLikeSupport(name) || suite.IsTestPath(name)
}
