package languages

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/eval"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/suitetest"
)

// sample is a test file with a place, %s, for one statement.
type sample struct {
	frame      string
	statements []string
}

var samples = map[string]sample{
	"src/test/ATest.java": {
		"import org.junit.rules.R; class ATest { @Test(expected = E.class) @CsvSource({\"a, 1\"}) @ValueSource(ints = {1}) @EnabledOnOs({A}) void t(int a) { %s } }",
		[]string{
			`assertEquals("m", 1, f(a), 0.1); assertThrows(E.class, () -> f()); assumeTrue(a);`,
			`assertThat(a, allOf(is(1), not(hasSize(is(2))), hasProperty("p", is(3)))); assumeThat(a).isTrue();`,
			`assertThatExceptionOfType(E.class).isThrownBy(a::b).withMessage("m"); assertThat(a).isWithin(1).of(2);`,
			`verify(m, times(2)).f(any()); when(m.f(1)).thenReturn(2); doReturn(1).when(m).f(); rule.expectMessage("m");`,
			`switch (a) { case 1: f(Map.of(1, 2)); break; default: throw new E(); } List.of(1).forEach(x -> fail());`,
		},
	},
	"src/test/ASpec.kt": {
		"import io.kotest.K\n@Tag(\"a\")\nclass ASpec : FunSpec({\n test(\"t\").config(enabled = a) {\n %s\n }\n})",
		[]string{
			"assertFailsWith<E> { f(mapOf(1 to \"$a\")) }\n!a.b() shouldBe true",
			"withData(1, 2) { it should be(1) }\nverify(exactly = 1) { m.f() }",
			"when (val s = f()) { is A -> fail()\n else -> assertThat(s).all { isEqualTo(1) } }",
			"for ((a, b) in c) try { f(a ?: return) } catch (e: E) { }",
		},
	},
	"tests/a.rs": {
		"macro_rules! m { ($($a:expr),*) => { $(assert!($a);)* }; }\n#[cfg_attr(not(unix), ignore)] #[test_case(1 => 2 ; \"a\")] fn t(#[values(1)] a: u8) { %s }",
		[]string{
			`m!(1 + 1 == f(r#"a"#), 'b'); assert_eq!(f(&mut a), Ok(()));`,
			`assert!(matches!(f(), Some(A { b: 1..=2, .. }) | None if a)); assert_snapshot!(f(), @"a");`,
			`let Ok([_, b]) = f(vec![1; 2]) else { panic!() }; f(format!("{}", b), json!({"a": 1}));`,
		},
	},
	"tests/ATests.cs": {
		"class ATests {\n#if A\n[Theory, MemberData(nameof(R)), TestCase(1, ExpectedResult = 2)]\n#endif\nvoid T([Values(1)] int a) { %s } }",
		[]string{
			`Assert.Equal(1, f(out var b), 2); Assert.Throws<E>("p", () => f()); Assert.Collection(a, x => f(x));`,
			`Assert.That(a, Has.Property("P").EqualTo(1).Within(2).Or.Null); Assert.That(f, Throws.TypeOf<E>().With.Message.Null);`,
			`a.Should().Throw<E>().WithMessage("*"); m.Verify(x => x.F(1), Times.Exactly(2)); m.Received(1).F();`,
			`f(new D { ["k"] = 1 }, new { A = 1 }, a switch { B { C: > 1 } => [], _ => a?[0] });`,
		},
	},
	"spec/a_spec.rb": {
		"describe A, skip: a do\n shared_examples('s') { |a| its(:b) { should eq(a) } }\n it_behaves_like 's', 1\n it 't' do\n %s\n end\nend",
		[]string{
			"expect { f }.to change(a, :b).by(1).and raise_error(E, /m/)",
			"expect(a).to receive(:b).with(c: 1).and_return(2)\nallow(a).to receive_messages(b: 1)",
			"assert_raises(E) { f(<<~X, &:b) }\n a\nX\n_(a).must_be :>, 1\nassert_in_delta(1, a)",
			"a.each_with_index { |b, i| a.stub(:c, 1) { expect(b).to have_attributes(c: i) } }",
			"RSpec::Matchers.define(:m) { |a| match { |b| a == b } }\ndef h(a, **b, &c) = yield(a)",
		},
	},
	"tests/ATest.php": {
		"<?php class ATest extends B { /** @testWith [1]\n */ #[DataProvider('r')] function testA($a = 1) { %s } }",
		[]string{
			`$this->expectExceptionObject(new E('m')); $this->assertThat($a, $this->isNull()); self::assertNotSame(1, $a);`,
			`$m->expects($this->exactly(2))->method('f')->with(1); foreach ($a as $k => $v) { $b[] = yield $k => "a$v"; }`,
			`it('t', fn ($a) => expect($a)->not->toThrow(E::class))->with([1])->throws(E::class)->skip($a);`,
		},
	},
}

// read returns the number of tests in a file that could be parsed.
func read(t *testing.T, name, source string) int {
	t.Helper()
	file, err := For(name).Parse(name, []byte(source))
	if err != nil {
		return 0
	}
	tests, err := eval.NewWorkspace(suitetest.Files{}).Tests(For(name), name, file)
	if err != nil {
		t.Error(err)
	}
	return len(tests)
}

// pieces are what an unfinished edit leaves out: arguments, a block or a link of a chain.
var pieces = []*regexp.Regexp{
	regexp.MustCompile(`\(([^()]|\([^()]*\))+\)`), regexp.MustCompile(`\([^()]+\)`), regexp.MustCompile(`\{[^{}]+\}`),
	regexp.MustCompile(`\([^(),]+,`), regexp.MustCompile(`,[^(),]+\)`), regexp.MustCompile(`(\.|->)\w+(\([^()]*\))?`),
}

func damaged(source string) []string {
	var versions []string
	for _, piece := range pieces {
		for _, at := range piece.FindAllStringIndex(source, -1) {
			first, last := source[at[0]:at[0]+1], source[at[1]-1:at[1]]
			if first == "." || first == "-" {
				first, last = "", ""
			}
			versions = append(versions, source[:at[0]]+strings.Trim(first+last, ",")+source[at[1]:])
		}
	}
	return versions
}

func TestCodeWithAPieceMissingNeverStopsAReader(t *testing.T) {
	for name, s := range samples {
		for _, statement := range s.statements {
			source := strings.Replace(s.frame, "%s", statement, 1)
			if read(t, name, source) == 0 {
				t.Errorf("no test was read in %s", source)
			}
			for _, version := range damaged(source) {
				func() {
					defer func() {
						if fault := recover(); fault != nil {
							t.Errorf("%v on %s", fault, version)
						}
					}()
					read(t, name, version)
				}()
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	names := slices.Sorted(maps.Keys(samples))
	for i, name := range names {
		for _, statement := range samples[name].statements {
			f.Add(uint(i), strings.Replace(samples[name].frame, "%s", statement, 1))
		}
	}
	f.Fuzz(func(t *testing.T, language uint, source string) { read(t, names[language%uint(len(names))], source) })
}
