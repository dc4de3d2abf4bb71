package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/golang"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/suitetest"
)

func describe(t *testing.T, source string) string {
	t.Helper()
	return suitetest.Describe(t, golang.Language, "a_test.go", suitetest.Files{"a_test.go": "package p\n" + source})
}

// Each of these would take for ever, or all the memory, if it were run as written.
func TestExponentialTestsAreStillRead(t *testing.T) {
	var helpers strings.Builder
	for i := range 11 {
		fmt.Fprintf(&helpers, "func h%d() { %s }\n", i, strings.Repeat(fmt.Sprintf("h%d();", i+1), 9))
	}
	for name, c := range map[string]struct{ declarations, body string }{
		"strings":    {"", `x := "a"` + strings.Repeat("; x = x + x", 80)},
		"lists":      {"", "x := []any{1}" + strings.Repeat("; x = []any{x, x}", 80) + "; _ = x == x"},
		"appends":    {"", "x := []any{1}" + strings.Repeat("; x = append(x, x...)", 80)},
		"calls":      {"", "x := G()" + strings.Repeat("; x = G(x, x)", 80)},
		"conditions": {"", "x := G()" + strings.Repeat("; x = !(x && G(1) || x)", 80)},
		"loops":      {"var xs = []int{1, 2, 3, 4, 5, 6, 7, 8}\n", strings.Repeat("for range xs {", 20) + strings.Repeat("}", 20)},
		"helpers":    {helpers.String(), "h0()"},
		"recursion":  {"var a, b = b, a\nfunc r() { r(); r() }\n", "r(); _ = a"},
	} {
		t.Run(name, func(t *testing.T) {
			got := describe(t, c.declarations+"func TestA(t *testing.T) {\n"+c.body+"\nif F() != 1 { t.Fail() }\n}")
			if !strings.Contains(got, "F() == 1") {
				t.Errorf("the last check is missing from %.200s", got)
			}
		})
	}
}

func TestOneTestDoesNotSeeAnothersWrites(t *testing.T) {
	got := describe(t, `var want = 1
		func TestA(t *testing.T) { want = 2; if F() != want { t.Fail() } }
		func TestB(t *testing.T) { if F() != want { t.Fail() } }`)
	if want := "TestA\n  F() == 2\nTestB\n  F() == 1\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
