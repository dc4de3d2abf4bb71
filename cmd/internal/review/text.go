package review

import (
	"fmt"
	"strings"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
)

// Text is the report for a terminal. No line starts with an agent's words.
func (r Report) Text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s · %s · round %d · %.7s · %s\n", r.Verdict, r.RunState, r.Rounds, r.Revision, render.Line(strings.Join(r.Charters, ", ")))
	if len(r.Claims)+len(r.Unjudged) == 0 {
		out.WriteString("\nThe critics found nothing.\n")
	}
	for _, claim := range r.Claims {
		out.WriteString("\n" + claim.text())
	}
	var closing []string
	for _, repair := range r.Repairs {
		fate := "kept"
		if !repair.Kept {
			fate = "rejected: " + render.Line(repair.Rejected)
		}
		closing = append(closing, fmt.Sprintf("Repair %d (%.7s) was %s", repair.Round, repair.Commit, fate))
	}
	for _, reason := range r.Unjudged {
		closing = append(closing, "Not judged: "+strings.ReplaceAll(render.Plain(reason), "\n", "\n  │ "))
	}
	if r.Branch != "" {
		closing = append(closing, "The verdict is for the branch "+r.Branch+", which holds the repairs.")
	} else if len(r.open()) > 0 && len(r.Repairs)+len(r.Unjudged) == 0 {
		closing = append(closing, "Nothing was changed. To have these repaired on a branch, add --fix --builder CMD.")
	}
	if len(closing) > 0 {
		out.WriteString("\n" + strings.Join(closing, "\n") + "\n")
	}
	return out.String()
}

func (c Claim) text() string {
	mark, label := "·", string(c.Status)
	switch {
	case c.Stale:
		label += ", stale"
	case c.Repaired:
		mark, label = "✓", label+", repaired"
	case c.Blocking:
		mark = "✗"
	}
	lines := []string{fmt.Sprintf("%s %s [%s] %s", mark, label, render.Line(c.Charter), render.Line(c.Title)), "Evidence: " + render.Line(c.Reason)}
	lines = append(lines, c.facts()...)
	quote := func(lead, text string) {
		for line := range strings.Lines(render.Plain(text)) {
			lines = append(lines, lead+strings.TrimSuffix(line, "\n"))
		}
	}
	quote("$ ", c.Reproduction)
	if c.Status != Refuted && !c.Repaired {
		quote("│ ", c.Output)
	}
	return strings.Join(lines, "\n    ") + "\n"
}

// facts are where the critic places a defect, and what it gives as the cause.
func (c Claim) facts() []string {
	places := func(citations []Citation) string {
		var names []string
		for _, citation := range citations {
			names = append(names, citation.String())
		}
		return strings.Join(names, ", ")
	}
	var facts []string
	for _, fact := range [][2]string{{"At", places(c.Citations)}, {"Cause", c.Cause}, {"Also at", places(c.OtherSites)}} {
		if fact[1] != "" {
			facts = append(facts, fact[0]+": "+render.Line(fact[1]))
		}
	}
	return facts
}
