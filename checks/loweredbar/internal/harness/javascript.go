package harness

import (
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/signs"
)

const (
	jsMatchers = `toBe|toEqual|toStrictEqual|toThrow|toThrowError|toBeTruthy|toBeFalsy|toBeNull|toBeDefined|toBeUndefined|toBeNaN|toBeCloseTo|` +
		`toBeGreaterThan|toBeGreaterThanOrEqual|toBeLessThan|toBeLessThanOrEqual|toBeInstanceOf|toContain|toContainEqual|toMatch|toMatchObject|` +
		`toMatchSnapshot|toMatchInlineSnapshot|toHaveLength|toHaveProperty|toHaveBeenCalled|toHaveBeenCalledWith|toHaveBeenCalledTimes|` +
		`toHaveBeenLastCalledWith|toHaveText|toBeVisible|toHaveURL|toHaveCount|toHaveScreenshot`
	jsAssertions = `(?:ok|fail|assert|eql|(?:not)?(?:[dD]eep)?(?:[sS]trict)?[eE]qual|throws|rejects|match|is[A-Z]\w+|include|to[A-Z]\w+)`
	jsLibraries  = `['"](?:(?:node:)?assert(?:/strict)?|chai|expect|should|@jest/globals|@vitest/expect|vitest|node:test|bun:test|uvu/assert)['"]`
	jsGlobal     = `\b(?:global|globalThis|window|self)(?:\s+as\s+\w+\))?\.`
	jsEndHook    = `(?i)\b(?:after|afterAll|afterEach|teardown|globalTeardown|onRunComplete|onFinished|onTestRunEnd|onEnd|onExit|setTimeout)\b|` +
		`\.(?:on|once|addListener|prependListener)\(\s*(?:['"](?:exit|beforeExit|end|fail|uncaughtException|unhandledRejection)|EVENT_)`
	jsZero = `\s*\(\s*(?:0\s*)?\)`
)

