package git

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Resolve returns the id of the commit that a revision names.
func (r *Repo) Resolve(ctx context.Context, revision string) (string, error) {
	id, err := r.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if exitedWith(err, 1) {
		return "", fmt.Errorf("%q is not a commit in this repository; check the name, or fetch it", revision)
	}
	return id, err
}

// Branch is the branch that a revision names, or "" when it names none. The
// empty revision stands for the working tree.
func (r *Repo) Branch(ctx context.Context, revision string) string {
	args := []string{"rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision}
	if revision == "" {
		args = []string{"symbolic-ref", "--quiet", "HEAD"}
	}
	ref, _ := r.Run(ctx, args...) // A detached head is an error to git and no branch to us.
	for _, prefix := range []string{"refs/heads/", "refs/remotes/"} {
		if name, ok := strings.CutPrefix(ref, prefix); ok {
			return name
		}
	}
	return ""
}

// DefaultBase returns the tip of the default branch, or "" in a repository
// with no commit yet.
func (r *Repo) DefaultBase(ctx context.Context) (string, error) {
	candidates := []string{"refs/remotes/origin/HEAD"}
	if r.root == "" {
		candidates = append(candidates, "HEAD")
	}
	for _, name := range []string{"main", "master", "trunk", "develop"} {
		candidates = append(candidates, "refs/remotes/origin/"+name, "refs/heads/"+name)
	}
	for _, candidate := range candidates {
		if id, err := r.Resolve(ctx, candidate); err == nil {
			return id, nil
		}
	}
	branches, err := r.Run(ctx, "for-each-ref", "--count=2", "--format=%(objectname)", "refs/heads")
	if err != nil {
		return "", err
	}
	_, unborn := r.Resolve(ctx, "HEAD")
	if strings.Contains(branches, "\n") || (branches == "" && unborn == nil) {
		return "", errors.New("cannot tell which branch is the default; name it with --base")
	}
	return branches, nil
}

func (r *Repo) mergeBase(ctx context.Context, base, head string) (string, error) {
	if base == head {
		return base, nil
	}
	id, err := r.Run(ctx, "merge-base", base, head)
	if !exitedWith(err, 1) {
		return id, err
	}
	if shallow, _ := r.Run(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", fmt.Errorf("this shallow clone lacks the history that joins %.12s and %.12s; run `git fetch --unshallow`", base, head)
	}
	return "", fmt.Errorf("%.12s and %.12s share no history; give --base a commit that the change builds on", base, head)
}
