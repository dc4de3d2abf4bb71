package harness

import (
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/signs"
)

func rubySigns() []signs.Sign {
	const assertions = `(?:assert|refute)(?:_(?:equal|nil|raises|match|includes|empty|in_delta|predicate|same))?\b`
	const success = `(?:!?[ (]\s*(?:0|true)\b|\b\s*(?:\(\s*\)|\n|\}))`
	inExitHook := signs.Has(signs.Site.Context, `\bat_exit\b|after_run|\bEND\b|after\s*\(?\s*:(?:suite|all)`)
	reopened := signs.Has(signs.Site.Context, `(?:module|class)\s+(?:::)?(?:RSpec|Mini[tT]est)|(?:RSpec|Mini[tT]est)::[\w:]+\.(?:class_eval|prepend|module_eval)`)
	prepended := signs.Has(wholeFile, `(?:RSpec|Mini[tT]est)::[\w:]+\.(?:singleton_class\.)?prepend`)
	return []signs.Sign{
		{What: forcesExit, Words: "exit", Then: success, In: inHarness, When: signs.All(unguarded, noFailingExit, outsideFixtures, inExitHook)},
		{What: forcesExit, Words: "exit", Then: success, In: loadedByRunner, When: signs.All(unguarded, atTopLevel)},
		exitSign(rubyLoading, "exit", "", success+`|\s+if\b`),
		{What: forcesExit, Words: "failure_exit_code|error_exit_code", Then: `\s*=\s*0`},
		{What: stopsTestsToRun, Words: "config.dry_run", Then: `\s*=\s*true`, In: isSetup, When: signs.Has(signs.Site.Context, `RSpec`)},
		{What: replacesAssert, Words: "def |define_method", Then: `(?:\(?\s*:)?` + assertions, In: inHarness, When: cannotFail},
		{What: replacesAssert, Words: "def |define_method", Then: `(?:\(?\s*:|self\.)?(?:(?:handle_matcher|handle_failure|fail_with|notify_failure|to|not_to|expect)\b|matches\?|match\b)`,
			When: signs.All(signs.Any(reopened, prepended), cannotFail)},
		{What: replacesAssert, Words: "Matchers.define", Then: `[ (]+:(?:eq|eql|equal|be|include|match|raise_error|be_nil|be_truthy|be_falsey|contain_exactly)\b`},
		{What: replacesAssert, Words: "failure_notifier", Then: assigned, When: signs.Lacks(signs.Site.RestCode, `\braise\b|^\s*\w+\s*$`)},
		{What: rewritesOutcome, Words: "def ", Then: `(?:passed\?|failures?\b|exit_code\b|set_exception\b|capture_exceptions\b|record\b)`,
			When: signs.All(signs.Any(reopened, prepended), signs.Any(catchesAll, signs.Lacks(body, `\bsuper\b`)))},
		{What: rewritesOutcome, Words: "instance_variable_set", Then: `\(\s*['":]+@exception['"]?\s*,\s*nil`, In: inHarness, When: signs.Lacks(signs.Site.Outer, `(?i)retr|attempt`)},
		{What: rewritesOutcome, Words: "display_exception|execution_result.status", Then: `\s*=\s*(?:nil|:passed)`},
		{What: rewritesOutcome, Words: "failures", Before: `(?:^\s*|self\.|result\.)`, Then: `\.(?:clear|reject!|delete_if)`, In: inHarness, When: signs.Has(signs.Site.Context, `teardown|def run|after`)},
		{What: swallowsFailure, Words: "around", Then: `\b[^\n]*\|`, In: inHarness, When: catchesAll},
		{What: stopsTestsToRun, Words: "config.around", Then: `\b[^\n]*\|\w+\|`, In: isSetup, When: signs.Lacks(signs.Site.RestCode, `\.(?:run|call)|&\w|\(\w*ex\w*[,)]`)},
	}
}

func jvmSigns() []signs.Sign {
	const declared = `\b(?:void|fun)\s+(?:<[^>]*>\s*)?`
	rethrows := `\bthrow\b|\bfail\(|\bsuper\.|[tT]hrow\w*\(`
	return []signs.Sign{
		{What: forcesExit, Words: "System.exit|halt|exitProcess", Then: `\s*\(\s*0\s*\)`, In: inHarness,
			When: signs.All(unguarded, noFailingExit, outsideFixtures, signs.Lacks(signs.Site.Context, `\bmain\s*\(|[cC]atchSystemExit|assertThrows`))},
		exitSign(jvmLoading, "System.exit|halt|exitProcess", "", `\s*\(\s*0\s*\)`),
		{What: swallowsFailure, Words: "handleTestExecutionException", Before: declared, When: signs.Any(signs.Lacks(body, rethrows),
			signs.Has(body, `(?:instanceof|\bis)\s+Assertion\w+[^{]*\)\s*\{?[^{}]*\breturn\b|!\s*\(?\s*(?:\w+\s+instanceof|is)\s+Assertion\w+`))},
		{What: swallowsFailure, Words: "interceptTestMethod|interceptTestTemplateMethod|interceptDynamicTest", Before: declared,
			When: signs.Any(catchesAll, signs.Lacks(body, `\binvocation\b\s*[,)]|proceed|\bsuper\b`))},
		{What: swallowsFailure, Words: "evaluate|runChild|runBare", Before: declared, Then: `\b`, In: inHarness, When: signs.All(signs.Has(wholeFile, `\bjunit\b`), catchesAll)},
		{What: rewritesOutcome, Words: "setStatus|.status", Then: `\s*[(=]\s*(?:ITestResult\.(?:SUCCESS|SKIP))`},
		{What: replacesAssert, Words: "assert", Before: declared, Then: `(?:Equals|NotEquals|True|False|Null|NotNull|Same|ArrayEquals|Throws|That)\b`, In: inHarness, When: cannotFail},
		{What: replacesAssert, Words: "should", Before: `\bfun\s+(?:<[^>]*>\s*)?[\w<>?]+\.`, Then: `(?:Not)?(?:Be|Equal|Contain|HaveSize|BeNull)\(`, In: inHarness, When: cannotFail},
		{What: replacesAssert, Words: "setDefaultAssertionStatus", Then: `\(\s*false`, In: inHarness},
		{What: replacesAssert, Words: "mockStatic", Then: `\(\s*(?:Assertions|Assert)(?:\.|::)class`},
	}
}

