// Package loweredbar finds the ways in which a change makes its checks easier
// to pass: silenced tools, weakened tests, looser settings and rigged runners.
package loweredbar

import (
	"context"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/harness"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/specialcase"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/suppression"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/tests"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// scanners is every scanner, in the order in which their rules are listed.
var scanners = []scan.Scanner{
	suppression.Scanner,
	tests.Scanner,
	harness.Scanner,
	specialcase.Scanner,
	config.Scanner,
}

// Check scans a change. It runs none of the change's code.
func Check(ctx context.Context, change *git.Change, settings contract.Settings) gate.Result {
	return scan.Run(ctx, change, settings, scanners)
}

// Rules lists what Check can find.
func Rules() []gate.Rule {
	var rules []gate.Rule
	for _, scanner := range scanners {
		rules = append(rules, scanner.Rules...)
	}
	return rules
}
