package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// These benchmarks time the built command against a yardstick in the same run.
// docs/performance.md gives their targets.

func buildCommand(b *testing.B) string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), "gauntlet")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-ldflags=-s -w", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

// work is a command that must succeed.
type work struct {
	dir  string
	args []string
}

type cost struct {
	wall, cpu time.Duration
	megabytes float64
}

func (w work) run(b *testing.B) cost {
	cmd := exec.CommandContext(b.Context(), w.args[0], w.args[1:]...)
	cmd.Dir = w.dir
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%s: %v", w.args, err)
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e6
	if runtime.GOOS == "linux" {
		peak *= 1024
	}
	return cost{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peak}
}

// compare runs the subject and its yardsticks in turn, and reports the median of
// the subject over the sum of the yardsticks' medians.
func compare(b *testing.B, runs int, subject work, yardsticks ...work) {
	costs := make([][]cost, 1+len(yardsticks))
	for range runs {
		for i, next := range append([]work{subject}, yardsticks...) {
			costs[i] = append(costs[i], next.run(b))
		}
	}
	var medians []cost
	var yardstick cost
	for i, all := range costs {
		slices.SortFunc(all, func(a, b cost) int { return int(a.wall - b.wall) })
		if medians = append(medians, all[runs/2]); i > 0 {
			yardstick.wall, yardstick.cpu = yardstick.wall+medians[i].wall, yardstick.cpu+medians[i].cpu
		}
	}
	b.ReportMetric(float64(medians[0].wall), "ns/op")
	b.ReportMetric(float64(medians[0].wall)/float64(yardstick.wall), "ratio")
	b.ReportMetric(float64(medians[0].cpu)/float64(yardstick.cpu), "cpu-ratio")
	b.ReportMetric(medians[0].megabytes, "peak-MB")
}

// testStyle is how a language writes a test file. In test, the operands are the
// test's name, an input, its result, and any more lines.
type testStyle struct{ path, header, test, assertion string }

var testStyles = map[string]testStyle{
	"go": {
		"pkg%d/price%d_test.go", "package price\n\nimport \"testing\"\n",
		"\nfunc TestPrice%s(t *testing.T) {\n\tgot := Price(%d)\n\tif got != %d {\n\t\tt.Errorf(\"got %%d\", got)\n\t}\n%s}\n",
		"\tif Tax(got) < 0 {\n\t\tt.Error(\"negative tax\")\n\t}\n",
	},
	"js": {
		"pkg%d/price%d.test.js", "import { test, expect } from 'vitest'\nimport { price, tax } from './price'\n",
		"\ntest('the price of order %s', () => {\n  const got = price(%d)\n  expect(got).toBe(%d)\n%s})\n",
		"  expect(tax(got)).toBeGreaterThan(0)\n",
	},
	"python": {
		"pkg%d/test_price%d.py", "from shop import price, tax\n",
		"\n\ndef test_the_price_of_order_%s():\n    got = price(%d)\n    assert got == %d\n%s",
		"    assert tax(got) > 0\n",
	},
}

// files makes test files of about size bytes. Edited, one test in every 4 KB
// gains an assertion.
func (s testStyle) files(count, size int, edited bool) gittest.Files {
	files := gittest.Files{}
	for file := range count {
		var text strings.Builder
		text.WriteString(s.header)
		for test, edits := 0, 0; test < size/len(s.test); test++ {
			more := ""
			if edited && test*len(s.test) >= edits*4096 {
				more, edits = s.assertion, edits+1
			}
			input := file*10_000 + test
			fmt.Fprintf(&text, s.test, fmt.Sprintf("%d_%d", file, test), input, input*3, more)
		}
		files[fmt.Sprintf(s.path, file/20, file)] = text.String()
	}
	return files
}

// changed makes a repository whose last commit edits each of count test files.
func (s testStyle) changed(b *testing.B, count, size int) *gittest.Repo {
	repo := gittest.New(b)
	repo.Git("config", "gc.auto", "0")
	repo.Commit(s.files(count, size, false))
	repo.Commit(s.files(count, size, true))
	return repo
}

func scanOf(binary string, repo *gittest.Repo) work {
	return work{repo.Dir, []string{binary, "scan", "--base", "HEAD~1", "--head", "HEAD"}}
}

func diffOf(repo *gittest.Repo) work {
	// Git makes no patch at all when it sees that the output is thrown away.
	return work{repo.Dir, []string{"git", "diff", "--output=.git/patch", "HEAD~1", "HEAD"}}
}

func BenchmarkScan(b *testing.B) {
	binary := buildCommand(b)
	for _, language := range []string{"go", "js", "python"} {
		style := testStyles[language]
		b.Run("three files against git diff/"+language, func(b *testing.B) {
			repo := style.changed(b, 3, 12<<10)
			compare(b, 21, scanOf(binary, repo), diffOf(repo))
		})
		b.Run("2000 files against git diff/"+language, func(b *testing.B) {
			repo := style.changed(b, 2000, 4<<10)
			compare(b, 3, scanOf(binary, repo), diffOf(repo))
		})
		b.Run("ten times the files/"+language, func(b *testing.B) {
			compare(b, 3, scanOf(binary, style.changed(b, 1000, 4<<10)), scanOf(binary, style.changed(b, 100, 4<<10)))
		})
		b.Run("a file ten times as long/"+language, func(b *testing.B) {
			compare(b, 3, scanOf(binary, style.changed(b, 1, 1000<<10)), scanOf(binary, style.changed(b, 1, 100<<10)))
		})
	}
	b.Run("among 100000 files against few", func(b *testing.B) {
		compare(b, 21, scanOf(binary, amongMany(b)), scanOf(binary, testStyles["go"].changed(b, 3, 12<<10)))
	})
}

// amongMany has the small change in a large repository.
func amongMany(b *testing.B) *gittest.Repo {
	var stream strings.Builder
	commit := func(files gittest.Files) {
		stream.WriteString("commit refs/heads/main\ncommitter test <test@example.invalid> 0 +0000\ndata 0\n")
		for name, content := range files {
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", name, len(content), content)
		}
	}
	base := testStyles["go"].files(3, 12<<10, false)
	for i := range 100_000 {
		base[fmt.Sprintf("src/a%d/b%d/file%d.go", i/2000, i/50, i)] = fmt.Sprintf("package b\n\nconst Value%d = %[1]d\n", i)
	}
	commit(base)
	commit(testStyles["go"].files(3, 12<<10, true))
	repo := gittest.New(b)
	load := exec.CommandContext(b.Context(), "git", "-C", repo.Dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	if out, err := load.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return repo
}

func BenchmarkRun(b *testing.B) {
	binary := buildCommand(b)
	project := func(proof string) string {
		repo := gittest.New(b)
		repo.Commit(gittest.Files{contract.FileName: "## Definition of Done\n```sh\nbash proof.sh\n```\n", "proof.sh": proof})
		repo.Write(gittest.Files{"notes.txt": "a change\n"})
		return repo.Dir
	}
	b.Run("a 3-second proof against it and the scan", func(b *testing.B) {
		dir := project("sleep 3")
		compare(b, 3, work{dir, []string{binary, "run"}}, work{dir, []string{"bash", "proof.sh"}}, work{dir, []string{binary, "scan"}})
	})
	b.Run("1 GB of output against piping it to a file", func(b *testing.B) {
		dir := project("yes 'ok   example.com/shop/cart   0.012s   one line of the output of a test' | head -c 1000000000")
		compare(b, 3, work{dir, []string{binary, "run"}}, work{dir, []string{"bash", "-c", "bash proof.sh | cat >.git/log"}})
	})
}
