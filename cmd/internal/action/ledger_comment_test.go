package action

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

func TestRowsThatOutgrowACommentStayInItsData(t *testing.T) {
	const rounds = 800
	var history ledger.Ledger
	var report gate.Report
	for i := range rounds {
		head := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i)))[:40]
		history, report = history.Record(gate.Report{Head: head, Verdict: gate.VerdictFail, MaxRounds: 3})
	}
	body, err := ledgerBody(stamp{check: "Gauntlet"}, "", report, history)
	if err != nil || len(body) > github.MaxCommentBytes || !strings.Contains(body, "FAIL") || !strings.Contains(body, "no longer fits") {
		t.Fatalf("%d bytes, %v:\n%.1000s", len(body), err, body)
	}
	if kept, err := parseState(body); err != nil || len(kept.Rounds) != rounds {
		t.Errorf("the data holds %d of %d rounds: %v", len(kept.Rounds), rounds, err)
	}
}
