package viewports

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gauntlet-gate/gauntlet/checks/internal/browser"
	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

var phone = browser.Options{Device: devices(nil)[0]}

func startBrowser(t testing.TB) *browser.Browser {
	t.Helper()
	chromium, err := browser.Start(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(chromium.Close)
	return chromium
}

// judgeEach examines all the pages in one browser, and judges each on its own.
func judgeEach(t testing.TB, app *site.Site) map[string]gate.Result {
	t.Helper()
	chromium := startBrowser(t)
	results := map[string]gate.Result{}
	for page := range slices.Chunk(observeAll(t.Context(), chromium, app, contract.Web{}, ""), len(devices(nil))) {
		results[path.Base(page[0].url)] = judge(page)
	}
	return results
}

func readPages(t testing.TB, file string) (names []string, pages map[string]string) {
	t.Helper()
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	pages = map[string]string{}
	for _, page := range archive.Files {
		names, pages[page.Name] = append(names, page.Name), string(page.Data)
	}
	return names, pages
}

// sketch gives findings as "overflow 375,768 #menu", a line for each element.
func sketch(result gate.Result) string {
	if result.Status != gate.StatusPass {
		return result.Reason
	}
	var lines []string
	for i, f := range result.Findings {
		if i > 0 && f.Rule == result.Findings[i-1].Rule && f.Selector == result.Findings[i-1].Selector {
			lines[len(lines)-1] = strings.Replace(lines[len(lines)-1], "\x00", fmt.Sprintf(",%d\x00", f.Viewport), 1)
			continue
		}
		lines = append(lines, fmt.Sprintf("%s %d\x00 %s", f.Rule, f.Viewport, f.Selector))
	}
	return strings.TrimSpace(strings.ReplaceAll(strings.Join(lines, "\n"), "\x00", ""))
}

func TestDefectsAreFoundAndExplained(t *testing.T) {
	names, pages := readPages(t, "testdata/defects.txtar")
	labels := map[string]string{}
	for name, text := range pages {
		labels[name], pages[name], _ = strings.Cut(text, "\n")
	}
	results := judgeEach(t, siteOf(t, serve(t, pageHandler(pages)), names...))
	for _, name := range names {
		want, cause, _ := strings.Cut(labels[name], " |")
		want, doubtful := strings.CutPrefix(want, "maybe ")
		result := results[name]
		if got := sketch(result); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		} else if message := result.Findings[0].Message; !strings.Contains(message, strings.TrimSpace(cause)) {
			t.Errorf("%s: %q does not say%s", name, message, cause)
		}
		for _, finding := range result.Findings {
			if finding.Rule == clipped.ID && finding.Blocking == doubtful {
				t.Errorf("%s at %dpx: blocking is %t", name, finding.Viewport, finding.Blocking)
			}
		}
	}
}

func TestSoundPagesPass(t *testing.T) {
	names, pages := readPages(t, "testdata/sound.txtar")
	results := judgeEach(t, siteOf(t, serve(t, pageHandler(pages)), names...))
	for _, name := range names {
		if result := results[name]; sketch(result) != "" || len(result.Notes) > 0 {
			t.Errorf("%s: %s %v %+v", name, result.Reason, result.Notes, result.Findings)
		}
	}
}

func TestAcceptancePages(t *testing.T) {
	var cases []struct {
		Page, Culprit     string
		Overflow, Clipped []int
	}
	data, err := os.ReadFile("testdata/acceptance/pages.json")
	if err == nil {
		err = json.Unmarshal(data, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, c := range cases {
		names = append(names, c.Page)
	}
	results := judgeEach(t, siteOf(t, serve(t, http.FileServer(http.Dir("testdata/acceptance"))), names...))
	for _, c := range cases {
		result, widths := results[c.Page], map[string][]int{}
		for _, finding := range result.Findings {
			widths[finding.Rule] = append(widths[finding.Rule], finding.Viewport)
			if c.Culprit != "" && finding.Selector != c.Culprit {
				t.Errorf("%s: blamed %s, want %s", c.Page, finding.Selector, c.Culprit)
			}
		}
		if result.Status != gate.StatusPass || !slices.Equal(widths["overflow"], c.Overflow) || !slices.Equal(widths["clipped"], c.Clipped) {
			t.Errorf("%s: got %q, want overflow %v and clipped %v", c.Page, sketch(result), c.Overflow, c.Clipped)
		}
	}
}
