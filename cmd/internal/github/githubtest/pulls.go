package githubtest

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	api "github.com/google/go-github/v66/github"
)

// Pull describes a pull request.
type Pull struct {
	Number        int
	Title, Author string
	// Fork is "owner/name", or "" for a branch of the repository itself.
	Fork         string
	Branch, Head string
	// BaseBranch defaults to main.
	BaseBranch, Base string
	// MergedAs closes the pull request as merged.
	MergedAs string
}

// SetPull opens a pull request or replaces it, and returns its API form.
func (s *Server) SetPull(pull Pull) *api.PullRequest {
	defer s.lock()()
	stored := &api.PullRequest{
		Number: &pull.Number,
		Title:  &pull.Title,
		State:  api.String("open"),
		User:   account(pull.Author),
		Head:   branch(cmp.Or(pull.Fork, Repository), pull.Branch, pull.Head),
		Base:   branch(Repository, cmp.Or(pull.BaseBranch, "main"), pull.Base),
	}
	if pull.MergedAs != "" {
		stored.State, stored.MergedAt, stored.MergeCommitSHA = api.String("closed"), s.tick(), &pull.MergedAs
	}
	s.pulls[pull.Number] = stored
	return stored
}

func branch(repository, name, sha string) *api.PullRequestBranch {
	owner, _, _ := strings.Cut(repository, "/")
	return &api.PullRequestBranch{
		Label: api.String(owner + ":" + name), Ref: &name, SHA: &sha, Repo: &api.Repository{FullName: &repository},
	}
}

func (s *Server) getPull(r *http.Request) answer {
	if pull := s.pulls[pathID(r)]; pull != nil {
		return ok(pull)
	}
	return notFound
}

func (s *Server) listPulls(r *http.Request) answer {
	state, head := cmp.Or(r.FormValue("state"), "open"), r.FormValue("head")
	return s.pageOfPulls(r, func(pull *api.PullRequest) bool {
		return pull.GetState() == state && (head == "" || pull.Head.GetLabel() == head)
	})
}

// listPullsWithCommit does not know a fork's commits, as on GitHub.
func (s *Server) listPullsWithCommit(r *http.Request) answer {
	sha := r.PathValue("sha")
	return s.pageOfPulls(r, func(pull *api.PullRequest) bool {
		return pull.GetMergeCommitSHA() == sha || (pull.Head.GetSHA() == sha && pull.Head.Repo.GetFullName() == Repository)
	})
}

func (s *Server) pageOfPulls(r *http.Request, matches func(*api.PullRequest) bool) answer {
	var pulls []*api.PullRequest
	for _, number := range slices.Sorted(maps.Keys(s.pulls)) {
		if matches(s.pulls[number]) {
			pulls = append(pulls, s.pulls[number])
		}
	}
	return page(r, "", pulls)
}
