// Package action runs the gate as a step of a GitHub Actions job. The event
// decides what the step does: judge a change, re-run a pull request's own run,
// or relay a fork's report.
package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

// Options are what the command line adds to the job's environment.
type Options struct {
	// Dir stands in for GITHUB_WORKSPACE, unless it is "".
	Dir string
	// Out is the output folder, or "" for the usual one in the working directory.
	Out string
	// Log is the step's log. Everything goes to this one stream, because the
	// runner does not keep the order between two.
	Log io.Writer
}

// Failure is an error that the job's log already shows as an annotation.
type Failure struct {
	error
	// BadUsage says that the workflow or the contract is at fault.
	BadUsage bool
}

// notJudged marks an error that is no fault of either, such as an outage.
type notJudged struct{ error }

// job is one run of the step.
type job struct {
	options Options
	inputs  inputs
	env     environment
	event   event
	client  *github.Client
	console console
	started time.Time

	// self is the token's account, once it has been asked for.
	self string
	// notes go into the report.
	notes []string
}

// Run does what the job's event asks for. The report is nil when nothing was
// judged. Inside a job, an error is a *Failure.
func Run(ctx context.Context, options Options) (*gate.Report, error) {
	env, err := readEnvironment()
	if err != nil {
		return nil, err
	}
	env.workspace = cmp.Or(options.Dir, env.workspace)
	j := &job{
		options: options, inputs: readInputs(), env: env, started: time.Now(),
		console: console{log: options.Log, masker: &redact.Masker{}},
	}
	j.console.masker.Add(append(redact.FromEnvironment(os.Environ()), j.inputs.token, j.inputs.signingKey)...)

	report, err := j.act(ctx)
	if err != nil {
		j.console.fail(err.Error())
		return nil, &Failure{error: err, BadUsage: ctx.Err() == nil && !errors.As(err, new(notJudged))}
	}
	return report, nil
}

func (j *job) act(ctx context.Context) (_ *gate.Report, err error) {
	if j.event, err = readEvent(j.env); err != nil {
		return nil, err
	}
	j.client, err = github.New(github.Config{APIURL: j.env.apiURL, Repository: j.env.repository, Token: j.inputs.token})
	if err != nil {
		return nil, err
	}
	switch pull := cmp.Or(j.inputs.pull, j.event.pullInput); {
	case j.event.name == onIssueComment:
		return nil, j.rerunOnComment(ctx)
	case j.event.name == onDispatch && pull != "":
		return nil, j.rerunOnDispatch(ctx, pull)
	case j.event.name == onWorkflowRun:
		return nil, j.relay(ctx)
	case j.event.deleted:
		j.console.say("The push deleted its ref, so there is nothing to judge.")
		return nil, nil
	}
	report, err := j.judge(ctx)
	if err != nil {
		j.publishFailure(ctx, err)
		return nil, err
	}
	return &report, nil
}

func (j *job) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(j.notes, note) {
		j.notes = append(j.notes, note)
	}
}
