package github

import (
	"context"
	"strings"

	api "github.com/google/go-github/v66/github"
)

// Pull is a pull request.
type Pull struct {
	Number     int
	Title      string
	Author     User
	Open       bool
	Head, Base Branch
	// MergedAs is the commit that landed on the base, or "" before the merge.
	MergedAs string
}

// Branch is one side of a pull request.
type Branch struct {
	// Repository is "owner/name", or "" for a fork that was deleted.
	Repository string
	Name, SHA  string
}

// FromFork reports whether the code comes from another repository.
func (p Pull) FromFork() bool {
	return p.Head.Repository == "" || !strings.EqualFold(p.Head.Repository, p.Base.Repository)
}

// PullOf converts the pull request in an API answer or an event.
func PullOf(pull *api.PullRequest) Pull {
	converted := Pull{
		Number: pull.GetNumber(),
		Title:  pull.GetTitle(),
		Author: UserOf(pull.GetUser()),
		Open:   pull.GetState() != "closed",
		Head:   branchOf(pull.GetHead()),
		Base:   branchOf(pull.GetBase()),
	}
	// Until the merge, the same field names the test merge commit.
	if pull.GetMerged() || !pull.GetMergedAt().IsZero() {
		converted.MergedAs = pull.GetMergeCommitSHA()
	}
	return converted
}

func branchOf(branch *api.PullRequestBranch) Branch {
	return Branch{Repository: branch.GetRepo().GetFullName(), Name: branch.GetRef(), SHA: branch.GetSHA()}
}

// Pull returns a pull request as it is now.
func (c *Client) Pull(ctx context.Context, number int) (Pull, error) {
	pull, err := get(ctx, c, func(rest *api.Client) (*api.PullRequest, *api.Response, error) {
		return rest.PullRequests.Get(ctx, c.owner, c.name, number)
	})
	return PullOf(pull), err
}

// OpenPulls lists the open pull requests from a branch of the repository
// "owner/name", which may be a fork.
func (c *Client) OpenPulls(ctx context.Context, repository, branch string) ([]Pull, error) {
	owner, _, _ := strings.Cut(repository, "/")
	pulls, err := list(ctx, c, func(rest *api.Client, page api.ListOptions) ([]*api.PullRequest, *api.Response, error) {
		options := &api.PullRequestListOptions{State: "open", Head: owner + ":" + branch, ListOptions: page}
		return rest.PullRequests.List(ctx, c.owner, c.name, options)
	})
	var matching []Pull
	for _, pull := range convert(pulls, PullOf) {
		// GitHub ignores a filter that it cannot resolve, and an owner can have several forks.
		namesNone := pull.Head.Repository == "" && pull.Base.Repository == ""
		if pull.Head.Name == branch && (namesNone || strings.EqualFold(pull.Head.Repository, repository)) {
			matching = append(matching, pull)
		}
	}
	return matching, err
}

// PullsWith lists the pull requests that hold a commit.
func (c *Client) PullsWith(ctx context.Context, commit string) ([]Pull, error) {
	pulls, err := list(ctx, c, func(rest *api.Client, page api.ListOptions) ([]*api.PullRequest, *api.Response, error) {
		return rest.PullRequests.ListPullRequestsWithCommit(ctx, c.owner, c.name, commit, &page)
	})
	return convert(pulls, PullOf), err
}
