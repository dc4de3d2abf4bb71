package proof

import (
	"fmt"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// judge gives a finished statement its status, and the result what follows from it.
func (r *run) judge(s statement, receipt *gate.Receipt) {
	vacuous := !s.setup && (s.role == script.Vacuous || s.role == script.Label)
	if vacuous && s.hidesFailures {
		r.report(ruleVacuous, s, quoted(s.Text)+" turns a later failure into success. Take `exit 0` out of the trap.", gate.Receipt{})
	} else if vacuous {
		r.report(ruleVacuous, s, quoted(s.Text)+" cannot fail, so it proves nothing.", gate.Receipt{})
	}
	switch program := r.missingProgram(s, *receipt); {
	case program != "":
		receipt.Status = gate.StatusNotJudged
		r.result.MarkNotJudged(strings.TrimSpace(fmt.Sprintf(
			"%s needs %s, which is not installed. Install it, or add the command that does to `setup:`. %s",
			quoted(s.Text), quoted(program), r.MissingHint)))
	case receipt.ExitCode != 0 && s.setup:
		receipt.Status = gate.StatusNotJudged
		r.result.MarkNotJudged(strings.TrimSpace(fmt.Sprintf(
			"The setup command %s %s, so the proofs after it were not run. Mend it and run again.\n%s",
			quoted(s.Text), r.ending(*receipt), lastLines(receipt.Tail, 10))))
	case receipt.ExitCode != 0:
		receipt.Status = gate.StatusFail
		r.report(ruleFailed, s, fmt.Sprintf("%s %s.", quoted(s.Text), r.ending(*receipt)), *receipt)
	case vacuous:
		receipt.Status = gate.StatusNotApplicable
	default:
		receipt.Status, receipt.Setup = gate.StatusPass, s.setup || s.role == script.Step
	}
}

// missingProgram names the program for want of which a statement shows
// nothing. That can be so at status 0, as in `test -z "$(gofmt -l .)"`.
func (r *run) missingProgram(s statement, receipt gate.Receipt) string {
	if receipt.ExitCode == 0 && s.role != script.Proof {
		return ""
	}
	if program := script.Missing(s.Text, receipt.ExitCode, receipt.Tail); program != "" || receipt.ExitCode == 0 {
		return program
	}
	for _, job := range r.jobs {
		if program := script.Missing(job.text, 0, job.tail()); program != "" {
			return program
		}
	}
	return ""
}

func (r *run) ending(receipt gate.Receipt) string {
	if receipt.TimedOut {
		return fmt.Sprintf("did not end within %s (the `timeout:` setting)", r.Settings.Timeout)
	}
	return fmt.Sprintf("exited with status %d", receipt.ExitCode)
}

func (r *run) report(rule gate.Rule, s statement, message string, receipt gate.Receipt) {
	finding := rule.Finding(message)
	finding.Path, finding.Line, finding.Subject, finding.Detail = s.path, s.Line, s.Text, receipt.Tail
	if receipt.Log != "" {
		finding.Evidence = []string{receipt.Log}
	}
	r.result.Findings = append(r.result.Findings, finding)
}

// Summary counts the proofs that passed.
func Summary(receipts []gate.Receipt) string {
	passed, total := 0, 0
	for _, receipt := range receipts {
		if receipt.Setup || receipt.Status == gate.StatusNotApplicable {
			continue
		}
		total++
		if receipt.Status == gate.StatusPass {
			passed++
		}
	}
	switch total {
	case 0:
		return "no proof ran"
	case 1:
		return fmt.Sprintf("%d of 1 proof passed", passed)
	default:
		return fmt.Sprintf("%d of %d proofs passed", passed, total)
	}
}

func quoted(command string) string { return "`" + script.Brief(command) + "`" }

func lastLines(text string, count int) string {
	lines := strings.Split(text, "\n")
	return strings.Join(lines[max(len(lines)-count, 0):], "\n")
}
