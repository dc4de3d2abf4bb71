package critic

import "github.com/gauntlet-gate/gauntlet/gate"

var belowBar = gate.Rule{
	ID: "critic-score", Check: gate.CheckCritic, Severity: gate.P2, Default: gate.Warn, Waivable: true, Configurable: true,
	Summary: "The critic scores the change below 9.0.",
	Reason: "Tests show that a change works where someone thought to look. A reader who has not heard the author's case " +
		"weighs correctness (40%), a minimal diff (25%), edge cases (20%) and architecture (15%).",
	Cure:       "Close the gap that the critic names, and run again.",
	BlindSpots: "A score is a model's opinion and can differ from run to run. Comments in the code can sway it. It never overrules a failed gate.",
}

// Rules lists the rules of this check.
func Rules() []gate.Rule {
	return []gate.Rule{belowBar}
}
