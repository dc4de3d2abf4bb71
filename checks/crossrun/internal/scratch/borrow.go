package scratch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

var (
	pythonManifests = []string{"pyproject.toml", "setup.py", "setup.cfg"}
	manifests       = append([]string{"package.json", "go.mod", "Cargo.toml", "Gemfile", "composer.json", "requirements.txt"}, pythonManifests...)
	// localSettings are untracked files that tests often read.
	localSettings = []string{".env", ".env.local", ".env.test", ".env.test.local", ".npmrc"}
	// nodeCaches are the folders in node_modules that runners write to.
	nodeCaches = []string{".cache", ".vite", ".vite-temp", ".vitest", ".tmp"}
)

func foldersWith(paths, names []string) []string {
	var folders []string
	for _, name := range paths {
		if slices.Contains(names, path.Base(name)) && !strings.Contains(name, "testdata/") && !strings.Contains(name, "fixtures/") {
			folders = append(folders, path.Dir(name))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(folders)))
}

func pythonProjects(paths []string) []string {
	var projects []string
	for _, folder := range foldersWith(paths, pythonManifests) {
		projects = append(projects, path.Join(folder, "src"), folder)
	}
	return projects
}

// borrow brings in what the real checkout has and git does not. Build output
// is never borrowed: it is the head's code in another form.
func (t *Tree) borrow(ctx context.Context, paths []string, dependencies bool) error {
	err := t.linkSubmodules(paths)
	for _, project := range append(foldersWith(paths, manifests), ".") {
		for _, name := range localSettings {
			if name = path.Join(project, name); t.lacks(name) {
				err = errors.Join(err, t.link(name))
			}
		}
		if dependencies {
			err = errors.Join(err, t.borrowDependencies(ctx, project))
		}
	}
	return err
}

func (t *Tree) borrowDependencies(ctx context.Context, project string) (err error) {
	if name := path.Join(project, "node_modules"); t.lacks(name) {
		err = t.mirror(name)
	}
	for _, name := range []string{".venv", "venv", "env", "vendor/bundle"} {
		if name = path.Join(project, name); t.lacks(name) {
			// Otherwise uv would point the borrowed environment at this tree.
			t.Env = append(t.Env, "UV_NO_SYNC=1")
			err = errors.Join(err, t.link(name))
		}
	}
	// Composer's loader finds the project from its own real path, and cargo
	// writes to its folder, so these two are copied.
	for _, name := range []string{"vendor", "target/debug"} {
		if name = path.Join(project, name); t.lacks(name) {
			t.copy(ctx, name)
		}
	}
	return err
}

// lacks reports whether only the real checkout has a path, and git knows nothing of it.
func (t *Tree) lacks(name string) bool {
	_, there := os.Stat(filepath.Join(t.config.Checkout, name))
	_, here := t.Root.Lstat(name)
	_, tracked := t.config.Change.After.Stat(name)
	return there == nil && errors.Is(here, fs.ErrNotExist) && tracked != nil
}

func (t *Tree) link(name string) error {
	return errors.Join(t.Root.MkdirAll(path.Dir(name), 0o755), t.Root.Symlink(filepath.Join(t.config.Checkout, name), name))
}

// copy keeps the files' times, so that the checked-out sources are newer than
// anything built from the head's. A copy that fails only costs a longer build.
func (t *Tree) copy(ctx context.Context, name string) {
	if t.Root.MkdirAll(path.Dir(name), 0o755) == nil {
		command := script.Join(script.Words("cp", "-pRP", filepath.Join(t.config.Checkout, name), name))
		_, _ = shell.Runner{}.Run(ctx, shell.Command{Script: command, Dir: t.dir.Path})
	}
}

// mirror links each package of a node_modules folder. A link to one of the
// repository's own packages is pointed at this tree's copy of it.
func (t *Tree) mirror(dir string) error {
	entries, err := os.ReadDir(filepath.Join(t.config.Checkout, dir))
	err = errors.Join(err, t.Root.MkdirAll(dir, 0o755))
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		target := filepath.Join(t.config.Checkout, name)
		switch {
		case slices.Contains(nodeCaches, entry.Name()):
			continue
		case entry.IsDir() && (entry.Name() == ".bin" || strings.HasPrefix(entry.Name(), "@")):
			err = errors.Join(err, t.mirror(name))
			continue
		case entry.Type()&fs.ModeSymlink != 0:
			resolved, _ := filepath.EvalSymlinks(target)
			if own, ok := strings.CutPrefix(resolved+"/", t.config.Checkout+"/"); ok && !strings.Contains(own, "node_modules/") {
				target = filepath.Join(t.dir.Path, own)
			}
		}
		err = errors.Join(err, t.Root.Symlink(target, name))
	}
	return err
}

// linkSubmodules fills the empty folders that a checkout leaves for them.
func (t *Tree) linkSubmodules(paths []string) (err error) {
	if !slices.Contains(paths, ".gitmodules") {
		return nil
	}
	for _, name := range paths {
		if entry, _ := t.config.Change.After.Stat(name); entry.Kind == git.Submodule && t.Root.Remove(name) == nil {
			err = errors.Join(err, t.link(name))
		}
	}
	return err
}
