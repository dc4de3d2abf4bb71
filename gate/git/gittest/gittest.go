// Package gittest builds real git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Files maps slash-separated paths to their content.
type Files map[string]string

// Repo is a repository in a temporary folder, on the branch main.
type Repo struct {
	Dir string
	t   testing.TB
}

// New makes an empty repository.
func New(t testing.TB) *Repo {
	t.Helper()
	repo := &Repo{Dir: t.TempDir(), t: t}
	repo.Git("init", "--quiet", "--template=", "--initial-branch=main")
	return repo
}

// Change commits base, then exactly head, and returns the difference.
func Change(t testing.TB, base, head Files) *git.Change {
	t.Helper()
	repo := New(t)
	repo.Commit(base)
	repo.Git("rm", "-r", "--quiet", "--ignore-unmatch", ".")
	repo.Commit(head)
	return repo.Compare("HEAD~1", "HEAD")
}

// Git runs git in the repository and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	identity := []string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}
	cmd := exec.CommandContext(r.t.Context(), "git", append(identity, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = append(cmd.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Write puts files in the working tree.
func (r *Repo) Write(files Files) {
	r.t.Helper()
	for name, content := range files {
		target := filepath.Join(r.Dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			r.t.Fatal(err)
		}
		if err := os.WriteFile(target, []byte(content), 0o644); err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit writes files, commits the whole working tree and returns the commit.
func (r *Repo) Commit(files Files) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message=change")
	return r.Git("rev-parse", "HEAD")
}

// Compare is git.Repo.Compare, closed when the test ends.
func (r *Repo) Compare(base, head string) *git.Change {
	r.t.Helper()
	repo, err := git.Open(r.t.Context(), r.Dir)
	if err != nil {
		r.t.Fatal(err)
	}
	change, err := repo.Compare(r.t.Context(), base, head)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(change.Close)
	return change
}
