package round

import (
	"context"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/checks/trials"
)

// ListTrials lists the trials that a change is held to.
func ListTrials(ctx context.Context, request Request) ([]trials.Trial, error) {
	target, err := openProject(ctx, request)
	if err != nil {
		return nil, err
	}
	defer target.change.Close()
	return checks.Trials(ctx, checks.Input{
		Change: target.change, Dir: target.dir, Contract: target.contract, Waivers: request.Waivers, Trials: request.Trials,
	})
}
