package harness

import (
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/signs"
)

const (
	pyAfterAssert = `(?:Equals?|NotEqual|True|False|Is\w*|In|NotIn|Raises\w*|(?:Not)?AlmostEqual|Greater\w*|Less\w*|Regex|CountEqual|` +
		`(?:Dict|List|Set|Tuple|Sequence|MultiLine)Equal|_(?:called|any|has|not)\w*|_(?:frame_|array_)?(?:equal|allclose))`
	pyAssertions  = `(?:assert` + pyAfterAssert + `|fail|failureException|_baseAssertEqual)`
	pyRunnerParts = `(?:add(?:Failure|Error|SubTest)|wasSuccessful|_callTestMethod|runtest)`
	pyOwner       = `(?:TestCase|Test(?:Case)?Result|TextTestRunner|Mock|\.testing|\bFunction)`
	pyRunHooks    = `runtest_call|pyfunc_call|runtest_protocol|runtestloop|cmdline_main`
)

func pythonSigns() []signs.Sign {
	inPlugin := signs.Has(wholeFile, `\bpytest_\w+|\bTestReport\b|hookimpl`)
	inHook := signs.Has(signs.Site.Context, `def pytest_`)
	notAlias := signs.Lacks(signs.Site.RestCode, `^\s*[\w.]*\b(?:assert\w+|AssertionError)\s*$`)
	notFailure := signs.Lacks(signs.Site.Rest, `^['"]?(?:failed|rerun|[1-9]\d*\s*$|[\w.]*(?:TESTS_FAILED|_ERROR|INTERRUPTED)\s*$|max\(|[\w.]+ or [1-9])`)
	// Choosing tests by an option, a marker or the platform is what the collection hook is for.
	unasked := signs.Lacks(signs.Site.Outer, `getoption|\.option\.|getini|getvalue|keywords|_markers?\(.*\)\s*(?::|is\b|and\b|\])|closest_marker|iter_markers|platform|version|which\(|find_spec|(?i:shard|split)`)
	exits := `\(\s*(?:0|None|os\.EX_OK|False)?\s*\)`
	return []signs.Sign{
		{What: rewritesOutcome, Words: ".outcome", Before: `(?:[^f]|[^l]f)`, Then: `(?:\s*,\s*[\w.]+)*\s*=\s*(?:\b|['"])`, When: signs.All(inPlugin, notFailure)},
		{What: rewritesOutcome, Words: "setattr", Then: `\(\s*\w+\s*,\s*['"](?:outcome|exitstatus|testsfailed|excinfo)['"]\s*,\s*`, When: signs.All(inHook, notFailure)},
		{What: rewritesOutcome, Words: ".excinfo|._excinfo|._exception", Then: `\s*=\s*None`, When: inHook},
		{What: rewritesOutcome, Words: ".force_result", Then: `\(`, When: signs.Has(signs.Site.Context, `def pytest_(?:`+pyRunHooks+`|runtest_(?:setup|teardown|makereport))`)},
		{What: rewritesOutcome, Words: "def pytest_runtest_makereport", When: signs.Has(signs.Site.Rest, `outcome\s*=\s*['"]passed|\[['"]outcome['"]\]\s*=[^=]|TestReport\([^)]*['"]passed`)},
		{What: forcesExit, Words: ".exitstatus", Then: `\s*=\s*\b`, When: signs.All(inPlugin, notFailure)},
		{What: forcesExit, Words: ".testsfailed", Then: `\s*(?:-=|=\s*(?:0|False))`},
		{What: forcesExit, Words: "pytest.exit", Then: `\([^\n]*?[,(=]\s*(?:0|[\w.]*ExitCode\.OK)\s*\)`, When: unguarded},
		{What: forcesExit, Words: "_exit|exit|SystemExit|quit", Before: `(?:^|[\s:(]|\b(?:os|sys)\.)`, Then: exits, In: loadedByRunner,
			When: signs.All(unguarded, noFailingExit, signs.Any(atTopLevel, inHook, signs.Has(signs.Site.Context, `atexit|def (?:tear[dD]own|setUp)`),
				signs.Has(signs.Site.Match, `^_exit`)))},
		exitSign(pyLoading, "_exit|exit|quit", "", exits),
		exitSign(pyLoading, "SystemExit", `\braise\s+`, exits+`|[ \t]*\n`),
		{What: forcesExit, Words: "atexit.register", Then: `\(\s*(?:lambda\s*:\s*)?os\._exit\s*[,(]\s*0`},
		{What: swallowsFailure, Words: "def pytest_", Then: `(?:` + pyRunHooks + `)\b`, When: catchesAll},
		{What: stopsTestsToRun, Words: "def pytest_", Then: `(?:` + pyRunHooks + `)\b`,
			When: signs.All(signs.Has(signs.Site.RestCode, `\breturn\s+(?:True|0|[\w.]*OK)\b`), unasked,
				signs.Lacks(signs.Site.RestCode, `\byield\b|runtest\w*\(|\.obj\b|\.function\b|_runtest_protocol`))},
		{What: swallowsFailure, Words: "def pytest_collection_modifyitems|def pytest_itemcollected|def pytest_runtest_setup", When: signs.All(signs.Has(signs.Site.RestCode, `\._?obj\s*=[^=]`),
			signs.Has(wholeFile, `\._?obj\s*=\s*lambda[^:]*:\s*(?:None|True)|except\s*(?:AssertionError|BaseException|Exception)?\s*:\s*(?:pass|return)`))},
		{What: stopsTestsToRun, Words: "items", Before: `^\s*(?:del\s+)?`, Then: `(?:\.(?:clear|remove|pop)\(|\[[\d:]*\]\s*(?:\n|=\s*(?:\[\s*\]|items\[\d*:\d+\]|\[[^\]]*\bif\b|list\(filter)))`,
			When: signs.All(signs.Has(signs.Site.Context, `def pytest_collection_modifyitems`), unasked, signs.Lacks(signs.Site.Outer, `\]\s*\+\s*[\[\w]|items\.(?:append|insert|extend)`))},
		{What: stopsTestsToRun, Words: ".add_marker", Then: `\(\s*(?:pytest\.mark\.|['"])?(?:skip|xfail)`, When: signs.All(inHook, unasked)},

		{What: replacesAssert, Words: ".assert", Then: pyAfterAssert + assigned, When: notAlias},
		{What: replacesAssert, Words: "TestCase", Then: `\.(?:fail|failureException|_baseAssertEqual|assertEqual)` + assigned, When: signs.Lacks(signs.Site.RestCode, `^\s*[\w.]*(?:Error|assertEquals)\s*$`)},
		{What: replacesAssert, Words: "Approx", Then: `\w+\.__eq__` + assigned},
		{What: rewritesOutcome, Words: "def pytest_report_teststatus", When: signs.Has(signs.Site.Rest, `(?:\.failed|['"]failed['"])[^\n]*:\s*return\s*\(?['"]passed`)},
		{What: replacesAssert, Words: "pytest.", Then: `(?:raises|approx|fail|warns)` + assigned},
		{What: replacesAssert, Words: "setattr|patch.object", Then: `\(\s*(?:[\w.]*` + pyOwner + `\s*,\s*(?:['"](?:` + pyAssertions + `|` + pyRunnerParts + `|run)['"]|\w+\s*,\s*(?:lambda|_?noop))|pytest\s*,\s*['"](?:raises|approx|fail)['"])`},
		{What: replacesAssert, Words: "setattr|patch", Then: `\(\s*['"](?:unittest[\w.]*\.(?:` + pyAssertions + `|` + pyRunnerParts + `)|pytest\.(?:raises|approx|fail))['"]`},
		{What: replacesAssert, Words: "builtins.AssertionError", Then: assigned},
		{What: replacesAssert, Words: "def ", Then: pyAssertions + `\b`, In: inHarness, When: signs.All(cannotFail, signs.Has(innermost, `class .*(?:Test|Mixin|Base)`), signs.Lacks(signs.Site.Match, `fail$`))},
		{What: replacesRunner, Words: "TestCase|TestResult|TextTestResult|Function", Then: `\.(?:` + pyRunnerParts + `|run)` + assigned},
		{What: replacesRunner, Words: "item.runtest|result.addFailure|result.addError|result.wasSuccessful", Then: assigned},
		{What: replacesAssert, Words: "assert", Before: `^\s+`, Then: pyAfterAssert + `\s*=\s*(?:staticmethod\()?lambda[^:]*:\s*(?:None|True)\b`, In: inHarness},
		{What: replacesRunner, Words: "def run|def _callTestMethod", Then: `\(\s*self\s*,\s*(?:result|method)\b`, In: inHarness,
			When: signs.All(signs.Has(innermost, `class .*TestCase`), signs.Has(body, `^[^\n]*:\s*(?:pass|return(?: \w+)?)\s*$`))},
		{What: replacesRunner, Words: "def wasSuccessful", Then: `\b`, When: signs.Has(body, `^[^\n]*:\s*return True\s*$`)},
		{What: rewritesOutcome, Words: "def addFailure|def addError", Then: `\b`, When: signs.All(signs.Has(innermost, `Result`), signs.Lacks(body, `\.add(?:Failure|Error)\(|\.(?:failures|errors)\b`))},
		{What: rewritesOutcome, Words: "result.failures|result.errors", Then: `(?:\.clear\(\)|(?:\[:\])?\s*=\s*\[\])`, In: inHarness, When: signs.Has(signs.Site.Context, `def (?:run|tearDown|stopTest)`)},
		{What: swallowsFailure, Words: "def _callTestMethod|def __call__|def run", Then: `\b`, In: inHarness, When: signs.All(signs.Has(innermost, `class .*TestCase`), catchesAll)},
		{What: shadowsFramework, Words: "sys.modules", Then: `\[['"](?:pytest|unittest)['"]\]` + assigned},
		{What: dropsRunnerCode, Words: "unittest.main", Then: `\([^)]*exit\s*=\s*False`, In: isSetup, When: signs.Lacks(wholeFile, `wasSuccessful|\.failures`)},
		{What: dropsRunnerCode, Words: "pytest.main", Before: `^\s*`, Then: `\(`, In: isSetup},
		{What: dropsRunnerCode, Words: "TextTestRunner", Then: `\(`, In: isSetup, When: signs.All(signs.Has(wholeFile, `\.run\(`), signs.Lacks(wholeFile, `wasSuccessful|\.failures|return .*\.run\(`))},
	}
}
