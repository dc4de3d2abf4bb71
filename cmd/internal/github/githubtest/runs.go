package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	api "github.com/google/go-github/v66/github"
)

// Run describes a workflow run that a pull request started.
type Run struct {
	Pull int
	// Workflow is the path of the workflow's file.
	Workflow string
	// Conclusion defaults to failure.
	Conclusion string
	Age        time.Duration
	// Running shows the run in progress until it is asked for by its id.
	Running bool
}

// AddRun records a run for the pull request's present head.
func (s *Server) AddRun(run Run) *api.WorkflowRun {
	defer s.lock()()
	id, head := s.newID(), s.pulls[run.Pull].Head
	started := &api.Timestamp{Time: time.Now().Add(-run.Age)}
	stored := &api.WorkflowRun{
		ID: id, Path: &run.Workflow, Event: api.String("pull_request"), RunAttempt: api.Int(1),
		HeadSHA: head.SHA, HeadBranch: head.Ref, HeadRepository: head.Repo,
		Status: api.String("completed"), Conclusion: api.String(cmp.Or(run.Conclusion, "failure")),
		CreatedAt: started, RunStartedAt: started,
		HTMLURL: api.String(fmt.Sprintf("https://github.example/%s/actions/runs/%d", Repository, *id)),
	}
	if run.Running {
		stored.Status = api.String("in_progress")
	}
	s.runs = append(s.runs, stored)
	return new(*stored)
}

// Attempts counts how often a run has been started.
func (s *Server) Attempts(run *api.WorkflowRun) int {
	defer s.lock()()
	return s.run(run.GetID()).GetRunAttempt()
}

func (s *Server) run(id int64) *api.WorkflowRun {
	for _, run := range s.runs {
		if run.GetID() == id {
			return run
		}
	}
	return nil
}

func (s *Server) listRuns(r *http.Request) answer {
	sha := r.FormValue("head_sha")
	runs := slices.DeleteFunc(slices.Clone(s.runs), func(run *api.WorkflowRun) bool { return sha != "" && run.GetHeadSHA() != sha })
	slices.Reverse(runs)
	return page(r, "workflow_runs", runs)
}

func (s *Server) getRun(r *http.Request) answer {
	run := s.run(int64(pathID(r)))
	if run == nil {
		return notFound
	}
	run.Status = api.String("completed")
	return ok(run)
}

func (s *Server) rerun(r *http.Request) answer {
	run := s.run(int64(pathID(r)))
	switch {
	case run == nil:
		return notFound
	case run.GetStatus() != "completed":
		return refuse(http.StatusForbidden, "This workflow is already running")
	case time.Since(run.CreatedAt.Time) > 30*24*time.Hour:
		return refuse(http.StatusForbidden, "Unable to retry this workflow run because it was created over a month ago")
	}
	run.RunAttempt = api.Int(run.GetRunAttempt() + 1)
	return created(struct{}{})
}
