package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// snapshotWorkingTree stores the working tree as a git tree and returns its
// id. The index and the new objects live in a temporary folder, so the user's
// repository gains nothing.
func (c *Change) snapshotWorkingTree(ctx context.Context, exclude []string) (_ string, err error) {
	if c.snapshot, err = NewTempDir(); err != nil {
		return "", err
	}
	index := filepath.Join(c.snapshot.Path, "index")
	if err := c.Repo.copyIndex(ctx, index); err != nil {
		return "", err
	}
	objects := filepath.Join(c.snapshot.Path, "objects")
	if err := os.Mkdir(objects, 0o755); err != nil {
		return "", err
	}
	c.Repo = c.Repo.WithEnv("GIT_OBJECT_DIRECTORY="+objects, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+strconv.Quote(c.Repo.objects))

	staging := c.Repo.WithEnv("GIT_INDEX_FILE="+index,
		"GIT_CONFIG_PARAMETERS="+strings.TrimSpace(os.Getenv("GIT_CONFIG_PARAMETERS")+" 'core.splitIndex=false' 'core.safecrlf=false'"))
	if err := staging.distrustUnchangedMarks(ctx); err != nil {
		return "", err
	}
	// Tracked files count wherever they are; only untracked ones can be excluded.
	if _, err := staging.Run(ctx, "add", "--update"); err != nil {
		return "", fmt.Errorf("cannot read the working tree: %w", err)
	}
	if err := staging.addUntracked(ctx, exclude); err != nil {
		return "", fmt.Errorf("cannot read the working tree: %w", err)
	}
	return staging.Run(ctx, "write-tree")
}

// copyIndex reuses the file times in the user's index, so that unchanged files
// need not be read. The copy keeps the index's own time, by which git spots an
// edit made in the same instant as the index.
func (r *Repo) copyIndex(ctx context.Context, to string) error {
	from, err := r.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return err
	}
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, content, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// distrustUnchangedMarks clears assume-unchanged and skip-worktree on files
// that are present, since either would hide an edit that the proofs will see.
func (r *Repo) distrustUnchangedMarks(ctx context.Context) error {
	out, err := r.Run(ctx, "ls-files", "-v", "-z")
	if err != nil {
		return err
	}
	var marked []string
	for _, record := range splitNUL(out) {
		tag, name, _ := strings.Cut(record, " ")
		if tag == "H" || tag == "M" {
			continue
		}
		if _, err := os.Lstat(filepath.Join(r.root, name)); err == nil || tag == "h" {
			marked = append(marked, name)
		}
	}
	return errors.Join(r.updateIndex(ctx, "--no-assume-unchanged", marked), r.updateIndex(ctx, "--no-skip-worktree", marked))
}

func (r *Repo) addUntracked(ctx context.Context, exclude []string) error {
	args := []string{"ls-files", "-z", "--others", "--exclude-standard", "--", "."}
	for _, dir := range exclude {
		// Git gives the root with its links resolved.
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		if inside, err := filepath.Rel(r.root, dir); err == nil && inside != "." && filepath.IsLocal(inside) {
			args = append(args, ":(exclude,literal)"+filepath.ToSlash(inside))
		}
	}
	out, err := r.Run(ctx, args...)
	if err != nil {
		return err
	}
	return r.updateIndex(ctx, "--add", splitNUL(out))
}

func (r *Repo) updateIndex(ctx context.Context, option string, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	cmd := r.command(ctx, "update-index", option, "-z", "--stdin")
	cmd.Stdin = strings.NewReader(strings.Join(paths, "\x00") + "\x00")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("git update-index: %s: %w", strings.TrimSpace(string(out)), err)
	}
	return nil
}
