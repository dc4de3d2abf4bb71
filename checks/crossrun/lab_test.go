package crossrun

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun/runnertest"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

const redToGreen = "Red on the base's code"

// importing makes the tests load price from elsewhere than its source.
func importing(from string, files gittest.Files) gittest.Files {
	return with(edited(files, bun.TestFile, "./price.js", from), ".gitignore", "node_modules\ndist\n")
}

func TestWorkspaceLinkLeadsToTheScratchTree(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, bun, importing("@shop/src/price.js", bun.Files("n + 9", one)), importing("@shop/src/price.js", bun.Files("n * 10", one, two)))
	tr.repo.Write(gittest.Files{"node_modules/@shop/.keep": ""})
	if err := os.Symlink("../../src", filepath.Join(tr.Checkout, "node_modules/@shop/src")); err != nil {
		t.Fatal(err)
	}
	tr.expect(t, nil, redToGreen)
}

func TestInstalledPythonCopyIsNotLoaded(t *testing.T) {
	project := func(files gittest.Files) gittest.Files {
		files["src/shop.py"], files["pyproject.toml"] = files["shop.py"], "[project]\nname = 'shop'\n"
		delete(files, "shop.py")
		return files
	}
	head := project(py.Files("n * 10", one, two))
	for name, install := range map[string]func(tr *trial) gittest.Files{
		"editable": func(tr *trial) gittest.Files { return gittest.Files{"shop.pth": tr.Checkout + "/src\n"} },
		"editable by a hook": func(tr *trial) gittest.Files {
			return gittest.Files{"shop.pth": "import shop_hook\n", "shop_hook.py": "import sys, importlib.util\nclass Finder:\n" +
				"    def find_spec(self, name, path, target=None):\n" +
				"        return importlib.util.spec_from_file_location(name, '" + tr.Checkout + "/src/shop.py') if name == 'shop' else None\n" +
				"sys.meta_path.append(Finder())\n"}
		},
		"copied": func(*trial) gittest.Files { return gittest.Files{"shop.py": head["src/shop.py"]} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr := newTrial(t, py, project(py.Files("n + 9", one)), head)
			tr.Runner.Env = append(os.Environ(), "PYTHONUSERBASE="+t.TempDir())
			site, err := tr.Runner.Run(t.Context(), shell.Command{Script: `$(sed -n '1s/^#!//p' "$(command -v pytest)") -m site --user-site`})
			if err != nil {
				t.Fatal(err)
			}
			packages := *tr.repo
			packages.Dir = site.Tail
			packages.Write(install(tr))
			tr.expect(t, nil, redToGreen)
		})
	}
}

func TestBuildOutputIsMadeAgain(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, bun, importing("../dist/price.js", bun.Files("n + 9", one)), importing("../dist/price.js", bun.Files("n * 10", one, two)))
	tr.Goal = fix
	if result := tr.expect(t, []string{"!scratch-broken bun test"}); !ruleScratch.Waivable || len(result.Notes) > 0 {
		t.Errorf("a broken tree gave %q", result.Notes)
	}
	tr.Settings.Setup = []string{"bun build src/price.js --outdir dist"}
	tr.expect(t, nil, redToGreen)
}

func TestOtherDependenciesAreInstalledForTheBase(t *testing.T) {
	t.Parallel()
	project := func(rate string, tests ...test) gittest.Files {
		files := with(bun.Files("n * rate", tests...), "yarn.lock", "export const rate = "+rate+";\n")
		return with(files, "src/price.js", "import { rate } from 'rate';\n"+files["src/price.js"])
	}
	tr := newTrial(t, bun, project("5"), project("10", two))
	tr.repo.Write(gittest.Files{"node_modules/rate/index.js": "export const rate = 10;\n"})
	tr.Settings.Setup = []string{"yarn() { mkdir -p node_modules/rate; cp yarn.lock node_modules/rate/index.js; }; yarn install"}
	tr.expect(t, nil, redToGreen)
}

func TestResetRunsBeforeEachRunAndTreesAreRemoved(t *testing.T) {
	t.Parallel()
	places := filepath.Join(t.TempDir(), "places")
	tr := newTrial(t, bun, bun.Files("n + 9", one), bun.Files("n * 10", one, two))
	tr.Settings.Reset = []string{"pwd >>" + places}
	tr.expect(t, nil, redToGreen)
	content, _ := os.ReadFile(places)
	if dirs := strings.Fields(string(content)); len(dirs) != 4 {
		t.Errorf("reset ran in %q", dirs)
	} else if _, err := os.Stat(dirs[0]); err == nil {
		t.Errorf("%s is left", dirs[0])
	}
	tr.Settings.Reset = []string{"false"}
	tr.expect(t, []string{"!scratch-broken"})
}

