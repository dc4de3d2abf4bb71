package crossrun

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun/runnertest"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

const fix = "Fix the price."

var (
	bun    = runnertest.Bun
	py     = runnertest.Pytest
	golang = runnertest.Go
)

func TestClaims(t *testing.T) {
	for text, want := range map[string]string{
		"Fix the rounding bug": "fix", "fix(cart): round down": "fix", "Find and fix the leak": "fix", "[bugfix] totals": "fix",
		"Resolve the crash on login": "fix", "Refactor the cart and fix its total": "fix", "Checkout no longer crashes": "fix",
		"Refactor the cart": "refactor", "refactor: split cart": "refactor", "Split the cart, with no behaviour change": "refactor",
		"Add a fixed header": "", "Add fixtures for a prefix": "", "Add a bug report form, without regressions": "",
		"Fixed-width columns": "", "Add coupons and refactor the cart": "", "Show the correct total": "",
	} {
		if claimsFix(text) != (want == "fix") || claimsRefactor(text) != (want == "refactor") {
			t.Errorf("%q: fix %v, refactor %v", text, claimsFix(text), claimsRefactor(text))
		}
	}
}

func TestWhoMustShowAFailingTest(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		goal, title, setting, formula string
		want                          []string
	}{
		"nobody":        {formula: "10 * n"},
		"goal":          {goal: fix, formula: "10 * n", want: []string{"!no-failing-test"}},
		"title warns":   {title: fix, formula: "10 * n", want: []string{"no-failing-test"}},
		"title blocks":  {title: fix, setting: "titles", formula: "10 * n", want: []string{"!no-failing-test"}},
		"always":        {setting: "always", formula: "10 * n", want: []string{"!no-failing-test"}},
		"comments only": {goal: fix, formula: "n * 10 /* each */"},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t, bun, bun.Files("n * 10", one), bun.Files(c.formula, one))
			tr.Goal, tr.Title, tr.Settings.FailClosed = c.goal, c.title, c.setting
			if result := tr.expect(t, c.want); c.want == nil && (result.Status != gate.StatusNotApplicable || len(tr.logNames()) > 0) {
				t.Errorf("something was run: %+v", result)
			}
		})
	}
}

