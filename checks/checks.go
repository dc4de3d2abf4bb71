// Package checks holds the one list of checks and rules, and runs the checks of
// a round in stages.
package checks

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/critic"
	"github.com/gauntlet-gate/gauntlet/checks/crossrun"
	"github.com/gauntlet-gate/gauntlet/checks/freeze"
	"github.com/gauntlet-gate/gauntlet/checks/headers"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar"
	"github.com/gauntlet-gate/gauntlet/checks/proof"
	"github.com/gauntlet-gate/gauntlet/checks/secrets"
	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/checks/viewports"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// all lists the checks in the order of a report.
var all = []struct {
	id    gate.CheckID
	rules func() []gate.Rule
}{
	{gate.CheckContract, freeze.Rules},
	{gate.CheckLoweredBar, loweredbar.Rules},
	{gate.CheckSecrets, secrets.Rules},
	{gate.CheckProof, proof.Rules},
	{gate.CheckHeaders, headers.Rules},
	{gate.CheckViewports, viewports.Rules},
	{gate.CheckCrossRun, crossrun.Rules},
	{gate.CheckTrials, trials.Rules},
	{gate.CheckCritic, critic.Rules},
}

// IDs lists the checks in the order of a report.
func IDs() []gate.CheckID {
	var ids []gate.CheckID
	for _, check := range all {
		ids = append(ids, check.id)
	}
	return ids
}

// Rules lists every rule, by check.
func Rules() []gate.Rule {
	var rules []gate.Rule
	for _, check := range all {
		rules = slices.Concat(rules, check.rules())
	}
	return rules
}
