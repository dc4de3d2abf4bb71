package viewports

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// benchSite serves rounds of ten pages: two poll, one animates for ever, two
// add content late, and four overflow.
func benchSite(b *testing.B, rounds int) *site.Site {
	_, pages := readPages(b, "testdata/sound.txtar")
	pages["polls-slowly"] = `<p id="count">0</p><script>setInterval(() => fetch('/ping').then(() => count.textContent++), 500)</script>`
	names := []string{"polls", "polls-slowly"}
	for _, name := range []string{
		"clean-tall", "fixed-width-table", "offcanvas-fixed", "scroll-container",
		"grid-blowout", "injected-after-300ms", "appears-on-scroll", "endless-animation",
	} {
		text, err := os.ReadFile("testdata/acceptance/" + name + ".html")
		if err != nil {
			b.Fatal(err)
		}
		names, pages[name] = append(names, name), string(text)
	}
	var all []string
	for round := range rounds {
		for _, name := range names {
			all = append(all, fmt.Sprintf("%s?round=%d", name, round))
		}
	}
	return siteOf(b, serve(b, pageHandler(pages)), all...)
}

func checkBenchSite(b *testing.B, app *site.Site, outDir string) {
	if result := Check(b.Context(), app, contract.Web{}, outDir); len(result.Findings) != 6 || result.Reason != "" {
		b.Fatalf("got %q, want 6 findings", sketch(result))
	}
}

// BenchmarkMemory reports the peak of the resident memory of this process and
// the browser's, added up. Shared pages count in each, so it is an upper bound.
func BenchmarkMemory(b *testing.B) {
	for _, rounds := range []int{1, 10} {
		b.Run(phrase.Count(10*rounds, "page"), func(b *testing.B) {
			app, peak := benchSite(b, rounds), 0
			done, sampled := make(chan struct{}), make(chan struct{})
			go func() {
				defer close(sampled)
				for {
					peak = max(peak, residentKiB())
					select {
					case <-done:
						return
					case <-time.After(100 * time.Millisecond):
					}
				}
			}()
			defer func() {
				close(done)
				<-sampled
				b.ReportMetric(float64(peak)/1024, "peak-MiB")
			}()
			for b.Loop() {
				checkBenchSite(b, app, "")
			}
		})
	}
}

func residentKiB() int {
	table, _ := exec.Command("ps", "-axo", "pid=,ppid=,rss=").Output()
	children, resident := map[int][]int{}, map[int]int{}
	for line := range strings.Lines(string(table)) {
		var pid, parent, size int
		if _, err := fmt.Sscan(line, &pid, &parent, &size); err == nil {
			children[parent], resident[pid] = append(children[parent], pid), size
		}
	}
	total := 0
	for family := []int{os.Getpid()}; len(family) > 0; family = append(family[1:], children[family[0]]...) {
		total += resident[family[0]]
	}
	return total
}

// BenchmarkRepeatability runs the check afresh on the pages where timing could
// matter, and fails unless every run gives the same result, to the letter.
func BenchmarkRepeatability(b *testing.B) {
	_, pages := readPages(b, "testdata/sound.txtar")
	_, defects := readPages(b, "testdata/defects.txtar")
	for name, text := range defects {
		_, pages[name], _ = strings.Cut(text, "\n")
	}
	app := siteOf(b, serve(b, pageHandler(pages)),
		"slow-api", "third-poll", "from-socket", "only-midway", "marquee-unclipped", "slides-in-by-script")
	results := map[string]int{}
	for b.Loop() {
		results[fmt.Sprintf("%+v\n", Check(b.Context(), app, contract.Web{}, ""))]++
	}
	if len(results) != 1 {
		b.Fatalf("%d different results: %v", len(results), results)
	}
}
