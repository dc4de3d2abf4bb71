package action

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

const (
	// cancelGrace fits inside the ten seconds that a cancelled job has left.
	cancelGrace = 5 * time.Second
	// footnoteBytes is kept free in a summary for a closing line.
	footnoteBytes = 4096
)

// judgement is a concluded round, and where it belongs.
type judgement struct {
	report      gate.Report
	history     ledger.Ledger
	annotations []github.Annotation
	// pull holds the ledger, and may be nil.
	pull   *github.Pull
	posted reading
	// out is the output folder, relative to the workspace.
	out string
}

// publish repeats the verdict everywhere. What needs no network goes first, and
// nothing that fails here changes the verdict.
func (j *job) publish(ctx context.Context, done judgement) {
	report := done.report
	fmt.Fprint(j.console.log, "\n", render.Terminal{OutDir: done.out, Accept: render.AcceptComment}.Text(report))
	j.console.setOutput("verdict", string(report.Verdict))
	j.console.setOutput("report", filepath.Join(done.out, output.ReportFile))
	if j.isShard() {
		j.console.summarize(render.Summary(report, maxStepSummaryBytes-footnoteBytes))
		return
	}
	j.console.summarize(render.Ledger(report, done.history, maxStepSummaryBytes-footnoteBytes))

	ctx, release := outlast(ctx)
	defer release()
	if done.pull != nil && done.posted.ledger.hasNewer(j.started, report.Head) {
		j.console.annotate(done.annotations)
		j.footnote(j.console.notice, "A later run has judged this commit already, so this one posts nothing.")
		return
	}
	var unposted unpostedList
	posted, err := j.client.PostCheckRun(ctx, j.checkRun(report, done.annotations))
	if posted {
		unposted.add("some annotations", "checks: write", err)
	} else {
		unposted.add("the check run", "checks: write", err)
		j.console.annotate(done.annotations)
	}
	// A cancelled run has judged nothing that is worth a round, and its successor is on the way.
	if done.pull != nil && report.RunState != gate.StateCancelled {
		unposted.add("the ledger comment", "pull-requests: write", j.publishLedger(ctx, done))
	}
	j.reportUnposted(unposted)
}

func (j *job) checkRun(report gate.Report, annotations []github.Annotation) github.CheckRun {
	run := j.blankCheckRun()
	run.Title, run.Summary = render.Headline(report), render.Summary(report, github.MaxSummaryBytes-footnoteBytes)
	switch {
	case report.RunState == gate.StateCancelled:
		run.Conclusion = github.Cancelled
		return run
	case report.Verdict.Passes():
		run.Conclusion = github.Success
	}
	// Only the log can annotate something other than a file.
	run.Annotations = slices.DeleteFunc(slices.Clone(annotations), func(a github.Annotation) bool { return a.Path == "" })
	if total := len(run.Annotations); total > maxAnnotations {
		run.Annotations = run.Annotations[:maxAnnotations]
		run.Summary += fmt.Sprintf("\nThe first %d of %d findings in files are annotated.\n", maxAnnotations, total)
	}
	return run
}

func (j *job) blankCheckRun() github.CheckRun {
	return github.CheckRun{
		Name: j.inputs.checkName, Commit: j.event.head, Conclusion: github.Failure,
		DetailsURL: j.env.runURL(), Started: j.started,
	}
}

func (j *job) publishLedger(ctx context.Context, done judgement) error {
	if done.posted.ledgerErr != nil {
		return done.posted.ledgerErr // Posting blind could duplicate the comment, or drop rounds.
	}
	body, err := ledgerBody(stamp{check: j.inputs.checkName, head: done.report.Head, started: j.started}, "", done.report, done.history)
	if err != nil {
		return err
	}
	// GitHub is asked last, to leave the least room for a race.
	outdated := done.posted.ledger.stamp.started.After(j.started) || done.report.Round < len(done.history.Rounds)
	if now, err := j.client.Pull(ctx, done.pull.Number); err == nil && now.Head.SHA != "" {
		outdated = now.Head.SHA != done.report.Head
	}
	if outdated {
		j.footnote(j.console.notice, "The pull request has a newer head, so its ledger is left to that head's run.")
		return nil
	}
	return j.postLedger(ctx, done.pull.Number, done.posted.ledger, body)
}

// publishFailure says why no round could be run, where the verdict would be.
func (j *job) publishFailure(ctx context.Context, cause error) {
	run := j.blankCheckRun()
	run.Title = string(gate.VerdictNotJudged) + ": the gate could not start"
	if ctx.Err() != nil {
		run.Conclusion, run.Title = github.Cancelled, string(gate.VerdictNotJudged)+": the job was cancelled"
	}
	reason := j.console.masker.Mask(cause.Error())
	run.Summary = fmt.Sprintf("## Gauntlet: %s\n\n%s", gate.VerdictNotJudged, render.Fence("text", fmt.Sprintf("%.4000s", reason)))
	j.console.setOutput("verdict", string(gate.VerdictNotJudged))
	j.console.summarize(run.Summary)
	if j.isShard() {
		return
	}

	ctx, release := outlast(ctx)
	defer release()
	var unposted unpostedList
	_, err := j.client.PostCheckRun(ctx, run)
	unposted.add("the check run", "checks: write", err)
	j.reportUnposted(unposted)
}

// outlast returns a context that ends a little after its parent, so that a
// cancelled job can still say so.
func outlast(parent context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() { time.AfterFunc(cancelGrace, cancel) })
	return ctx, func() {
		stop()
		cancel()
	}
}

type unpostedList []unpostedItem

type unpostedItem struct {
	what, permission string
	err              error
}

func (l *unpostedList) add(what, permission string, err error) {
	if err != nil {
		*l = append(*l, unpostedItem{what, permission, err})
	}
}

// reportUnposted says in one line what GitHub did not take, and what to do.
func (j *job) reportUnposted(unposted unpostedList) {
	if len(unposted) == 0 {
		return
	}
	var things, causes []string
	for _, item := range unposted {
		cause := fmt.Sprintf("%.300s", item.err)
		switch {
		case github.IsForbidden(item.err) && j.event.pull.Number != 0 && j.event.pull.FromFork():
			cause = "a fork's token is read-only"
		case github.IsForbidden(item.err):
			cause = fmt.Sprintf("the token needs `%s`", item.permission)
		case errors.Is(item.err, context.Canceled):
			cause = "the job was cancelled"
		}
		things, causes = append(things, item.what), append(causes, cause)
	}
	j.footnote(j.console.warn, fmt.Sprintf("Could not post %s: %s. The verdict stands as this job's result.",
		strings.Join(things, " or "), strings.Join(slices.Compact(causes), "; ")))
}

// footnote adds a line to both the log and the step summary.
func (j *job) footnote(log func(string), line string) {
	log(line)
	j.console.summarize("\n> " + render.Prose(j.console.masker.Mask(line)) + "\n")
}
