package github

import (
	"context"
	"slices"
	"time"

	api "github.com/google/go-github/v66/github"
)

// MaxCommentBytes is the longest body that is sure to be accepted.
const MaxCommentBytes = 65536

// Comment is a comment in a pull request's conversation.
type Comment struct {
	ID               int64
	Author           User
	Body, URL        string
	Created, Updated time.Time
}

// Edited reports whether the body may differ from what its author wrote.
func (c Comment) Edited() bool { return c.Updated.After(c.Created) }

// CommentOf converts the comment in an API answer or an event.
func CommentOf(comment *api.IssueComment) Comment {
	return Comment{
		ID:      comment.GetID(),
		Author:  UserOf(comment.GetUser()),
		Body:    comment.GetBody(),
		URL:     comment.GetHTMLURL(),
		Created: comment.GetCreatedAt().Time,
		Updated: comment.GetUpdatedAt().Time,
	}
}

// Comments lists a pull request's comments, oldest first. Unless since is zero,
// it lists only those written or edited at that time or later.
func (c *Client) Comments(ctx context.Context, pull int, since time.Time) ([]Comment, error) {
	comments, err := list(ctx, c, func(rest *api.Client, page api.ListOptions) ([]*api.IssueComment, *api.Response, error) {
		options := &api.IssueListCommentsOptions{ListOptions: page}
		if !since.IsZero() {
			options.Since = &since
		}
		return rest.Issues.ListComments(ctx, c.owner, c.name, pull, options)
	})
	return convert(comments, CommentOf), err
}

// CreateComment adds a comment, unless a failed attempt turns out to have added
// it. The body must therefore differ from that of every earlier comment.
func (c *Client) CreateComment(ctx context.Context, pull int, body string) error {
	landed := func() (bool, error) {
		comments, err := c.Comments(ctx, pull, time.Time{})
		return slices.ContainsFunc(comments, func(comment Comment) bool { return comment.Body == body }), err
	}
	return c.retry(ctx, landed, func(rest *api.Client) (*api.Response, error) {
		_, response, err := rest.Issues.CreateComment(ctx, c.owner, c.name, pull, &api.IssueComment{Body: &body})
		return response, err
	})
}

// UpdateComment replaces a comment's body.
func (c *Client) UpdateComment(ctx context.Context, id int64, body string) error {
	return c.retry(ctx, nil, func(rest *api.Client) (*api.Response, error) {
		_, response, err := rest.Issues.EditComment(ctx, c.owner, c.name, id, &api.IssueComment{Body: &body})
		return response, err
	})
}
