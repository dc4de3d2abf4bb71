package checks

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// Loop is what a caller that drives the rounds knows and the checks do not. Its
// zero value is a round like any other.
type Loop struct {
	// PursuesGoal says that the change works toward the contract's goal even if
	// it has no job contract, so that the critic is shown that goal.
	PursuesGoal bool
	// Checkout, if set, holds the head, and commands run there.
	Checkout string
	// Installed lists the setup commands whose work Checkout still holds.
	Installed []string
	// Critique, if set, stands in for asking the critic.
	Critique *gate.Result
}

func (l Loop) withoutInstalled(settings contract.Settings) contract.Settings {
	settings.Setup = slices.DeleteFunc(slices.Clone(settings.Setup), func(command string) bool { return slices.Contains(l.Installed, command) })
	return settings
}
