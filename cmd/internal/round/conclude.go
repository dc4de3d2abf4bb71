package round

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// Conclude gives the verdict on what was observed and, unless the run was
// partial, records it as a round. It does no I/O.
func Conclude(seen Observation, history ledger.Ledger, waivers []gate.Waiver) (gate.Report, ledger.Ledger) {
	report := seen.Report
	report.Schema = gate.ReportSchema
	report.Verdict, report.Checks = gate.Decide(report.Checks, gate.Policy{Rules: checks.Rules(), Levels: seen.Levels, Waivers: waivers})
	report.Score = gate.Score(report.Checks)
	report.Notes = slices.Concat(report.Notes, idleWaivers(report, waivers))
	if report.Partial {
		report.RunState = cmp.Or(report.RunState, gate.StateActive)
		return report, history
	}
	history.Frozen = seen.Frozen
	history, report = history.Record(report)
	return report, history
}

// idleWaivers says why a waiver had no effect.
func idleWaivers(report gate.Report, waivers []gate.Waiver) []string {
	findings := report.Findings()
	var notes []string
	for _, waiver := range waivers {
		at := slices.IndexFunc(findings, func(f gate.Finding) bool { return f.ID == waiver.Finding })
		switch {
		case at < 0:
			notes = append(notes, fmt.Sprintf("The waiver of %s matches no finding: it was mended, or the code that it covered has changed.", waiver.Finding))
		case findings[at].Blocking:
			notes = append(notes, fmt.Sprintf("The waiver of %s was ignored: `%s` cannot be waived. Mend it, or amend the contract.", waiver.Finding, findings[at].Rule))
		}
	}
	return notes
}

// Rule finds a rule by its id.
func Rule(id string) (gate.Rule, error) {
	rules := checks.Rules()
	if at := slices.IndexFunc(rules, func(r gate.Rule) bool { return r.ID == id }); at >= 0 {
		return rules[at], nil
	}
	return gate.Rule{}, fmt.Errorf("there is no rule %q; `gauntlet explain` lists the rules", id)
}
