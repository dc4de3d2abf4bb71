package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

// Change is the difference between two revisions.
type Change struct {
	// Repo sees the objects of After even when they are not committed.
	Repo *Repo

	// BaseTip is the commit that the base revision names, and Base its merge
	// base with Head. All three are "" in a repository with no commit.
	BaseTip, Base, Head string
	// WorkingTree says that After is the working tree, on top of Head.
	WorkingTree bool
	// Uncommitted says that After differs from Head.
	Uncommitted bool

	// Standing, Before and After are the content of BaseTip, Base and the head.
	Standing, Before, After *Tree
	Files                   []File

	store    *objectStore
	snapshot *TempDir
}

// File is one changed path. Old is Absent for an added file and New for a
// deleted one; their paths differ for a rename.
type File struct {
	Old, New Entry
}

// Path is where the file is, or was before it was deleted.
func (f File) Path() string { return cmp.Or(f.New.Path, f.Old.Path) }

// Compare returns the change from the merge base of base to head. An empty
// base is the default branch. An empty head is the working tree, untracked
// files included but for the folders in exclude, or HEAD in a bare repository.
// The caller must close the change.
func (r *Repo) Compare(ctx context.Context, base, head string, exclude ...string) (*Change, error) {
	change := &Change{Repo: r, WorkingTree: head == "" && r.root != ""}
	if err := change.resolve(ctx, base, head); err != nil {
		return nil, err
	}
	if err := change.load(ctx, exclude); err != nil {
		change.Close()
		return nil, err
	}
	return change, nil
}

func (c *Change) resolve(ctx context.Context, base, head string) (err error) {
	if base == "" {
		c.BaseTip, err = c.Repo.DefaultBase(ctx)
	} else {
		c.BaseTip, err = c.Repo.Resolve(ctx, base)
	}
	// Before the first commit, HEAD stands for the empty tree.
	if err != nil && base == "HEAD" && c.WorkingTree && c.Repo.Branch(ctx, "") != "" {
		return nil
	}
	if err != nil || (c.BaseTip == "" && c.WorkingTree) {
		return err
	}
	if c.Head, err = c.Repo.Resolve(ctx, cmp.Or(head, "HEAD")); err != nil {
		return err
	}
	c.Base, err = c.Repo.mergeBase(ctx, c.BaseTip, c.Head)
	return err
}

func (c *Change) load(ctx context.Context, exclude []string) (err error) {
	after := c.Head
	if c.WorkingTree {
		if after, err = c.snapshotWorkingTree(ctx, exclude); err != nil {
			return err
		}
	}
	if c.store, err = openObjectStore(ctx, c.Repo); err != nil {
		return err
	}
	var errs [4]error
	var committed *Tree
	c.Standing, errs[0] = c.TreeAt(ctx, c.BaseTip)
	c.Before, errs[1] = c.TreeAt(ctx, c.Base)
	c.After, errs[2] = c.TreeAt(ctx, after)
	committed, errs[3] = c.TreeAt(ctx, c.Head)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	c.Uncommitted = committed.id != c.After.id
	c.Files, err = c.Before.Diff(ctx, c.After)
	return err
}

// TreeAt returns the content of a commit or tree id; "" is the empty tree.
func (c *Change) TreeAt(ctx context.Context, id string) (_ *Tree, err error) {
	if id == "" {
		id, err = c.Repo.Run(ctx, "hash-object", "-t", "tree", "--stdin")
	} else {
		id, _, err = c.store.read(id + "^{tree}")
	}
	return &Tree{id: id, repo: c.Repo, store: c.store}, err
}

// Commits lists the change's commits, oldest first, as far as history is
// present.
func (c *Change) Commits(ctx context.Context) ([]string, error) {
	if c.Head == c.Base {
		return nil, nil
	}
	out, err := c.Repo.Run(ctx, "rev-list", "--reverse", "--topo-order", c.Head, "^"+c.BaseTip)
	return strings.Fields(out), err
}

// Close releases the change. Its trees cannot be read afterwards.
func (c *Change) Close() {
	if c.store != nil {
		c.store.close()
	}
	if c.snapshot != nil {
		c.snapshot.Remove()
	}
}

// Diff lists the files that differ from t in after, with renames detected.
func (t *Tree) Diff(ctx context.Context, after *Tree) ([]File, error) {
	out, err := t.repo.Run(ctx, "diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--find-renames",
		"--ignore-submodules=none", t.id, after.id)
	if err != nil {
		return nil, err
	}
	var files []File
	for fields := splitNUL(out); len(fields) > 0; {
		// ":oldmode newmode oldid newid status", then one path, or two for a rename.
		record := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		paths := 1
		if len(record) == 5 && strings.HasPrefix(record[4], "R") {
			paths = 2
		}
		if len(record) != 5 || len(fields) <= paths {
			return nil, fmt.Errorf("git diff-tree printed a record that cannot be read: %q", fields[0])
		}
		files = append(files, File{
			Old: diffEntry(fields[1], record[0], record[2]),
			New: diffEntry(fields[paths], record[1], record[3]),
		})
		fields = fields[1+paths:]
	}
	return files, nil
}

func diffEntry(path, mode, id string) Entry {
	if kindOf(mode) == Absent {
		return Entry{}
	}
	return Entry{Path: path, Kind: kindOf(mode), ID: id}
}
