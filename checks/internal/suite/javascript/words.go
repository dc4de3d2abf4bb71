package javascript

import "github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"

// matchers are those of jest and its kin, chai, should, sinon-chai, jest-dom and Playwright.
// shows is an equality, or a match when it is given a pattern.
var matchers = tree.Words{
	"toBe toEqual equal equals eq eql eqls become toBeResolvedTo": "a == b",
	"toStrictEqual": "strict(a, b)",
	"toBeTruthy":    "a", "toBeFalsy": "!a", "toBeTrue": "a == true", "toBeFalse": "a == false",
	"toBeNull toBeUndefined toBeNil toBeNullable":        "a == nil",
	"toBeDefined toBeInTheDocument toBeAttached toExist": "a != nil",
	"toBeNaN": "a == NaN",

	"toBeGreaterThan above gt greaterThan": "a > b", "toBeGreaterThanOrEqual least gte greaterThanOrEqual": "a >= b",
	"toBeLessThan below lt lessThan": "a < b", "toBeLessThanOrEqual most lte lessThanOrEqual": "a <= b",
	"toBePositive": "a > 0", "toBeNegative": "a < 0", "within toBeWithin": "a >= b && a <= c",
	"toBeCloseTo": "near(a, b, 0.5 / power(10, c))", "closeTo approximately": "near(a, b, c)",

	"toContain toContainEqual containEql toInclude toMatch include includes contain contains string": "contains(a, b)",
	"toMatchPattern match matches": "matches(a, b)", "toStartWith startWith": "prefix(a, b)", "toEndWith endWith": "suffix(a, b)",
	"toMatchObject toIncludeAllMembers containSubset": "subset(a, b)", "toIncludeSameMembers": "unordered(a, b)",
	"toBeOneOf oneOf": "contains(b, a)", "toSatisfy satisfy satisfies": "b(a)",
	"toHaveLength toHaveSize toHaveCount toBeArrayOfSize length lengthOf": "len(a) == b", "toBeEmpty toBeEmptyObject": "empty(a)",
	"toBeInstanceOf instanceof instanceOf": "isType(a, b)",
	"toBeArray Array":                      "isType(a, Array)", "toBeObject Object": "isType(a, Object)", "toBeString String": "isType(a, String)", "toBeFunction Function": "isType(a, Function)",
	"toBeNumber toBeInteger toBeFinite Number": "isType(a, Number)", "toBeBoolean": "isType(a, Boolean)", "toBeDate": "isType(a, Date)",
	"toMatchSnapshot toMatchFileSnapshot toHaveScreenshot matchSnapshot": "snapshot(a)",
	"toThrowErrorMatchingSnapshot":                                       "raises(a) && snapshot(message(error(a)))", "toPass": "!raises(a)",

	"toHaveBeenCalled toBeCalled":                                                                   "!empty(calls(a))",
	"toHaveBeenCalledTimes toBeCalledTimes callCount":                                               "len(calls(a)) == b",
	"toHaveBeenCalledOnce":                                                                          "len(calls(a)) == 1",
	"toHaveBeenCalledWith toBeCalledWith calledWith calledWithExactly":                              "contains(calls(a), rest)",
	"toHaveBeenLastCalledWith lastCalledWith":                                                       "calls(a)[-1] == rest",
	"toHaveBeenNthCalledWith nthCalledWith":                                                         "calls(a)[b-1] == slice(rest, 1)",
	"toHaveBeenCalledExactlyOnceWith toHaveBeenCalledOnceWith calledOnceWith calledOnceWithExactly": "len(calls(a)) == 1 && contains(calls(a), rest)",

	"toBeVisible": "a != nil && a.visible", "toBeHidden": "!a.visible", "toBeEnabled": "!a.disabled", "toBeDisabled": "a.disabled",
	"toBeChecked": "a.checked", "toBeFocused toHaveFocus": "a.focused", "toBeOK": "a.ok",
	"toHaveText toHaveTextContent": "shows(a.textContent, b)", "toHaveValue": "shows(a.value, b)", "toHaveURL": "shows(a.url(), b)", "toHaveTitle": "shows(a.title(), b)",
	"toContainText": "contains(a.textContent, b)", "toContainTextPattern": "matches(a.textContent, b)",
	"toHaveAttribute toHaveCSS toHaveJSProperty": "shows(a.getAttribute(b), c)", "toHaveAnyAttribute": "a.getAttribute(b) != nil",
	"toHaveClass toContainClass": "contains(a.className, b)",
}.Spread()

// locatorMethods are how Playwright reads at once what its matchers wait for.
var locatorMethods = tree.Words{
	"count": "len(a)", "textContent innerText": "a.textContent", "inputValue": "a.value", "isVisible": "a.visible", "isHidden": "!a.visible",
	"isEnabled": "!a.disabled", "isDisabled": "a.disabled", "isChecked": "a.checked",
}.Spread()

// chaiProperties assert without being called.
var chaiProperties = tree.Words{
	"ok": "a", "true": "a == true", "false": "a == false", "null undefined": "a == nil", "NaN": "a == NaN",
	"exist exists": "a != nil", "empty": "empty(a)", "finite": "isType(a, Number)", "rejected": "raises(a)", "fulfilled": "!raises(a)",
	"called": "!empty(calls(a))", "calledOnce": "len(calls(a)) == 1", "calledTwice": "len(calls(a)) == 2", "calledThrice": "len(calls(a)) == 3",
	"frozen": "a.frozen", "sealed": "a.sealed", "extensible": "a.extensible",
}.Spread()