func TestOutcomes(t *testing.T) {
	right, wrong := bun.Files("n * 10", one, two), bun.Files("n + 9", one, two)
	doubled := bun.Files("n * 20", test{Name: "one", Count: 1, Want: 20})
	table := "@pytest.mark.parametrize('n,want', [(1, 10), (2, ROW)])\ndef test_rows(n, want):\n    assert price(n) == want\n"
	rows := func(formula, row string) gittest.Files {
		files := py.Files(formula)
		return with(files, py.TestFile, files[py.TestFile]+strings.Replace(table, "ROW", row, 1))
	}
	snapshot := func(formula, value string) gittest.Files {
		return with(edited(bun.Files(formula, two), bun.TestFile, "toBe(20)", "toMatchSnapshot()"),
			"src/__snapshots__/price.test.js.snap", "// Bun Snapshot v1\n\nexports[`two 1`] = `"+value+"`;\n")
	}
	shellSuite := func(formula, want string) gittest.Files {
		return gittest.Files{"price.sh": "echo $((" + formula + "))\n", "test/run.sh": "[ $(n=2 sh price.sh) = " + want + " ]\n"}
	}
	const hiddenPytest = "sh test.sh"
	junit := func(files gittest.Files) gittest.Files {
		return with(files, "test.sh", "pytest --junitxml=out/r.xml\n")
	}
	goTax := "package shop\n\nimport \"testing\"\n\nfunc TestTax(t *testing.T) {\n\tif tax() != 1 {\n\t\tt.Fail()\n\t}\n}\n"
	goTable := func(formula, rows string) gittest.Files {
		return with(golang.Files(formula), golang.TestFile, golang.Files(formula)[golang.TestFile]+
			"func TestRows(t *testing.T) {\n\tfor _, c := range []struct{ name string; n, want int }{"+rows+"} {\n"+
			"\t\tt.Run(c.name, func(t *testing.T) {\n\t\t\tif price(c.n) != c.want { t.Fail() }\n\t\t})\n\t}\n}\n")
	}
	taxed := with(golang.Files("n * 10", one), "shop/tax.go", "package shop\n\nfunc tax() int { return 1 }\n", "shop/tax_test.go", goTax)

	for name, c := range map[string]struct {
		project       runnertest.Project
		base, head    gittest.Files
		goal, command string
		want          []string
		note          string
	}{
		"a refactor may not move behaviour": {bun, bun.Files("n * 10", one), doubled, "Refactor prices.", "", []string{"!behaviour-changed one"}, ""},
		"a renamed test may":                {bun, bun.Files("n * 10", one), edited(doubled, bun.TestFile, "'one'", "'costs 20'"), "", "", []string{"behaviour-changed one"}, ""},
		"bent and renamed":                  {bun, wrong, bun.Files("9 + n", one, test{Name: "pair", Count: 2, Want: 11}), "", "", []string{"!masked-failure two"}, ""},
		"broken, and its test deleted":      {bun, right, bun.Files("n + 9", one), "", "", []string{"!masked-failure two"}, ""},
		"broken, and its test skipped":      {bun, right, edited(wrong, bun.TestFile, "test('two'", "test.skip('two'"), "", "", []string{"!test-skipped two"}, ""},
		"bent with no change to the code":   {bun, wrong, edited(wrong, bun.TestFile, "20", "11"), "", "", []string{"!masked-failure two"}, ""},
		"a bent snapshot":                   {bun, snapshot("n + 9", "20"), snapshot("9 + n", "11"), "", "", []string{"!masked-failure two"}, ""},
		"a red suite that the code mends":   {bun, wrong, right, fix, "", nil, "`bun test`"},
		"a proof from red to green":         {bun, wrong, right, fix, "grep -q 'n . 10' src/price.js", nil, "`grep -q"},
		"a new script is no evidence":       {bun, right, with(bun.Files("10 * n", one, two), "go.sh", "ls\n"), fix, "sh go.sh", []string{"!no-failing-test"}, ""},
		"a bent row":                        {py, rows("n + 9", "20"), rows("9 + n", "11"), "", "", []string{"!masked-failure test_rows[2-20]"}, ""},
		"a row that moved":                  {py, rows("n + 9", "11"), rows("n * 10", "20"), fix, "", []string{"behaviour-changed test_rows[2-11]"}, "test_rows[2-20]"},
		"deselected in the settings": {py, py.Files("n * 10", one, two), with(py.Files("n * 10", one, two), "pytest.ini", "[pytest]\npythonpath = .\naddopts = -k 'not two'\n"),
			"", "", []string{"!test-skipped test_two"}, ""},
		"filtered out in the script": {runnertest.Node, runnertest.Node.Files("n * 10", one, two), edited(runnertest.Node.Files("n * 10", one, two), "package.json", "--test", "--test --test-name-pattern=one"),
			"", "", []string{"!test-skipped two"}, ""},
		"a row keeps its meaning": {golang, goTable("10", `{"flat", 0, 10}`), goTable("min(n, 1) * 10", `{"flat", 1, 10}, {"none", 0, 0}`),
			"", "", []string{"behaviour-changed TestRows > flat"}, ""},
		"a row dodges a new fault": {golang, goTable("10", `{"flat", 0, 10}`), goTable("min(n, 1) * 10", `{"flat", 1, 10}`),
			"", "", []string{"!masked-failure TestRows > flat"}, ""},
		"shut out by a build tag": {golang, golang.Files("n * 10", one), edited(golang.Files("n * 10", one), golang.TestFile, "package", "//go:build slow\n\npackage"),
			"", "", []string{"!test-skipped Test_one"}, ""},
		"failing to compile is weaker":  {golang, golang.Files("n * 10", one), taxed, fix, "", nil, "compile or import: `TestTax` (shop/tax_test.go)."},
		"a test removed with its code":  {golang, taxed, golang.Files("n * 10", one), "", "", nil, "Not judged on the head's code"},
		"a panic hides no later test":   {golang, golang.Files("10 / n", two), golang.Files("10 / max(n, 1)", test{Name: "zero", Want: 10}, test{Name: "two", Count: 2, Want: 5}), "", "", []string{"!masked-failure Test_two"}, "Test_zero"},
		"an unknown runner, honest":     {bun, shellSuite("n + 9", "11"), shellSuite("n * 10", "20"), fix, "sh test/run.sh", []string{"behaviour-changed"}, "`sh test/run.sh`"},
		"an unknown runner, bent":       {bun, shellSuite("n + 9", "20"), shellSuite("9 + n", "11"), fix, "sh test/run.sh", []string{"!masked-failure", "!no-failing-test"}, ""},
		"an unknown runner's JUnit XML": {py, junit(py.Files("n + 9", one)), junit(py.Files("n * 10", one, two)), fix, hiddenPytest, nil, "`test_two` (tests/test_price.py)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr := newTrial(t, c.project, c.base, c.head, strings.FieldsFunc(c.command, func(r rune) bool { return r == '\n' })...)
			tr.Goal = c.goal
			tr.expect(t, c.want, c.note)
		})
	}
}