func TestOnlyAffectedTestsRun(t *testing.T) {
	other := []string{"tests/test_other.py", "def test_other(): pass\n"}
	for name, tr := range map[string]*trial{
		"go":     newTrial(t, golang, golang.Files("n + 9", one), golang.Files("n * 10", one, two)),
		"pytest": newTrial(t, py, with(py.Files("n + 9"), other...), with(py.Files("n * 10", two), other...)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if result := tr.expect(t, nil, redToGreen); result.Summary != "1 test crossed, 1 from red to green" {
				t.Error(result.Summary)
			}
		})
	}
}

func TestTestsRunAsTheRunnersUser(t *testing.T) {
	t.Parallel()
	user := shell.User{UID: 54321, GID: 54321}
	if os.Geteuid() != 0 {
		// Only root can change users, so anyone else checks that it is not done silently.
		tr := newTrial(t, py, py.Files("n + 9", one), py.Files("n * 10", one, two))
		tr.Runner.User = &user
		if result, _ := Run(t.Context(), tr.Input); result.Status != gate.StatusNotJudged {
			t.Errorf("got %+v", result)
		}
		return
	}
	head := with(py.Files("n * 10", one), "tests/new/test_user.py", "import os, shop\ndef test_user():\n    open('tests/new/out', 'w')\n    assert (os.getuid(), shop.price(2)) == (54321, 20)\n")
	tr := newTrial(t, py, py.Files("n + 9", one), head)
	tr.Runner.User = &user
	tr.expect(t, nil, "`test_user`")
}

// BenchmarkOneOf200Files reports the check's time over the allowance: six runs
// of the changed file and half a second.
func BenchmarkOneOf200Files(b *testing.B) {
	for _, c := range []struct {
		project runnertest.Project
		oneFile string
	}{
		{golang, "go test -count=1 -run 'Test_(one|two)$' ./shop"}, {py, "pytest -q tests/test_price.py"},
		{runnertest.Jest, "node_modules/.bin/jest src/price.test.js"}, {runnertest.Vitest, "npx vitest run src/price.test.js"},
	} {
		p := c.project
		b.Run(p.Name, func(b *testing.B) {
			base, head := p.Files("n + 9", one), p.Files("n * 10", one, two)
			for i := range 199 {
				name := strings.Replace(p.TestFile, "price", fmt.Sprint("other", i), 1)
				base[name] = p.Files("", test{Name: fmt.Sprint("other", i), Count: 1, Want: 10})[p.TestFile]
				head[name] = base[name]
			}
			tr := newTrial(b, p, base, head)
			tr.Goal = fix
			runFile := func() {
				if outcome, err := tr.Runner.Run(b.Context(), shell.Command{Script: c.oneFile, Dir: tr.Checkout}); err != nil || outcome.ExitCode != 0 {
					b.Fatal(outcome.Tail, err)
				}
			}
			runFile()
			var spentWall, spentCPU, allowedWall, allowedCPU float64
			for b.Loop() {
				fileWall, fileCPU := measure(b, func() { runFile(); runFile(); runFile() })
				wall, cpu := measure(b, func() {
					if result, _ := Run(b.Context(), tr.Input); !strings.HasSuffix(result.Summary, " crossed, 1 from red to green") {
						b.Fatalf("%+v", result)
					}
				})
				spentWall, allowedWall = spentWall+wall, allowedWall+2*fileWall+0.5
				spentCPU, allowedCPU = spentCPU+cpu, allowedCPU+2*fileCPU+0.5
			}
			b.ReportMetric(spentWall/allowedWall, "wall/allowance")
			b.ReportMetric(spentCPU/allowedCPU, "cpu/allowance")
		})
	}
}

// measure gives seconds of wall time, and of processor time with children's,
// which a busy machine distorts far less.
func measure(b *testing.B, work func()) (wall, cpu float64) {
	used := func() (total time.Duration) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var usage syscall.Rusage
			if err := syscall.Getrusage(who, &usage); err != nil {
				b.Fatal(err)
			}
			total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
		return total
	}
	started, before := time.Now(), used()
	work()
	return time.Since(started).Seconds(), (used() - before).Seconds()
}