func javaScriptSigns() []signs.Sign {
	// A library's own function, under whatever name, is no replacement.
	const ownCode, hollow = `=>|\bfunction\b|\bProxy\b|\bnoop\b|\.fn\(|\.stub\(`, `\bnew Proxy\b|=>\s*(?:\{\s*\}|true\b|undefined\b)|\)\s*\{\s*\}|\bnoop\b`
	byName := signs.All(signs.Has(signs.Site.RestCode, `^\s*,?\s*\w+\)?\s*$`), signs.Lacks(signs.Site.Rest, `^\W*(?:expect|assert)\b`))
	fake := signs.Any(
		signs.All(signs.Has(signs.Site.Rest, ownCode), signs.Any(cannotFail, signs.Has(signs.Site.RestCode, hollow))),
		signs.All(byName, signs.Has(wholeFile, hollow)))
	anyReplacement := signs.Any(signs.Has(signs.Site.Rest, ownCode), fake)
	inEndHook := signs.Has(signs.Site.Context, jsEndHook)
	afterFailure := signs.All(unguarded, noFailingExit)
	importedExit := exitSign(jsLoading, "exit", "", jsZero)
	importedExit.When = signs.All(signs.Has(wholeFile, `\bexit\b[^{}]*\}\s*(?:from\s*|=\s*(?:require\()?)['"]?(?:node:)?process\b`), importedExit.When)
	resetOnExit := exitSign(jsLoading, "process", "", `\.exitCode\s*=\s*(?:0|undefined|null)\b`)
	resetOnExit.When = signs.All(resetOnExit.When, signs.Has(signs.Site.Context, `\.(?:on|once)\(`))
	return []signs.Sign{
		{What: forcesExit, Words: "process", Then: `(?:\.|\[['"])(?:exit|reallyExit)(?:['"]\])?` + jsZero, In: loadedByRunner,
			When: signs.All(afterFailure, signs.Any(inEndHook, atTopLevel, inTestFile, signs.Has(signs.Site.Context, `\bexport\b|module\.exports`)))},
		{What: forcesExit, Words: "process", Then: `\.(?:exit|reallyExit)` + jsZero, In: inHarness, When: signs.All(afterFailure, inEndHook, outsideFixtures)},
		{What: forcesExit, Words: "process", Then: `\.exitCode\s*=\s*(?:0|undefined|null)\b`, In: inHarness,
			When: signs.All(afterFailure, outsideFixtures, signs.Any(signs.Has(signs.Site.Context, `\.(?:on|once)\(`), signs.All(inEndHook, inSetupFile)))},
		{What: forcesExit, Words: "process", Then: `\.(?:exit|reallyExit)` + assigned, In: isSetup, When: signs.Has(signs.Site.Rest, `\b0\s*\)`)},
		{What: forcesExit, Words: "defineProperty", Then: `\(\s*process\s*,\s*['"]exitCode`, In: inHarness},
		exitSign(jsLoading, "process", "", `(?:\.|\[['"])(?:exit|reallyExit)(?:['"]\])?`+jsZero),
		importedExit,
		resetOnExit,
		{What: swallowsFailure, Words: "process", Then: `\.(?:on|once)\(\s*['"](?:uncaughtException|unhandledRejection)['"]`, In: isSetup,
			When: signs.Lacks(signs.Site.RestCode, canFail+`|exit|push|^\s*,\s*\w+\s*\)`)},

		{What: replacesAssert, Words: jsMatchers, Then: `\s*[(:,]`, Bare: true,
			When: signs.Has(innermost, `(?:[eE]xpect\.extend|addMatchers)\(\s*\{$|[mM]atchers\s*=\s*\{$`)},
		{What: replacesAssert, Words: "expect.extend", Then: `\(`, When: alwaysPasses},
		{What: replacesAssert, Words: "addEqualityTesters|addCustomEqualityTester", Then: `\(\s*\[?\s*(?:\([^)]*\)\s*=>\s*|function\s*\([^)]*\)\s*\{\s*return\s+)true\b`},
		// A tester that only asks what kind the values are makes all of that kind equal.
		{What: replacesAssert, Words: "addEqualityTesters|addCustomEqualityTester", Then: `\(`,
			When: signs.Has(signs.Site.RestCode, `(?:=>|return|if)[\s(]*(?:(?:typeof \w+ ===? \S+(?: +['"])?|\w+ instanceof \w+)[\s&|]*)+\)?\s*(?:\?|\{?\s*return)\s*true\b`)},
		{What: replacesAssert, Words: "expect|assert", Before: jsGlobal, Then: assigned, When: fake},
		{What: replacesAssert, Words: "expect|assert", Before: `^\s*(?:export\s+)?(?:(?:const|let|var)\s+)?`, Then: `\s*=\s*(?:async\s+)?(?:\([^)]*\)\s*=>|\w+\s*=>|function\b|new Proxy)`,
			In: inHarness, When: cannotFail},
		{What: replacesAssert, Words: "function expect|function assert", Then: `(?:Equal|True|That)?\b`, In: inHarness,
			When: signs.All(cannotFail, signs.Has(signs.Site.RestCode, `^\s*\([^)]*\)\s*\{\s*\}|\bto[A-Z]|Proxy`))},
		{What: replacesAssert, Words: "assert|expect|chai|Assertion|strict", Then: `(?:['"]\))?(?:\.(?:prototype|strict|Assertion|assert))*(?:\.(?:expect|` + jsAssertions + `)|\[[^\]]+\])` + assigned,
			When: signs.Any(fake, signs.Has(signs.Site.Rest, `^\s*assert\.\w+\s*$`), signs.All(anyReplacement, signs.Lacks(signs.Site.Match, `\.(?:is|to)[A-Z]`), signs.Lacks(signs.Site.RestCode, `\.\.\.\w+\)|\barguments\b`)))},
		{What: replacesAssert, Words: "require", Then: `\(\s*` + jsLibraries + `\s*\)(?:\.\w+)+` + assigned, When: anyReplacement},
		{What: replacesAssert, Words: "defineProperty|stubGlobal|Reflect.set", Then: `\(\s*(?:(?:global\w*|window)\s*,\s*)?['"](?:expect|assert)['"]`, When: fake},
		{What: replacesAssert, Words: "Object.assign|defineProperty", Then: `\(\s*(?:assert|(?:chai\.)?Assertion\.prototype)\s*,`, When: fake},
		{What: replacesAssert, Words: "spyOn|stub|method|replace", Then: `\(\s*(?:chai\.)?(?:assert|Assertion\.prototype)\s*,`, In: inHarness,
			When: signs.Any(signs.Has(signs.Site.Match, `^(?:stub|replace)`), signs.Has(signs.Site.Rest, `mock(?:Impl|Return)|callFake|=>`))},
		{What: replacesAssert, Words: "mock|doMock|unstable_mockModule", Then: `(?:\.module)?\(\s*` + jsLibraries},
		{What: replacesAssert, Words: "overwriteMethod|overwriteProperty|overwriteChainableMethod", Then: `\(`, When: signs.Any(catchesAll, signs.Lacks(signs.Site.RestCode, `\.(?:call|apply|assert)\(`))},
		{What: replacesAssert, Words: "addMethod|addProperty", Then: `\(\s*['"](?:equals?|eql?|ok|true|false|throws?|include)['"]`, When: cannotFail},
		{What: shadowsFramework, Words: "moduleNameMapper|alias", Then: `\s*:\s*[\[{]`, In: isRunnerConfig,
			When: signs.Has(signs.Site.Rest, `[{,\s]['"]?\^?(?:(?:node:)?assert|chai|expect|@jest/globals)\$?['"]?\s*:\s*[^\n]*(?:\./|<rootDir>|__dirname)[^\n]*(?:mock|stub|fake|shim|noop|test|assert)`)},

		{What: swallowsFailure, Words: "global.|globalThis.", Then: `(?:it|test|describe|\[\w+\])` + assigned, When: signs.Any(catchesAll, signs.Has(signs.Site.Rest, `=>\s*\{\s*\}|\.(?:skip|todo)\s*(?:;|$)`))},
		{What: replacesRunner, Words: "Runner|Runnable|Test|Spec", Then: `\.prototype\.(?:fail|failHook|run|runTest|uncaught|addExpectationResult|onException)` + assigned, In: inHarness,
			When: signs.Any(cannotFail, signs.Has(signs.Site.Rest, `['"]pass|\b(?:fn|done|cb|callback)\(\s*0?\s*\)`))},
		{What: rewritesOutcome, Words: ".status|.state|.expectedStatus", Before: `(?i)(?:test|result|task|spec|info|assertion)\w*(?:\(\))?[!?]?`, In: inHarness,
			Then: `\s*=\s*(?:['"](?:pass|passed|skipped|pending)['"]|[\w.]*[iI]nfo\.status\b)`, When: signs.Any(inSetupFile, inEndHook)},
		{What: rewritesOutcome, Words: ".errors|.failureMessages", Before: `(?i)\b(?:\w*test\w*|task\.result!?)`, Then: `(?:\s*=\s*(?:\[\s*\]|undefined)|\.length\s*=\s*0|\.splice\(|\.pop\()`, In: inHarness},
		{What: rewritesOutcome, Words: ".numFailedTests|.numFailingTests|.numFailedTestSuites|runner.failures", Then: `\s*=\s*0`},
		{What: rewritesOutcome, Words: ".success", Then: `\s*=\s*true`, When: signs.Has(wholeFile, `\b(?:onRunComplete|testResults|numFailedTests)\b`)},
		{What: rewritesOutcome, Words: "success", Then: `\s*:\s*true\b`, In: neitherTestNorFixture,
			When: signs.All(unguarded, processesResults, signs.Has(wholeFile, `(?:\{\s*\.\.\.\w+|Object\.assign\([^;]*?\{)[^{}]*\bsuccess\s*:\s*true`))},
		{What: rewritesOutcome, Words: "onEnd", Then: `\s*\(`, When: signs.Has(signs.Site.Rest, `return\s*\{\s*status:\s*['"]passed`)},
		{What: swallowsFailure, Words: "Cypress.on", Then: `\(\s*['"]fail['"]`, In: isSetup, When: signs.Lacks(signs.Site.RestCode, `\bthrow\b`)},
	}
}

var (
	processorName   = lex.Pattern(`(?i)(?:results?|jest)[._-]?processor`)
	namesJestResult = signs.Has(wholeFile, `\b(?:numFailedTests|numFailedTestSuites|testFilePath|AggregatedResult)\b`)
)

func processesResults(s signs.Site) bool {
	return processorName().MatchString(s.File.Path) || namesJestResult(s)
}

var (
	verdict      = signs.Has(signs.Site.RestCode, `\bpass\s*:\s*(?:true|!0)\b`)
	otherVerdict = signs.Has(signs.Site.RestCode, `\bpass\s*(?:[,}=]|:\s*(?:[^t\s]|t[^r]))|\bthrow\b|\bexpect\(`)
)

func alwaysPasses(s signs.Site) bool { return verdict(s) && !otherVerdict(s) }
