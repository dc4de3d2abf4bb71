package loop

import (
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate"
)

func TestGrowthNeedsAMatchingGain(t *testing.T) {
	scored := func(tree string, score float64, lines int) checkpoint {
		return checkpoint{Report: gate.Report{
			Verdict: gate.VerdictPass, Tree: tree, Score: &score, Diff: []gate.FileChange{{Added: lines}},
			Checks: []gate.Result{{ID: gate.CheckCritic, Status: gate.StatusPass, Critique: &gate.Critique{Score: score}}},
		}}
	}
	tests := map[string]struct {
		was, is int
		score   float64
		want    string
	}{
		"exactly 30%":            {100, 130, 7.01, ""},
		"just over":              {100, 131, 7.3, "grows the diff"},
		"matched":                {100, 131, 7.31, ""},
		"a few lines":            {2, 12, 7.01, ""},
		"two points always do":   {100, 900, 9, ""},
		"smaller, but no better": {100, 50, 7, "no better"},
	}
	for name, test := range tests {
		got := objection(scored("a", 7, test.was), scored("b", test.score, test.is))
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
