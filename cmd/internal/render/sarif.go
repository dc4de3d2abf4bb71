package render

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// SARIF is the report as a SARIF 2.1.0 log.
func SARIF(report gate.Report, rules []gate.Rule) ([]byte, error) {
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName("Gauntlet")))
	// Code scanning drops a result that names no file, so the contract stands in.
	fallback := contract.FileName
	if report.Provenance != nil {
		fallback = report.Provenance.Contract
	}
	for _, finding := range report.Findings() {
		described := run.AddRule(finding.Rule)
		if at := slices.IndexFunc(rules, func(r gate.Rule) bool { return r.ID == finding.Rule }); at >= 0 && described.Help == nil {
			described.WithDescription(rules[at].Summary).WithHelp(sarif.NewMultiformatMessageString().WithText(rules[at].Cure).WithMarkdown(Rule(rules[at])))
		}
		run.AddResult(sarifResult(finding, fallback).WithRuleIndex(run.GetRuleIndex(finding.Rule)))
	}
	invocation := sarif.NewInvocation().WithExecutionSuccessful(true)
	for _, result := range report.Checks {
		if !result.RanInFull() {
			notice := sarif.NewNotification().WithLevel("error").WithMessage(sarifMessage(string(result.ID) + " was not judged: " + result.Reason))
			invocation.WithExecutionSuccessful(false).AddToolExecutionNotification(notice)
		}
	}
	var out bytes.Buffer
	err := sarif.NewReport().AddRun(run.AddInvocation(invocation)).PrettyWrite(&out)
	return out.Bytes(), err
}

func sarifResult(finding gate.Finding, fallback string) *sarif.Result {
	level := "warning"
	if finding.Blocking {
		level = "error"
	}
	text := finding.Message + "\n" + finding.Remedy
	if finding.URL != "" {
		text = finding.Where() + ": " + text
	}
	file := url.URL{Path: cmp.Or(finding.Path, fallback)}
	line := max(finding.Line, 1)
	place := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation(file.String())).WithRegion(sarif.NewSimpleRegion(line, line))
	result := sarif.NewRuleResult(finding.Rule).WithLevel(level).WithMessage(sarifMessage(text)).
		WithPartialFingerprints(map[string]string{"gauntletFinding/v1": finding.ID}).AddLocation(sarif.NewLocationWithPhysicalLocation(place))
	if finding.Waiver != nil {
		result.AddSuppression(sarif.NewSuppression().WithKind("external").WithStatus("accepted").WithJustification(Line(waiverText(*finding.Waiver))))
	}
	return result
}

// sarifMessage escapes the brackets that SARIF reads as a link.
func sarifMessage(text string) *sarif.Message {
	return sarif.NewTextMessage(strings.NewReplacer("[", `\[`, "]", `\]`).Replace(Plain(text)))
}
