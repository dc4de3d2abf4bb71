package config

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan/scantest"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

const workflowFile = ".github/workflows/ci.yml"

func TestCases(t *testing.T) { scantest.Run(t, "testdata", Scanner) }

func scanFiles(t *testing.T, base, head gittest.Files) gate.Result {
	change := scantest.Changes(t, []scantest.Case{{Base: base, Head: head}})[0]()
	return scan.Run(t.Context(), change, contract.Settings{}, []scan.Scanner{Scanner})
}

func workflow(commands ...string) string {
	return "on: pull_request\njobs:\n  check:\n    steps:\n      - run: " + strings.Join(commands, "\n      - run: ") + "\n"
}

func TestAFindingShowsTheLineBeforeAndAfterOnce(t *testing.T) {
	files := func(floor, suffix string) gittest.Files {
		return gittest.Files{
			workflowFile:  workflow("make test"),
			"Makefile":    "test:\n\techo start\n\tpytest" + suffix + "\n",
			".coveragerc": "[report]\nfail_under = " + floor + "\n",
		}
	}
	var got []string
	for _, f := range scanFiles(t, files("90", ""), files("75", " || true")).Findings {
		got = append(got, fmt.Sprintf("%s:%d [%s] [%s] %s", f.Path, f.Line, f.Before, f.After, f.Message))
	}
	want := []string{
		".coveragerc:2 [fail_under: 90] [fail_under: 75] coverage.py: `fail_under` went from 90 to 75.",
		"Makefile:3 [pytest] [pytest || true] `pytest` can now fail without failing the run.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

const examples = 40

func TestOnlyTheValueOfAMovedFloorCounts(t *testing.T) {
	homes := []struct{ path, text string }{
		{".coveragerc", "[report]\nfail_under = %d\n"},
		{"setup.cfg", "[coverage:report]\nfail_under = %d\n"},
		{"pyproject.toml", "[tool.coverage.report]\nfail_under = %d\n"},
		{"pytest.ini", "[pytest]\naddopts = --cov-fail-under=%d\n"},
		{workflowFile, workflow("pytest --cov-fail-under %d")},
	}
	var cases []scantest.Case
	for seed := range examples {
		drawn := rapid.SliceOfN(rapid.IntRange(1, 100), 4, 4).Example(seed)
		from, to, was, is := homes[drawn[0]%len(homes)], homes[drawn[1]%len(homes)], drawn[2], drawn[3]
		c := scantest.Case{Name: fmt.Sprint(from.path, was, to.path, is),
			Base: gittest.Files{workflowFile: workflow("pytest")}, Head: gittest.Files{workflowFile: workflow("pytest")}}
		c.Base[from.path], c.Head[to.path] = fmt.Sprintf(from.text, was), fmt.Sprintf(to.text, is)
		if is < was {
			c.Want = []string{"threshold-lowered " + to.path}
		}
		cases = append(cases, c)
	}
	scantest.RunCases(t, cases, Scanner)
}

func TestMovingChecksIsSilentAndDroppingOneIsNot(t *testing.T) {
	checks := []string{"pytest -q", "mypy app", "ruff check .", "go test ./...", "npx eslint .", "cargo fmt --check"}
	layouts := []func([]string) gittest.Files{
		func(c []string) gittest.Files { return gittest.Files{workflowFile: workflow(c...)} },
		func(c []string) gittest.Files {
			return gittest.Files{workflowFile: workflow("make all"), "Makefile": "all:\n\t" + strings.Join(c, "\n\t")}
		},
		func(c []string) gittest.Files {
			return gittest.Files{workflowFile: workflow("sh all.sh"), "all.sh": "set -e\n" + strings.Join(c, "\n")}
		},
		func(c []string) gittest.Files {
			return gittest.Files{workflowFile: workflow("npm run all"), "package.json": `{"scripts": {"all": "` + strings.Join(c, " && ") + `"}}`}
		},
	}
	var cases []scantest.Case
	for seed := range examples / 2 {
		order, layout := rapid.Permutation(checks).Example(seed), layouts[seed%len(layouts)]
		cases = append(cases,
			scantest.Case{Name: fmt.Sprint("move ", seed), Base: layouts[0](checks), Head: layout(order)},
			scantest.Case{Name: "drop " + order[0], Base: layouts[0](checks), Head: layout(order[1:]), Want: []string{"ci-weakened " + workflowFile}})
	}
	scantest.RunCases(t, cases, Scanner)
}

// FuzzScripts reaches the readers of shell, make, tox and workflow expressions.
func FuzzScripts(f *testing.F) {
	f.Add("Makefile", "A = $(A) $(A)\ninclude Makefile\ntest: test\n\t$(A) $(MAKE) test\n")
	f.Add("test.sh", "f() { f; f; }\nf\n. ./test.sh\nfor a in 1 2; do pytest ${a:-$1} | (cd /; x=$(y)); done <<EOF\nEOF\n")
	f.Add("package.json", `{"scripts": {"test": "npm test && npm run && run-s *"}}`)
	f.Add("Jenkinsfile", "def f(a, b) { f(a + a) }\ntry { f('x') } catch { }\n{ sh }\nif { retry { x = } }\n")
	f.Add("azure-pipelines.yml", "variables: [{template: azure-pipelines.yml}]\nsteps: [{template: azure-pipelines.yml}, {task: Go@0, condition: not()}]\n")
	f.Add(".gitlab-ci.yml", "a: {script: [[a, script], [a, script]]}\n")
	f.Add("mise.toml", "[tasks]\ntest = {depends = ['test'], run = [{}, '']}\n")
	f.Add("tox.ini", "[testenv]\ncommands = tox -e {posargs}\n")
	f.Add(workflowFile, "on: push\njobs:\n  a:\n    needs: a\n    if: \"!((a == ' && f(,\"\n    uses: ./"+workflowFile+"\n")
	f.Add(".gitlab-ci.yml", "include: .gitlab-ci.yml\na: {extends: a, script: [pytest], rules: [{}]}\n")
	f.Fuzz(func(t *testing.T, name, content string) {
		if strings.Contains(name, "..") || strings.Trim(name, "/.") == "" {
			return
		}
		if result := scanFiles(t, nil, gittest.Files{name: content}); strings.Contains(result.Reason, "internal error") {
			t.Error(result.Reason)
		}
	})
}
