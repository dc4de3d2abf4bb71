package javascript

import "strings"

func set(names string) map[string]bool {
	members := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		members[name] = true
	}
	return members
}

func meaning(role role, properties ...string) *chain {
	c := &chain{role: role}
	for _, name := range properties {
		c.links = append(c.links, link{name: name})
	}
	return c
}

// globals are the names that frameworks declare, or export.
var globals = map[string]*chain{
	"it": meaning(roleTest), "test": meaning(roleTest), "specify": meaning(roleTest),
	"xit": meaning(roleTest, "skip", ""), "xtest": meaning(roleTest, "skip", ""), "xspecify": meaning(roleTest, "skip", ""),
	"fit": meaning(roleTest, "only", ""),

	"describe": meaning(roleGroup), "context": meaning(roleGroup), "suite": meaning(roleGroup),
	"xdescribe": meaning(roleGroup, "skip", ""), "xcontext": meaning(roleGroup, "skip", ""), "fdescribe": meaning(roleGroup, "only", ""),

	"before": meaning(roleBefore), "beforeAll": meaning(roleBefore), "beforeEach": meaning(roleBefore), "suiteSetup": meaning(roleBefore),
	"after": meaning(roleAfter), "afterAll": meaning(roleAfter), "afterEach": meaning(roleAfter), "suiteTeardown": meaning(roleAfter),

	"expect": meaning(roleExpect), "expectAsync": meaning(roleExpect), "assert": meaning(roleAssert), "chai": meaning(roleLibrary),
	"fail": meaning(roleTester, "fail"), "pending": meaning(roleTester, "skip"),

	"expectTypeOf": meaning(roleTypeTest), "expectType": meaning(roleTypeTest, "expectType"), "assertType": meaning(roleTypeTest, "expectType"),
	"expectNotType": meaning(roleTypeTest, "expectNotType"), "expectError": meaning(roleTypeTest, "expectError"),
	"expectAssignable": meaning(roleTypeTest, "expectAssignable"), "expectNotAssignable": meaning(roleTypeTest, "expectNotAssignable"),

	"jest": meaning(roleMocker), "vi": meaning(roleMocker), "sinon": meaning(roleMocker), "mock": meaning(roleMocker), "spyOn": meaning(roleMocker, "spyOn"),
}

// libraries are the modules of frameworks, less any "node:".
var libraries = map[string]*chain{
	"vitest": meaning(roleLibrary), "@jest/globals": meaning(roleLibrary), "bun:test": meaning(roleLibrary), "mocha": meaning(roleLibrary),
	"chai": meaning(roleLibrary), "tsd": meaning(roleLibrary), "expect-type": meaning(roleLibrary), "uvu": meaning(roleLibrary),
	"test": meaning(roleTest), "ava": meaning(roleTest), "tape": meaning(roleTest), "@playwright/test": meaning(roleTest), "tap": meaning(roleTester),
	"assert": meaning(roleAssert), "assert/strict": meaning(roleStrictAssert), "power-assert": meaning(roleAssert), "uvu/assert": meaning(roleTester),
	"sinon": meaning(roleMocker),
}

// reexported are the names that stay the framework's whichever module they come from.
var reexported = strings.Fields("it test describe expect assert beforeEach afterEach beforeAll afterAll vi expectType expectTypeOf")

var (
	// connectives are the words of a chain that say nothing.
	connectives = set(`to be been is that which and has have with at of same but does still also a an deep nested own any all
		itself always resolves eventually`)
	throwers = set("toThrow toThrowError toThrowWithMessage throw throws Throw rejectedWith toBeRejectedWith toBeRejectedWithError toBeRejected")
	// stubbers give a mock function its behaviour.
	stubbers = set(`mockReturnValue mockReturnValueOnce mockResolvedValue mockResolvedValueOnce mockRejectedValue mockRejectedValueOnce
		mockImplementation mockImplementationOnce returns resolves callsFake returnValue callFake`)
	// elementStates are always true or false.
	elementStates = set("disabled checked visible focused")
	timers        = set("setTimeout setImmediate setInterval queueMicrotask requestAnimationFrame")
	// pageMatchers are those of Playwright that retry, and so return a promise.
	pageMatchers = set(`toBeAttached toBeChecked toBeDisabled toBeEditable toBeEmpty toBeEnabled toBeFocused toBeHidden toBeInViewport toBeVisible
		toContainText toContainClass toHaveAttribute toHaveClass toHaveCount toHaveCSS toHaveId toHaveJSProperty toHaveRole toHaveScreenshot toHaveText
		toHaveValue toHaveValues toHaveTitle toHaveURL toBeOK toHaveAccessibleName toMatchAriaSnapshot`)
)
