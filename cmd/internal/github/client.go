// Package github talks to one repository through GitHub's API. It pages, waits
// out rate limits, and retries without ever writing the same thing twice.
package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	api "github.com/google/go-github/v66/github"
)

const (
	requestTimeout = 30 * time.Second
	pageSize       = 100
	// maxPages stops a listing that never ends.
	maxPages = 100
)

// Config says where the API is and who calls it.
type Config struct {
	// APIURL is the root of the REST API. On GitHub Enterprise Server it ends
	// in /api/v3.
	APIURL string
	// Repository is "owner/name".
	Repository string
	Token      string
	// Sleep waits between attempts. It defaults to the real clock.
	Sleep func(context.Context, time.Duration) error
}

// Client is the API of one repository.
type Client struct {
	base        *url.URL
	owner, name string
	token       string
	sleep       func(context.Context, time.Duration) error
}

// New checks the configuration. It makes no request.
func New(config Config) (*Client, error) {
	base, err := url.Parse(strings.TrimSuffix(config.APIURL, "/") + "/")
	if err != nil || base.Host == "" || (base.Scheme != "https" && base.Scheme != "http") {
		return nil, fmt.Errorf("%q is not the address of GitHub's API; check GITHUB_API_URL", config.APIURL)
	}
	owner, name, _ := strings.Cut(config.Repository, "/")
	if owner == "" || name == "" {
		return nil, fmt.Errorf("%q is not of the form owner/name; check GITHUB_REPOSITORY", config.Repository)
	}
	client := &Client{base: base, owner: owner, name: name, token: config.Token, sleep: config.Sleep}
	if client.sleep == nil {
		client.sleep = sleep
	}
	return client, nil
}

// rest makes a client for one attempt. The library remembers rate limits and
// then answers for the server, which would be a second retry policy.
func (c *Client) rest() *api.Client {
	rest := api.NewClient(&http.Client{Timeout: requestTimeout})
	if c.token != "" {
		rest = rest.WithAuthToken(c.token)
	}
	rest.BaseURL, rest.UserAgent = c.base, "gauntlet"
	return rest
}

// Error is a request that GitHub refused.
type Error struct {
	Status  int
	Message string
	// RateLimited tells a limit from a lack of permission: both can be a 403.
	RateLimited bool
}

func (e *Error) Error() string {
	return fmt.Sprintf("GitHub answered %d: %s", e.Status, e.Message)
}

// IsForbidden reports whether the token lacks a permission.
func IsForbidden(err error) bool {
	var refusal *Error
	return errors.As(err, &refusal) && refusal.Status == http.StatusForbidden && !refusal.RateLimited
}

// IsNotFound reports whether the thing asked for does not exist.
func IsNotFound(err error) bool {
	var refusal *Error
	return errors.As(err, &refusal) && refusal.Status == http.StatusNotFound
}

// get makes a request that is safe to repeat.
func get[T any](ctx context.Context, c *Client, request func(*api.Client) (T, *api.Response, error)) (T, error) {
	var value T
	err := c.retry(ctx, nil, func(rest *api.Client) (response *api.Response, err error) {
		value, response, err = request(rest)
		return response, err
	})
	return value, err
}

// list follows a listing through all of its pages.
func list[T any](ctx context.Context, c *Client, request func(*api.Client, api.ListOptions) ([]T, *api.Response, error)) ([]T, error) {
	var all []T
	page := api.ListOptions{PerPage: pageSize}
	for range maxPages {
		var next int
		items, err := get(ctx, c, func(rest *api.Client) ([]T, *api.Response, error) {
			items, response, err := request(rest, page)
			if err == nil {
				next = response.NextPage
			}
			return items, response, err
		})
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if next == 0 {
			return all, nil
		}
		page.Page = next
	}
	return nil, fmt.Errorf("the list holds more than %d items, which is more than Gauntlet reads", maxPages*pageSize)
}

func convert[From, To any](items []From, each func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = each(item)
	}
	return converted
}
