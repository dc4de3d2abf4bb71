package setting

import (
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func TestTheTableIsWellFormed(t *testing.T) {
	for _, tool := range tools() {
		if !slices.Contains(strings.Fields("test coverage lint types audit size"), tool.Does) {
			t.Errorf("%s does %q", tool.Name, tool.Does)
		}
		for key := range tool.Keys {
			if !slices.Contains(directions, direction(key)) {
				t.Errorf("%s has the unknown field %q", tool.Name, key)
			}
		}
		for _, s := range tool.specs() {
			if needsProgram := s.isFlag || s.direction == args; (needsProgram && tool.Programs == "") || (!s.isFlag && tool.Files == "") {
				t.Errorf("%s: nothing can give %s", tool.Name, s.pattern)
			}
			if _, ok := (Fact{tool: tool, direction: s.direction}).strictness(s.fallback); !ok && !strings.ContainsAny(s.fallback, "?@+") {
				t.Errorf("%s: the default %q of %s cannot be read", tool.Name, s.fallback, s.pattern)
			}
		}
	}
	for _, h := range homes() {
		if !doublestar.ValidatePattern(h.glob) || h.mount() == nil {
			t.Errorf("%s: %q is no glob", h.tool.Name, h.glob)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"./...", "pkg/a", true}, {"src/**", "./src/a/b.ts", true}, {"<rootDir>/src/", "src/**/*.ts", true},
		{`^app/old\.py$`, "app/old.py", true}, {"**/*.test.ts", "a/b.test.ts", true},
		{"src/a", "src", false}, {"src", "srcs/a", false}, {"tests/unit", "tests/api/test_a.py", false},
	} {
		if got := Covers(c.pattern, c.name); got != c.want {
			t.Errorf("Covers(%q, %q) = %v", c.pattern, c.name, got)
		}
	}
}

func FuzzFlags(f *testing.F) {
	f.Add("pytest", "-k a --cov=b --cov-fail-under 9 tests/{a,b}")
	f.Add("cargo-clippy", "-- -Dwarnings -A clippy::all")
	f.Fuzz(func(t *testing.T, program, line string) {
		words := strings.Fields(line)
		_, operands := Flags(program, words)
		for _, operand := range operands {
			if !slices.Contains(words, operand) {
				t.Errorf("the operand %q was made up", operand)
			}
		}
	})
}
