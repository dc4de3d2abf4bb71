package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

const reportFile = "review.json"

// Status is what the evidence makes of a claim.
type Status string

// The statuses. Only Verified blocks.
const (
	Verified Status = "VERIFIED"
	Assumed  Status = "ASSUMED"
	Unknown  Status = "UNKNOWN"
	Refuted  Status = "REFUTED"
)

// Report is a review, and the form of review.json.
type Report struct {
	Schema   int           `json:"schema"`
	Verdict  gate.Verdict  `json:"verdict"`
	RunState gate.RunState `json:"run_state"`
	// Revision and Tree are what the verdict is about. After a repair they are on Branch.
	Revision string `json:"revision"`
	Tree     string `json:"tree"`
	Branch   string `json:"branch,omitempty"`
	// Stale says that the code has changed since the review.
	Stale    bool     `json:"stale"`
	Rounds   int      `json:"rounds"`
	Charters []string `json:"charters"`
	// Map is what the last round's critics say that they examined.
	Map     []string `json:"map,omitempty"`
	Claims  []Claim  `json:"claims"`
	Repairs []Repair `json:"repairs,omitempty"`
	// Unjudged gives the cause and the cure for each part that was not done.
	Unjudged []string `json:"unjudged,omitempty"`
}

// Claim is an allegation that has been weighed.
type Claim struct {
	ID      string `json:"id"`
	Charter string `json:"charter"`
	Allegation
	Evidence
	// Revision is where the claim was last weighed. On any other it is Stale.
	Revision string `json:"revision"`
	Stale    bool   `json:"stale"`
	// Repaired says that a verified claim's reproduction now passes.
	Repaired bool `json:"repaired"`
	Blocking bool `json:"blocking"`
}

// Evidence is what Gauntlet itself saw.
type Evidence struct {
	Status   Status `json:"status"`
	Reason   string `json:"reason"`
	ExitCode *int   `json:"exit_code,omitempty"`
	Output   string `json:"output,omitempty"`
}

// Repair is one attempt of the builder's.
type Repair struct {
	Round    int    `json:"round"`
	Commit   string `json:"commit"`
	Kept     bool   `json:"kept"`
	Rejected string `json:"rejected,omitempty"`
}

func (c Claim) isOpen() bool { return c.Status == Verified && !c.Repaired }

func (r Report) open() []Claim {
	return slices.DeleteFunc(slices.Clone(r.Claims), func(c Claim) bool { return !c.isOpen() })
}

func (r *Report) conclude() {
	for i := range r.Claims {
		claim := &r.Claims[i]
		claim.Stale = r.Stale || claim.Revision != r.Revision
		claim.Blocking = claim.isOpen() && !claim.Stale
	}
	order := []Status{Verified, Assumed, Unknown, Refuted}
	slices.SortStableFunc(r.Claims, func(a, b Claim) int { return cmp.Compare(slices.Index(order, a.Status), slices.Index(order, b.Status)) })
	switch {
	case slices.ContainsFunc(r.Claims, func(c Claim) bool { return c.Blocking }):
		r.Verdict = gate.VerdictFail
	case len(r.Unjudged) > 0:
		r.Verdict = gate.VerdictNotJudged
	default:
		r.Verdict = gate.VerdictPass
	}
}

func (r Report) save(folder *output.Folder) error {
	encoded, err := render.JSON(r)
	if err != nil {
		return err
	}
	return folder.Write(reportFile, encoded)
}

// Last is the stored review, as it bears on the code that a request names.
func Last(ctx context.Context, request round.Request, folder *output.Folder) (Report, error) {
	var report Report
	encoded, err := folder.Read(reportFile)
	if errors.Is(err, fs.ErrNotExist) {
		return report, errors.New("there is no review yet; run `gauntlet review --critic CMD`")
	}
	if err == nil {
		err = json.Unmarshal(encoded, &report)
	}
	if err == nil && report.Schema != gate.ReportSchema {
		err = fmt.Errorf("its schema is %d, and this gauntlet reads %d", report.Schema, gate.ReportSchema)
	}
	if err != nil {
		return report, fmt.Errorf("cannot read %s; review again: %w", reportFile, err)
	}
	repo, err := git.Open(ctx, request.Dir)
	if err != nil {
		return report, err
	}
	now, err := repo.Compare(ctx, cmp.Or(request.Head, "HEAD"), request.Head, folder.Path)
	if err != nil {
		return report, err
	}
	defer now.Close()
	if report.Stale = now.After.ID() != report.Tree; report.Stale {
		report.RunState = gate.StateActive
		report.Unjudged = append(report.Unjudged, "the code is not what was reviewed, so the evidence is stale; review again")
	}
	report.conclude()
	return report, nil
}
