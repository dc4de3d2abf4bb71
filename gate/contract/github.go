package contract

import (
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/gate"
)

// GitHub holds the settings for pull requests. Only the standing contract's
// count, since they say who may lower the bar.
type GitHub struct {
	// SelfWaivers lets a pull request's author waive its findings, given write
	// permission. It suits a repository with one maintainer.
	SelfWaivers bool `yaml:"self_waivers" stricter:"less" standing:"only"`
	// OptionalWithoutSecrets names the checks that do not decide the verdict on
	// a pull request that GitHub gives no secrets: a fork's, or Dependabot's.
	OptionalWithoutSecrets []gate.CheckID `yaml:"optional_without_secrets" stricter:"less" standing:"only"`
}

// checksThatRunCode are the only ones that can need a secret.
var checksThatRunCode = []gate.CheckID{
	gate.CheckProof, gate.CheckHeaders, gate.CheckViewports, gate.CheckCrossRun, gate.CheckTrials, gate.CheckCritic,
}

func (g GitHub) validate() error {
	for _, id := range g.OptionalWithoutSecrets {
		if !slices.Contains(checksThatRunCode, id) {
			return fmt.Errorf("optional_without_secrets: %q is not a check that can need a secret; choose from %v", id, checksThatRunCode)
		}
	}
	return nil
}
