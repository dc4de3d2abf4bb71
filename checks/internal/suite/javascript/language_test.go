package javascript

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/eval"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/suitetest"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var readings = []struct{ name, source, want string }{
	{"one claim in many libraries", `import strict from 'node:assert/strict'; import { assert as chai } from 'chai';
	test('a', (t) => { expect(f()).toBe(1); expect(f()).to.equal(1); f().should.eql(1); strict.equal(f(), 1); chai.strictEqual(f(), 1); t.is(f(), 1) })`,
		"a\n" + strings.Repeat("  f() == 1\n", 6)},
	{"idioms", `it('a', () => {
		expect(f().includes('x')).toBe(true); assert(f().indexOf('y') === -1); assert(typeof f() === 'string'); assert(!Object.keys(f()).length)
		expect(f()).toHaveProperty('a.b', 2); expect(f()).toBeCloseTo(1); expect(f()).toEqual(expect.objectContaining({ a: 1 }))
	})`, `a
  f() contains "x"
  f() not contains "y"
  f() isType String
  f() empty
  f().a.b == 2
  f() near 1 within 0.005
  f() subset {"a": 1}
`},
	{"errors", `it('a', async () => { await assert.rejects(f(), { name: 'TypeError', message: /no/, code: 4 }) })`,
		"a\n  f() raises TypeError\n  message(error(f())) matches \"no\"\n  error(f()).code == 4\n"},
	{"markers", `const unix = isWindows ? it.skip : it; unix('a', () => {}); it.todo('b'); describe.only('c', () => { test('d', { skip: 'why' }, () => {}) })`,
		"a\n  skipped if isWindows\nb\n  skipped\n  skipped\nc > d\n  skipped\n  focused\n"},
	{"tables", "describe.each([[1], [2]])('d', (n) => { it.each`\nm\n${5}`('t', ({ m }) => { expect(f(n)).toBe(m) }) })",
		"d > t > 1, 5\n  f(1) == 5\nd > t > 2, 5\n  f(2) == 5\n"},
	{"promises", `it('a', async () => { await f().then((x) => expect(x).toBe(1)); expect(g()).resolves.toBe(2) })`,
		"a\n  f() == 1\n  g() == 2 (is not awaited)\n"},
	{"mocks", `jest.mock('./db.js'); it('a', () => { const spy = jest.spyOn(o, 'm').mockReturnValue(1); expect(spy.mock.calls.length).toBe(2) })`,
		"a\n  mocks ./db\n  mocks m\n  len(calls(stub(spied(o.m)))) == 2\n"},
	{"a helper in another file", `const same = require('./same'); it('a', () => same(f(), 3))`, "a\n  f() == 3\n"},
	{"names that are not the framework's", `const context = require('./context'); context('a', () => {}); items.map((it) => it.skip('b'))`, ""},
	{"a switch and a pattern with a hole", `it('a', () => { const [, b = 2] = [1]; switch (b) { case 1: fail(); case 3: case 2: expect(f()).toBe(b); break } })`,
		"a\n  f() == 2\n"},
}

func TestReading(t *testing.T) {
	for _, c := range readings {
		for _, name := range []string{"test/a.test.js", "test/a.test.ts", "test/a.test.tsx"} {
			got := suitetest.Describe(t, Language, name, suitetest.Files{name: c.source, "test/same.js": "module.exports = (a, b) => expect(a).toBe(b)"})
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("%s in %s: %s", c.name, name, diff)
			}
		}
	}
}

func TestInSourceTestsAreRead(t *testing.T) {
	const source = "export const f = () => 1\nif (import.meta.vitest) {\nconst { it, expect } = import.meta.vitest\nit('a', () => { expect(f()).toBe(1) })\n}"
	if got := suitetest.Describe(t, Language, "src/f.ts", suitetest.Files{"src/f.ts": source}); !holds("src/f.ts", []byte(source)) || got != "a\n  f() == 1\n" {
		t.Errorf("got %q", got)
	}
}

func TestOnlySyntaxThatMayHideATestIsRefused(t *testing.T) {
	if _, err := parse("a.test.js", []byte("it('a', () => { const n: number = f(); expect(n).toBe(1) })")); err != nil {
		t.Errorf("Flow's types: %v", err)
	}
	if _, err := parse("a.test.js", []byte("it('a', () => { expect(f(.toBe(1 ")); err == nil {
		t.Error("a broken test was read")
	}
}

func TestWordsParse(t *testing.T) {
	for _, words := range []tree.Words{matchers, chaiProperties, asymmetric, assertions, testerAssertions, typeMatchers, operators, properties, limits, functions, methods} {
		if err := words.Validate(); err != nil {
			t.Error(err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range readings {
		f.Add(c.source)
	}
	f.Add(`it('a', () => { expect().toThrow(); assert.throws(); x.then(); x.catch(); r.expect(1).end(); jest.mock(); it.each()(); t.throws(); done(,) })`)
	f.Fuzz(func(t *testing.T, source string) {
		file, err := parse("a.test.tsx", []byte(source))
		if err != nil {
			return
		}
		if _, err := eval.NewWorkspace(suitetest.Files{}).Tests(Language, "a.test.tsx", file); err != nil {
			t.Error(err)
		}
	})
}
