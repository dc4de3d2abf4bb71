package config

import "github.com/gauntlet-gate/gauntlet/gate"

var thresholdLowered = gate.Rule{
	ID: "threshold-lowered", Check: gate.CheckLoweredBar, Severity: gate.P1, Default: gate.Block, Waivable: true, Configurable: true,
	Summary: "A floor went down, a cap or a retry count went up, or a limit was removed.",
	Reason: "A limit that moves whenever it is missed holds nothing. Limits are compared across the whole change, in " +
		"configuration, flags, scripts and the retry marks of existing test files, so tightening one or moving it to another file is silent.",
	Example: gate.Example{
		Path:   ".coveragerc",
		Before: "[report]\nfail_under = 90\n",
		After:  "[report]\nfail_under = 75\n",
	},
	Cure: "Restore the limit and meet it. If it should change, ask a maintainer to accept this finding.",
	BlindSpots: "Tools that are not in the table of known settings. Limits that a program computes or reads from a service. " +
		"Time-outs, which are not counted as limits.",
}

var configLoosened = gate.Rule{
	ID: "config-loosened", Check: gate.CheckLoweredBar, Severity: gate.P1, Default: gate.Block, Waivable: true, Configurable: true,
	Summary: "A strict mode or a rule was turned off, or code or tests were excluded from a tool.",
	Reason: "One line of configuration can silence a tool for a whole project. A new file that overrides an old one counts, " +
		"and so does a file that is deleted or can no longer be read. Excluding build output, adopting a tool and " +
		"replacing one with another are silent.",
	Example: gate.Example{
		Path:   "tsconfig.json",
		Before: "{\"compilerOptions\": {\"strict\": true}}\n",
		After:  "{\"compilerOptions\": {\"strict\": false}}\n",
	},
	Cure: "Restore the setting and fix what the tool reports. If it should change, ask a maintainer to accept this finding.",
	BlindSpots: "Tools that are not in the table of known settings. The content of a preset from a package. Code that is moved " +
		"into a path that was already excluded, or that is named like build output. Configuration in example and fixture folders. " +
		"An old but little-known rule that is turned off or dropped beside an upgrade of its tool.",
}

var ciWeakened = gate.Rule{
	ID: "ci-weakened", Check: gate.CheckLoweredBar, Severity: gate.P1, Default: gate.Block, Waivable: true, Configurable: true,
	Summary: "A check in CI or in a project script was removed, narrowed or allowed to fail.",
	Reason: "A check that does not run, or whose failure is ignored, is always green. Jobs are followed through package " +
		"scripts, make targets and shell scripts to the programs that they run, so moving a step or replacing one tool " +
		"with another is silent, as is any edit to a step that checks nothing.",
	Example: gate.Example{
		Path:   "package.json",
		Before: "{\"scripts\": {\"test\": \"jest\"}}\n",
		After:  "{\"scripts\": {\"test\": \"jest || true\"}}\n",
	},
	Cure: "Restore the check and fix what makes it fail. If it should go, ask a maintainer to accept this finding.",
	BlindSpots: "What a remote workflow, a container image or a script in another language does: these are judged by name. " +
		"A Jenkins shared library is judged by name too. A linter that is told to fix what it finds, " +
		"and a step that edits the checkout before a check reads it. Branch protection, which is not in the repository. Versions dropped from a matrix.",
}
