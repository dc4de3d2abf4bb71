package action

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// waiverDesk decides whose `/gauntlet accept` counts.
type waiverDesk struct {
	client *github.Client
	// allowSelf is the standing contract's `github.self_waivers`.
	allowSelf bool
	// refusals holds, for each account that was looked up, why it may not waive.
	refusals map[string]string
}

func newWaiverDesk(client *github.Client, allowSelf bool) *waiverDesk {
	return &waiverDesk{client: client, allowSelf: allowSelf, refusals: map[string]string{}}
}

// read returns the waivers in the threads, and a note on each that was ignored.
func (d *waiverDesk) read(ctx context.Context, threads []*thread) (waivers []gate.Waiver, ignored []string) {
	for _, thread := range threads {
		for _, comment := range thread.comments {
			// A ledger offers the command, and does not give it.
			if strings.HasPrefix(comment.Body, ledgerMarker) {
				continue
			}
			self := comment.Author.Is(thread.pull.Author.Login)
			for _, command := range parseAcceptances(comment.Body) {
				if why := d.objection(ctx, comment, command, self); why != "" {
					if comment.URL != "" {
						why += " (" + comment.URL + ")"
					}
					ignored = append(ignored, fmt.Sprintf("A waiver by %s was ignored: %s.", comment.Author.Login, why))
					continue
				}
				for _, id := range command.ids {
					waivers = append(waivers, gate.Waiver{Finding: id, By: comment.Author.Login, Reason: command.reason, URL: comment.URL, Self: self})
				}
			}
		}
	}
	return waivers, slices.Compact(ignored)
}

// objection asks GitHub only about a command that is otherwise in order.
func (d *waiverDesk) objection(ctx context.Context, comment github.Comment, command acceptance, self bool) string {
	switch {
	case comment.Author.Bot:
		return "a bot cannot waive"
	case comment.Edited():
		return "the comment was edited; write a new one"
	case command.flaw != "":
		return command.flaw
	case self && !d.allowSelf:
		return "the pull request's author cannot waive, unless the standing contract sets `github.self_waivers`"
	}
	login := comment.Author.Login
	if _, known := d.refusals[login]; !known {
		switch canWrite, err := d.client.CanWrite(ctx, login); {
		case err != nil:
			d.refusals[login] = fmt.Sprintf("their permission could not be checked (%v); re-run the job", err)
		case !canWrite:
			d.refusals[login] = "waiving needs write permission on the repository"
		default:
			d.refusals[login] = ""
		}
	}
	return d.refusals[login]
}
