package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

// Kind is what a path holds.
type Kind int

// The kinds. The zero value is a path that does not exist.
const (
	Absent Kind = iota
	Regular
	Folder
	Symlink
	Submodule
)

func kindOf(mode string) Kind {
	switch strings.TrimLeft(mode, "0") {
	case "":
		return Absent
	case "40000":
		return Folder
	case "120000":
		return Symlink
	case "160000":
		return Submodule
	default:
		return Regular
	}
}

// Entry is one path in a tree.
type Entry struct {
	// Path is relative to the repository's root, with forward slashes.
	Path string
	Kind Kind
	// ID is the git object id, so equal ids mean equal content.
	ID string
}

// Tree is the content of one revision. It reads lazily, so its cost follows
// what is asked for and not the size of the repository. It is safe for
// concurrent use until its Change is closed.
type Tree struct {
	id    string
	repo  *Repo
	store *objectStore
	// opened holds the paths that were read, as keys.
	opened sync.Map
}

// ID is the git tree id.
func (t *Tree) ID() string { return t.id }

// Stat returns the entry at a path; "." is the root. A missing path gives an
// error that matches fs.ErrNotExist.
func (t *Tree) Stat(name string) (Entry, error) {
	name = path.Clean(name)
	entry := Entry{Kind: Folder, ID: t.id}
	if name != "." {
		for part := range strings.SplitSeq(name, "/") {
			if entry.Kind != Folder {
				return Entry{}, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
			}
			parent, err := t.store.folder(entry.ID)
			if err != nil {
				return Entry{}, err
			}
			at, ok := parent.byName[part]
			if !ok {
				return Entry{}, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
			}
			entry = parent.entries[at]
		}
	}
	entry.Path = name
	return entry, nil
}

// Read returns a file's content, or for a symbolic link its target's name. A
// path that holds neither gives an error that matches fs.ErrNotExist.
func (t *Tree) Read(name string) ([]byte, error) {
	entry, err := t.Stat(name)
	if err != nil {
		return nil, err
	}
	if entry.Kind != Regular && entry.Kind != Symlink {
		return nil, fmt.Errorf("%s is not a file: %w", name, fs.ErrNotExist)
	}
	t.opened.Store(entry.Path, nil)
	content, err := t.store.blob(entry.ID)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return content, nil
}

// Opened lists the files that have been read, in order of their paths.
func (t *Tree) Opened() (paths []string) {
	for name := range t.opened.Range {
		paths = append(paths, name.(string))
	}
	slices.Sort(paths)
	return paths
}

// List returns the entries directly inside a folder; none if it is missing.
func (t *Tree) List(dir string) ([]Entry, error) {
	parent, err := t.Stat(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if parent.Kind != Folder {
		return nil, nil
	}
	content, err := t.store.folder(parent.ID)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(content.entries))
	for i, entry := range content.entries {
		entry.Path = path.Join(parent.Path, entry.Path)
		entries[i] = entry
	}
	return entries, nil
}

// Paths lists every file in the tree. Its cost grows with the repository.
func (t *Tree) Paths(ctx context.Context) ([]string, error) {
	out, err := t.repo.Run(ctx, "ls-tree", "-r", "-z", "--name-only", t.id)
	return splitNUL(out), err
}

// Search lists the files that hold any of the words as a whole word, among those
// that match the git pathspecs. Its cost grows with the files that it must read.
func (t *Tree) Search(ctx context.Context, words []string, pathspecs ...string) ([]string, error) {
	if len(words) == 0 {
		return nil, nil
	}
	args := []string{"grep", "-l", "-z", "-w", "-F", "-a"}
	for _, word := range words {
		args = append(args, "-e", word)
	}
	out, err := t.repo.Run(ctx, append(append(args, t.id, "--"), pathspecs...)...)
	if exitedWith(err, 1) {
		return nil, nil
	}
	paths := splitNUL(out)
	for i, found := range paths {
		paths[i] = strings.TrimPrefix(found, t.id+":")
	}
	return paths, err
}
