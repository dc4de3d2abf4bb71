package loop

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/workshop"
	"github.com/gauntlet-gate/gauntlet/gate"
)

const (
	// freeGrowth is the share by which a diff may grow whatever the score does,
	// and freeLines keeps that share from binding a diff of a few lines.
	freeGrowth = 0.3
	freeLines  = 10
	// Past freeGrowth, doubling the diff must gain a point, up to greatestGain.
	greatestGain = 2.0
)

// checkpoint is a revision that was judged.
type checkpoint struct {
	Report gate.Report `json:"report"`
	// FailureLines counts the lines in which failed proofs report a failure. It
	// shows progress inside one command, such as two failing tests of three.
	FailureLines int `json:"failure_lines"`
}

var failureLine = regexp.MustCompile(`(?im)^.*(?:\b(?:fail|failed|failure|error|not ok)\b|[✗✘✕✖]|^\S+:\d+:\d+: )`)

// measure must run while the report's evidence is in the folder.
func (l *loop) measure(report gate.Report) checkpoint {
	measured := checkpoint{Report: report}
	for _, receipt := range workshop.Proofs(report, gate.StatusFail) {
		log, err := l.folder.Read(receipt.Log)
		if err != nil {
			log = []byte(receipt.Tail)
		}
		measured.FailureLines += len(failureLine.FindAllIndex(log, -1))
	}
	return measured
}

// objection says why a candidate may not replace the checkpoint, or is "".
func objection(best, candidate checkpoint) string {
	before, after := best.Report, candidate.Report
	for _, finding := range newBlockers(before, after) {
		switch finding.check {
		case gate.CheckContract, gate.CheckLoweredBar:
			return fmt.Sprintf("it lowers the bar (%s at %s)", finding.Rule, finding.Where())
		case gate.CheckSecrets:
			return "it adds a secret at " + finding.Where()
		}
	}
	if command := workshop.BrokenProof(before, after); command != "" {
		return fmt.Sprintf("it breaks `%s`, which passed", command)
	}
	if after.Verdict == gate.VerdictNotJudged || unjudged(after) > unjudged(before) {
		return "it could not be judged in full"
	}

	progress := cmp.Or(
		unjudged(before)-unjudged(after),
		len(blockers(before))-len(blockers(after)),
		best.FailureLines-candidate.FailureLines,
	)
	switch {
	case progress > 0:
		return ""
	case progress < 0:
		return "it fails more than the checkpoint does"
	case len(blockers(after)) == 0 && (before.Critique() == nil || before.Score == nil || after.Score == nil):
		return "" // It passes, and there is no score to beat.
	case after.Tree == before.Tree:
		return "it changes nothing"
	case len(blockers(after)) > 0:
		return "it mends nothing that blocks the checkpoint"
	default:
		return scoreObjection(before, after)
	}
}

func scoreObjection(before, after gate.Report) string {
	gain := *after.Score - *before.Score
	if gain <= 0 {
		return fmt.Sprintf("its score of %.2f is no better than the checkpoint's %.2f", *after.Score, *before.Score)
	}
	was, is := diffSize(before), diffSize(after)
	growth := float64(is-was) / float64(max(was, 1))
	// Scores are in hundredths; the margin absorbs floating-point error.
	if needed := min(growth, greatestGain); is-was > freeLines && growth > freeGrowth && gain < needed-1e-9 {
		return fmt.Sprintf("it grows the diff from %d to %d lines for a gain of %.2f, and that needs %.2f", was, is, gain, needed)
	}
	return ""
}

// blocker is a blocking finding of a gate. The critic is no gate.
type blocker struct {
	gate.Finding
	check gate.CheckID
}

func blockers(report gate.Report) []blocker {
	var found []blocker
	for _, result := range report.Checks {
		for _, finding := range result.Findings {
			if finding.Blocking && result.ID != gate.CheckCritic {
				found = append(found, blocker{finding, result.ID})
			}
		}
	}
	return found
}

func newBlockers(before, after gate.Report) []blocker {
	known := map[string]bool{}
	for _, finding := range blockers(before) {
		known[finding.ID] = true
	}
	return slices.DeleteFunc(blockers(after), func(b blocker) bool { return known[b.ID] })
}

func unjudged(report gate.Report) int {
	count := 0
	for _, result := range report.Checks {
		if !result.RanInFull() && result.ID != gate.CheckCritic {
			count++
		}
	}
	return count
}

func diffSize(report gate.Report) int {
	lines := 0
	for _, file := range report.Diff {
		lines += file.Added + file.Removed
	}
	return lines
}
