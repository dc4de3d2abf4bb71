package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// locationVariables tell git where a repository is. Git sets them for hooks,
// and they would point a scratch tree's commands at the user's repository.
var locationVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"}

// Checkout writes a tree into a scratch folder, with HEAD at commit unless
// that is "". The folder is a repository of its own that borrows the objects
// of this one, so commands can use git there and the user's repository keeps
// no trace of it. The caller must remove it before closing the change.
func (c *Change) Checkout(ctx context.Context, commit string, tree *Tree) (*TempDir, error) {
	dir, err := NewTempDir()
	if err != nil {
		return nil, err
	}
	lenders := []string{c.Repo.objects}
	if c.snapshot != nil {
		lenders = append(lenders, filepath.Join(c.snapshot.Path, "objects"))
	}
	if err := InScratch(dir).populate(ctx, lenders, commit, tree.id); err != nil {
		dir.Remove()
		return nil, fmt.Errorf("cannot check out %.12s in a scratch tree: %w", tree.id, err)
	}
	return dir, nil
}

// populate makes an empty folder a repository that borrows objects, first of all
// those of the repository that it copies.
func (r *Repo) populate(ctx context.Context, lenders []string, commit, tree string) error {
	format := "sha1"
	if len(tree) == 64 {
		format = "sha256"
	}
	if _, err := r.Run(ctx, "init", "--quiet", "--template=", "--object-format="+format); err != nil {
		return err
	}
	if err := borrowObjects(filepath.Join(r.root, ".git"), lenders); err != nil {
		return err
	}
	if commit != "" {
		if _, err := r.Run(ctx, "update-ref", "--no-deref", "HEAD", commit); err != nil {
			return err
		}
	}
	_, err := r.Run(ctx, "read-tree", "--reset", "-u", tree)
	return err
}

func borrowObjects(gitDir string, lenders []string) error {
	alternates := filepath.Join(gitDir, "objects", "info", "alternates")
	if err := os.WriteFile(alternates, []byte(strings.Join(lenders, "\n")+"\n"), 0o644); err != nil {
		return err
	}
	// Without the list of cut-off commits, a shallow clone's history looks damaged.
	shallow, err := os.ReadFile(filepath.Join(filepath.Dir(lenders[0]), "shallow"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(gitDir, "shallow"), shallow, 0o644)
}
