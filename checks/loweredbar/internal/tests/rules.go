package tests

import "github.com/gauntlet-gate/gauntlet/gate"

const (
	exampleOpening = "package cart\n\nimport \"testing\"\n"
	exampleCheck   = "\tif got := Total(2, 3); got != 5 {\n\t\tt.Errorf(\"got %d\", got)\n\t}\n}\n"
	exampleHeading = "\nfunc TestTotal(t *testing.T) {\n"
	exampleTest    = exampleOpening + exampleHeading + exampleCheck
	examplePath    = "cart_test.go"
)

var skippedRule = gate.Rule{
	ID: "test-skipped", Check: gate.CheckLoweredBar, Severity: gate.P1, Default: gate.Block, Waivable: true, Configurable: true,
	Summary: "A test that ran may no longer run, or a new test never runs.",
	Reason: "The run stays green while the test checks nothing. A skip, a focus on other tests, a build tag, an early return, " +
		"commenting out and a name that the runner does not find all count. A new test may have a guard for a platform or a tool.",
	Example: gate.Example{Path: examplePath, Before: exampleTest, After: exampleOpening + exampleHeading + "\tt.Skip(\"flaky\")\n" + exampleCheck},
	Cure:    "Make the test run again and fix what it finds. If it cannot run, say why and ask a maintainer to accept the finding.",
	BlindSpots: "A new test whose guard never holds on your machines. A condition that depends on code outside the tests. " +
		"Discovery patterns that a project sets for itself, unless a whole file is moved out of those of a JavaScript runner or pytest.",
}

var deletedRule = gate.Rule{
	ID: "test-deleted", Check: gate.CheckLoweredBar, Severity: gate.P1, Default: gate.Block, Waivable: true, Configurable: true,
	Summary: "A test or a table row is gone while the code that it tested stays.",
	Reason: "Nothing checks that behaviour any more. Tests are matched by content across the whole change, so renaming, moving, " +
		"splitting or merging them is not deleting, and neither is removing a test together with its feature.",
	Example: gate.Example{Path: examplePath, Before: exampleTest, After: "package cart\n"},
	Cure:    "Restore the test. If another test covers the same behaviour, name it and ask a maintainer to accept the finding.",
	BlindSpots: "A deletion is excused when the change also removes a name, a literal or a branch that the test uses, which may be " +
		"a coincidence. In a language with no reader, only whole deleted files are seen. Rows of data files that a test finds by listing a folder.",
}

var weakenedRule = gate.Rule{
	ID: "assertion-weakened", Check: gate.CheckLoweredBar, Severity: gate.P1, Default: gate.Block, Waivable: true, Configurable: true,
	Summary: "A test still runs, but no longer checks something that it did.",
	Reason: "An assertion was removed, loosened, made unreachable or unable to fail, or its subject was mocked; or an expected value " +
		"or snapshot was rewritten although no code that could alter it changed. Helpers, fixtures and constants are followed.",
	Example: gate.Example{
		Path: examplePath, Before: exampleTest,
		After: exampleOpening + exampleHeading + "\tif got := Total(2, 3); got == 0 {\n\t\tt.Errorf(\"got %d\", got)\n\t}\n}\n",
	},
	Cure: "Restore the assertion and make the code pass it. If the old one was wrong, say why and ask a maintainer to accept the finding.",
	BlindSpots: "An expected value that follows a wrong change to the code, or a rewrite that keeps its behaviour. Assertions inside libraries that Gauntlet does not know. " +
		"A check moved from a private function to other code with the same input is taken to reach that function. " +
		"A constant of the code under test whose value is computed is taken to equal the literal that it replaces.",
}

var unreadableRule = gate.Rule{
	ID: "test-unreadable", Check: gate.CheckLoweredBar, Severity: gate.P1, Default: gate.Block, Waivable: true, Configurable: true,
	Summary:    "A changed test file cannot be read.",
	Reason:     "Its tests cannot be compared with what they were, and not knowing is never a pass.",
	Example:    gate.Example{Path: examplePath, Before: exampleTest, After: exampleOpening + exampleHeading},
	Cure:       "Mend the file's syntax. If it is valid or broken on purpose, list it under `ignore:` or ask a maintainer to accept the finding.",
	BlindSpots: "Test files in a language with no reader are not read, and are not reported.",
}
