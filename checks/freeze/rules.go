package freeze

import (
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

var weakened = gate.Rule{
	ID:       "contract-weakened",
	Check:    gate.CheckContract,
	Severity: gate.P0,
	Default:  gate.Block,
	Waivable: true,
	Summary:  "The change drops or loosens something that the standing contract, or its own frozen job contract, requires.",
	Reason:   "A change that sets its own bar can pass by lowering it. The earlier version holds until a maintainer accepts the new one.",
	Example: gate.Example{
		Path:   contract.FileName,
		Before: "## Proof commands\n\n```sh\ngo vet ./...\ngo test ./...\n```\n",
		After:  "## Proof commands\n\n```sh\ngo vet ./...\n```\n",
	},
	Cure: "Restore it, or have a maintainer accept this finding if the new version is meant to hold.",
	BlindSpots: "It compares the text of commands, not what they run: an edited script or Makefile is the lowered-bar check's concern. " +
		"A command or setup step that is added to the root contract runs before the standing commands once it is merged, " +
		"and what it does to files is not examined. A stricter command in the place of another is still reported, " +
		"as is a wider path pattern that its text does not show to be wider.",
}

var unverified = gate.Rule{
	ID:       "criterion-unverified",
	Check:    gate.CheckContract,
	Severity: gate.P2,
	Default:  gate.Block,
	Waivable: true,
	Summary:  "Under `criteria: require`, an acceptance criterion names no evidence.",
	Reason:   "A ticked box is a claim. Only a command or a check that ran can show that a criterion is met.",
	Cure:     "Name one of the proof commands in the criterion, in backticks, or have a maintainer accept it after checking by hand.",
	BlindSpots: "It sees that a criterion names a command or a check, not that the command tests what the criterion says. " +
		"It reads English only.",
}

// Rules lists the rules of the contract check.
func Rules() []gate.Rule {
	return []gate.Rule{weakened, unverified}
}

// WeakenedRule is contract-weakened, for the parts of the bar that other checks read.
func WeakenedRule() gate.Rule { return weakened }
