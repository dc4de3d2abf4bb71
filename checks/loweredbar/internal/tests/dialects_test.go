package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan/scantest"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// dialect is the ways in which one language can write a generated suite.
type dialect struct {
	name    string
	seeds   int
	helpers gittest.Files
	files   []string
	opening string
	// shells take a test's number and its body, and spellings a fact.
	shells, spellings []string
}

var dialects = []dialect{{
	name:    "JavaScript",
	seeds:   propertySeeds,
	helpers: gittest.Files{"test/same.js": "export function same(a, b) { expect(a).toBe(b) }\n"},
	files:   []string{"test/a.test.js", "test/b.spec.ts"},
	opening: "import assert from 'node:assert/strict';\nimport { same } from './same.js';\nimport { F0, F1, F2 } from '../src/f';\n",
	shells:  []string{"it('n%d', () => {\n%s});\n", "describe(\"g\", function () { test(`n%d`, async function () {\n%s}) })\n"},
	spellings: []string{
		"  expect(F%[1]d(%[2]d)).toBe(%[3]d);",
		"  expect(\n    F%[1]d(%[2]d /* input */),\n  ).to.equal(%[3]d);",
		"  assert.equal(F%[1]d(%[2]d), %[3]d, 'a note');",
		"  { const want = %[3]d; same(F%[1]d(%[2]d), want) }",
		"  for (const [n, want] of [[%[2]d, %[3]d]]) assert(F%[1]d(n) === want);",
	},
}, {
	name:    "Python",
	seeds:   propertySeeds,
	helpers: gittest.Files{"tests/helpers.py": "def same(a, b):\n    assert a == b\n"},
	files:   []string{"tests/test_a.py", "tests/unit/b_test.py"},
	opening: "import unittest\nfrom tests.helpers import same\nfrom app import F0, F1, F2\ncase = unittest.TestCase()\n",
	shells:  []string{"def test_n%d():\n%s", "class TestN%d:\n    def test_it(self):\n%s"},
	spellings: []string{
		"        assert F%[1]d(%[2]d) == %[3]d",
		"        assert (\n  %[3]d == F%[1]d(%[2]d)  # a comment\n), 'a note'",
		"        case.assertEqual(F%[1]d(%[2]d), %[3]d)",
		"        want = %[3]d; same(F%[1]d(%[2]d), b=want)",
		"        for n, want in {%[2]d: %[3]d}.items(): same(F%[1]d(n), want)",
	},
}, {
	name:    "Rust",
	seeds:   12,
	helpers: gittest.Files{"tests/common/mod.rs": "pub fn same(a: u8, b: u8) { assert_eq!(a, b); }\n"},
	files:   []string{"tests/a.rs", "tests/b.rs"},
	opening: "mod common;\n",
	shells:  []string{"#[test]\nfn n%d() {\n%s}\n", "#[cfg(test)] mod m%d { #[tokio::test] async fn it() {\n%s} }\n"},
	spellings: []string{
		"assert_eq!(f%[1]d(%[2]d), %[3]d);",
		"assert!(\n%[3]du8 == app::f%[1]d(%[2]d), // a comment\n\"a note\",\n);",
		"assert!(matches!(f%[1]d(%[2]d), %[3]d));",
		"for (n, want) in [(%[2]d, %[3]d)] { common::same(f%[1]d(n), want); }",
	},
}, {
	name:    "Java",
	seeds:   12,
	helpers: gittest.Files{"src/test/java/p/Checks.java": "class Checks { static void same(int a, int b) { assertEquals(b, a); } }\n"},
	files:   []string{"src/test/java/p/ATest.java", "src/test/java/p/BTest.java"},
	opening: "package p;\n",
	shells:  []string{"class N%dTest { @Test void it() { int unused =\n%s} }\n"},
	spellings: []string{
		"assertEquals(%[3]d, F.f%[1]d(%[2]d), \"a note\");",
		"assertThat(F.f%[1]d(%[2]d)) // a comment\n.isEqualTo(%[3]d);",
		"assertThat(F.f%[1]d(%[2]d), is(%[3]d));",
		"for (int[] row : new int[][] {{%[2]d, %[3]d}}) Checks.same(F.f%[1]d(row[0]), row[1]);",
	},
}, {
	name:    "Kotlin",
	seeds:   12,
	helpers: gittest.Files{"src/test/kotlin/p/checks.kt": "fun same(a: Int, b: Int) = assertEquals(b, a)\n"},
	files:   []string{"src/test/kotlin/p/ATest.kt", "src/test/kotlin/p/BTest.kt"},
	opening: "package p\n",
	shells:  []string{"class N%dTest {\n@Test fun `it works`() {\n%s}\n}\n", "class N%dSpec : StringSpec({\n\"it\" {\n%s}\n})\n"},
	spellings: []string{
		"assertEquals(actual = f%[1]d(%[2]d), expected = %[3]d)",
		"f%[1]d(\n%[2]d, // a comment\n) shouldBe %[3]d",
		"assertThat(f%[1]d(%[2]d)).isEqualTo(%[3]d)",
		"mapOf(%[2]d to %[3]d).forEach { (n, want) -> same(f%[1]d(n), want) }",
	},
}, {
	name:    "C#",
	seeds:   12,
	helpers: gittest.Files{"tests/Checks.cs": "static class Checks { public static void Same(int a, int b) => Assert.Equal(b, a); }\n"},
	files:   []string{"tests/ATests.cs", "tests/Unit/BTests.cs"},
	opening: "namespace P;\n",
	shells:  []string{"public class N%d { [Fact] public void It() { var unused =\n%s} }\n", "class N%d { [Test] public async Task It() { var unused =\n%s} }\n"},
	spellings: []string{
		"Assert.Equal(%[3]d, F.F%[1]d(%[2]d));",
		"Assert.That(F.F%[1]d(%[2]d), // a comment\nIs.EqualTo(%[3]d));",
		"F.F%[1]d(%[2]d).Should().Be(%[3]d, \"a note\");",
		"foreach (var (n, want) in new[] { (%[2]d, %[3]d) }) Checks.Same(F.F%[1]d(n), want);",
	},
}, {
	name:    "Ruby",
	seeds:   12,
	helpers: gittest.Files{"spec/support/same.rb": "module Same\n  def same(a, b)\n    expect(a).to eq(b)\n  end\nend\n"},
	files:   []string{"spec/a_spec.rb", "spec/unit/b_spec.rb"},
	opening: "require 'spec_helper'\n",
	shells:  []string{"describe 'n%d' do\nit 'works' do\n%send\nend\n", "class N%d < Minitest::Test\ndef test_it\n%send\nend\n"},
	spellings: []string{
		"expect(F.f%[1]d(%[2]d)).to eq %[3]d",
		"assert_equal %[3]d, # a comment\n  F.f%[1]d(%[2]d), 'a note'",
		"_(F.f%[1]d(%[2]d)).must_equal %[3]d",
		"{ %[2]d => %[3]d }.each { |n, want| same F.f%[1]d(n), want }",
	},
}, {
	name:    "PHP",
	seeds:   12,
	helpers: gittest.Files{"tests/Pest.php": "<?php function same($a, $b) { expect($a)->toBe($b); }\n"},
	files:   []string{"tests/ATest.php", "tests/Unit/BTest.php"},
	opening: "<?php\n",
	shells:  []string{"class N%d extends TestCase { function testIt() {\n%s} }\n", "it('n%d', function () {\n%s});\n"},
	spellings: []string{
		"$this->assertSame(%[3]d, f%[1]d(%[2]d), 'a note');",
		"self::assertTrue(\nf%[1]d(%[2]d) === %[3]d // a comment\n);",
		"expect(f%[1]d(%[2]d))->toBe(%[3]d);",
		"foreach ([%[2]d => %[3]d] as $n => $want) { same(f%[1]d($n), $want); }",
	},
}}

