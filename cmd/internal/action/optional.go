package action

import (
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

const failedProofRule = "proof-failed"

// lacksSecrets reports whether GitHub withholds the repository's secrets.
// Doubt excuses nothing, and a merge queue is where the excused checks count.
func (j *job) lacksSecrets() bool {
	if j.env.actor == "dependabot[bot]" {
		return j.event.name != onMergeGroup
	}
	return j.event.pull.Head.Repository != "" && j.event.pull.FromFork()
}

// excuse keeps the checks that need secrets from deciding the verdict. What
// they found is still shown.
func excuse(results []gate.Result, settings contract.GitHub) {
	for i, result := range results {
		if slices.Contains(settings.OptionalWithoutSecrets, result.ID) {
			results[i] = excused(result)
		}
	}
}

func excused(result gate.Result) gate.Result {
	needed := !result.RanInFull()
	if needed {
		result.Notes = append(result.Notes, fmt.Sprintf("The optional check `%s` did not run in full: %s", result.ID, result.Reason))
	}
	for i, finding := range result.Findings {
		// No missing secret makes a proof vacuous, or has it rewrite the tests.
		if finding.Blocking && (result.ID != gate.CheckProof || finding.Rule == failedProofRule) {
			result.Findings[i].Blocking, needed = false, true
		}
	}
	if needed {
		result.Status, result.Reason = gate.StatusNotApplicable, "optional here, because this pull request gets no secrets"
	}
	return result
}
