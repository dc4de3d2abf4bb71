// Package revision reads the two sides of a change for the config scanner.
package revision

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Change is a change with its two sides.
type Change struct {
	Before, After *Side
	// Paths lists the changed paths of both sides, sorted.
	Paths []string
	// Renames maps the old path of each moved file to its new one.
	Renames map[string]string
}

// Open prepares a change for reading, of which only files are to be judged.
func Open(ctx context.Context, change *git.Change, files []git.File) *Change {
	c := &Change{Before: newSide(ctx, change.Before), After: newSide(ctx, change.After), Renames: map[string]string{}}
	for _, file := range files {
		from, to := file.Old.Path, file.New.Path
		if c.Paths = append(c.Paths, from, to); from != "" && to != "" && from != to {
			c.Renames[from] = to
		}
	}
	c.Paths = slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(c.Paths, isSample))))
	return c
}

// Touches reports whether a path is among the changed ones.
func (c *Change) Touches(name string) bool {
	_, found := slices.BinarySearch(c.Paths, name)
	return found
}

var sampleFolders = strings.Fields(`testdata fixtures fixture __fixtures__ test-fixtures test-data templates template
	examples example samples playground`)

// isSample reports whether a path is absent, or in a project that is only
// shown or tested by this one, and so sets no bar.
func isSample(name string) bool {
	folders := strings.Split(path.Dir(name), "/")
	return name == "" || (!strings.HasPrefix(name, ".") &&
		slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(sampleFolders, folder) }))
}

// Err is the first failure of git on each side. What was concluded despite
// one is incomplete.
func (c *Change) Err() error { return errors.Join(c.Before.err, c.After.err) }

// Side is one revision. It is not safe for concurrent use.
type Side struct {
	// Unreadable holds why each file that was asked for could not be parsed.
	Unreadable map[string]error
	// Paths lists every file.
	Paths func() []string

	tree      *git.Tree
	load      func(name string) (*document.Node, error)
	search    func(words []string, pathspecs ...string) ([]string, error)
	documents map[string]*document.Node
	err       error
}

func newSide(ctx context.Context, tree *git.Tree) *Side {
	s := &Side{tree: tree, Unreadable: map[string]error{}, documents: map[string]*document.Node{}}
	s.load = func(name string) (*document.Node, error) { return document.Load(ctx, name, s.read) }
	s.search = func(words []string, pathspecs ...string) ([]string, error) {
		return tree.Search(ctx, words, pathspecs...)
	}
	s.Paths = sync.OnceValue(func() []string {
		paths, err := tree.Paths(ctx)
		s.note(err)
		return paths
	})
	return s
}

func (s *Side) note(err error) {
	if s.err == nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, git.ErrTooLarge) {
		s.err = err
	}
}

func (s *Side) kind(name string) git.Kind {
	entry, err := s.tree.Stat(name)
	s.note(err)
	return entry.Kind
}

// Has reports whether a file or folder exists.
func (s *Side) Has(name string) bool { return s.kind(name) != git.Absent }

// HasFile reports whether a file, or a link, exists.
func (s *Side) HasFile(name string) bool {
	kind := s.kind(name)
	return kind == git.Regular || kind == git.Symlink
}

// List returns the paths of the files directly inside a folder.
func (s *Side) List(dir string) []string {
	entries, err := s.tree.List(dir)
	s.note(err)
	var names []string
	for _, entry := range entries {
		if entry.Kind == git.Regular || entry.Kind == git.Symlink {
			names = append(names, entry.Path)
		}
	}
	return names
}

const maxLinks = 8

// read follows symbolic links, as the tools do.
func (s *Side) read(name string) ([]byte, error) {
	for range maxLinks {
		raw, err := s.tree.Read(name)
		if s.note(err); err != nil || s.kind(name) != git.Symlink {
			return source.Text(name, raw), err
		}
		name = path.Join(path.Dir(name), string(raw))
	}
	return nil, fmt.Errorf("it is a chain of more than %d links", maxLinks)
}

// Text returns a file's content; "" if it is missing or unreadable.
func (s *Side) Text(name string) string {
	if !s.HasFile(name) {
		return ""
	}
	content, err := document.Text(name, s.read)
	if err != nil {
		s.Unreadable[name] = err
	}
	return string(content)
}

// Peek is Text for a file that need not be readable.
func (s *Side) Peek(name string) string {
	content, _ := document.Text(name, s.read)
	return string(content)
}

// Document returns a file parsed; nil if it is missing or unreadable.
func (s *Side) Document(name string) *document.Node {
	root, seen := s.documents[name]
	if !seen && s.HasFile(name) {
		var err error
		if root, err = s.load(name); err != nil {
			root, s.Unreadable[name] = nil, err
		}
	}
	s.documents[name] = root
	return root
}

// manifests are where a project names the tools that it uses.
var manifests = strings.Fields(`*package.json *.toml *.cfg *.ini *requirements*.txt *Makefile *.mk *Gemfile *.gemspec
	*Rakefile *composer.json *pom.xml *.gradle *.gradle.kts *.csproj *.yml *.yaml *.sh *noxfile.py *setup.py`)

// Mentions reports whether a manifest, script or workflow holds one of the words.
func (s *Side) Mentions(words []string) bool {
	found, err := s.search(words, manifests...)
	s.note(err)
	return len(found) > 0
}

// Holds reports whether any file holds a word.
func (s *Side) Holds(word string) bool {
	found, err := s.search([]string{word})
	s.note(err)
	return len(found) > 0
}

// IsManifest reports whether Mentions would look in a file.
func IsManifest(name string) bool {
	return slices.ContainsFunc(manifests, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(name))
		return matched
	})
}
