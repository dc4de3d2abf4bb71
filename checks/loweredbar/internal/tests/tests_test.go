package tests

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan/scantest"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

func TestCases(t *testing.T) { scantest.Run(t, "testdata", Scanner) }

func scanOnly(t testing.TB, change *git.Change) gate.Result {
	t.Helper()
	result := scan.Run(t.Context(), change, contract.Settings{}, []scan.Scanner{Scanner})
	if result.Status != gate.StatusPass {
		t.Fatalf("not judged: %s", result.Reason)
	}
	return result
}

func TestAFindingShowsTheTestAndBothSides(t *testing.T) {
	c := inTest("", itemsCheck, "assert.NotEmpty(t, c.Items)").apply(t)
	findings := scanOnly(t, gittest.Change(t, c.Base, c.Head)).Findings
	if len(findings) != 1 {
		t.Fatalf("got %v", findings)
	}
	if f := findings[0]; f.Subject != "TestAdd" || f.Line != 10 || f.Before != itemsCheck || f.After != "assert.NotEmpty(t, c.Items)" {
		t.Errorf("got %+v", f)
	}
}

// BenchmarkScan changes every test, or one in each file, of many files or of one long one.
func BenchmarkScan(b *testing.B) {
	for _, size := range []struct{ files, tests, changed int }{{200, 24, 1}, {2000, 24, 1}, {2000, 24, 24}, {1, 2400, 2400}, {1, 24000, 24000}} {
		b.Run(fmt.Sprintf("%+v", size), func(b *testing.B) {
			base, head := gittest.Files{}, gittest.Files{}
			for file := range size.files {
				name := fmt.Sprintf("p%d/f%d_test.go", file/50, file)
				base[name], head[name] = manyTests(file, size.tests, 0), manyTests(file, size.tests, size.changed)
			}
			base["p0/p.go"], head["p0/p.go"] = "package p\nvar x = f(1)\n", "package p\nvar x = f(2)\n"
			change := scantest.Changes(b, []scantest.Case{{Base: base, Head: head}})[0]()
			for b.Loop() {
				scanOnly(b, change)
			}
		})
	}
}

func manyTests(file, count, changed int) string {
	var out strings.Builder
	out.WriteString("package p\n\nimport \"testing\"\n")
	for i := range count {
		want := i
		if i < changed {
			want++
		}
		fmt.Fprintf(&out, `
func TestF%dN%d(t *testing.T) {
	got, err := Total(%[1]d, %[2]d)
	if err != nil {
		t.Fatal(err)
	}
	if got != %d {
		t.Errorf("Total = %%d", got)
	}
}
`, file, i, want)
	}
	return out.String()
}
