package github

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	api "github.com/google/go-github/v66/github"
)

// MaxSummaryBytes is the longest summary of a check run.
const MaxSummaryBytes = 65535

const (
	annotationsPerRequest = 50
	maxTitleBytes         = 255
	// maxMessageBytes is far below GitHub's limit, to keep a request small.
	maxMessageBytes = 4096
)

// Conclusion is how a check run ended. GitHub's "neutral" and "skipped" are
// left out, because they pass a required check.
type Conclusion string

// The conclusions.
const (
	Success   Conclusion = "success"
	Failure   Conclusion = "failure"
	Cancelled Conclusion = "cancelled"
)

// CheckRun is a finished check of one commit.
type CheckRun struct {
	Name, Commit   string
	Conclusion     Conclusion
	Title, Summary string
	DetailsURL     string
	Started        time.Time
	Annotations    []Annotation
}

// Annotation is a plain-text remark on one line.
type Annotation struct {
	Path string
	// Line is 0 for a remark on the whole file.
	Line           int
	Failure        bool
	Title, Message string
}

// PostCheckRun creates a check run that is already complete, so that not even
// a killed job can leave one in progress. The first request carries the
// conclusion; posted says that it arrived, even if later annotations did not.
func (c *Client) PostCheckRun(ctx context.Context, run CheckRun) (posted bool, err error) {
	id, err := c.createCheckRun(ctx, run)
	if err != nil {
		return false, err
	}
	for sent := annotationsPerRequest; sent < len(run.Annotations); sent += annotationsPerRequest {
		if err := c.annotate(ctx, id, run, sent); err != nil {
			return true, fmt.Errorf("after %d annotations: %w", sent, err)
		}
	}
	return true, nil
}

func (c *Client) createCheckRun(ctx context.Context, run CheckRun) (id int64, err error) {
	options := api.CreateCheckRunOptions{
		Name:        run.Name,
		HeadSHA:     run.Commit,
		ExternalID:  api.String(rand.Text()),
		Status:      api.String("completed"),
		Conclusion:  api.String(string(run.Conclusion)),
		CompletedAt: &api.Timestamp{Time: time.Now().UTC().Truncate(time.Second)},
		Output:      run.output(0),
	}
	if run.DetailsURL != "" {
		options.DetailsURL = &run.DetailsURL
	}
	if !run.Started.IsZero() {
		options.StartedAt = &api.Timestamp{Time: run.Started.UTC().Truncate(time.Second)}
	}
	landed := func() (_ bool, err error) {
		id, err = c.findCheckRun(ctx, run, *options.ExternalID)
		return id != 0, err
	}
	err = c.retry(ctx, landed, func(rest *api.Client) (*api.Response, error) {
		created, response, err := rest.Checks.CreateCheckRun(ctx, c.owner, c.name, options)
		id = created.GetID()
		return response, err
	})
	return id, err
}

func (c *Client) findCheckRun(ctx context.Context, run CheckRun, externalID string) (int64, error) {
	runs, err := list(ctx, c, func(rest *api.Client, page api.ListOptions) ([]*api.CheckRun, *api.Response, error) {
		options := &api.ListCheckRunsOptions{CheckName: &run.Name, Filter: api.String("all"), ListOptions: page}
		found, response, err := rest.Checks.ListCheckRunsForRef(ctx, c.owner, c.name, run.Commit, options)
		if err != nil {
			return nil, response, err
		}
		return found.CheckRuns, response, nil
	})
	for _, found := range runs {
		if found.GetExternalID() == externalID {
			return found.GetID(), nil
		}
	}
	return 0, err
}

// annotate sends the next batch. An update appends, so it must not be repeated.
func (c *Client) annotate(ctx context.Context, id int64, run CheckRun, sent int) error {
	landed := func() (bool, error) {
		now, err := get(ctx, c, func(rest *api.Client) (*api.CheckRun, *api.Response, error) {
			return rest.Checks.GetCheckRun(ctx, c.owner, c.name, id)
		})
		return now.GetOutput().GetAnnotationsCount() > sent, err
	}
	return c.retry(ctx, landed, func(rest *api.Client) (*api.Response, error) {
		options := api.UpdateCheckRunOptions{Name: run.Name, Output: run.output(sent)}
		_, response, err := rest.Checks.UpdateCheckRun(ctx, c.owner, c.name, id, options)
		return response, err
	})
}

func (r CheckRun) output(sent int) *api.CheckRunOutput {
	batch := r.Annotations[sent:min(sent+annotationsPerRequest, len(r.Annotations))]
	return &api.CheckRunOutput{
		Title:       clip(r.Title, maxTitleBytes),
		Summary:     clip(r.Summary, MaxSummaryBytes),
		Annotations: convert(batch, Annotation.request),
	}
}

func (a Annotation) request() *api.CheckRunAnnotation {
	level, line := "warning", max(a.Line, 1)
	if a.Failure {
		level = "failure"
	}
	return &api.CheckRunAnnotation{
		Path:            &a.Path,
		StartLine:       &line,
		EndLine:         &line,
		AnnotationLevel: &level,
		Title:           clip(a.Title, maxTitleBytes),
		Message:         clip(a.Message, maxMessageBytes),
	}
}

// clip cuts text to a number of bytes, between characters.
func clip(text string, limit int) *string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
	}
	return &text
}
