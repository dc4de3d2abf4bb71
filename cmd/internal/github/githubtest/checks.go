package githubtest

import (
	"encoding/json"
	"net/http"
	"slices"
	"unicode/utf8"

	api "github.com/google/go-github/v66/github"
)

var (
	conclusions = []string{"success", "failure", "neutral", "skipped", "cancelled", "timed_out", "action_required"}
	levels      = []string{"notice", "warning", "failure"}
)

// CheckRuns lists a commit's check runs, oldest first, with their annotations.
func (s *Server) CheckRuns(commit string) []*api.CheckRun {
	defer s.lock()()
	return slices.DeleteFunc(snapshot(s.checkRuns), func(run *api.CheckRun) bool { return run.GetHeadSHA() != commit })
}

func (s *Server) createCheckRun(r *http.Request) answer {
	if token(r) == PersonalToken {
		return refuse(http.StatusForbidden, "You must authenticate via a GitHub App.")
	}
	var sent api.CheckRun
	if json.NewDecoder(r.Body).Decode(&sent) != nil || sent.GetName() == "" || len(sent.GetHeadSHA()) != 40 {
		return invalid("name and head_sha are required")
	}
	if problem := checkRunProblem(&sent); problem != "" {
		return invalid(problem)
	}
	run := &api.CheckRun{
		ID: s.newID(), Name: sent.Name, HeadSHA: sent.HeadSHA, ExternalID: sent.ExternalID,
		DetailsURL: sent.DetailsURL, Status: api.String("queued"),
	}
	apply(run, &sent)
	s.checkRuns = append(s.checkRuns, run)
	return created(run)
}

func (s *Server) updateCheckRun(r *http.Request) answer {
	run := s.checkRun(r)
	var sent api.CheckRun
	if run == nil || json.NewDecoder(r.Body).Decode(&sent) != nil {
		return notFound
	}
	if problem := checkRunProblem(&sent); problem != "" {
		return invalid(problem)
	}
	apply(run, &sent)
	return ok(run)
}

func (s *Server) getCheckRun(r *http.Request) answer {
	if run := s.checkRun(r); run != nil {
		return ok(run)
	}
	return notFound
}

func (s *Server) listCheckRuns(r *http.Request) answer {
	name := r.FormValue("check_name")
	runs := slices.DeleteFunc(slices.Clone(s.checkRuns), func(run *api.CheckRun) bool {
		return run.GetHeadSHA() != r.PathValue("sha") || (name != "" && run.GetName() != name)
	})
	slices.Reverse(runs)
	if r.FormValue("filter") != "all" {
		runs = runs[:min(len(runs), 1)]
	}
	return page(r, "check_runs", runs)
}

func (s *Server) checkRun(r *http.Request) *api.CheckRun {
	for _, run := range s.checkRuns {
		if run.GetID() == int64(pathID(r)) {
			return run
		}
	}
	return nil
}

// apply appends annotations and replaces everything else, as GitHub does.
func apply(run, sent *api.CheckRun) {
	if sent.Status != nil {
		run.Status = sent.Status
	}
	if sent.Conclusion != nil {
		run.Status, run.Conclusion = api.String("completed"), sent.Conclusion
	}
	if sent.Output != nil {
		if run.Output != nil {
			sent.Output.Annotations = slices.Concat(run.Output.Annotations, sent.Output.Annotations)
		}
		sent.Output.AnnotationsCount = api.Int(len(sent.Output.Annotations))
		run.Output = sent.Output
	}
}

func checkRunProblem(run *api.CheckRun) string {
	output := run.Output
	switch {
	case (run.Conclusion != nil || run.GetStatus() == "completed") && !slices.Contains(conclusions, run.GetConclusion()):
		return "conclusion is not valid"
	case output == nil:
		return ""
	case output.GetTitle() == "" || output.GetSummary() == "":
		return "title and summary are required"
	case len(output.GetSummary()) > 65535 || len(output.GetText()) > 65535:
		return "summary exceeds a maximum bytesize of 65535"
	case len(output.Annotations) > 50:
		return "no more than 50 annotations are allowed"
	case slices.ContainsFunc(output.Annotations, invalidAnnotation):
		return "an annotation is not valid"
	}
	return ""
}

func invalidAnnotation(a *api.CheckRunAnnotation) bool {
	return a.GetPath() == "" || a.GetStartLine() < 1 || a.GetEndLine() < a.GetStartLine() ||
		!slices.Contains(levels, a.GetAnnotationLevel()) ||
		a.GetMessage() == "" || len(a.GetMessage()) > 64<<10 || utf8.RuneCountInString(a.GetTitle()) > 255
}
