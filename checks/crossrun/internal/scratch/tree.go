// Package scratch makes throwaway checkouts in which either revision's tests
// can run on either revision's code, with the dependencies that the real
// checkout has installed.
package scratch

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// Side is one of the change's two revisions.
type Side int

// The sides.
const (
	Base Side = iota
	Head
)

// Of is the content of this side of a change.
func (s Side) Of(change *git.Change) *git.Tree {
	if s == Base {
		return change.Before
	}
	return change.After
}

func (s Side) String() string { return [...]string{"base", "head"}[s] }

// Mix says whose tests run on whose code.
type Mix struct{ Tests, Code Side }

// Config is what every scratch tree of a round shares.
type Config struct {
	Change *git.Change
	// Checkout is the top of the tree in which the proofs ran. It is only read.
	Checkout string
	Runner   shell.Runner
	// Parts holds each changed path, with what it holds.
	Parts map[string]Part
}

// Tree is one scratch checkout.
type Tree struct {
	Root *os.Root
	// Env holds the variables that commands in the tree need.
	Env []string
	// PythonPath holds the folders that they must add to Python's search path.
	PythonPath []string

	config Config
	dir    *git.TempDir
	shown  Mix
}

// New checks out one side. With borrow, the real checkout's installed
// dependencies are linked in. The caller must remove the tree.
func New(ctx context.Context, config Config, side Side, borrow bool) (*Tree, error) {
	dir, err := config.Change.Checkout(ctx, [...]string{config.Change.Base, config.Change.Head}[side], side.Of(config.Change))
	if err != nil {
		return nil, err
	}
	t := &Tree{config: config, dir: dir, shown: Mix{side, side}}
	if t.Root, err = os.OpenRoot(dir.Path); err != nil {
		dir.Remove()
		return nil, err
	}
	if err := t.furnish(ctx, borrow); err != nil {
		t.Remove()
		return nil, err
	}
	return t, nil
}

func (t *Tree) furnish(ctx context.Context, borrow bool) error {
	paths, err := t.config.Change.After.Paths(ctx)
	if err != nil {
		return err
	}
	if t.Env, err = testrun.Furnish(t.Root, t.config.Checkout, pythonProjects(paths)); err != nil {
		return err
	}
	t.PythonPath = []string{path.Join(t.dir.Path, testrun.SupportDir)}
	for _, variable := range t.config.Runner.Environ() {
		switch name, _, _ := strings.Cut(variable, "="); name {
		case "GITHUB_WORKSPACE", "NODE_PATH", "PYTHONPATH", "GOWORK":
			t.Env = append(t.Env, strings.ReplaceAll(variable, t.config.Checkout, t.dir.Path))
		case "CARGO_TARGET_DIR":
			// A build folder that the real checkout shares would take on the base's code.
			t.Env = append(t.Env, name+"="+path.Join(t.dir.Path, "target"))
		}
	}
	if err := t.borrow(ctx, paths, borrow); err != nil {
		return err
	}
	return t.config.Runner.Grant(t.dir.Path)
}

// Remove deletes the tree.
func (t *Tree) Remove() {
	_ = t.Root.Close() // Nothing was written through the handle itself.
	t.dir.Remove()
}

// Show rewrites the changed files so that the tree holds a mix.
func (t *Tree) Show(mix Mix) (err error) {
	contents := map[string]*content{}
	for name, part := range t.config.Parts {
		if (part != Code && mix.Tests != t.shown.Tests) || (part != Tests && mix.Code != t.shown.Code) {
			if contents[name], err = t.config.content(name, mix); err != nil {
				return err
			}
		}
	}
	// Removals come first, since a file may take the place of a folder.
	for name, content := range contents {
		if content == nil {
			t.remove(name)
		}
	}
	for name, content := range contents {
		if content != nil {
			err = errors.Join(err, t.write(name, content))
		}
	}
	t.shown = mix
	return err
}

type content struct {
	data []byte
	link bool
}

// content is nil for a file that the mix lacks.
func (c Config) content(name string, mix Mix) (*content, error) {
	if c.Parts[name] == Tests {
		return read(mix.Tests.Of(c.Change), name)
	}
	code, err := read(mix.Code.Of(c.Change), name)
	if err != nil || code == nil || c.Parts[name] == Code || mix.Code == mix.Tests {
		return code, err
	}
	tests, err := read(mix.Tests.Of(c.Change), name)
	if err != nil {
		return nil, err
	}
	if tests == nil {
		tests = &content{}
	}
	return &content{data: blend(name, code.data, tests.data)}, nil
}

func read(tree *git.Tree, name string) (*content, error) {
	data, err := tree.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	entry, err := tree.Stat(name)
	return &content{data: data, link: entry.Kind == git.Symlink}, err
}

// remove also takes the folders that a file leaves empty, as git does.
func (t *Tree) remove(name string) {
	for name != "." && t.Root.Remove(name) == nil {
		name = path.Dir(name)
	}
}

func (t *Tree) write(name string, content *content) error {
	mode := fs.FileMode(0o644)
	if old, err := t.Root.Lstat(name); bytes.HasPrefix(content.data, []byte("#!")) || (err == nil && old.Mode().IsRegular() && old.Mode()&0o100 != 0) {
		mode = 0o755
	}
	err := errors.Join(t.Root.MkdirAll(path.Dir(name), 0o755), t.Root.RemoveAll(name))
	if content.link {
		err = errors.Join(err, t.Root.Symlink(string(content.data), name))
	} else {
		err = errors.Join(err, t.Root.WriteFile(name, content.data, mode))
	}
	for user := t.config.Runner.User; user != nil && name != "."; name = path.Dir(name) {
		err = errors.Join(err, t.Root.Lchown(name, user.UID, user.GID))
	}
	return err
}