// asymmetric are the matchers that stand inside an expected value.
var asymmetric = tree.Words{
	"anything": "any()", "any": "any(a)", "objectContaining arrayContaining": "subset(a)", "stringContaining": "contains(a)",
	"stringMatching": "matches(a)", "closeTo": "approx(a, 0.5 / power(10, b))",
}.Spread()

// assertions are those of node:assert and of chai's assert; "" is assert itself.
var assertions = tree.Words{
	"": "a", "ok isOk": "a", "isNotOk notOk": "!a", "ifError isNull isUndefined notExists": "a == nil", "exists isNotNull isDefined": "a != nil",
	"equal deepEqual": "loose(a, b)", "notEqual notDeepEqual": "!loose(a, b)",
	"strictEqual sameOrderedMembers sameDeepOrderedMembers": "a == b", "deepStrictEqual": "deep(a, b)", "notStrictEqual notDeepStrictEqual": "a != b",
	"partialDeepStrictEqual deepInclude includeMembers includeDeepMembers containsSubset": "subset(a, b)", "sameMembers sameDeepMembers": "unordered(a, b)",
	"match": "matches(a, b)", "doesNotMatch notMatch": "!matches(a, b)", "doesNotThrow doesNotReject": "!raises(a)", "snapshot": "snapshot(a)",
	"isTrue": "a == true", "isFalse": "a == false", "isNotTrue": "a != true", "isNotFalse": "a != false",
	"isAbove": "a > b", "isAtLeast": "a >= b", "isBelow": "a < b", "isAtMost": "a <= b", "closeTo approximately": "near(a, b, c)",
	"include": "contains(a, b)", "notInclude": "!contains(a, b)", "oneOf": "contains(b, a)",
	"lengthOf": "len(a) == b", "isEmpty": "empty(a)", "isNotEmpty": "!empty(a)",
	"instanceOf": "isType(a, b)", "isArray": "isType(a, Array)", "isObject": "isType(a, Object)", "isString": "isType(a, String)",
	"isNumber": "isType(a, Number)", "isBoolean": "isType(a, Boolean)", "isFunction": "isType(a, Function)",
	"property": "a[b] != nil", "notProperty": "a[b] == nil", "propertyVal deepPropertyVal": "a[b] == c",
}.Spread()

// testerAssertions are those of ava, tap, tape and uvu.
var testerAssertions = tree.Words{
	"pass": "true", "ok truthy": "a", "notOk falsy": "!a", "true": "a == true", "false": "a == false", "error ifError": "a == nil",
	"is equal equals strictEqual deepEqual deepEquals deepStrictEqual same strictSame": "a == b", "looseEqual deepLooseEqual": "loose(a, b)",
	"not notEqual notStrictEqual notDeepEqual notSame strictNotSame": "a != b",
	"like has hasStrict": "subset(a, b)", "regex match": "matches(a, b)", "notRegex notMatch doesNotMatch": "!matches(a, b)",
	"type instance": "isType(a, b)", "snapshot matchSnapshot": "snapshot(a)", "notThrows notThrowsAsync doesNotThrow resolves": "!raises(a)",
}.Spread()

var typeMatchers = tree.Words{
	"expectType toEqualTypeOf": "a == b", "expectNotType": "a != b", "expectError": "raises(a)",
	"expectAssignable toMatchTypeOf toExtend toMatchObjectType": "subset(a, b)", "expectNotAssignable": "!subset(a, b)",
}.Spread()

var operators = tree.Words{
	"===": "a == b", "!==": "a != b", "==": "loose(a, b)", "!=": "!loose(a, b)",
	"instanceof": "isType(a, b)", "in": "b[a] != nil", "??": "either(a, b)",
}

var properties = tree.Words{
	"length": "len(a)", "message": "message(a)",
	"callCount": "len(calls(a))", "called": "!empty(calls(a))", "notCalled": "empty(calls(a))",
	"calledOnce": "len(calls(a)) == 1", "calledTwice": "len(calls(a)) == 2",
}

var limits = tree.Words{"EPSILON": "2.2e-16", "MAX_VALUE POSITIVE_INFINITY": "1e308", "MAX_SAFE_INTEGER": "9007199254740991"}.Spread()

var functions = tree.Words{
	"Object.keys": "keys(a)", "Object.values": "values(a)", "Object.entries": "entries(a)", "Object.is": "a == b", "Object.freeze": "a",
	"Object.fromEntries": "record(a)",
	"Array.isArray":      "isType(a, Array)", "Math.abs": "abs(a)", "Promise.resolve Promise.all": "a",
	"Object.hasOwn Object.prototype.hasOwnProperty.call": "a[b] != nil",
}.Spread()

var methods = tree.Words{
	"includes": "contains(a, b)", "has": "contains(a, b)", "startsWith": "prefix(a, b)", "endsWith": "suffix(a, b)", "test": "matches(b, a)",
	"map": "mapped(a, b)", "filter": "filtered(a, b)", "every": "all(mapped(a, b))", "some": "some(mapped(a, b))",
	"slice": "slice(a, b, c)", "at": "a[b]", "entries": "enumerate(a)", "calledWith": "contains(calls(a), rest)",
	"hasOwnProperty": "a[b] != nil", "flatMap": "flat(mapped(a, b))", "flat": "flat(a)",
}

var methodArities = map[string]int{
	"includes": 1, "has": 1, "startsWith": 1, "endsWith": 1, "test": 1, "map": 1, "filter": 1, "every": 1, "some": 1, "at": 1, "entries": 0, "calledWith": 1,
	"hasOwnProperty": 1, "flatMap": 1, "flat": 0,
}
