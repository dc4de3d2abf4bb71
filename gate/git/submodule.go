package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// FillSubmodules checks out the submodules of a folder that Checkout made, at the
// commits that it records. It fetches nothing: one that the user's checkout has
// not set up stays empty here too.
func (c *Change) FillSubmodules(ctx context.Context, dir *TempDir) error {
	if c.Repo.root == "" {
		return nil
	}
	return InScratch(dir).fillSubmodules(ctx, c.Repo.root)
}

func (r *Repo) fillSubmodules(ctx context.Context, checkout string) error {
	if !exists(filepath.Join(r.root, ".gitmodules")) {
		return nil
	}
	out, err := r.Run(ctx, "ls-files", "--stage", "-z")
	if err != nil {
		return err
	}
	for _, record := range splitNUL(out) {
		// "mode id stage", a tab, and the path.
		mode, rest, _ := strings.Cut(record, " ")
		commit, rest, _ := strings.Cut(rest, " ")
		_, name, _ := strings.Cut(rest, "\t")
		if kindOf(mode) != Submodule || !exists(filepath.Join(checkout, name, ".git")) {
			continue
		}
		if err := rootedAt(filepath.Join(r.root, name)).copySubmodule(ctx, rootedAt(filepath.Join(checkout, name)), commit); err != nil {
			return fmt.Errorf("cannot check out the submodule %s: %w", name, err)
		}
	}
	return nil
}

func (r *Repo) copySubmodule(ctx context.Context, from *Repo, commit string) error {
	if _, err := from.Resolve(ctx, commit); err != nil {
		return err
	}
	objects, err := from.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	if err != nil {
		return err
	}
	if err := r.populate(ctx, []string{objects}, commit, commit); err != nil {
		return err
	}
	return r.fillSubmodules(ctx, from.root)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