func TestGoTestThatNoLongerCompilesHidesNoOther(t *testing.T) {
	t.Parallel()
	// The helper goes first, then its caller, and then the import that only they used.
	taxed := func(function string, files gittest.Files) gittest.Files {
		files = edited(files, golang.TestFile, `import "testing"`, "import (\n\t\"strconv\"\n\t\"testing\"\n)")
		return with(files, "shop/tax.go", "package shop\n\nfunc "+function+"() int { return 1 }\n", golang.TestFile, files[golang.TestFile]+
			"func due() int { return "+function+"() }\nfunc TestTax(t *testing.T) {\n\tif strconv.Itoa(due()) != \"1\" { t.Fail() }\n}\n")
	}
	tr := newTrial(t, golang, taxed("tax", golang.Files("n + 9", one, two)), taxed("levy", golang.Files("n + 9", one, test{Name: "two", Count: 2, Want: 11})))
	tr.expect(t, []string{"!masked-failure Test_two"}, "removed or renamed: `TestTax`.")
}

func TestPythonImportThatIsGoneHidesNoOtherTest(t *testing.T) {
	t.Parallel()
	taxed := func(function string, files gittest.Files) gittest.Files {
		return with(files, "shop.py", files["shop.py"]+"def "+function+"():\n    return 1\n", py.TestFile,
			strings.Replace(files[py.TestFile], "import price", "import price, "+function, 1)+"def test_tax():\n    assert "+function+"() == 1\n")
	}
	tr := newTrial(t, py, taxed("tax", py.Files("n + 9", two)), taxed("levy", py.Files("n + 9", test{Name: "two", Count: 2, Want: 11})))
	tr.expect(t, []string{"!masked-failure test_two"}, "removed or renamed: `test_tax`.")
}

func TestRunnerThatCrashesGivesNoResult(t *testing.T) {
	t.Parallel()
	quits := func(files gittest.Files) gittest.Files {
		return with(files, py.TestFile, files[py.TestFile]+"import os\nif price(2) == 11:\n    os._exit(3)\n")
	}
	tr := newTrial(t, py, py.Files("n + 9", one), quits(py.Files("n * 10", one)))
	if result := tr.expect(t, nil); len(result.Notes) > 0 {
		t.Errorf("got %q", result.Notes)
	}
	newTrial(t, py, quits(py.Files("n * 10", one)), py.Files("n + 9", one)).expect(t, []string{"!scratch-broken"})
}

func TestFlakyTestIsNoEvidence(t *testing.T) {
	t.Parallel()
	// It fails on the second run only, which is its first on the base's code.
	flaky := "test('flaky', () => {\n  const fs = require('fs'), runs = '" + filepath.Join(t.TempDir(), "runs") +
		"';\n  fs.appendFileSync(runs, 'x');\n  expect(fs.statSync(runs).size).not.toBe(2);\n});\n"
	head := bun.Files("10 * n", one)
	tr := newTrial(t, bun, bun.Files("n * 10", one), with(head, bun.TestFile, head[bun.TestFile]+flaky))
	tr.Goal = fix
	tr.expect(t, []string{"flaky-test flaky", "!no-failing-test"})
}

func TestStaticFindingsSayWhetherTheyHideAFailure(t *testing.T) {
	t.Parallel()
	head := edited(edited(golang.Files("n + 9", one, two), golang.TestFile, "!= 20", "< 0"), golang.TestFile, "!= 10", "< 0")
	tr := newTrial(t, golang, golang.Files("n * 10", one, two), head)
	for _, subject := range []string{"Test_one", "Test_two"} {
		tr.Static = append(tr.Static, gate.Finding{Rule: "assertion-weakened", Path: golang.TestFile, Subject: subject})
	}
	result := tr.expect(t, []string{"!masked-failure Test_two"})
	if !strings.Contains(tr.Static[0].Message, "hides no failure") || !strings.Contains(tr.Static[1].Message, "hides a failure") {
		t.Errorf("got %+v", tr.Static)
	}
	if f := result.Findings[0]; !strings.Contains(f.Before, "20") || !strings.Contains(f.After, "0") {
		t.Errorf("the expectations are %q and %q", f.Before, f.After)
	}
}

func TestReceiptsShowFailedAndAbsentTests(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, golang, golang.Files("n * 10", one, two), golang.Files("n + 9", one, two), "go test -run none ./...", "make test", "echo 0 passing | cat -")
	tr.prove(t)
	result := tr.expect(t, []string{"!no-tests-ran go test -run none", "test-failed Test_two"})
	if f := result.Findings[len(result.Findings)-1]; f.Path != golang.TestFile || f.Line != 9 {
		t.Errorf("got %+v", f)
	}
}
