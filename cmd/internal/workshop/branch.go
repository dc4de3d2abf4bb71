package workshop

import (
	"cmp"
	"context"
	"fmt"
)

// NewBranch finds a name for the work that no branch has. A name that the user
// gave is never altered; otherwise it is made from kind and the user's branch.
func (s *Shop) NewBranch(ctx context.Context, given, kind string) (string, error) {
	stem := cmp.Or(given, fmt.Sprintf("gauntlet/%s/%s", kind, cmp.Or(s.Start.Branch, s.Start.Head[:7])))
	if checked, err := s.Repo.Run(ctx, "check-ref-format", "--branch", stem); err != nil || checked != stem {
		return "", fmt.Errorf("%q cannot name a branch; give another with --branch", stem)
	}
	name := stem
	for n := 2; s.tip(ctx, name) != ""; n++ {
		if given != "" {
			return "", fmt.Errorf("the branch %s exists, and Gauntlet works only on a branch of its own; give a new name with --branch, or build on it with --head", given)
		}
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name, nil
}

// Advance moves the work's branch forward to a commit. It refuses if someone
// has committed to the branch, or has it checked out.
func (s *Shop) Advance(ctx context.Context, branch, commit string) error {
	tip := s.tip(ctx, branch)
	if tip == commit {
		return nil
	}
	if _, err := s.Repo.Run(ctx, "merge-base", "--is-ancestor", cmp.Or(tip, commit), commit); err != nil {
		return fmt.Errorf("%s has commits that are not Gauntlet's, so it was not moved to %.12s; start again with `--head %[1]s`: %[3]w", branch, commit, err)
	}
	if _, err := s.Repo.Run(ctx, "branch", "--force", "--no-track", "--", branch, commit); err != nil {
		return fmt.Errorf("cannot move %s to %.12s; if it is checked out, switch away from it and run again: %w", branch, commit, err)
	}
	return nil
}

// Shelve keeps an attempt from git's garbage collection, whatever becomes of it.
func (s *Shop) Shelve(ctx context.Context, commit string) error {
	_, err := s.Repo.Run(ctx, "update-ref", "--create-reflog", "refs/gauntlet/attempts", commit)
	return err
}

// tip is "" for a branch that does not exist.
func (s *Shop) tip(ctx context.Context, branch string) string {
	tip, _ := s.Repo.Resolve(ctx, "refs/heads/"+branch)
	return tip
}

// commit is the user's own if git knows who they are.
func (s *Shop) commit(ctx context.Context, tree, parent, message string) (string, error) {
	repo := s.Repo
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		if _, err := repo.Run(ctx, "var", role+"_IDENT"); err != nil {
			repo = repo.WithEnv(role+"_NAME=Gauntlet", role+"_EMAIL=gauntlet@localhost")
		}
	}
	return repo.Run(ctx, "commit-tree", "--no-gpg-sign", "-p", parent, "-m", message, tree)
}
