package render_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// reportOf has the text in every field that the change can reach.
func reportOf(text string) (gate.Report, ledger.Ledger) {
	finding := gate.Finding{
		Rule: "test-skipped", Severity: gate.P1, Blocking: true, Waivable: true, Message: text, Remedy: text,
		Path: text, Before: text, After: text, Detail: text, Evidence: []string{text},
	}
	waived := finding
	waived.Blocking, waived.Waiver = false, &gate.Waiver{By: text, Reason: text}
	verdict, results := gate.Decide([]gate.Result{
		{ID: gate.CheckLoweredBar, Status: gate.StatusPass, Findings: []gate.Finding{finding, waived}, Summary: text, Notes: []string{text}},
		{ID: gate.CheckProof, Reason: text, Receipts: []gate.Receipt{{Command: text, Log: text}}},
		{ID: gate.CheckHeaders, Status: gate.StatusPass, Headers: []gate.HeaderOutcome{{URL: text, Header: text, Value: text, Note: text}}},
		{ID: gate.CheckViewports, Status: gate.StatusPass, Viewports: []gate.ViewportOutcome{{URL: text, Selector: text}}},
	}, gate.Policy{})
	history, report := ledger.Ledger{}.Record(gate.Report{
		Verdict: verdict, Checks: results, Head: "abc", Goal: text, Notes: []string{text},
		Criteria: []gate.Criterion{{Text: text, Evidence: []string{text}}},
	})
	return report, history
}

var hostile = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	"`", "``", "```", "~~~", "|", `\`, "\n", "\r", " ", "    ", "word", "@octocat", "#12", "<img src=x>", "</details>", "<!-- x -->",
	"[a](https://example.com)", "www.example.com", "*", "_", "# ", "- ", "1. ", "---", ">", "&lt;", "\x1b[31m", "\x1b]0;t\a",
	"\u202e", "\u0085", "::error::", "##[error]", "a@example.com",
}), 1, 8), func(parts []string) string { return strings.Join(parts, "") })

func parse(t rapid.TB, markdown string) *html.Node {
	var page bytes.Buffer
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	if err := converter.Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(&page)
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// markup counts the elements that text must not be able to add or remove.
func markup(root *html.Node) string {
	counts := map[string]int{}
	for node := range root.Descendants() {
		switch {
		case node.Type == html.CommentNode:
			counts["comment"]++
		case node.Type == html.ElementNode && node.Data != "code" && node.Data != "pre" && node.Data != "p":
			counts[node.Data]++
		case node.Type == html.TextNode && node.Parent.Data != "code" && regexp.MustCompile(`@\w|#\d`).MatchString(node.Data):
			counts["mention"]++
		}
	}
	return fmt.Sprint(counts)
}

func TestTextStaysTextInMarkdown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := hostile.Draw(t, "text")
		if render.Line(text) == "" {
			text += "word"
		}
		plainReport, plainHistory := reportOf("word")
		want := markup(parse(t, render.Ledger(plainReport, plainHistory, render.Unlimited)))
		report, history := reportOf(text)
		markdown := render.Ledger(report, history, render.Unlimited)
		if got := markup(parse(t, markdown)); got != want || strings.Contains(markdown, "<!--") {
			t.Fatalf("got  %s\nwant %s\n%s", got, want, markdown)
		}
	})
}

func TestTextStaysTextInTheTerminal(t *testing.T) {
	active := regexp.MustCompile("(?m)^\\s*::|##\\[|[\x00-\x08\x0b-\x1f\u0085\u202e]")
	rapid.Check(t, func(t *rapid.T) {
		report, _ := reportOf(hostile.Draw(t, "text"))
		if text := (render.Terminal{Accept: render.AcceptFlags}).Text(report); active.MatchString(text) {
			t.Fatalf("%q can act in:\n%s", active.FindString(text), text)
		}
	})
}

func TestProseKeepsCodeSpansAndWords(t *testing.T) {
	got := render.Prose("Run `gauntlet init`, then tell @ann about a_b <now>")
	if want := "Run `gauntlet init`, then tell `@ann` about a\\_b &lt;now&gt;"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSummaryOpensWithTheCounts(t *testing.T) {
	report, _ := reportOf("word")
	report.Checks = report.Checks[:3]
	for _, text := range []string{render.Summary(report, render.Unlimited), render.Terminal{}.Text(report)} {
		opening, _, _ := strings.Cut(text, "Compared")
		// Two of three checks ran: 13.3 cells, rounded down.
		for _, want := range []string{"FAIL", "ACTIVE", "Checks processed", strings.Repeat("█", 13) + strings.Repeat("░", 7), "hard gates 0/2", "1 blocking finding"} {
			if !strings.Contains(opening, want) {
				t.Errorf("the opening lacks %q:\n%s", want, opening)
			}
		}
	}
}

func TestALimitDropsDetailButNoRow(t *testing.T) {
	report, history := reportOf(strings.Repeat("wörd ", 30))
	for i := range 199 {
		report.Head = fmt.Sprintf("%07d", i)
		history, report = history.Record(report)
	}
	for len(report.Checks[0].Findings) < 5000 {
		report.Checks[0].Findings = append(report.Checks[0].Findings, report.Checks[0].Findings[0])
	}
	for _, limit := range []int{20_000, 65_535} {
		text := render.Ledger(report, history, limit)
		if len(text) > limit {
			t.Errorf("%d bytes exceed the limit of %d", len(text), limit)
		}
		if rows := len(regexp.MustCompile("(?m)^\\| \\d+ \\| `").FindAllString(text, -1)); rows != 200 {
			t.Errorf("limit %d: %d rows, want 200", limit, rows)
		}
		for _, want := range []string{"Gauntlet: FAIL", "/gauntlet accept", "more in `report.json`"} {
			if !strings.Contains(text, want) {
				t.Errorf("limit %d: %q is missing", limit, want)
			}
		}
	}
}
