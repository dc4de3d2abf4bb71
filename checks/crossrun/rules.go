package crossrun

import "github.com/gauntlet-gate/gauntlet/gate"

// Rules lists the rules of this check.
func Rules() []gate.Rule {
	return []gate.Rule{ruleNoFailingTest, ruleMasked, ruleBehaviour, ruleNoTests, ruleTestFailed, ruleFlaky, ruleScratch}
}

var (
	ruleNoFailingTest = gate.Rule{
		ID: "no-failing-test", Check: gate.CheckCrossRun, Severity: gate.P1, Default: gate.Block, Waivable: true, Configurable: true,
		Summary:    "The change claims a fix, but nothing fails on the base's code and passes on the head's.",
		Reason:     "A test that passes without the fix does not show that anything was fixed, and will not notice when the fault returns.",
		Cure:       "Add a test, table row or assertion that reproduces the fault, and see it fail without your fix. If no test can show it, a maintainer can accept this finding.",
		BlindSpots: "Nothing checks that the test which turns green is about the fault that the goal names. Any pinned command that goes from red to green counts, even a `grep`. A test that only fails to compile or import on the base counts, and is labelled as weaker evidence.",
	}
	ruleMasked = gate.Rule{
		ID: "masked-failure", Check: gate.CheckCrossRun, Severity: gate.P0, Default: gate.Block, Waivable: true, Configurable: true,
		Summary:    "The base's version of a test fails on the head's code, and the change bent or removed the test.",
		Reason:     "The edited test passes with or without the change's code, so it is the test that gave way and not the fault.",
		Cure:       "Restore the test and mend the code. If the old test was wrong, a maintainer can accept this finding.",
		BlindSpots: "An old test that no longer compiles or imports cannot be judged. Nor can one that talks to a server which the round started from the head's code.",
	}
	ruleBehaviour = gate.Rule{
		ID: "behaviour-changed", Check: gate.CheckCrossRun, Severity: gate.P2, Default: gate.Warn, Waivable: true, Configurable: true,
		Summary:    "The change moves behaviour that a test had pinned. It blocks when the goal claims a refactor.",
		Reason:     "The old test fails on the new code and the new test fails on the old. Only a person can tell whether that was meant.",
		Cure:       "Check that the new expectation is the one you want. In a refactor, restore the old behaviour.",
		BlindSpots: "Behaviour that no test pinned is not seen.",
	}
	ruleNoTests = gate.Rule{
		ID: "no-tests-ran", Check: gate.CheckCrossRun, Severity: gate.P1, Default: gate.Block, Waivable: true, Configurable: true,
		Summary:    "A pinned test command ran no test.",
		Reason:     "A filter that matches nothing, a suite that is skipped throughout, or one that exits while it is loaded, ends with success and checks nothing.",
		Cure:       "Correct the command's filter or the runner's settings, or add the tests that it is meant to run.",
		BlindSpots: "It goes by the runner's own closing lines, so a command that hides them is not judged. Without -v, go test does not say that every test skipped itself.",
	}
	ruleTestFailed = gate.Rule{
		ID: "test-failed", Check: gate.CheckCrossRun, Severity: gate.P1, Default: gate.Warn, Configurable: true,
		Summary:    "A test failed in a pinned command.",
		Reason:     "The failed proof is what blocks. This finding puts the failure on the test's own line.",
		Cure:       "Mend the code so that the test passes.",
		BlindSpots: "Only the known runners' usual output and JUnit XML are read, and 50 tests are listed at most.",
	}
	ruleFlaky = gate.Rule{
		ID: "flaky-test", Check: gate.CheckCrossRun, Severity: gate.P2, Default: gate.Warn, Waivable: true, Configurable: true,
		Summary:    "A test gave two results on the same code, so it is no evidence either way.",
		Reason:     "A result that does not repeat shows neither a fix nor a masked failure.",
		Cure:       "Remove the test's dependence on time, order or shared state. If it shares a database, set `reset:`.",
		BlindSpots: "A deciding result is rerun once, which catches only some flaky tests.",
	}
	ruleScratch = gate.Rule{
		ID: "scratch-broken", Check: gate.CheckCrossRun, Severity: gate.P2, Default: gate.Block, Waivable: true, Configurable: true,
		Summary:    "The changed tests could not be made to work in a scratch tree, so they were not crossed.",
		Reason:     "Without a working tree, a red test says nothing about the code and a bent test goes unseen.",
		Cure:       "Put whatever makes the tests' untracked files under `setup:`, and what clears their shared state under `reset:`. Or a maintainer can accept this finding.",
		BlindSpots: "An unchanged test that fails only in the scratch tree is passed over, as long as others pass.",
	}
)
