package freeze

import (
	"fmt"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

func TestAReplacedCommandShowsBothResults(t *testing.T) {
	for head, replacement := range map[string]gate.Receipt{
		proofs("go test ./a"):        {Command: "go test ./a", Source: rootFile + ":3", Status: gate.StatusPass},
		proofs("cd docs", "go test"): {Command: "go test", Source: rootFile + ":4", Status: gate.StatusPass},
	} {
		_, result := newProject(t, files{rootFile: proofs("go test")}, files{rootFile: head}).resolve(Input{})
		old := gate.Receipt{Command: "go test", Source: rootFile + ":3", Status: gate.StatusFail, ExitCode: 1}
		got := AddReceipts(result, []gate.Receipt{old, replacement})
		equal(t, got.Findings[0].Detail, "old: go test failed with exit code 1\nnew: "+replacement.Command+" passed")
		equal(t, result.Findings[0].Detail, "")
	}
}

func TestCriteriaAreListedWithTheEvidenceThatTheyName(t *testing.T) {
	results := []gate.Result{
		{ID: gate.CheckProof, Status: gate.StatusPass, Receipts: []gate.Receipt{
			{Command: "npm ci", Setup: true, Status: gate.StatusPass},
			{Command: "go test ./...", Status: gate.StatusPass},
			{Command: "pytest tests/test_queue.py", Status: gate.StatusFail},
			{Command: "cargo test", Status: gate.StatusNotJudged},
		}},
		{ID: gate.CheckHeaders, Status: gate.StatusPass, Findings: []gate.Finding{{Blocking: true}}},
		gate.NotApplicable(gate.CheckViewports, "no target"),
		{ID: gate.CheckLoweredBar, Status: gate.StatusPass},
	}
	for text, want := range map[string]string{
		"`go test ./...` passes":              "pass [go test ./...]",
		"`go test` is green":                  "pass [go test ./...]",
		"go test ./... passes":                "pass [go test ./...]",
		"`tests/test_queue.py` and `go test`": "fail [go test ./... pytest tests/test_queue.py]",
		"`cargo test` and `go test`":          "not_judged [go test ./... cargo test]",
		"Security headers are set":            "fail [headers]",
		"No test is skipped":                  "pass [lowered-bar]",
		"`go test ./... -race` passes":        "not_judged []",
		"`go test` and `npm run lint` pass":   "not_judged []",
		"The `go` directive is 1.26":          "not_judged []",
		"`npm ci` works":                      "not_judged []",
		"No overflow at 375px":                "not_judged []",
		"A `test` account can sign in":        "not_judged []",
	} {
		effective := contract.Effective{Claims: true, Criteria: []contract.Criterion{{Text: text, Path: jobFile, Line: 4}}}
		listed, findings := Criteria(effective, results)
		if got := fmt.Sprint(listed[0].Status, " ", listed[0].Evidence); got != want || len(findings) > 0 {
			t.Errorf("%q: got %s and %d findings, want %s", text, got, len(findings), want)
		}
		effective.Settings.Criteria = "require"
		_, findings = Criteria(effective, results)
		equal(t, len(findings) == 1 && findings[0].Blocking && findings[0].Line == 4, want == "not_judged []")

		effective.Claims = false
		listed, findings = Criteria(effective, results)
		equal(t, len(listed)+len(findings), 0)
	}
}
