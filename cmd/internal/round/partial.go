package round

import (
	"context"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

// Scan judges the diff alone, under the standing contract's settings if there
// is one. It runs none of the change's code.
func Scan(ctx context.Context, request Request) (gate.Report, error) {
	target, err := openProject(ctx, request)
	if err != nil {
		return gate.Report{}, err
	}
	defer target.change.Close()
	settings, err := target.standingSettings()
	if err != nil {
		return gate.Report{}, err
	}
	return scanChange(ctx, target.change, settings, request.Waivers, &redact.Masker{}), nil
}

func scanChange(ctx context.Context, change *git.Change, settings contract.Settings, waivers []gate.Waiver, masker *redact.Masker) gate.Report {
	report := describe(change)
	report.Partial, report.Checks = true, checks.Scan(ctx, change, settings, masker)
	report, _ = Conclude(Observation{Report: finish(ctx, report, masker), Levels: settings.Rules}, ledger.Ledger{}, waivers)
	return report
}

// Partial is the report of results that belong to no change, such as the
// audit of a URL.
func Partial(ctx context.Context, results ...gate.Result) gate.Report {
	report := finish(ctx, gate.Report{Partial: true, Checks: results}, nil)
	report, _ = Conclude(Observation{Report: report}, ledger.Ledger{}, nil)
	return report
}
