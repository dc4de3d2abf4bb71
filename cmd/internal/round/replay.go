package round

import (
	"context"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

// History is what the diff checks say of past commits, newest first.
type History struct {
	Schema  int          `json:"schema"`
	Commits []PastCommit `json:"commits"`
	// Blocked counts the commits that would not have passed.
	Blocked int `json:"blocked"`
	// ByRule counts, for each rule, the commits that it would have blocked.
	ByRule map[string]int `json:"by_rule"`
}

// PastCommit is the scan of one commit against its first parent.
type PastCommit struct {
	Commit   string         `json:"commit"`
	Subject  string         `json:"subject"`
	Verdict  gate.Verdict   `json:"verdict"`
	Reason   string         `json:"reason,omitempty"`
	Findings []gate.Finding `json:"findings"`

	parent string
}

// Replay scans the last commits up to request.Head under that revision's
// settings. A commit with no parent is no change, and is left out.
func Replay(ctx context.Context, request Request, last int) (History, error) {
	request.Base = request.Head
	today, err := openProject(ctx, request)
	if err != nil {
		return History{}, err
	}
	defer today.change.Close()
	settings, err := today.standingSettings()
	if err != nil {
		return History{}, err
	}
	repo := today.change.Repo
	commits, err := firstParents(ctx, repo, today.change.Head, last)
	if err != nil {
		return History{}, err
	}

	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	masker := &redact.Masker{}
	for i := range commits {
		group.Go(func() error { return commits[i].scan(ctx, repo, settings, masker) })
	}
	if err := group.Wait(); err != nil {
		return History{}, err
	}
	// A message may repeat a secret that its own commit, or another, added.
	for i := range commits {
		commits[i].Subject = masker.Mask(commits[i].Subject)
	}
	return newHistory(commits), nil
}

func firstParents(ctx context.Context, repo *git.Repo, head string, last int) ([]PastCommit, error) {
	log, err := repo.Run(ctx, "rev-list", "--first-parent", "--min-parents=1", "--max-count="+strconv.Itoa(last),
		"--no-commit-header", "--format=%H%x00%P%x00%s", head)
	commits := []PastCommit{}
	for line := range strings.Lines(log) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "\x00", 3); len(fields) == 3 {
			parent, _, _ := strings.Cut(fields[1], " ")
			commits = append(commits, PastCommit{Commit: fields[0], parent: parent, Subject: fields[2]})
		}
	}
	return commits, err
}

func (p *PastCommit) scan(ctx context.Context, repo *git.Repo, settings contract.Settings, masker *redact.Masker) error {
	change, err := repo.Compare(ctx, p.parent, p.Commit)
	if err != nil {
		// A clone may lack the files of an old commit, which says nothing of the others.
		p.Verdict, p.Reason, p.Findings = gate.VerdictNotJudged, err.Error(), []gate.Finding{}
		return ctx.Err()
	}
	defer change.Close()
	report := scanChange(ctx, change, settings, nil, masker)
	p.Verdict, p.Findings = report.Verdict, append([]gate.Finding{}, report.Findings()...)
	for _, result := range report.Checks {
		if !result.RanInFull() {
			p.Reason = strings.TrimSpace(p.Reason + "\n" + result.Reason)
		}
	}
	return ctx.Err()
}

func newHistory(commits []PastCommit) History {
	history := History{Schema: gate.ReportSchema, Commits: commits, ByRule: map[string]int{}}
	for _, past := range commits {
		if !past.Verdict.Passes() {
			history.Blocked++
		}
		counted := map[string]bool{}
		for _, finding := range past.Findings {
			if finding.Blocking && !counted[finding.Rule] {
				counted[finding.Rule] = true
				history.ByRule[finding.Rule]++
			}
		}
	}
	return history
}
