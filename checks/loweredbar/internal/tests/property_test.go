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

const propertySeeds = 40

// fact is one assertion: a function's result for an input.
type fact struct{ function, input, result int }

// generated is a suite of tests, each a list of distinct facts.
type generated [][]fact

var suites = rapid.Custom(func(t *rapid.T) generated {
	tests, input := make(generated, rapid.IntRange(1, 5).Draw(t, "tests")), 0
	for i := range tests {
		for range rapid.IntRange(1, 4).Draw(t, "facts") {
			input++
			tests[i] = append(tests[i], fact{rapid.IntRange(0, 2).Draw(t, "function"), input, rapid.IntRange(0, 3).Draw(t, "result")})
		}
	}
	return tests
})

var spellings = []string{
	"if got := F%[1]d(%[2]d); got != %[3]d {\n\tt.Errorf(\"got %%d\", got)\n}",
	"if %[3]d != F%[1]d(\n%[2]d,\n) { t.Fatal() }",
	"require.Equal(t, %[3]d, F%[1]d(%[2]d)) // a comment",
	"{ want := %[3]d; same(t, F%[1]d(%[2]d), want) }",
	"for _, row := range []struct{ in, want int }{{%[2]d, %[3]d}} { same(t, F%[1]d(row.in), row.want) }",
}

// written spreads the tests over files, in any order, under any names and in any spelling.
func written(tests generated) *rapid.Generator[gittest.Files] {
	return rapid.Custom(func(t *rapid.T) gittest.Files {
		const opening = "package p\n\nimport (\"testing\"; \"github.com/stretchr/testify/require\")\n"
		files := gittest.Files{"p/same_test.go": opening + "func same(t *testing.T, a, b int) { if a != b { t.Fail() } }\n"}
		for i, facts := range rapid.Permutation(tests).Draw(t, "order") {
			name := rapid.SampledFrom([]string{"p/a_test.go", "p/b_test.go"}).Draw(t, "file")
			var body strings.Builder
			for _, f := range rapid.Permutation(facts).Draw(t, "facts") {
				fmt.Fprintf(&body, rapid.SampledFrom(spellings).Draw(t, "spelling")+"\n", f.function, f.input, f.result)
			}
			if files[name] == "" {
				files[name] = opening
			}
			files[name] += fmt.Sprintf("\nfunc TestN%d(t *testing.T) {\n%s}\n", i, body.String())
		}
		return files
	})
}

func TestRewritingAndMovingTestsFindsNothing(t *testing.T) {
	var cases []scantest.Case
	for seed := range propertySeeds {
		versions := written(suites.Example(seed))
		cases = append(cases, scantest.Case{Name: fmt.Sprint("seed ", seed), Base: versions.Example(seed), Head: versions.Example(seed + propertySeeds)})
	}
	scantest.RunCases(t, cases, Scanner)
}

func TestRemovingAnyOneAssertionFindsSomething(t *testing.T) {
	var cases []scantest.Case
	for seed := range propertySeeds / 4 {
		tests := suites.Example(seed)
		for i := range tests {
			for j := range tests[i] {
				fewer := slices.Clone(tests)
				fewer[i] = slices.Delete(slices.Clone(tests[i]), j, j+1)
				cases = append(cases, scantest.Case{
					Name: fmt.Sprintf("seed %d without %v", seed, tests[i][j]),
					Base: written(tests).Example(seed), Head: written(fewer).Example(seed + len(cases)),
				})
			}
		}
	}
	for i, change := range scantest.Changes(t, cases) {
		if result := scanOnly(t, change()); len(result.Findings) == 0 {
			t.Errorf("%s: nothing was found\nbase: %v\nhead: %v", cases[i].Name, cases[i].Base, cases[i].Head)
		}
	}
}
