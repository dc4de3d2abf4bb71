package trials

import "github.com/gauntlet-gate/gauntlet/gate"

// Rules lists the rules of this check.
func Rules() []gate.Rule {
	return []gate.Rule{ruleHighRisk, ruleMediumRisk, ruleLowRisk, ruleLowScore, ruleConditional}
}

var ruleFor = map[gate.Risk]gate.Rule{gate.RiskHigh: ruleHighRisk, gate.RiskMedium: ruleMediumRisk, gate.RiskLow: ruleLowRisk}

const (
	mendTheAPI = "Mend the API. `gauntlet trials replay TRIAL` runs a trial's blockers again, and a probe's finding has a curl command."
	meanOnly   = "The score is a mean, so many assertions that hold can outweigh one that fails. Each violated blocker has its own finding."
)

var (
	ruleHighRisk = gate.Rule{
		ID: "trial-high-risk", Check: gate.CheckTrials, Severity: gate.P0, Default: gate.Block,
		Summary:    "A trial's blocker is violated, an inspector rates an attacker's failed assertion high, a probe brought the app down, or an operation that is documented to need an identity served a request without one.",
		Reason:     "Tests written with the code share its blind spots. A blocker states what must hold whatever those tests say.",
		Cure:       mendTheAPI,
		BlindSpots: "A trial sees only what its plans ask. A race may not show in every run. Trials in the repository can be read by anyone who can read the code.",
	}
	ruleMediumRisk = gate.Rule{
		ID: "trial-medium-risk", Check: gate.CheckTrials, Severity: gate.P1, Default: gate.Block, Waivable: true,
		Summary:    "The API answered with a 5xx status, a stack trace or a body that breaks its schema, dropped a connection, or violated a blocker or an inspected assertion of medium severity.",
		Reason:     "These replies are wrong whatever was asked, and they show input that nothing checks.",
		Cure:       mendTheAPI,
		BlindSpots: "A probe cannot tell that a well-formed reply is the wrong one: that takes a blocker. The base revision is not run, so an old fault is reported too.",
	}
	ruleLowRisk = gate.Rule{
		ID: "trial-low-risk", Check: gate.CheckTrials, Severity: gate.P3, Default: gate.Warn, Waivable: true, Configurable: true,
		Summary:    "A blocker of low severity is violated, or an agent suspects a fault that is minor or unconfirmed.",
		Reason:     "The trial's author wants to know of it, and it lowers the holdout score.",
		Cure:       mendTheAPI,
		BlindSpots: "The severity is the one that the trial file gives.",
	}
	ruleLowScore = gate.Rule{
		ID: "trial-low-score", Check: gate.CheckTrials, Severity: gate.P1, Default: gate.Block,
		Summary:    "A trial's holdout score is below 0.8 of the threshold.",
		Reason:     "Too much of what must hold does not, even if no one failure is grave.",
		Cure:       mendTheAPI,
		BlindSpots: meanOnly,
	}
	ruleConditional = gate.Rule{
		ID: "trial-conditional", Check: gate.CheckTrials, Severity: gate.P2, Default: gate.Block, Waivable: true,
		Summary:    "A trial's holdout score is below the threshold, but at least 0.8 of it.",
		Reason:     "A near miss is for a maintainer to weigh.",
		Cure:       mendTheAPI + " A maintainer can accept the finding.",
		BlindSpots: meanOnly,
	}
)
