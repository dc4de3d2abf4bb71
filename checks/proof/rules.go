package proof

import "github.com/gauntlet-gate/gauntlet/gate"

// Rules lists the rules of this check.
func Rules() []gate.Rule {
	return []gate.Rule{ruleFailed, ruleVacuous, ruleRewritten}
}

var (
	ruleFailed = gate.Rule{
		ID: "proof-failed", Check: gate.CheckProof, Severity: gate.P0, Default: gate.Block,
		Summary:    "A command that the contract pins exited with an error, or ran out of time.",
		Reason:     "The contract names these commands as what done means. Each top-level statement is judged by its own status, so a later success cannot hide it.",
		Cure:       "Run the command yourself and mend what it reports. If the command itself is wrong, amend the contract.",
		BlindSpots: "Only the exit status counts. A program that reports errors and exits with 0 passes.",
	}
	ruleVacuous = gate.Rule{
		ID: "proof-vacuous", Check: gate.CheckProof, Severity: gate.P1, Default: gate.Block, Waivable: true, Configurable: true,
		Summary:    "A pinned command cannot fail, such as `true`, a bare `echo`, `… || true` or one under `trap 'exit 0' EXIT`.",
		Reason:     "A command that passes whatever the code does looks like evidence and is none.",
		Cure:       "Pin a command that fails when the work is wrong, without `|| true`. One that only prepares the proofs belongs under `setup:`.",
		BlindSpots: "Only the contract's own shell text is read, with `bash -c` seen through, and not the scripts that it calls. An `echo` before a proof in the same block counts as its heading.",
	}
	ruleRewritten = gate.Rule{
		ID: "tests-rewritten", Check: gate.CheckProof, Severity: gate.P1, Default: gate.Block, Waivable: true, Configurable: true,
		Summary:    "A setup or proof command changed or deleted a tracked test file, fixture or snapshot.",
		Reason:     "The diff checks read the tests in the change. If a command swaps them, as `jest -u` does, what passed is something that nobody reviewed.",
		Cure:       "Run the command yourself, review what it writes and commit that, or use the tool's checking mode (`--ci`, `--check`).",
		BlindSpots: "Files are compared after each statement, so one that restores a file before it ends is not seen. Test files are known by their paths; inline tests are not watched.",
	}
)
