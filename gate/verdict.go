package gate

import (
	"cmp"
	"slices"
)

// Verdict is the answer to "may this change merge?".
type Verdict string

// The verdicts.
const (
	VerdictPass        Verdict = "PASS"
	VerdictConditional Verdict = "CONDITIONAL PASS"
	VerdictFail        Verdict = "FAIL"
	VerdictNotJudged   Verdict = "NOT JUDGED"
)

// Passes reports whether the change may merge.
func (v Verdict) Passes() bool {
	return v == VerdictPass || v == VerdictConditional
}

// ExitCode is the process exit code that repeats the verdict.
func (v Verdict) ExitCode() int {
	switch {
	case v.Passes():
		return 0
	case v == VerdictFail:
		return 1
	default:
		return 3
	}
}

// Policy is everything besides the results that bears on the verdict.
type Policy struct {
	// Rules lists the known rules. A finding of any other rule stands as it is.
	Rules   []Rule
	Levels  map[string]Level
	Waivers []Waiver
}

// Decide applies the policy to what the checks saw. It returns the verdict,
// and the results with their final statuses and their findings identified and
// sorted. With no result at all, nothing was judged.
func Decide(observed []Result, policy Policy) (Verdict, []Result) {
	results := make([]Result, len(observed))
	failed, unjudged, waived := false, len(observed) == 0, false
	for i, result := range observed {
		result = policy.settle(result)
		results[i] = result
		failed = failed || result.Status == StatusFail
		unjudged = unjudged || result.Status == StatusNotJudged
		waived = waived || slices.ContainsFunc(result.Findings, func(f Finding) bool { return f.Waiver != nil })
	}
	switch {
	case failed:
		return VerdictFail, results
	case unjudged:
		return VerdictNotJudged, results
	case waived:
		return VerdictConditional, results
	default:
		return VerdictPass, results
	}
}

func (p Policy) settle(result Result) Result {
	findings := []Finding{}
	for _, finding := range Identify(result.Findings) {
		if finding, kept := p.apply(finding); kept {
			findings = append(findings, finding)
		}
	}
	slices.SortStableFunc(findings, mostUrgentFirst)
	result.Findings = findings

	switch {
	case slices.ContainsFunc(findings, func(f Finding) bool { return f.Blocking }):
		result.Status = StatusFail
	case result.Status != StatusPass && result.Status != StatusNotApplicable:
		result.Status = StatusNotJudged
		result.Reason = cmp.Or(result.Reason, "the check gave no result")
	}
	return result
}

func (p Policy) apply(finding Finding) (_ Finding, kept bool) {
	at := slices.IndexFunc(p.Rules, func(r Rule) bool { return r.ID == finding.Rule })
	if at < 0 {
		return finding, true
	}
	rule := p.Rules[at]

	level := rule.Default
	if chosen := p.Levels[rule.ID]; rule.Configurable && slices.Contains([]Level{Block, Warn, Off}, chosen) {
		level = chosen
	}
	if level == Off {
		return finding, false
	}
	// At the default level the check's own choice stands: it may know that
	// this one finding is milder, or worse, than the rule's usual case.
	if level != rule.Default {
		finding.Blocking = level == Block
	}

	finding.Waivable = rule.Waivable
	if finding.Blocking && rule.Waivable {
		if at := slices.IndexFunc(p.Waivers, func(w Waiver) bool { return w.Finding == finding.ID }); at >= 0 {
			waiver := p.Waivers[at]
			finding.Blocking, finding.Waiver = false, &waiver
		}
	}
	return finding, true
}

func mostUrgentFirst(a, b Finding) int {
	if a.Blocking != b.Blocking {
		if a.Blocking {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
}
