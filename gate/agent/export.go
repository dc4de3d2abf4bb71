package agent

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Export is a revision's files in a scratch folder, with no history and nothing
// of the gate's own.
type Export struct {
	*git.TempDir
	tree string
	hide func(name string) bool
}

// Withheld reports a path that no agent may see: trials and the gate's results.
func Withheld(name string) bool {
	return slices.Contains(strings.Split(name, "/"), ".gauntlet")
}

// NewExport writes a tree's files, less those that are Withheld or that hide
// picks; hide may be nil. The caller must remove the export.
func NewExport(ctx context.Context, change *git.Change, tree *git.Tree, hide func(name string) bool) (*Export, error) {
	paths, err := tree.Paths(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := change.Checkout(ctx, "", tree)
	if err != nil {
		return nil, err
	}
	export := &Export{dir, tree.ID(), hide}
	err = export.edit(func(root *os.Root) error {
		errs := []error{root.RemoveAll(".git")}
		for _, name := range paths {
			if export.hides(name) {
				errs = append(errs, removeWithEmptyParents(root, name))
			}
		}
		return errors.Join(errs...)
	})
	if err != nil {
		export.Remove()
		return nil, err
	}
	return export, nil
}

func (e *Export) hides(name string) bool {
	return Withheld(name) || (e.hide != nil && e.hide(name))
}

// restoreFrom puts back the named files as they are in another tree, and deletes
// those that it lacks.
func (e *Export) restoreFrom(tree *git.Tree, names ...string) error {
	return e.edit(func(root *os.Root) error {
		var errs []error
		for _, name := range names {
			errs = append(errs, restore(root, tree, name))
		}
		return errors.Join(errs...)
	})
}

func restore(root *os.Root, tree *git.Tree, name string) error {
	if err := root.RemoveAll(name); err != nil {
		return err
	}
	entry, err := tree.Stat(name)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && entry.Kind != git.Regular) {
		return nil
	}
	content, err := tree.Read(name)
	if err != nil {
		return err
	}
	// The file may be the agent's own program.
	return errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, content, 0o755))
}

func (e *Export) edit(change func(*os.Root) error) error {
	root, err := os.OpenRoot(e.Path)
	if err != nil {
		return err
	}
	return errors.Join(change(root), root.Close())
}

// removeWithEmptyParents leaves no folder whose name tells what it held.
func removeWithEmptyParents(root *os.Root, name string) error {
	if err := root.RemoveAll(name); err != nil {
		return err
	}
	for dir := path.Dir(name); dir != "." && root.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}
