// Package review has critics attack a change, and believes a claim only when
// its reproduction fails under Gauntlet's own hand.
package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/workshop"
	"github.com/gauntlet-gate/gauntlet/gate"
)

const maxRounds = 5

// Options say what to review, and how.
type Options struct {
	Request round.Request
	// Charters are the critics' concerns; none means the usual three.
	Charters []string
	// Fix has the builder repair what is verified, on Branch; "" picks a name.
	Fix    bool
	Branch string
	// Rounds is the budget of attacks; 0 means the contract's.
	Rounds int
}

type review struct {
	Options
	shop   *workshop.Shop
	folder *output.Folder
	lab    *lab
	report Report
	// proven is the run of the proofs that the next repair must not fall behind.
	proven *gate.Report
}

// Run reviews a change and stores the report. An error means that the review
// could not begin, or could not store its work.
func Run(ctx context.Context, options Options, folder *output.Folder) (Report, error) {
	r, err := open(ctx, options, folder)
	if err != nil {
		return Report{}, err
	}
	defer r.lab.bench.Remove()
	if err := folder.Remove(reportFile); err != nil {
		return Report{}, err
	}
	r.report.RunState = r.play(ctx)
	if ctx.Err() != nil {
		r.report.RunState, r.report.Unjudged = gate.StateCancelled, []string{"the review was cancelled"}
	}
	r.report.conclude()
	return r.report, r.report.save(folder)
}

func open(ctx context.Context, options Options, folder *output.Folder) (_ *review, err error) {
	if options.Rounds < 0 || options.Rounds > maxRounds {
		return nil, fmt.Errorf("--rounds is %d; give 1 to %d", options.Rounds, maxRounds)
	}
	if options.Charters, err = chooseCharters(options.Charters); err != nil {
		return nil, err
	}
	options.Request.OutDir = folder.Path
	shop, err := workshop.Open(ctx, options.Request)
	if err != nil {
		return nil, err
	}
	options.Rounds = cmp.Or(options.Rounds, shop.Bar.MaxRounds)
	switch {
	case shop.Critic().Command == "":
		return nil, errors.New("no critic is set; give --critic claude, codex, gemini or a command, or set agents.critic in the contract on the base branch")
	case options.Fix && shop.Builder().Command == "":
		return nil, workshop.ErrNoBuilder
	case options.Fix:
		if options.Branch, err = shop.NewBranch(ctx, options.Branch, "review"); err != nil {
			return nil, err
		}
	}
	return &review{
		Options: options, shop: shop, folder: folder, lab: &lab{shop: shop, bench: shop.NewBench()},
		report: Report{Schema: gate.ReportSchema, Revision: shop.Start.Commit, Tree: shop.Start.Tree, Charters: options.Charters, Claims: []Claim{}},
	}, nil
}

// play attacks, repairs and attacks again. Only an attack that verifies nothing
// completes the review, so a round that changed code is never the clean one.
func (r *review) play(ctx context.Context) gate.RunState {
	for {
		r.report.Rounds++
		r.shop.Say("Round %d: attacking %.7s", r.report.Rounds, r.report.Revision)
		if err := r.attack(ctx); err != nil {
			r.report.Unjudged = append(r.report.Unjudged, err.Error())
		}
		switch {
		case len(r.report.Unjudged) > 0:
			return gate.StateBlocked
		case len(r.report.open()) == 0:
			return gate.StateComplete
		case !r.Fix:
			return gate.StateActive
		}
		if err := r.repair(ctx); err != nil {
			r.report.Unjudged = append(r.report.Unjudged, err.Error())
			return gate.StateBlocked
		}
		if r.report.Rounds >= r.Rounds {
			if len(r.report.open()) == 0 {
				r.report.Unjudged = []string{"the budget ended before the last repair was attacked; review it with --head " + r.Branch}
			}
			return gate.StateBudgetExhausted
		}
	}
}

func (r *review) logStem(name string) string {
	return filepath.Join(r.folder.Path, "review", fmt.Sprintf("round-%d-%s", r.report.Rounds, name))
}
