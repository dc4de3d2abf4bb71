package checks

import (
	"context"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/freeze"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar"
	"github.com/gauntlet-gate/gauntlet/checks/secrets"
	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

// Scan runs the diff checks, which run none of the change's code. The secrets
// that it finds are added to masker.
func Scan(ctx context.Context, change *git.Change, settings contract.Settings, masker *redact.Masker) []gate.Result {
	var lowered gate.Result
	var scanning sync.WaitGroup
	scanning.Go(func() { lowered = loweredbar.Check(ctx, change, settings) })
	leaked, values := secrets.Check(ctx, change, settings)
	masker.AddKeys(values...)
	scanning.Wait()
	if len(lowered.Findings) > 0 {
		masker.AddKeys(secrets.Present(ctx, change, lowered.Findings)...)
	}
	return []gate.Result{trials.Withhold(lowered), trials.Withhold(leaked)}
}

// StandingSettings returns the settings of the contract file at the tip of the
// base branch, or the defaults if there is none.
func StandingSettings(change *git.Change, file string) (contract.Settings, error) {
	return freeze.StandingSettings(change, file)
}
