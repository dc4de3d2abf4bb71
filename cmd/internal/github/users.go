package github

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	api "github.com/google/go-github/v66/github"
)

// actionsLogin is the account behind a job's own token.
const actionsLogin = "github-actions[bot]"

// User is an account.
type User struct {
	Login string
	Bot   bool
}

// Is reports whether the account has this login.
func (u User) Is(login string) bool {
	return login != "" && strings.EqualFold(u.Login, login)
}

// UserOf converts the account in an API answer or an event.
func UserOf(user *api.User) User {
	return User{Login: user.GetLogin(), Bot: user.GetType() == "Bot" || strings.HasSuffix(user.GetLogin(), "[bot]")}
}

// Self returns the login under which the token writes.
func (c *Client) Self(ctx context.Context) (string, error) {
	// Only GraphQL names the account behind an App's token. It lies beside the
	// REST root on Enterprise Server, and under it elsewhere.
	endpoint := "graphql"
	if strings.HasSuffix(c.base.Path, "/api/v3/") {
		endpoint = "../graphql"
	}
	var answer struct {
		Data struct{ Viewer struct{ Login string } }
	}
	err := c.retry(ctx, nil, func(rest *api.Client) (*api.Response, error) {
		request, err := rest.NewRequest(http.MethodPost, endpoint, map[string]string{"query": "{viewer{login}}"})
		if err != nil {
			return nil, err
		}
		return rest.Do(ctx, request, &answer)
	})
	if login := answer.Data.Viewer.Login; login != "" {
		return login, nil
	}
	if err != nil && !isUnserved(err) {
		return "", err
	}

	user, err := get(ctx, c, func(rest *api.Client) (*api.User, *api.Response, error) { return rest.Users.Get(ctx, "") })
	if err != nil && !isUnserved(err) {
		return "", err
	}
	return cmp.Or(user.GetLogin(), actionsLogin), nil
}

// isUnserved tells an endpoint that this server or token lacks from an outage,
// in which a guess could take another account's comment for our own.
func isUnserved(err error) bool {
	var refusal *Error
	return errors.As(err, &refusal) && !refusal.RateLimited && !isOutage(refusal.Status)
}

// CanWrite reports whether an account may push to the repository.
func (c *Client) CanWrite(ctx context.Context, login string) (bool, error) {
	level, err := get(ctx, c, func(rest *api.Client) (*api.RepositoryPermissionLevel, *api.Response, error) {
		return rest.Repositories.GetPermissionLevel(ctx, c.owner, c.name, login)
	})
	if IsNotFound(err) {
		return false, nil
	}
	// The maintain role appears as "write" here, and triage as "read".
	return level.GetPermission() == "admin" || level.GetPermission() == "write", err
}
