package action

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// workspace is the job's folder, and the user that the change's code runs as
// in it. Its paths are absolute and hold no link.
type workspace struct {
	root, dir string
	// handover is nil when the change's code shares the gate's user.
	handover *handover
}

// openWorkspace also makes git accept the checkout, which in a container
// belongs to another user. The caller must close the workspace.
func (j *job) openWorkspace() (*workspace, error) {
	root, err := realPath(".", j.env.workspace)
	if err != nil {
		return nil, fmt.Errorf("GITHUB_WORKSPACE must name a folder: %w", err)
	}
	w := &workspace{root: root}
	if w.dir, err = realPath(root, j.inputs.workingDirectory); err != nil {
		return nil, fmt.Errorf("the input `working-directory` must name a folder of the checkout: %w", err)
	}
	if !filepath.IsLocal(w.relative(w.dir)) {
		return nil, fmt.Errorf("the input `working-directory` leads to %s, outside the workspace; name a folder of the checkout", w.dir)
	}
	if err := w.trustCheckout(); err != nil {
		return nil, err
	}
	user, err := parseRunAs(os.Getenv(runAsVariable), os.Geteuid())
	if err != nil {
		return nil, err
	}
	if user != nil {
		w.handover, err = newHandover(root, *user)
	}
	return w, err
}

func realPath(from, name string) (string, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(from, name)
	}
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

// relative names a path as later steps must: a container's paths mean nothing
// on the runner.
func (w *workspace) relative(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	relative, _ := filepath.Rel(w.root, name) // Both are absolute.
	return relative
}

// trustCheckout names only the folders that can be the checkout's root, so the
// gate's git still refuses a repository that the change's code has made.
func (w *workspace) trustCheckout() error {
	folders := []string{w.dir}
	for dir := w.dir; dir != w.root; {
		dir = filepath.Dir(dir)
		folders = append(folders, dir)
	}
	for _, variable := range gitConfig("safe.directory", folders...) {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// isolate readies the workspace for the change's code, and returns the runner
// to run it with. Release undoes all but the handover, which lasts until close.
func (w *workspace) isolate(ctx context.Context, repo checkout, out string, runner shell.Runner) (_ shell.Runner, release func() error, err error) {
	if w.handover == nil {
		release, err = repo.hideCredentials(ctx)
		return runner, release, err
	}
	// The home and temporary folders that the runner mounts are not this user's.
	home, err := git.NewTempDir()
	if err != nil {
		return runner, nil, err
	}
	runner.User = &w.handover.user
	runner.Env = append(os.Environ(), "HOME="+home.Path, "RUNNER_TEMP="+home.Path)
	runner.Env = append(runner.Env, gitConfig("safe.directory", "*")...)
	restore, err := repo.hideCredentials(ctx)
	if err != nil {
		home.Remove()
		return runner, nil, err
	}
	release = func() error {
		home.Remove()
		return restore()
	}
	if err := errors.Join(runner.Grant(home.Path), w.handover.lend(w.relative(out))); err != nil {
		return runner, nil, errors.Join(fmt.Errorf("cannot hand the workspace to user %d: %w", runner.User.UID, err), release())
	}
	return runner, release, nil
}

func (w *workspace) close() error {
	if w.handover == nil {
		return nil
	}
	return w.handover.takeBack()
}
