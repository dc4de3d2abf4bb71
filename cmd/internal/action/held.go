package action

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
)

// maxHeld bounds the look-ups for one push or merge group. A queue merges at
// most 100 pull requests at once.
const maxHeld = 100

var (
	queueRef = regexp.MustCompile(`gh-readonly-queue/.+/pr-(\d+)-[0-9a-f]+$`)
	// mergeSubject matches the subjects of GitHub's merge and squash commits.
	mergeSubject = regexp.MustCompile(`^Merge pull request #(\d+) |\(#(\d+)\)$`)
)

// queuedPulls finds the pull requests in a merge group. The event names only
// the last. The others are known by their queue branches or by the subjects of
// their commits; a false subject gains nothing, since a pull request must pass
// on its own waivers before it can be queued.
func (j *job) queuedPulls(ctx context.Context, repo checkout, t target) []github.Pull {
	numbers := []int{numberIn(queueRef, j.event.ref)}
	commits := j.heldCommits(ctx, repo, t)
	for _, commit := range commits {
		numbers = append(numbers, numberIn(mergeSubject, commit.subject))
	}
	if len(commits) > 1 {
		refs, _ := repo.remoteRefs(ctx, "refs/heads/gh-readonly-queue/*") // The subjects remain.
		for ref, tip := range refs {
			if holds(commits, tip) {
				numbers = append(numbers, numberIn(queueRef, ref))
			}
		}
	}
	slices.Sort(numbers)

	var pulls []github.Pull
	for _, number := range slices.Compact(numbers) {
		if number == 0 {
			continue
		}
		switch pull, err := j.client.Pull(ctx, number); {
		case err == nil:
			pulls = append(pulls, pull)
		case !github.IsNotFound(err):
			j.note("Pull request %d could not be read, so its waivers do not count: %v.", number, err)
		}
	}
	return pulls
}

// mergedPulls finds the pull requests that a push merged. Here anyone who can
// push writes the subjects, so only GitHub's record of the merge is believed.
func (j *job) mergedPulls(ctx context.Context, repo checkout, t target) []github.Pull {
	var merged []github.Pull
	commits := j.heldCommits(ctx, repo, t)
	for _, commit := range commits {
		pulls, err := j.client.PullsWith(ctx, commit.id)
		if err != nil {
			j.note("The pull requests behind %.7s could not be read, so their waivers do not count: %v.", commit.id, err)
			break
		}
		for _, pull := range pulls {
			if pull.MergedAs == commit.id {
				merged = append(merged, pull)
			}
		}
	}
	return merged
}

func (j *job) heldCommits(ctx context.Context, repo checkout, t target) []commit {
	commits, err := repo.mainline(ctx, t.base, t.tested)
	if err != nil {
		j.note("The commits could not be listed, so some waivers may not count: %v.", err)
	}
	if len(commits) > maxHeld {
		j.note("Waivers were sought only for the newest %d of %d commits.", maxHeld, len(commits))
	}
	return commits[:min(len(commits), maxHeld)]
}

func holds(commits []commit, id string) bool {
	return slices.ContainsFunc(commits, func(c commit) bool { return c.id == id })
}

// numberIn returns the number that one of the pattern's groups matches, or 0.
func numberIn(pattern *regexp.Regexp, text string) int {
	for _, group := range pattern.FindStringSubmatch(text) {
		if number, err := strconv.Atoi(group); err == nil {
			return number
		}
	}
	return 0
}
