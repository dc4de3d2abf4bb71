// Package checks holds the one list of checks and rules, and runs the checks of
// a round in stages.
package checks

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// all lists the checks in the order of a report.
var all = []struct {
	id    gate.CheckID
	rules func() []gate.Rule
}{
	{gate.CheckLoweredBar, loweredbar.Rules},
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
