package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	api "github.com/google/go-github/v66/github"
)

const (
	maxAttempts  = 4
	firstBackoff = 250 * time.Millisecond
	// maxWait bounds the waiting for one request, since a runner is paid for
	// by the minute and a spent hourly limit can take an hour to return.
	maxWait = 5 * time.Minute
)

// retry makes a request until it succeeds, is refused for good, or has used up
// its attempts.
//
// A server error or a broken connection leaves open whether a write took
// effect. For a write that must not happen twice, landed finds out before the
// next attempt, and the request is given up when that cannot be told.
func (c *Client) retry(ctx context.Context, landed func() (bool, error), request func(*api.Client) (*api.Response, error)) error {
	var waited time.Duration
	for attempt := 1; ; attempt++ {
		response, err := request(c.rest())
		if err == nil {
			return nil
		}
		failed := diagnose(response, err, attempt)
		if failed.wait == 0 || attempt == maxAttempts || ctx.Err() != nil {
			return failed.err
		}
		if waited += failed.wait; waited > maxWait {
			return fmt.Errorf("%w (the limit lifts in %s; re-run the job then)", failed.err, failed.wait.Round(time.Second))
		}
		if c.sleep(ctx, failed.wait) != nil {
			return failed.err
		}
		if failed.uncertain && landed != nil {
			switch done, err := landed(); {
			case err != nil:
				return failed.err
			case done:
				return nil
			}
		}
	}
}

type failure struct {
	err error
	// wait is zero when another attempt cannot help.
	wait time.Duration
	// uncertain says that the request may have taken effect.
	uncertain bool
}

func diagnose(response *api.Response, err error, attempt int) failure {
	backoff := firstBackoff << (2 * (attempt - 1))
	if response == nil || response.StatusCode < http.StatusBadRequest {
		return failure{err: fmt.Errorf("no usable answer from GitHub: %w", err), wait: backoff, uncertain: true}
	}
	refusal := &Error{Status: response.StatusCode, Message: cmp.Or(messageOf(err), http.StatusText(response.StatusCode))}
	if isOutage(refusal.Status) {
		return failure{err: refusal, wait: backoff, uncertain: true}
	}
	wait := rateLimitWait(refusal, response.Header, attempt)
	refusal.RateLimited = wait > 0
	return failure{err: refusal, wait: wait}
}

func isOutage(status int) bool {
	return status >= http.StatusInternalServerError && status != http.StatusNotImplemented
}

// rateLimitWait is zero for a refusal that is no rate limit.
func rateLimitWait(refusal *Error, header http.Header, attempt int) time.Duration {
	if refusal.Status != http.StatusForbidden && refusal.Status != http.StatusTooManyRequests {
		return 0
	}
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return max(time.Duration(seconds)*time.Second, firstBackoff)
	}
	if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && header.Get("X-Ratelimit-Remaining") == "0" {
		// The server's own clock, because the runner's may be off.
		now, err := http.ParseTime(header.Get("Date"))
		if err != nil {
			now = time.Now()
		}
		return min(max(time.Unix(reset, 0).Sub(now), 0), 24*time.Hour) + time.Second
	}
	if refusal.Status == http.StatusTooManyRequests || strings.Contains(strings.ToLower(refusal.Message), "rate limit") {
		return time.Minute << (attempt - 1)
	}
	return 0
}

func messageOf(err error) string {
	var (
		plain     *api.ErrorResponse
		primary   *api.RateLimitError
		secondary *api.AbuseRateLimitError
	)
	switch {
	case errors.As(err, &primary):
		return primary.Message
	case errors.As(err, &secondary):
		return secondary.Message
	case errors.As(err, &plain) && len(plain.Errors) > 0:
		return plain.Message + ": " + cmp.Or(plain.Errors[0].Message, plain.Errors[0].Code)
	case plain != nil:
		return plain.Message
	}
	return ""
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
