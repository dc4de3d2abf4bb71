package action

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	api "github.com/google/go-github/v66/github"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
)

// The events that the action acts on.
const (
	onPullRequest       = "pull_request"
	onPullRequestReview = "pull_request_review"
	onPullRequestTarget = "pull_request_target"
	onMergeGroup        = "merge_group"
	onPush              = "push"
	onDispatch          = "workflow_dispatch"
	onIssueComment      = "issue_comment"
	onWorkflowRun       = "workflow_run"
)

// pullEvents carry a pull request, and their jobs count as its checks.
var pullEvents = []string{onPullRequest, onPullRequestReview, onPullRequestTarget}

// maxInputBytes bounds an event and a relayed report. GitHub sends no event
// above 25 MB.
const maxInputBytes = 32 << 20

// event is what the action uses of a webhook payload. Each kind of event fills
// only its own fields.
type event struct {
	name string
	// head is the commit that a check run belongs on.
	head          string
	defaultBranch string

	pull github.Pull
	// before is where a push or a merge group starts, or "" for a new ref.
	before string
	// ref is the ref that was pushed, dispatched or queued.
	ref     string
	deleted bool
	// pullInput is a dispatch's own input `pr`.
	pullInput string

	comment commentEvent
	run     github.Run
}

type commentEvent struct {
	github.Comment
	// pull is 0 for a comment on an issue.
	pull    int
	created bool
	// former is the body before an edit.
	former string
}

type payload struct {
	Action      string           `json:"action"`
	Number      int              `json:"number"`
	PullRequest *api.PullRequest `json:"pull_request"`
	MergeGroup  *api.MergeGroup  `json:"merge_group"`
	WorkflowRun *api.WorkflowRun `json:"workflow_run"`

	Ref     string `json:"ref"`
	Before  string `json:"before"`
	After   string `json:"after"`
	Deleted bool   `json:"deleted"`
	Inputs  struct {
		// PR is a string or a number, by the type that the workflow declares.
		PR json.RawMessage `json:"pr"`
	} `json:"inputs"`

	Issue   api.Issue         `json:"issue"`
	Comment *api.IssueComment `json:"comment"`
	Changes api.EditChange    `json:"changes"`

	Repository struct {
		DefaultBranch string `json:"default_branch"`
	} `json:"repository"`
}

func readEvent(env environment) (event, error) {
	data, err := readBounded(env.eventPath)
	if err != nil {
		return event{}, fmt.Errorf("cannot read the event at GITHUB_EVENT_PATH: %w", err)
	}
	return parseEvent(env, data)
}

func parseEvent(env environment, data []byte) (event, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return event{}, fmt.Errorf("the event at GITHUB_EVENT_PATH is not a %s payload: %w", env.eventName, err)
	}
	e := event{name: env.eventName, head: env.sha, ref: cmp.Or(env.ref, p.Ref), defaultBranch: p.Repository.DefaultBranch}
	var complete bool
	switch {
	case slices.Contains(pullEvents, e.name):
		e.pull = github.PullOf(p.PullRequest)
		e.pull.Number, e.pull.Base.Repository = cmp.Or(e.pull.Number, p.Number), cmp.Or(e.pull.Base.Repository, env.repository)
		e.head = e.pull.Head.SHA
		complete = e.pull.Number > 0 && isCommitID(e.head) && isCommitID(e.pull.Base.SHA)
	case e.name == onMergeGroup:
		e.head, e.before, e.ref = p.MergeGroup.GetHeadSHA(), p.MergeGroup.GetBaseSHA(), p.MergeGroup.GetHeadRef()
		complete = isCommitID(e.head) && isCommitID(e.before)
	case e.name == onPush:
		// For an annotated tag, `after` is the tag and GITHUB_SHA its commit.
		if e.head == "" {
			e.head = p.After
		}
		if isCommitID(p.Before) {
			e.before = p.Before
		}
		e.deleted = p.Deleted
		complete = e.deleted || isCommitID(e.head)
	case e.name == onDispatch:
		e.pullInput = strings.Trim(strings.TrimPrefix(string(p.Inputs.PR), "null"), `" `)
		complete = isCommitID(e.head)
	case e.name == onIssueComment:
		e.comment = commentEvent{Comment: github.CommentOf(p.Comment), created: p.Action == "created", former: p.Changes.Body.GetFrom()}
		if p.Issue.IsPullRequest() {
			e.comment.pull = p.Issue.GetNumber()
		}
		complete = p.Comment != nil
	case e.name == onWorkflowRun:
		e.run = github.RunOf(p.WorkflowRun)
		complete = isCommitID(e.run.Head.SHA)
	default:
		return event{}, fmt.Errorf("gauntlet does not act on the event %.40q; use pull_request, merge_group, push, workflow_dispatch, issue_comment or workflow_run", e.name)
	}
	if !complete {
		return event{}, fmt.Errorf("the event at GITHUB_EVENT_PATH lacks the commits or the subject that a %s payload names", e.name)
	}
	return e, nil
}

// isCommitID also keeps an event's text from reaching git as an option. An id
// of zeros stands for no commit.
func isCommitID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == "" && strings.Trim(text, "0") != ""
}

func readBounded(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxInputBytes+1))
	if len(data) > maxInputBytes {
		err = fmt.Errorf("%s is larger than %d MiB", name, maxInputBytes>>20)
	}
	return data, errors.Join(err, file.Close())
}
