package loop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/workshop"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// maxListed bounds the findings in a prompt, which asks for one repair.
const maxListed = 10

// builderPrompt tells of the contract, of what stands against the checkpoint,
// and of why the last attempt was discarded. It holds no score and no history.
func builderPrompt(bar round.Bar, best, last gate.Report) string {
	var out strings.Builder
	out.WriteString(workshop.Brief(bar))
	fmt.Fprintf(&out, "\n## Your task\nMake one repair, with the smallest diff that does it: %s\n", task(best))

	var findings []gate.Finding
	for _, result := range best.Checks {
		if result.ID != gate.CheckCritic {
			findings = append(findings, result.Findings...)
		}
	}
	slices.SortStableFunc(findings, func(a, b gate.Finding) int { return cmp.Compare(urgency(a), urgency(b)) })
	workshop.ListFindings(&out, "Findings in this folder", findings[:min(len(findings), maxListed)])
	for _, result := range best.Checks {
		if !result.RanInFull() && result.ID != gate.CheckCritic {
			fmt.Fprintf(&out, "\n## The %s check could not run\n%s\n", result.ID, render.Fence("", result.Reason))
		}
	}
	if critique := best.Critique(); critique != nil && critique.BiggestGap != "" {
		fmt.Fprintf(&out, "\n## The biggest gap\n%s\n", critique.BiggestGap)
	}
	if last.Rejected != "" {
		fmt.Fprintf(&out, "\n## The last attempt was discarded\nIt is not in this folder. Do not repeat it: %s.\n", last.Rejected)
		var caused []gate.Finding
		for _, found := range newBlockers(best, last) {
			caused = append(caused, found.Finding)
		}
		workshop.ListFindings(&out, "What it caused", caused[:min(len(caused), maxListed)])
	}
	return out.String()
}

func urgency(finding gate.Finding) string {
	if finding.Blocking {
		return string(finding.Severity)
	}
	return "warning " + string(finding.Severity)
}

func task(best gate.Report) string {
	switch {
	case len(blockers(best)) > 0:
		return "work toward the goal so that the first finding below is gone."
	case unjudged(best) > 0:
		return "work toward the goal so that the check below can run."
	case best.Critique() != nil:
		return "close the biggest gap, named below."
	default:
		return "meet the goal and its criteria, with tests. If they are already met, change nothing."
	}
}

// subject makes a commit's subject of the goal.
func subject(goal string) string {
	const longest = 72
	line, _, _ := strings.Cut(strings.TrimSpace(goal), "\n")
	words := []rune(strings.TrimSuffix(render.Line(line), "."))
	if len(words) > longest {
		return string(words[:longest-1]) + "…"
	}
	return cmp.Or(string(words), "Meet the contract")
}
