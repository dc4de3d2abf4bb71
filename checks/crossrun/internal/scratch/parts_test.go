package scratch

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

const (
	rustFile    = "fn a() -> i32 { 1 }\n// Why.\n#[cfg(test)]\nmod tests { const S: &str = \"} one\"; }\nfn b() {}\n"
	projectFile = "[project]\nversion = '1'\n\n[tool.pytest.ini_options]\naddopts = '-k one'\n\n[tool.ruff]\n"
	packageFile = `{"exports": {"b": 1, "a": 1}, "jest": {"testMatch": ["one"]}}`
)

func TestBlendTakesOnlyTheTests(t *testing.T) {
	for name, code := range map[string]string{"lib.rs": rustFile, "pyproject.toml": projectFile} {
		got := string(blend(name, []byte(code), []byte(strings.NewReplacer("one", "two", "1", "9").Replace(code))))
		if !strings.Contains(got, "two") || strings.Contains(got, "one") || !strings.Contains(got, "1") || strings.Contains(got, "9") {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestPartsAndDependencies(t *testing.T) {
	base := gittest.Files{"a.rs": rustFile, "b.rs": rustFile, "pyproject.toml": projectFile, "package.json": packageFile}
	head := gittest.Files{
		"a.rs": strings.Replace(rustFile, "1", "2", 1), "b.rs": strings.Replace(rustFile, "one", "two", 1), "jest.config.js": "x", "tests/in.json": "y",
		"pyproject.toml": strings.NewReplacer("one", "two", "1", "2").Replace(projectFile), "package.json": strings.Replace(packageFile, "1", "2", 1),
	}
	change := gittest.Change(t, base, head)
	parts, err := Parts(change)
	want := map[string]Part{"a.rs": Code, "b.rs": Both, "jest.config.js": Tests, "tests/in.json": Tests, "pyproject.toml": Both, "package.json": Code}
	if diff := cmp.Diff(want, parts); diff != "" || err != nil {
		t.Error(diff, err)
	}
	if DependenciesDiffer(change) {
		t.Error("no dependency changed")
	}
	if !DependenciesDiffer(gittest.Change(t, base, gittest.Files{"package.json": `{"dependencies": {"a": "1"}}`})) {
		t.Error("a dependency was added")
	}
}

func FuzzBlend(f *testing.F) {
	f.Add(rustFile, projectFile)
	f.Add(packageFile, "{}")
	f.Add(`{"a": 1}`, packageFile)
	f.Add(`{"jest": {}, "scripts": {"jest": "jest"}, "b": {}}`, packageFile)
	f.Fuzz(func(t *testing.T, code, tests string) {
		for _, name := range []string{"lib.rs", "setup.cfg"} {
			if rest, inline := Split(name, []byte(code)); len(rest)+len(inline) > len(code)+1 {
				t.Errorf("%s grew", name)
			}
		}
		blended := blend("package.json", []byte(code), []byte(tests))
		_, want := Split("package.json", []byte(tests))
		if _, got := Split("package.json", blended); strings.HasPrefix(code, "{") && json.Valid([]byte(code)) && want != nil && string(got) != string(want) {
			t.Errorf("got %s", blended)
		}
	})
}
