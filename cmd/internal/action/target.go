package action

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
)

// target is what an event asks to have judged.
type target struct {
	// base holds the standing contract.
	base string
	// tested is the event's head, or the test merge commit that stands in for it.
	tested string
	// pull is the pull request whose ledger records the round, if any.
	pull *github.Pull
	// held are the pull requests whose waivers count.
	held []github.Pull
}

// locate finds the event's target and fetches the history that it needs.
func (j *job) locate(ctx context.Context, repo checkout) (t target, err error) {
	switch j.event.name {
	case onMergeGroup:
		t = target{base: j.event.before, tested: j.event.head}
	case onPush, onDispatch:
		t, err = j.locateRef(ctx, repo)
	default:
		t = j.locatePull(ctx, repo)
	}
	if err == nil {
		err = repo.connect(ctx, t.base, t.tested)
	}
	if err != nil {
		return t, err
	}
	switch {
	case j.event.name == onMergeGroup:
		t.held = j.queuedPulls(ctx, repo, t)
	case j.event.name == onPush && len(t.held) == 0:
		t.held = j.mergedPulls(ctx, repo, t)
	}
	return t, nil
}

// locatePull prefers the test merge commit's first parent to the base that the
// event names, which can lag: what landed since would be blamed on the change.
func (j *job) locatePull(ctx context.Context, repo checkout) target {
	pull := j.event.pull
	t := target{tested: pull.Head.SHA, pull: &pull, held: []github.Pull{pull}}
	checkedOut, _ := repo.repo.Resolve(ctx, "HEAD") // An empty checkout matches no commit.
	for _, merge := range []string{checkedOut, j.env.sha} {
		if !isCommitID(merge) || repo.obtain(ctx, merge) != nil {
			continue
		}
		if parents := repo.parents(ctx, merge); len(parents) == 2 && parents[1] == pull.Head.SHA {
			t.base = parents[0]
			// A workflow that checks out the head has built the head.
			if checkedOut != pull.Head.SHA {
				t.tested = merge
			}
			return t
		}
	}
	t.base = baseOf(ctx, repo, pull)
	return t
}

// baseOf is the tip of a pull request's base branch, or else the base that
// GitHub last recorded for it.
func baseOf(ctx context.Context, repo checkout, pull github.Pull) string {
	if tip, err := repo.tip(ctx, pull.Base.Name); err == nil && pull.Open {
		return tip
	}
	return pull.Base.SHA
}

// locateRef judges a work branch as a whole. Judging only its last push would
// let the branch's own contract stand as the bar, and a second push would turn
// the check green.
func (j *job) locateRef(ctx context.Context, repo checkout) (t target, err error) {
	t.tested = j.event.head
	defaultBranch := j.event.defaultBranch
	if defaultBranch == "" {
		defaultBranch = repo.defaultBranch(ctx)
	}
	branch, isBranch := strings.CutPrefix(j.event.ref, "refs/heads/")
	isDefault := isBranch && branch == defaultBranch

	if isBranch && !isDefault {
		pulls, err := j.client.OpenPulls(ctx, j.env.repository, branch)
		if err != nil {
			j.note("The branch's pull request could not be looked up, so its waivers and ledger were not read: %v.", err)
		}
		if len(pulls) > 0 {
			at := max(slices.IndexFunc(pulls, func(p github.Pull) bool { return p.Base.Name == defaultBranch }), 0)
			t.base, t.held = baseOf(ctx, repo, pulls[at]), pulls[at:at+1]
			if j.event.name == onDispatch {
				t.pull = &pulls[at]
			}
			return t, nil
		}
	}
	if isBranch && j.event.before != "" && (isDefault || j.env.refProtected) {
		t.base = j.event.before
		return t, nil
	}
	if isDefault {
		t.base = t.tested
		return t, nil
	}
	if t.base, err = repo.tip(ctx, defaultBranch); err != nil {
		return t, fmt.Errorf("cannot tell what to compare %s with: %w", j.event.ref, err)
	}
	return t, nil
}
