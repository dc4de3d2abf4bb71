package packet

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// changesIn says how a checkout differs from what was accepted. Untracked files
// that the round itself left, or that are in the folder exclude, do not count.
func (a acceptance) changesIn(ctx context.Context, repo *git.Repo, exclude string) ([]string, error) {
	excluded := []string{exclude}
	for _, name := range a.Provenance.Leftovers {
		excluded = append(excluded, filepath.Join(repo.Root(), name))
	}
	now, err := repo.Compare(ctx, "HEAD", "", excluded...)
	if err != nil {
		return nil, err
	}
	defer now.Close()

	var changes []string
	if !a.describes(now) {
		changes = append(changes, fmt.Sprintf("the revision has changed: the packet is for commit %.7s with tree %.7s, and the checkout is at %.7s with tree %.7s",
			a.Head, a.Tree, now.Head, now.After.ID()))
	}
	// A pull request's contract may have come from the merge, and not from its head.
	if file, _ := now.After.Stat(a.Provenance.Contract); file.ID != a.Provenance.HeadBlob && (a.Merge == "" || len(changes) > 0) {
		changes = append(changes, fmt.Sprintf("the contract %s has changed", a.Provenance.Contract))
	} else if a.standingMoved(ctx, now) {
		changes = append(changes, fmt.Sprintf("the standing contract %s has changed on the default branch", a.Provenance.Contract))
	}
	return changes, nil
}

func (a acceptance) describes(now *git.Change) bool {
	switch {
	case a.Uncommitted:
		// Committing what was judged changes nothing.
		return now.After.ID() == a.Tree
	case a.Merge != "":
		return !now.Uncommitted && (now.Head == a.Head || now.Head == a.Merge)
	default:
		return now.Head == a.Head && now.After.ID() == a.Tree
	}
}

// standingMoved reports whether the default branch has gone on, from the commit
// that set the bar, to a contract that the round never saw.
func (a acceptance) standingMoved(ctx context.Context, now *git.Change) bool {
	tip, err := now.Repo.DefaultBase(ctx)
	if err != nil || tip == "" || a.Provenance.BaseTip == "" {
		return false
	}
	if _, err := now.Repo.Run(ctx, "merge-base", "--is-ancestor", "--end-of-options", a.Provenance.BaseTip, tip); err != nil {
		return false
	}
	tree, err := now.TreeAt(ctx, tip)
	if err != nil {
		return false
	}
	file, _ := tree.Stat(a.Provenance.Contract)
	return file.ID != a.Provenance.StandingBlob && file.ID != a.Provenance.HeadBlob
}
