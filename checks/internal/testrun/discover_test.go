package testrun

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
)

type files struct{ fstest.MapFS }

func (f files) Read(name string) ([]byte, error) { return f.ReadFile(name) }

func (f files) Exists(name string) bool {
	_, err := fs.Stat(f.MapFS, name)
	return err == nil
}

const sampleMakefile = "GO ?= go\nFLAGS := -short # why\nFLAGS += -tags=x\n.PHONY: all\nall: lint test\nlint:\n\tgolint\ntest: all\n\t@$(GO) test $(FLAGS) \\\n\t./...\nweb:\n\t$(MAKE) -C web\n"

var project = files{fstest.MapFS{
	"Makefile":           {Data: []byte(sampleMakefile)},
	"web/Makefile":       {Data: []byte("check: ; npm test\n")},
	"web/package.json":   {Data: []byte(`{"scripts": {"test": "eslint . && npm run unit", "unit": "cross-env TZ=UTC jest --ci", "loop": "npm run loop"}}`)},
	"web/src/a.test.js":  {},
	"web/e2e/b.test.js":  {},
	"api/go.mod":         {},
	"api/a/a_test.go":    {},
	"tests/test_a.py":    {},
	"shop/cart_test.go":  {},
	"other/cart_test.go": {},
}}

var commands = map[string]string{
	"go vet ./... && go test ./... | tee log": ".: go test ./...",
	"make":                                 ".: go test -short -tags=x ./...",
	"make test FLAGS=-v":                   ".: go test -v ./...",
	"make web":                             "web: cross-env TZ=UTC jest --ci",
	"npm --prefix web run unit -- -t cart": "web: cross-env TZ=UTC jest --ci -t cart",
	"cd web/src && yarn unit cart":         "web: cross-env TZ=UTC jest --ci cart",
	"(cd web; bun test); uv run python -m pytest": "web: bun test; .: uv run python -m pytest",
	"bash -c 'cd api && cargo test'":              "api: cargo test",
	"node --import tsx --test":                    ".: node --import tsx --test",
	"cd web && npm test --workspaces":             "",
	"cd web && npm run loop":                      "",
	"cd $HERE && pytest":                          "",
	"python -m pip install pytest":                "",
	"grep -r jest .":                              "",
}

func TestDiscover(t *testing.T) {
	for command, want := range commands {
		found, _ := Discover(command, script.Scope{Dir: "."}, project)
		var got []string
		for _, invocation := range found {
			got = append(got, invocation.Dir()+": "+invocation.String())
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestOnlyFilesThatTheCommandCoversAreRun(t *testing.T) {
	for _, c := range []struct{ command, file, want string }{
		{"go test -failfast -coverprofile c.out -tags x ./...", "shop/cart_test.go", "-vet=off ./shop -tags x |"},
		{"go test ./other/...", "shop/cart_test.go", ""},
		{"go test", "shop/cart_test.go", ""},
		{"go test ./...", "api/a/a_test.go", ""},
		{"cd web && npx jest --config src src", "web/src/a.test.js", `npx jest '/src/a\.test\.js$' --config src --coverage`},
		{"cd web && npx vitest run src", "web/e2e/b.test.js", ""},
		{"pytest -x tests", "tests/test_a.py", "=tests/test_a.py\npytest tests -p gauntlet_select --maxfail"},
	} {
		found, _ := Discover(c.command, script.Scope{Dir: "."}, project)
		got := found[0].runner.command(found[0], request{Selection: Selection{Files: []string{c.file}}, place: Place{Files: project, Dir: found[0].Dir()}})
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s for %s: got %q, want %q", c.command, c.file, got, c.want)
		}
	}
}

func FuzzDiscover(f *testing.F) {
	for command := range commands {
		f.Add(command, sampleMakefile)
	}
	f.Add("make", "A = $(A)$(A)\na b: a\n\t$(A)\nb: a")
	f.Fuzz(func(t *testing.T, command, makefile string) {
		found, _ := Discover(command, script.Scope{Dir: "."}, files{fstest.MapFS{"Makefile": {Data: []byte(makefile)}}})
		for _, invocation := range found {
			if invocation.Dir() == "" || invocation.String() == "" {
				t.Errorf("found %+v", invocation)
			}
		}
	})
}
