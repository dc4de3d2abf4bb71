package viewports

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// BenchmarkAgainstPlaywright takes turns with the script that a user would
// write instead. Both start their browser within the time.
func BenchmarkAgainstPlaywright(b *testing.B) {
	program := preparePlaywright(b)
	adoptOrphans(b)
	for _, mode := range []string{"plain", "screenshots"} {
		b.Run(mode, func(b *testing.B) {
			app, outDir := benchSite(b, 1), ""
			if mode == "screenshots" {
				outDir = b.TempDir()
			}
			var ours, theirs costs
			for b.Loop() {
				ours.add(func() { checkBenchSite(b, app, outDir) })
				theirs.add(func() { runPlaywright(b, program, app.Pages()) })
			}
			b.ReportMetric(0, "ns/op")
			report(b, "wall", ours.wall, theirs.wall)
			report(b, "cpu", ours.cpu, theirs.cpu)
		})
	}
}

// preparePlaywright gives both sides the same browser, and installs Playwright
// unless NODE_PATH says where it is.
func preparePlaywright(b *testing.B) (program string) {
	for _, name := range []string{os.Getenv("CHROME_BIN"), "chromium-headless-shell", "chromium", "google-chrome"} {
		if found, err := exec.LookPath(name); err == nil && program == "" {
			program = found
		}
	}
	if program == "" {
		b.Fatal("set CHROME_BIN to the Chromium that both sides are to use")
	}
	b.Setenv("CHROME_BIN", program)
	if os.Getenv("NODE_PATH") == "" {
		dir := b.TempDir()
		if output, err := exec.CommandContext(b.Context(), "npm", "install", "--prefix", dir, "playwright-core@1.66.1").CombinedOutput(); err != nil {
			b.Fatalf("npm could not install playwright-core: %v\n%s", err, output)
		}
		b.Setenv("NODE_PATH", filepath.Join(dir, "node_modules"))
	}
	return program
}

func runPlaywright(b *testing.B, program string, pages []string) {
	script := exec.CommandContext(b.Context(), "node", append([]string{"testdata/playwright-baseline.mjs"}, pages...)...)
	script.Env = append(os.Environ(), "CHROMIUM="+program)
	// It exits with 1 for the pages that overflow.
	output, err := script.CombinedOutput()
	if err != nil && !errors.As(err, new(*exec.ExitError)) || strings.Count(string(output), "\thttp") != 3*len(pages) {
		b.Fatalf("the baseline needs node, and playwright-core in NODE_PATH: %v\n%s", err, output)
	}
}

// adoptOrphans makes the helpers that outlive a browser this process's
// children, or their CPU time would be counted nowhere.
func adoptOrphans(b *testing.B) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0) })
}

// costs lists the seconds that each run took.
type costs struct{ wall, cpu []float64 }

func (c *costs) add(work func()) {
	cpu, start := cpuTime(), time.Now()
	work()
	c.wall = append(c.wall, time.Since(start).Seconds())
	c.cpu = append(c.cpu, (cpuTime() - cpu).Seconds())
}

// cpuTime waits for every child to end, and adds their time to this process's.
func cpuTime() (total time.Duration) {
	for {
		if _, err := unix.Wait4(-1, nil, 0, nil); errors.Is(err, unix.ECHILD) {
			break
		}
	}
	for _, who := range []int{unix.RUSAGE_SELF, unix.RUSAGE_CHILDREN} {
		var usage unix.Rusage
		_ = unix.Getrusage(who, &usage) // It fails only for a bad argument.
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

func report(b *testing.B, kind string, ours, theirs []float64) {
	median := func(seconds []float64) float64 { return slices.Sorted(slices.Values(seconds))[len(seconds)/2] }
	b.ReportMetric(median(ours), "gauntlet-"+kind+"-s")
	b.ReportMetric(median(theirs), "playwright-"+kind+"-s")
	b.ReportMetric(median(ours)/median(theirs), kind+"-ratio")
}
