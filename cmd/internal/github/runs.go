package github

import (
	"context"
	"strings"
	"time"

	api "github.com/google/go-github/v66/github"
)

// Run is a run of a workflow.
type Run struct {
	ID int64
	// Workflow is the path of the workflow's file.
	Workflow string
	Event    string
	Head     Branch
	URL      string
	Attempt  int
	// Created and Started differ once the run has been re-run.
	Created, Started time.Time
	Completed        bool
	Conclusion       string
}

// RunOf converts the workflow run in an API answer or an event.
func RunOf(run *api.WorkflowRun) Run {
	workflow, _, _ := strings.Cut(run.GetPath(), "@")
	return Run{
		ID:         run.GetID(),
		Workflow:   workflow,
		Event:      run.GetEvent(),
		Head:       Branch{Repository: run.GetHeadRepository().GetFullName(), Name: run.GetHeadBranch(), SHA: run.GetHeadSHA()},
		URL:        run.GetHTMLURL(),
		Attempt:    run.GetRunAttempt(),
		Created:    run.GetCreatedAt().Time,
		Started:    run.GetRunStartedAt().Time,
		Completed:  run.GetStatus() == "completed",
		Conclusion: run.GetConclusion(),
	}
}

// Runs lists the workflow runs for a commit, newest first.
func (c *Client) Runs(ctx context.Context, commit string) ([]Run, error) {
	runs, err := list(ctx, c, func(rest *api.Client, page api.ListOptions) ([]*api.WorkflowRun, *api.Response, error) {
		options := &api.ListWorkflowRunsOptions{HeadSHA: commit, ListOptions: page}
		found, response, err := rest.Actions.ListRepositoryWorkflowRuns(ctx, c.owner, c.name, options)
		if err != nil {
			return nil, response, err
		}
		return found.WorkflowRuns, response, nil
	})
	return convert(runs, RunOf), err
}

// Await returns a run once it has completed. It asks at every interval until
// the context ends.
func (c *Client) Await(ctx context.Context, run Run, interval time.Duration) (_ Run, err error) {
	for !run.Completed && err == nil {
		if err = c.sleep(ctx, interval); err == nil {
			run, err = c.run(ctx, run.ID)
		}
	}
	return run, err
}

// Rerun starts another attempt of a completed run.
func (c *Client) Rerun(ctx context.Context, run Run) error {
	landed := func() (bool, error) {
		now, err := c.run(ctx, run.ID)
		return now.Attempt > run.Attempt, err
	}
	return c.retry(ctx, landed, func(rest *api.Client) (*api.Response, error) {
		return rest.Actions.RerunWorkflowByID(ctx, c.owner, c.name, run.ID)
	})
}

func (c *Client) run(ctx context.Context, id int64) (Run, error) {
	run, err := get(ctx, c, func(rest *api.Client) (*api.WorkflowRun, *api.Response, error) {
		return rest.Actions.GetWorkflowRunByID(ctx, c.owner, c.name, id)
	})
	return RunOf(run), err
}
