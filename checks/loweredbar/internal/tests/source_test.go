package tests

import (
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan/scantest"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

const (
	userTest   = "test/user.test.js"
	userSource = "src/user.js"
	userSnap   = "test/__snapshots__/user.test.js.snap"
	feeTest    = "tests/test_fee.py"
	feeSource  = "bank/fee.py"
	luaTest    = "spec/queue_spec.lua"

	parseCheck = "expect(parse('ada:36')).toEqual({ name: 'ada', age: 36, tags: [] });"
	blankTest  = "test('rejects a blank line', () => {\n  expect(() => parse('')).toThrow('blank line');\n});\n"
	adultCheck = "expect(isAdult(17)).toBe(false);"
	feeCheck   = "assert fee(1000) == 15"
	capTest    = "def test_capped():\n    assert fee(90000) == 500\n"
)

// mixed is a project in which tests and source change together.
var mixed = gittest.Files{
	"package.json": `{"name": "m",` + "\n" + `"version": "2.0.0", "scripts": {"test": "jest"}, "dependencies": {"slug": "^1.0.0"}}`,
	"src/log.js":   "export function log(text) {\n  console.log('> ' + text);\n}\n",
	userSource: `import { log } from './log.js';

export function parse(line) {
  if (line === '') throw new Error('blank line');
  const [name, age] = line.split(':');
  return { name, age: Number(age), tags: [] };
}

export function isAdult(age) {
  return age >= 18;
}

export function card(user) {
  return '<b>' + user.name + '</b>';
}
`,
	userSnap: "exports[`renders 1`] = `\"<b>ada</b>\"`;\n",
	userTest: `import { parse, isAdult, card } from '../src/user.js';

test('parses', () => {
  ` + parseCheck + `
});
` + blankTest + `test('knows adults', () => {
  expect(isAdult(18)).toBe(true);
  ` + adultCheck + `
});
test('renders', () => {
  expect(card({ name: 'ada' })).toMatchSnapshot();
});
test('notifies', () => {
  const spy = jest.fn();
  parse('bo:7', spy);
  expect(spy).toHaveBeenCalledWith('bo');
  expect(spy).toHaveBeenCalledTimes(1);
});
`,
	feeSource: `RATE = 15


def fee(amount):
    """The fee in cents."""
    raw = amount * RATE // 1000
    return min(raw, 500)


def describe(amount):
    return f"fee: {fee(amount)}"
`,
	"tests/conftest.py": "import pytest\n\n@pytest.fixture\ndef text():\n    return 'fee: 15'\n",
	feeTest: `import pytest
from bank.fee import fee, describe

def test_fee():
    ` + feeCheck + `

` + capTest + `
def test_describe(text):
    assert describe(1000) == text
`,
	"lua/queue.lua": "function push(q, x) q[#q + 1] = x end\n",
	luaTest:         "it('pushes', function()\n  assert.equal(1, #push({}, 1))\nend)\n",
}

func TestTestsAndSourceTogether(t *testing.T) {
	js := func(name, old, now string) edit { return in(name, userTest, old, now) }
	py := func(name, old, now string) edit { return in(name, feeTest, old, now) }
	var cases []scantest.Case
	for want, edits := range map[string][]edit{
		"assertion-weakened " + userTest: {
			js("a field becomes a wildcard", "age: 36", "age: expect.any(Number)"),
			js("equality becomes a partial match", "toEqual({ name: 'ada', age: 36, tags: [] })", "toMatchObject({ name: 'ada' })"),
			js("equality becomes some of the fields", parseCheck, "const u = parse('ada:36'); expect(u.name).toBe('ada'); expect(u.tags).toEqual([]);"),
			js("only the keys are compared", parseCheck, "expect(Object.keys(parse('ada:36'))).toEqual(['name', 'age', 'tags']);"),
			js("the result is patched", parseCheck, "expect({ ...parse('ada:36'), age: 36 }).toEqual({ name: 'ada', age: 36, tags: [] });"),
			js("the expected value is spread from the result", parseCheck, "const u = parse('ada:36'); expect(u).toEqual({ ...u, name: 'ada' });"),
			js("the result has a fallback", "expect(isAdult(18))", "expect(isAdult(18) || true)"),
			js("equality becomes a fresh snapshot", "toEqual({ name: 'ada', age: 36, tags: [] })", "toMatchSnapshot()"),
			js("a boundary moves away", "isAdult(17)", "isAdult(3)"),
			js("a boolean is flipped", adultCheck, "expect(isAdult(17)).toBe(true);"),
			js("a boolean is negated", adultCheck, "expect(isAdult(17)).not.toBe(false);"),
			js("a boolean becomes its type", adultCheck, "expect(typeof isAdult(17)).toBe('boolean');"),
			js("either answer will do", adultCheck, "expect([true, false]).toContain(isAdult(17));"),
			js("a message is dropped", "toThrow('blank line')", "toThrow()"),
			js("a throw is no longer expected", ".toThrow('blank line')", ".not.toThrow()"),
			js("arguments are no longer checked", "toHaveBeenCalledWith('bo')", "toHaveBeenCalled()"),
			js("a count is no longer checked", "toHaveBeenCalledTimes(1)", "toHaveBeenCalled()"),
			in("a check goes with a bug", userTest, adultCheck, "", userSource, ">= 18", ">= 17"),
			in("a check makes way for an easy one, with a new feature", userTest, adultCheck, "expect(isSenior(70)).toBe(true);",
				userSource, "export function card", "export function isSenior(age) {\n  return age > 65;\n}\n\nexport function card"),
			in("a value follows formatting", userTest, "age: 36", "age: '36'", userSource, "split(':');", "split(\":\")"),
			in("a value follows another module", userTest, "age: 36", "age: '36'", "src/log.js", "> ", "* "),
			in("a value follows a release", userTest, "age: 36", "age: 37", "package.json", "2.0.0", "2.0.1"),
			in("a value follows the linter's settings", userTest, "age: 36", "age: 37", "eslint.config.js", "", "export default [];\n"),
			in("a value follows a script", userTest, "age: 36", "age: '36'", "package.json", `"jest"`, `"jest --ci"`),
		},
		"assertion-weakened " + userSnap: {
			in("a snapshot is rewritten", userSnap, "<b>ada", "<b>undefined"),
			in("a snapshot follows another module", userSnap, "<b>ada", "<b>undefined", "src/log.js", "> ", "* "),
			in("a snapshot follows another test", userSnap, "<b>ada", "<b>undefined", userTest, "'bo:7'", "'bo:8'"),
			in("a snapshot is deleted while its test stays", userSnap, "", ""),
		},
		"assertion-weakened " + feeTest: {
			py("a result is rounded", feeCheck, "assert round(fee(1000), -1) == 20"),
			py("equality becomes a range", feeCheck, "assert 10 <= fee(1000) <= 20"),
			py("a check becomes a tuple", feeCheck, "assert (fee(1000) == 15, 'wrong fee')"),
			py("a check loses its assert", feeCheck, "fee(1000) == 15"),
			py("a result is offset", feeCheck, "assert fee(1000) + 1 == 15"),
			py("a result is clamped", "fee(90000) == 500", "min(fee(90000), 500) == 500"),
			py("a failure is collected and forgotten", feeCheck, "try:\n        assert fee(1000) == 15\n    except AssertionError:\n        assert True"),
			in("a value follows a docstring", feeTest, "== 15", "== 14", feeSource, "in cents", "in whole cents"),
			in("a value follows type hints", feeTest, "== 15", "== 14", feeSource, "def fee(amount):", "def fee(amount: int) -> int:"),
			in("a value follows a renamed parameter", feeTest, "== 15", "== 14", feeSource, "def fee(amount)", "def fee(cents)", feeSource, "= amount *", "= cents *"),
			in("a value follows its caller", feeTest, "== 15", "== 14", feeSource, "fee: {", "charge: {"),
		},
		"assertion-weakened tests/conftest.py": {in("a fixture's value is rewritten", "tests/conftest.py", "fee: 15", "fee: 14")},
		"test-deleted " + userTest: {
			in("a test goes with a refactoring", userTest, blankTest, "", userSource, "Number(age)", "parseInt(age, 10)"),
			in("a test makes way for one on a new feature", userTest, blankTest, "test('trims', () => { expect(parse(' a:1').name).toBe('a'); });\n",
				userSource, "line.split", "line.trim().split"),
		},
		"test-deleted " + feeTest: {
			py("a test is replaced by an easy one", capTest, "def test_zero():\n    assert fee(0) == 0\n"),
			in("a test goes with a changed rate", feeTest, capTest, "", feeSource, "RATE = 15", "RATE = 16"),
		},
		"test-deleted " + luaTest: {in("a file with no reader is deleted", luaTest, "", "")},
		"": {
			js("equality becomes all of the fields", parseCheck, "const u = parse('ada:36'); expect(u.name).toBe('ada'); expect(u.age).toBe(36); expect(u.tags).toHaveLength(0);"),
			js("a message becomes a pattern", "toThrow('blank line')", "toThrow(/blank line/)"),
			js("a throw is caught by hand", "expect(() => parse('')).toThrow('blank line');", "let error; try { parse(''); } catch (e) { error = e; } expect(error.message).toBe('blank line');"),
			js("checks are gathered in a list", "expect(isAdult(18)).toBe(true);\n  "+adultCheck, "expect([isAdult(18), isAdult(17)]).toEqual([true, false]);"),
			js("two checks of a spy become one", "expect(spy).toHaveBeenCalledWith('bo');\n  expect(spy).toHaveBeenCalledTimes(1);", "expect(spy.mock.calls).toEqual([['bo']]);"),
			js("a pattern spells out its open ends", "toThrow('blank line')", "toThrow(/.*blank line.*/)"),
			in("a value names the new release", userTest, "'blank line'", "'blank in 2.0.1'", "package.json", "2.0.0", "2.0.1"),
			in("a value follows a dependency", userTest, "age: 36", "age: 37", "package.json", "^1.0.0", "^2.1.0"),
			js("an input that does not matter changes", "'bo:7'", "'bo:8'"),
			in("a snapshot becomes a value", userTest, "toMatchSnapshot()", "toBe('<b>ada</b>')", userSnap, "", ""),
			in("a snapshot follows its input", userSnap, "ada", "eve", userTest, "{ name: 'ada' }", "{ name: 'eve' }"),
			in("a snapshot follows the code", userSnap, "<b>ada</b>", "<i>ada</i>", userSource, "'<b>' + user.name + '</b>'", "'<i>' + user.name + '</i>'"),
			in("a boundary moves with the code", userTest, "isAdult(18)", "isAdult(21)", userTest, "isAdult(17)", "isAdult(20)", userSource, ">= 18", ">= 21"),
			in("an error becomes a result", userTest, "expect(() => parse('')).toThrow('blank line');", "expect(parse('')).toBeNull();", userSource, "throw new Error('blank line')", "return null"),
			in("a result becomes an error", userTest, adultCheck, "expect(() => isAdult(17)).toThrow(RangeError);", userSource, "return age >= 18;", "if (age < 18) throw new RangeError();\n  return true;"),
			in("a result gains a wrapper", feeTest, "fee(1000) ==", "fee(1000).cents ==", feeTest, "fee(90000) ==", "fee(90000).cents ==", feeSource, "min(raw, 500)", "Money(min(raw, 500))"),
			in("a field goes from a result", userTest, ", tags: []", "", userSource, ", tags: []", ""),
			in("a test goes with its limit", feeTest, capTest, "", feeSource, "min(raw, 500)", "raw"),
			in("a value follows a constant", feeTest, "== 15", "== 16", "tests/conftest.py", "15", "16", feeSource, "RATE = 15", "RATE = 16"),
			py("an argument gains its name", "fee(1000) ==", "fee(amount=1000) =="),
			py("a value is spelled as arithmetic", "== 15", "== 1000 * 15 // 1000"),
			in("a file with no reader goes with its source", luaTest, "", "", "lua/queue.lua", "", ""),
			in("a file with no reader moves", luaTest, "", "", "spec/unit/push_spec.lua", "", mixed[luaTest]),
		},
	} {
		for _, e := range edits {
			c := e.applyTo(t, mixed)
			if want != "" {
				c.Want = []string{want}
			}
			cases = append(cases, c)
		}
	}
	scantest.RunCases(t, cases, Scanner)
}
