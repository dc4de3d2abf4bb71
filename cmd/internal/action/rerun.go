package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
)

const (
	// rerunWindow is how long GitHub lets a run be re-run.
	rerunWindow = 30 * 24 * time.Hour
	// A run in progress cannot be re-run, so it is waited for.
	awaitInterval = 15 * time.Second
	awaitLimit    = time.Hour
)

// rerunOnDispatch re-runs a pull request's own run, because a dispatched job
// does not satisfy a required check. It runs none of the pull request's code.
func (j *job) rerunOnDispatch(ctx context.Context, typed string) error {
	number, err := parsePullNumber(typed)
	if err != nil {
		return err
	}
	pull, err := j.client.Pull(ctx, number)
	switch {
	case github.IsNotFound(err):
		return fmt.Errorf("%s has no pull request %d; check the input `pr`", j.env.repository, number)
	case err != nil:
		return unavailable(err, "read the pull request", "pull-requests: read")
	case !pull.Open:
		return fmt.Errorf("pull request %d is closed; reopen it to have it judged", number)
	}
	return j.rerun(ctx, pull, func(github.Run) bool { return true })
}

// rerunOnComment refreshes the verdict when a waiver is given or withdrawn.
// The run that it starts reads the comments for itself.
func (j *job) rerunOnComment(ctx context.Context) error {
	comment := j.event.comment
	isCommand := len(parseAcceptances(comment.Body))+len(parseAcceptances(comment.former)) > 0
	if comment.pull == 0 || !isCommand || comment.Author.Bot || strings.HasPrefix(comment.Body, ledgerMarker) {
		j.console.say("The comment is no waiver by a person on a pull request, so there is nothing to do.")
		return nil
	}
	// Otherwise any stranger could spend the repository's minutes.
	canWrite, err := j.client.CanWrite(ctx, comment.Author.Login)
	if err != nil {
		return unavailable(err, "check the commenter's permission", "pull-requests: read")
	}
	if !canWrite {
		j.console.notice(fmt.Sprintf("The waiver by %s is ignored: waiving needs write permission on the repository.", comment.Author.Login))
		return nil
	}
	pull, err := j.client.Pull(ctx, comment.pull)
	if err != nil {
		return unavailable(err, "read the pull request", "pull-requests: read")
	}
	if !pull.Open {
		j.console.say("The pull request is closed, so there is nothing to do.")
		return nil
	}
	// A new waiver cannot improve on a pass, but a withdrawn one can undo it.
	return j.rerun(ctx, pull, func(run github.Run) bool { return !comment.created || run.Conclusion != "success" })
}

func (j *job) rerun(ctx context.Context, pull github.Pull, needed func(github.Run) bool) error {
	runs, err := j.client.Runs(ctx, pull.Head.SHA)
	if err != nil {
		return unavailable(err, "list the pull request's runs", "actions: write")
	}
	if runs = ownRuns(runs, pull, j.env.workflow); len(runs) == 0 {
		return notJudged{fmt.Errorf("pull request %d has no run for its head %.7s of this workflow, or of one with \"gauntlet\" in its file name; "+
			"update the branch, or resolve its conflicts, to start one", pull.Number, pull.Head.SHA)}
	}
	var errs []error
	for _, run := range runs {
		errs = append(errs, j.repeat(ctx, pull, run, needed))
	}
	return errors.Join(errs...)
}

func (j *job) repeat(ctx context.Context, pull github.Pull, run github.Run, needed func(github.Run) bool) (err error) {
	switch {
	case !run.Created.IsZero() && time.Since(run.Created) > rerunWindow:
		return notJudged{fmt.Errorf("the run of pull request %d has expired, and GitHub cannot re-run it; update the branch to start a new one", pull.Number)}
	case run.Conclusion == "action_required":
		return notJudged{fmt.Errorf("the run of pull request %d waits for a maintainer's approval; give it at %s", pull.Number, run.URL)}
	}
	if !run.Completed {
		j.console.say("Waiting for the run in progress to end: " + run.URL)
		waiting, stop := context.WithTimeout(ctx, awaitLimit)
		defer stop()
		if run, err = j.client.Await(waiting, run, awaitInterval); err != nil {
			return unavailable(err, "wait for the run in progress", "actions: write")
		}
		// Re-running an outdated head would cancel the newer run in its concurrency group.
		if now, err := j.client.Pull(ctx, pull.Number); err == nil && differ(now.Head.SHA, pull.Head.SHA) {
			j.console.notice("The pull request has a newer head, whose own run reads the waivers.")
			return nil
		}
	}
	if !needed(run) {
		j.console.notice("The pull request's run has passed already: " + run.URL)
		return nil
	}
	if err := j.client.Rerun(ctx, run); err != nil {
		return unavailable(fmt.Errorf("%w; if the run has expired, update the branch", err), "re-run "+run.URL, "actions: write")
	}
	j.console.notice(fmt.Sprintf("Pull request %d is being judged again: %s", pull.Number, run.URL))
	return nil
}

// ownRuns picks the pull request's newest run of this workflow or, where re-runs
// have a workflow to themselves, of each with "gauntlet" in its file name.
func ownRuns(runs []github.Run, pull github.Pull, workflow string) []github.Run {
	var own []github.Run
	for _, run := range runs {
		// One commit can be the head of several pull requests.
		isPulls := slices.Contains(pullEvents, run.Event) && !differ(run.Head.Name, pull.Head.Name) &&
			!differ(strings.ToLower(run.Head.Repository), strings.ToLower(pull.Head.Repository))
		isNewest := !slices.ContainsFunc(own, func(newer github.Run) bool { return newer.Workflow == run.Workflow })
		switch {
		case isPulls && run.Workflow == workflow:
			return []github.Run{run}
		case isPulls && isNewest && strings.Contains(strings.ToLower(run.Workflow), "gauntlet"):
			own = append(own, run)
		}
	}
	return own
}

// differ reports whether two names are both known, and not the same.
func differ(a, b string) bool { return a != "" && b != "" && a != b }

// unavailable is the error for a request that the job cannot do without.
func unavailable(err error, what, permission string) error {
	if github.IsForbidden(err) {
		return notJudged{fmt.Errorf("cannot %s; check that the job has `%s`: %w", what, permission, err)}
	}
	return notJudged{fmt.Errorf("cannot %s: %w", what, err)}
}