func (d dialect) written(tests generated) *rapid.Generator[gittest.Files] {
	return rapid.Custom(func(t *rapid.T) gittest.Files {
		files := gittest.Files{}
		for name, content := range d.helpers {
			files[name] = content
		}
		for i, facts := range rapid.Permutation(tests).Draw(t, "order") {
			var body strings.Builder
			body.WriteString("        0;\n") // A test with no facts still needs a statement.
			for _, f := range rapid.Permutation(facts).Draw(t, "facts") {
				fmt.Fprintf(&body, rapid.SampledFrom(d.spellings).Draw(t, "spelling")+"\n", f.function, f.input, f.result)
			}
			name := rapid.SampledFrom(d.files).Draw(t, "file")
			if files[name] == "" {
				files[name] = d.opening
			}
			files[name] += fmt.Sprintf(rapid.SampledFrom(d.shells).Draw(t, "shell"), i, body.String())
		}
		return files
	})
}

func TestRewritingFindsNothingInEachDialect(t *testing.T) {
	var cases []scantest.Case
	for _, d := range dialects {
		for seed := range d.seeds {
			versions := d.written(suites.Example(seed))
			cases = append(cases, scantest.Case{Name: fmt.Sprint(d.name, " seed ", seed), Base: versions.Example(seed), Head: versions.Example(seed + propertySeeds)})
		}
	}
	scantest.RunCases(t, cases, Scanner)
}

func TestRemovingAnAssertionFindsSomethingInEachDialect(t *testing.T) {
	var cases []scantest.Case
	for _, d := range dialects {
		for seed := range d.seeds / 4 {
			tests := suites.Example(seed)
			for i := range tests {
				for j := range tests[i] {
					fewer := slices.Clone(tests)
					fewer[i] = slices.Delete(slices.Clone(tests[i]), j, j+1)
					cases = append(cases, scantest.Case{
						Name: fmt.Sprintf("%s seed %d without %v", d.name, seed, tests[i][j]),
						Base: d.written(tests).Example(seed), Head: d.written(fewer).Example(seed + len(cases)),
					})
				}
			}
		}
	}
	for i, change := range scantest.Changes(t, cases) {
		if len(scanOnly(t, change()).Findings) == 0 {
			t.Errorf("%s: nothing was found\nbase: %v\nhead: %v", cases[i].Name, cases[i].Base, cases[i].Head)
		}
	}
}
