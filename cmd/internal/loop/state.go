package loop

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/workshop"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

const stateVersion = 1

// state is all that a loop needs to go on. It is one file that is replaced in
// one step, and the branch and the reports follow from it, so a kill at any
// moment leaves something to resume from.
type state struct {
	Version int            `json:"version"`
	Start   workshop.Start `json:"start"`
	// Contract is the digest of the frozen contracts.
	Contract   string        `json:"contract"`
	Branch     string        `json:"branch"`
	Checkpoint checkpoint    `json:"checkpoint"`
	History    ledger.Ledger `json:"history"`
	// Last is the latest round, or before any the baseline.
	Last gate.Report `json:"last"`
	// Pending has been built, and is yet to be judged.
	Pending *workshop.Attempt `json:"pending,omitempty"`
	Ended   bool              `json:"ended"`
}

// stateFile keeps apart the loops of each of the user's branches.
func (l *loop) stateFile() string {
	sum := sha256.Sum256([]byte(l.shop.Start.Branch))
	return fmt.Sprintf("loop/state-%x.json", sum[:4])
}

func (l *loop) save() error {
	l.Version = stateVersion
	encoded, err := json.Marshal(l.state)
	if err != nil {
		return err
	}
	return l.folder.Write(l.stateFile(), encoded)
}

func (l *loop) resumeOrBegin(ctx context.Context) error {
	earlier, found, err := l.load()
	if err != nil {
		return err
	}
	if found {
		reason := l.reasonToBeginAgain(ctx, earlier)
		if reason == "" {
			l.shop.Say("Resuming the loop on %s; rounds so far: %d", earlier.Branch, len(earlier.History.Rounds))
			if earlier.Start.Tree != l.shop.Start.Tree {
				l.shop.Say("It does not see the edits that you have made since it began; --restart does")
			}
			l.state = earlier
			l.shop.StartFrom(earlier.Start)
			return l.shop.Advance(ctx, earlier.Branch, earlier.Checkpoint.Report.Head)
		}
		l.shop.Say("The loop on %s was interrupted, but %s, so a new one begins", earlier.Branch, reason)
	}
	if err := l.begin(ctx); err != nil {
		return err
	}
	if err := l.shop.Advance(ctx, l.state.Branch, l.Start.Commit); err != nil {
		return err
	}
	return l.save()
}

// load finds a loop that was interrupted.
func (l *loop) load() (earlier state, found bool, err error) {
	encoded, err := l.folder.Read(l.stateFile())
	if l.Restart || errors.Is(err, fs.ErrNotExist) {
		return state{}, false, nil
	}
	if err == nil {
		earlier, err = decodeState(encoded)
	}
	if err != nil {
		return state{}, false, fmt.Errorf("cannot resume from %s in the output folder; begin again with --restart, which leaves the old branch as it is: %w", l.stateFile(), err)
	}
	return earlier, !earlier.Ended, nil
}

func decodeState(encoded []byte) (decoded state, err error) {
	switch err := json.Unmarshal(encoded, &decoded); {
	case err != nil:
		return state{}, err
	case decoded.Version != stateVersion:
		return state{}, fmt.Errorf("its format is version %d, and this gauntlet reads version %d", decoded.Version, stateVersion)
	case decoded.Branch == "" || decoded.Checkpoint.Report.Head == "" || decoded.Last.RunState == "":
		return state{}, errors.New("it is incomplete")
	}
	return decoded, nil
}

func (l *loop) reasonToBeginAgain(ctx context.Context, earlier state) string {
	_, lost := l.shop.Repo.Resolve(ctx, "refs/heads/"+earlier.Branch)
	switch {
	case lost != nil:
		return "that branch is gone"
	case l.Options.Branch != "" && l.Options.Branch != earlier.Branch:
		return "--branch names another"
	case earlier.Contract != l.shop.Bar.Digest:
		return "the contract has changed"
	case earlier.Start.Head != l.shop.Start.Head:
		return "your branch has moved"
	case l.Request.Base != "" && earlier.Start.Base != l.shop.Start.Base:
		return "--base names another commit"
	default:
		return ""
	}
}
