package action

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// A ledger comment is a marker line, the ledger for people, and a line of data:
//
//	<!-- gauntlet-ledger check=Gauntlet&head=4f1c…&started=2026-01-02T15%3A04%3A05Z -->
//	…
//	<!-- gauntlet-state H4sI… -->
//
// Both lines are read only at their ends of the comment, where no text from the
// change can be.
const (
	ledgerMarker = "<!-- gauntlet-ledger "
	stateMarker  = "<!-- gauntlet-state "
	markerEnd    = " -->"
)

// stamp says which check a ledger comment belongs to, and which run wrote it.
type stamp struct {
	check, head string
	started     time.Time
	// relayed marks a ledger that repeats what an untrusted job reported.
	relayed bool
}

func (s stamp) line() string {
	fields := url.Values{"check": {s.check}, "head": {s.head}, "started": {s.started.UTC().Format(time.RFC3339Nano)}}
	if s.relayed {
		fields.Set("relayed", "true")
	}
	return ledgerMarker + fields.Encode() + markerEnd + "\n"
}

// parseStamp returns the zero stamp for a comment that is no ledger.
func parseStamp(body string) stamp {
	rest, isLedger := strings.CutPrefix(body, ledgerMarker)
	query, _, closed := strings.Cut(rest, markerEnd)
	fields, err := url.ParseQuery(query)
	if !isLedger || !closed || err != nil {
		return stamp{}
	}
	started, _ := time.Parse(time.RFC3339Nano, fields.Get("started")) // Any run is newer than the zero time.
	return stamp{check: fields.Get("check"), head: fields.Get("head"), started: started, relayed: fields.Has("relayed")}
}

func parseState(body string) (ledger.Ledger, error) {
	body = strings.TrimSpace(body)
	packed, found := strings.CutPrefix(body[strings.LastIndex(body, "\n")+1:], stateMarker)
	if !found {
		return ledger.Ledger{}, errors.New("its data is missing")
	}
	return ledger.Unpack(strings.TrimSuffix(packed, markerEnd))
}

// ledgerBody fits a ledger into a comment. The data may take a third of it, and
// the text gets the rest.
func ledgerBody(mark stamp, preface string, report gate.Report, history ledger.Ledger) (string, error) {
	fits := func(shorter ledger.Ledger) bool {
		packed, err := shorter.Pack()
		return err != nil || len(packed) <= github.MaxCommentBytes/3
	}
	stored := history
	// A job contract too long to carry freezes at its first commit, as without a ledger.
	if !fits(ledger.Ledger{Frozen: history.Frozen}) {
		stored.Frozen = nil
	}
	packed, err := stored.Compact(fits).Pack()
	if err != nil {
		return "", err
	}
	top, bottom := mark.line()+preface, "\n"+stateMarker+packed+markerEnd
	room := github.MaxCommentBytes - len(top) - len(bottom)
	text := render.Ledger(report, history, room)
	if len(text) > room {
		// Hundreds of rounds: their rows stay in the data, which is far smaller than the table.
		const elsewhere = "\nThe table of rounds no longer fits in a comment. It is in `ITERATION_LEDGER.md`.\n"
		text = render.Summary(report, room-len(elsewhere)) + elsewhere
	}
	return top + text + bottom, nil
}

// postedLedger is the ledger that a pull request holds for this check.
type postedLedger struct {
	// id is the comment to update, or 0 when a new one is needed.
	id      int64
	stamp   stamp
	history ledger.Ledger
	// damage says why the newest ledger comment could not be used.
	damage string
}

// hasNewer reports whether a run that started later has posted a round for head.
func (p postedLedger) hasNewer(started time.Time, head string) bool {
	return p.stamp.started.After(started) && p.stamp.head == head
}

// findLedger believes only comments by the token's own account. Of those it
// takes the newest, so that a damaged one can stay where it is.
func (j *job) findLedger(ctx context.Context, comments []github.Comment) (postedLedger, error) {
	for _, comment := range slices.Backward(comments) {
		mark := parseStamp(comment.Body)
		if mark.check != j.inputs.checkName {
			continue
		}
		if j.self == "" {
			var err error
			if j.self, err = j.client.Self(ctx); err != nil {
				return postedLedger{}, err
			}
		}
		if !comment.Author.Is(j.self) {
			continue
		}
		history, err := parseState(comment.Body)
		if err != nil {
			return postedLedger{damage: fmt.Sprintf("The ledger in %s could not be read (%v). It is left as it is, and a new ledger starts here.", comment.URL, err)}, nil
		}
		return postedLedger{id: comment.ID, stamp: mark, history: history}, nil
	}
	return postedLedger{}, nil
}

func (j *job) postLedger(ctx context.Context, pull int, over postedLedger, body string) error {
	if over.id != 0 {
		// Someone may have deleted the comment meanwhile.
		if err := j.client.UpdateComment(ctx, over.id, body); !github.IsNotFound(err) {
			return err
		}
	}
	return j.client.CreateComment(ctx, pull, body)
}
