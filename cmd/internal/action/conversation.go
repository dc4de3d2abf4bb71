package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// thread is a pull request's conversation, as far as it has been read.
type thread struct {
	pull     github.Pull
	comments []github.Comment
	// err is why the last refresh failed.
	err error
}

// refresh reads what was written or edited since the last time, so that a
// second look at a long conversation costs one request.
func (t *thread) refresh(ctx context.Context, client *github.Client) {
	var since time.Time
	for _, comment := range t.comments {
		if comment.Updated.After(since) {
			since = comment.Updated
		}
	}
	var recent []github.Comment
	if recent, t.err = client.Comments(ctx, t.pull.Number, since); t.err != nil {
		return
	}
	all := slices.Concat(recent, t.comments)
	slices.SortStableFunc(all, func(a, b github.Comment) int { return cmp.Compare(a.ID, b.ID) })
	t.comments = slices.CompactFunc(all, func(a, b github.Comment) bool { return a.ID == b.ID })
}

// conversation is every thread that bears on a round.
type conversation struct {
	threads []*thread
	// home is the thread that holds the ledger, or nil.
	home *thread
}

func newConversation(t target) conversation {
	var talk conversation
	for _, pull := range t.held {
		next := &thread{pull: pull}
		talk.threads = append(talk.threads, next)
		if t.pull != nil && t.pull.Number == pull.Number {
			talk.home = next
		}
	}
	return talk
}

// reading is what a conversation said at one moment.
type reading struct {
	waivers []gate.Waiver
	ledger  postedLedger
	// ledgerErr is why it is unknown whether there is a ledger.
	ledgerErr error
	// frozen is what the job contracts of all the pull requests are held to. A
	// merge group needs it too, or it would judge them by another bar.
	frozen []contract.Frozen
	notes  []string
}

// catchUp never fails: without its waivers a round can only be stricter.
func (j *job) catchUp(ctx context.Context, talk conversation, desk *waiverDesk) (now reading) {
	for _, t := range talk.threads {
		if t.refresh(ctx, j.client); t.err != nil {
			now.notes = append(now.notes, fmt.Sprintf("The comments of pull request %d could not be read, so waivers and earlier rounds may be missing: %v.", t.pull.Number, t.err))
		}
	}
	var ignored []string
	now.waivers, ignored = desk.read(ctx, talk.threads)
	now.notes = append(now.notes, ignored...)
	for _, t := range talk.threads {
		posted, err := j.findLedger(ctx, t.comments)
		now.frozen = append(now.frozen, posted.history.Frozen...)
		if t == talk.home {
			now.ledger, now.ledgerErr = posted, cmp.Or(t.err, err)
		}
	}
	if now.ledger.damage != "" {
		now.notes = append(now.notes, now.ledger.damage)
	}
	return now
}
