package render_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/joshdk/go-junit"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"golang.org/x/net/html"
	"gopkg.in/yaml.v3"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

const markupText = "\"><script>alert(1)</script><img src=//example.com>]]>\x1b\x00"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestHTMLHoldsNoScriptAndNoLinkOut(t *testing.T) {
	report, history := reportOf(markupText)
	report.Checks[3].Viewports[0].Screenshot = "evidence/a.png"
	page := must(render.HTML(report, history, fstest.MapFS{"evidence/a.png": {Data: []byte("picture")}}))
	pictures := 0
	for node := range must(html.Parse(bytes.NewReader(page))).Descendants() {
		if node.Type == html.ElementNode && node.Data == "script" {
			t.Error("the page has a script")
		}
		for _, attribute := range node.Attr {
			if attribute.Val == "data:image/png;base64,cGljdHVyZQ==" {
				pictures++
			} else if (attribute.Key == "src" || attribute.Key == "href") && attribute.Val != "data:," && !strings.HasPrefix(attribute.Val, "#") {
				t.Errorf("<%s> refers to %s", node.Data, attribute.Val)
			}
		}
	}
	if pictures != 1 || !bytes.Contains(page, []byte("&lt;script&gt;alert(1)")) {
		t.Errorf("want the screenshot once and the text escaped; got %d in:\n%s", pictures, page)
	}
}

func TestSARIFMeetsItsSchema(t *testing.T) {
	failed, _ := reportOf("a dir/é#.go")
	rules := []gate.Rule{{ID: "test-skipped", Summary: "A test may no longer run.", Cure: "Run it."}}
	for want, report := range map[string]gate.Report{"": {}, "error 0 a%20dir/%C3%A9%23.go;warning 1 a%20dir/%C3%A9%23.go;": failed} {
		log := must(sarif.FromBytes(must(render.SARIF(report, rules))))
		if err := log.Validate(); err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, result := range log.Runs[0].Results {
			got += fmt.Sprintf("%s %d %s;", result.Level, len(result.Suppressions), *result.Locations[0].PhysicalLocation.ArtifactLocation.URI)
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestJUnitRepeatsTheVerdict(t *testing.T) {
	report, _ := reportOf(markupText)
	got := map[string]string{}
	for _, suite := range must(junit.Ingest(must(render.JUnit(report)))) {
		got[suite.Name] = fmt.Sprintf("%d passed, %d failed, %d errors", suite.Totals.Passed, suite.Totals.Failed, suite.Totals.Error)
	}
	want := map[string]string{
		"lowered-bar": "1 passed, 1 failed, 0 errors", "proof": "0 passed, 0 failed, 1 errors",
		"headers": "1 passed, 0 failed, 0 errors", "viewports": "1 passed, 0 failed, 0 errors",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestBenchmarksListEachGateOnce(t *testing.T) {
	report := gate.Report{Head: "abc", Criteria: []gate.Criterion{{Text: "It is fast", Status: gate.StatusNotJudged}}, Checks: []gate.Result{
		{ID: gate.CheckSecrets, Status: gate.StatusPass},
		{ID: gate.CheckProof, Status: gate.StatusFail, Receipts: []gate.Receipt{
			{Command: "npm ci", Setup: true}, {Command: "npm test", Status: gate.StatusFail, ExitCode: 2},
		}},
		gate.NotJudged(gate.CheckViewports, "no browser"),
	}}
	var document struct{ Gates []map[string]string }
	if err := yaml.Unmarshal(must(render.Benchmarks(report)), &document); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, listed := range document.Gates {
		got = append(got, strings.Join([]string{listed["id"], listed["gate"], listed["actual"], listed["status"], listed["revision"]}, "|"))
	}
	want := []string{
		"secrets|soft|0 blocking findings|pass|abc", "proof-1|hard|exit 2|fail|abc",
		"viewports|soft|NOT MEASURED|not_judged|abc", "criterion-1|soft|NOT MEASURED|not_judged|abc",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDefectsShowEachFindingAsItStandsNow(t *testing.T) {
	entry := func(id string, state ledger.State) ledger.Entry {
		return ledger.Entry{ID: id, State: state, Severity: gate.P1, Blocking: true, Message: "seen"}
	}
	waived := entry("b", ledger.StateOpen)
	waived.Blocking, waived.Waiver = false, &gate.Waiver{By: "maintainer", Reason: "known"}
	text := render.Defects(ledger.Ledger{Rounds: []ledger.Round{
		{Number: 1, Findings: []ledger.Entry{entry("a", ledger.StateNew), entry("b", ledger.StateNew)}},
		{Number: 2, Findings: []ledger.Entry{entry("a", ledger.StateFixed), waived, entry("c", ledger.StateNew)}},
	}})
	for _, row := range []string{"`a` | P1 | blocking | fixed | 1", "`b` | P1 | non-blocking | deferred, waived by maintainer: known | 1", "`c` | P1 | blocking | open | 2"} {
		if strings.Count(text, row) != 1 {
			t.Errorf("want one row with %q in:\n%s", row, text)
		}
	}
}
