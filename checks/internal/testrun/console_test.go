package testrun

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun/runnertest"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

func TestReadConsoleOfRealRunners(t *testing.T) {
	noMatch := map[string]string{
		"go": "go test -run none ./...", "pytest": "pytest -k none", "jest": "npx jest -t none", "vitest": "npx vitest run -t none",
		"bun": "bun test -t none", "node": "rm src/*.test.js; node --test", "cargo": "cargo test --offline --lib none",
	}
	earlyExit := map[string]struct{ code, command string }{
		"node": {"process.exit(0);\n", "node --test"}, "pytest": {"import os; os._exit(0)\n", "pytest"},
	}
	for _, project := range runnertest.All {
		t.Run(project.Name, func(t *testing.T) {
			t.Parallel()
			repo := gittest.New(t)
			files := project.Files("n * 10", runnertest.Test{Name: "one", Count: 1, Want: 10}, runnertest.Test{Name: "two", Count: 2, Want: 21})
			repo.Write(files)
			project.Install(t, repo.Dir)
			root, _ := filepath.EvalSymlinks(repo.Dir)
			read := func(command string) (Console, string) {
				var output bytes.Buffer
				if _, err := (shell.Runner{}).Run(t.Context(), shell.Command{Script: command, Dir: root, Tee: &output}); err != nil {
					t.Fatal(err)
				}
				return ReadConsole(output.String(), Place{Root: root, Files: os.DirFS(root), Dir: "."}), output.String()
			}

			console, output := read(project.Command)
			if console.RanNothing() || len(console.Failures) != 1 {
				t.Fatalf("got %+v of\n%s", console, output)
			}
			got := console.Failures[0]
			assertion := strings.Count(strings.Split(files[project.TestFile], "21")[0], "\n") + 1
			onTest := got.Line == assertion || got.Line == assertion-1
			if got.File != project.TestFile || got.Name != fmt.Sprintf(project.Title, "two") || !onTest || got.Status != Failed || !strings.Contains(got.Message, "20") {
				t.Errorf("got %+v of\n%s", got, output)
			}
			if console, output := read(noMatch[project.Name]); !console.RanNothing() {
				t.Errorf("tests were seen in\n%s", output)
			}
			if exit, ok := earlyExit[project.Name]; ok {
				repo.Write(gittest.Files{project.TestFile: exit.code + files[project.TestFile]})
				if console, output := read(exit.command); !console.RanNothing() {
					t.Errorf("tests were seen after an exit in\n%s", output)
				}
			}
		})
	}
}

var closingLines = map[string]bool{
	"?   \tm/a\t[no test files]\n":                            true,
	"?   \tm/a\t[no test files]\nok  \tm/b\t(cached)\n":       false,
	"== 3 skipped, 1 warning in 0.01s ==\n":                   true,
	"1 xfailed in 0.01s\n":                                    false,
	"No tests found, exiting with code 0\n":                   true,
	"Ran 0 tests in 0.000s\n":                                 true,
	"Ran 10 tests in 0.000s\n":                                false,
	"  0 passing (1ms)\n":                                     true,
	"[INFO] Tests are skipped.\n":                             true,
	"[INFO] No tests to run.\n[INFO] Tests run: 4, Failures:": false,
	"0 examples, 0 failures\n":                                true,
	"12 files checked in 0.3s\n":                              false,
	"ok 1 - plain.js\n# pass 1\n":                             false,
	"== test session starts ==\ncollected 2 items\n":          false,
	"all good\n": false,
}

func TestRanNothing(t *testing.T) {
	for output, want := range closingLines {
		if got := ReadConsole(output, Place{Files: fstest.MapFS{}}).RanNothing(); got != want {
			t.Errorf("RanNothing(%q) = %v", output, got)
		}
	}
}

const surefire = `<testsuite name="shop.CartTest">
<testcase name="adds" classname="shop.CartTest$Nested"><failure message="expected: 2">at shop.CartTest.adds(CartTest.java:7)</failure></testcase>
<testcase name="later" classname="shop.CartTest"><skipped/></testcase><testcase name="works" classname="other"/></testsuite>`

func TestReadJUnit(t *testing.T) {
	const file = "src/test/java/shop/CartTest.java"
	cases, err := readJUnit(strings.NewReader(surefire), Place{Files: fstest.MapFS{file: {}}})
	want := []Case{
		{File: file, Line: 7, Name: "CartTest > Nested > adds", Status: Failed, Message: "expected: 2"},
		{File: file, Name: "CartTest > later", Status: Skipped}, {Name: "other > works", Status: Passed},
	}
	if err != nil || fmt.Sprint(cases) != fmt.Sprint(want) {
		t.Errorf("got %+v, %v", cases, err)
	}
}

func FuzzReaders(f *testing.F) {
	for output := range closingLines {
		f.Add(output)
	}
	f.Add(surefire)
	f.Add(`{"Action":"fail","Package":"m","Test":"TestA/b"}`)
	f.Add(`{"testResults":[{"name":"a","status":"failed"}]}`)
	f.Add("test a::b ... FAILED\n---- a::b stdout ----\nthread 'x' panicked at a:1:1\n(fail) a\nFAIL a.js\n  ● x\nnot ok 1 - y\ntest at a:1:1")
	f.Fuzz(func(t *testing.T, output string) {
		place := Place{Files: fstest.MapFS{"a": {}}}
		for _, runner := range runners {
			_, _ = runner.read(strings.NewReader(output), place)
		}
		for _, failure := range ReadConsole(output, place).Failures {
			if !failure.Status.Red() {
				t.Errorf("%+v is no failure", failure)
			}
		}
	})
}

func TestATAPMessageKeepsItsMinusSign(t *testing.T) {
	const output = "not ok 1 - adds\n  ---\n  location: '/p/a.test.js:2:1'\n  failureType: 'testCodeFailure'\n  error: '-1 == 3'\n  code: 'ERR_ASSERTION'\n  ...\n"
	failures := ReadConsole(output, Place{Root: "/p", Files: fstest.MapFS{"a.test.js": {}}, Dir: "."}).Failures
	if len(failures) != 1 || failures[0].Message != "-1 == 3" {
		t.Errorf("got %+v", failures)
	}
}