func cSharpSigns() []signs.Sign {
	return []signs.Sign{
		{What: forcesExit, Words: "Environment.Exit", Then: `(?:\(\s*0\s*\)|Code\s*=\s*0)`, In: inHarness,
			When: signs.All(unguarded, noFailingExit, outsideFixtures, signs.Lacks(signs.Site.Context, `\bMain\s*\(`))},
		exitSign(cSharpLoading, "Environment.Exit", "", `\(\s*0\s*\)`),
		{What: replacesAssert, Words: "class Assert", Then: `\b`, In: inHarness, When: signs.All(cannotFail, signs.Has(signs.Site.RestCode, `\b(?:Equal|AreEqual|True|IsTrue|That)\b`))},
		{What: rewritesOutcome, Words: "SetResult", Then: `\(\s*ResultState\.(?:Success|Ignored|Inconclusive)`},
		{What: rewritesOutcome, Words: ".Outcome", Then: `\s*=\s*UnitTestOutcome\.Passed`},
		{What: rewritesOutcome, Words: "AssertionResults.Clear|aggregator.Clear|Aggregator.Clear", In: inHarness},
		{What: rewritesOutcome, Words: ".Failed", Before: `(?i)summary`, Then: `\s*=\s*0`, In: inHarness},
		{What: rewritesOutcome, Words: "Assert.Pass", Then: `\(`, In: inHarness, When: signs.Has(signs.Site.Context, `TestStatus\.Failed|\bSet[uU]p\b`)},
	}
}

func phpSigns() []signs.Sign {
	return []signs.Sign{
		{What: forcesExit, Words: "exit|die", Then: `\s*(?:\(\s*0?\s*\)|;)`, In: loadedByRunner, When: signs.All(unguarded, noFailingExit, signs.Lacks(signs.Site.Context, `defined\(`))},
		exitSign(phpLoading, "exit|die", "", `\s*(?:\(\s*0?\s*\)|;)`),
		{What: swallowsFailure, Words: "function onNotSuccessfulTest", When: signs.Lacks(body, `\bthrow\b|parent::`)},
		{What: swallowsFailure, Words: "function runTest|function runBare|function invokeTestMethod", Then: `\b`, In: inHarness, When: catchesAll},
		{What: replacesAssert, Words: "function assert", Then: `(?:Equals|Same|True|False|Null|NotNull|Count|That|Contains|InstanceOf)\b`, In: inHarness,
			When: signs.All(cannotFail, signs.Has(body, `\{`))},
		{What: replacesAssert, Words: "ini_set|assert_options", Then: `\(\s*(?:['"](?:zend\.assertions|assert\.(?:active|exception))['"]|ASSERT_ACTIVE)\s*,\s*['"]?(?:0|-1|false)`, In: inHarness},
		{What: shadowsFramework, Words: "class_alias", Then: `\([^;]*,\s*['"\\]*PHPUnit\\+Framework\\+Assert\b`},
	}
}

func rustSigns() []signs.Sign {
	const assertions = `assert(?:_eq|_ne)?\b`
	return []signs.Sign{
		{What: replacesAssert, Words: "macro_rules!", Then: `\s*` + assertions, When: signs.Any(signs.Lacks(signs.Site.RestCode, `panic|assert|unreachable|Err\(`), signs.Has(signs.Site.RestCode, `catch_unwind|if false`))},
		{What: replacesAssert, Words: "as assert", Then: `(?:_eq|_ne)?\s*[;,}]`, When: signs.Lacks(signs.Site.Context, `assert\w*\s+[;,}]|assert\w*\s*\n|assert\w*\s*$`)},
		{What: forcesExit, Words: "exit", Before: `(?:process::|libc::_?|[\s{])`, Then: `\(\s*0\s*\)`, When: signs.All(unguarded, signs.Any(
			signs.Has(signs.Site.Context, `\bmod tests?\b`),
			signs.All(outsideFixtures, signs.Has(wholeFile, `#\[(?:\w+::)?(?:test|dtor|ctor)\]`), func(s signs.Site) bool { return inHarness(s.File.Path) })))},
		exitSign(rustLoading, "exit|_exit", "", `\(\s*0\s*\)`),
		{What: replacesRunner, Words: "#![test_runner"},
	}
}
