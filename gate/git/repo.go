// Package git reads revisions and makes scratch trees with the git program.
// It never changes the user's working tree, index or branches.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Repo is a git repository, bare or not.
type Repo struct {
	dir     string
	root    string
	objects string
	env     []string
	unset   []string
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, errors.New("git is not installed; install it and run again")
	}
	repo := &Repo{dir: dir}
	out, err := repo.Run(ctx, "rev-parse", "--is-inside-work-tree", "--path-format=absolute", "--git-path", "objects")
	if err != nil {
		return nil, fmt.Errorf("%s is not in a usable git repository; run gauntlet in one, or name one with -C (%w)", dir, err)
	}
	inWorkTree, objects, _ := strings.Cut(out, "\n")
	repo.objects = objects
	if inWorkTree == "true" {
		if repo.root, err = repo.Run(ctx, "rev-parse", "--show-toplevel"); err != nil {
			return nil, err
		}
		repo.dir = repo.root
	}
	return repo, nil
}

// Root is the top of the working tree, or "" in a bare repository.
func (r *Repo) Root() string { return r.root }

// Run runs git in the repository and returns its output without the final
// line end.
func (r *Repo) Run(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		return "", fmt.Errorf("git %s: %s: %w", args[0], strings.TrimSpace(stderr.String()), err)
	}
	return strings.TrimSuffix(stdout.String(), "\n"), nil
}

// WithEnv returns the same repository with more variables for git.
func (r *Repo) WithEnv(variables ...string) *Repo {
	other := *r
	other.env = slices.Concat(r.env, variables)
	return &other
}

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	// Replacement refs could show other objects than the ones that will merge,
	// and hooks and monitors would run code that the change may have put there.
	options := []string{"--no-replace-objects", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false"}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = r.dir
	inherited := slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(r.unset, name)
	})
	cmd.Env = slices.Concat(inherited, []string{"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"}, r.env)
	return cmd
}

// splitNUL splits the output of a git command that was given -z.
func splitNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

func exitedWith(err error, code int) bool {
	var exit *exec.ExitError
	return errors.As(err, &exit) && exit.ExitCode() == code
}
