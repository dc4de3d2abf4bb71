package render

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gauntlet-gate/gauntlet/gate"
)

const notMeasured = "NOT MEASURED"

// benchmark is one gate of a round.
type benchmark struct {
	ID          string      `yaml:"id"`
	Source      string      `yaml:"source"`
	Requirement string      `yaml:"requirement"`
	Verifier    string      `yaml:"verifier"`
	Expected    string      `yaml:"expected"`
	Actual      string      `yaml:"actual"`
	Gate        string      `yaml:"gate"`
	Revision    string      `yaml:"revision"`
	Environment string      `yaml:"environment"`
	Evidence    string      `yaml:"evidence"`
	Status      gate.Status `yaml:"status"`
}

// Benchmarks lists each gate of a round once, as YAML.
func Benchmarks(report gate.Report) ([]byte, error) {
	var gates []benchmark
	for _, result := range report.Checks {
		gates = append(gates, checkBenchmarks(result)...)
	}
	for i, criterion := range report.Criteria {
		gates = append(gates, benchmark{
			ID: fmt.Sprint("criterion-", i+1), Source: "acceptance criteria", Requirement: criterion.Text,
			Verifier: cmp.Or(strings.Join(criterion.Evidence, ", "), "UNVERIFIED"),
			Expected: "pass", Actual: statusWord(criterion.Status), Status: criterion.Status,
		})
	}
	environment := notMeasured
	if report.Provenance != nil {
		environment = report.Provenance.Environment
	}
	seen := map[string]int{}
	for i := range gates {
		gates[i].complete(cmp.Or(report.Merge, report.Head), environment, seen)
		if report.Uncommitted {
			gates[i].Revision += "+tree:" + report.Tree
		}
	}

	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(struct {
		Version int         `yaml:"version"`
		Gates   []benchmark `yaml:"gates"`
	}{1, gates})
	err = errors.Join(err, encoder.Close())
	return out.Bytes(), err
}

func (b *benchmark) complete(revision, environment string, seen map[string]int) {
	if seen[b.ID]++; seen[b.ID] > 1 {
		b.ID += fmt.Sprint("#", seen[b.ID])
	}
	b.Source, b.Gate, b.Evidence = cmp.Or(b.Source, "built in"), cmp.Or(b.Gate, "soft"), cmp.Or(b.Evidence, "report.json")
	b.Revision, b.Environment = revision, environment
	if b.Status != gate.StatusPass && b.Status != gate.StatusFail {
		b.Actual = notMeasured
	}
}

// checkBenchmarks gives a check's hard gates one by one, and the check as a
// whole when they do not tell its outcome.
func checkBenchmarks(result gate.Result) []benchmark {
	var gates []benchmark
	for _, receipt := range result.Receipts {
		if result.ID == gate.CheckProof && !receipt.Setup {
			gates = append(gates, benchmark{
				ID: fmt.Sprint("proof-", len(gates)+1), Source: receipt.Source, Requirement: "the command succeeds", Verifier: receipt.Command,
				Expected: "exit 0", Actual: exitText(receipt), Gate: "hard", Evidence: receipt.Log, Status: receipt.Status,
			})
		}
	}
	for _, header := range result.Headers {
		gates = append(gates, benchmark{
			ID: "header-" + header.Header + "-" + pagePath(header.URL), Requirement: header.Header + " protects " + pagePath(header.URL),
			Verifier: "gauntlet headers", Expected: "present and strict", Actual: cmp.Or(header.Value, header.Note, "absent"), Gate: "hard", Status: header.Status,
		})
	}
	for _, view := range result.Viewports {
		gates = append(gates, benchmark{
			ID: fmt.Sprintf("viewport-%d-%s", view.Viewport, pagePath(view.URL)), Requirement: fmt.Sprintf("%s fits %d px", pagePath(view.URL), view.Viewport),
			Verifier: "gauntlet viewports", Expected: "0 px of overflow", Actual: fmt.Sprintf("%d px of overflow", view.OverflowPx),
			Gate: "hard", Evidence: view.Screenshot, Status: view.Status,
		})
	}
	if len(filter(gates, func(b benchmark) bool { return b.Status == result.Status })) > 0 {
		return gates
	}
	blocking := filter(result.Findings, func(f gate.Finding) bool { return f.Blocking })
	return append(gates, benchmark{
		ID: string(result.ID), Requirement: "no blocking finding stands", Verifier: "gauntlet run --only " + string(result.ID),
		Expected: count(0, "blocking finding"), Actual: count(len(blocking), "blocking finding"), Status: result.Status,
	})
}
