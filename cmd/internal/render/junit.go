package render

import (
	"encoding/xml"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	File    string     `xml:"file,attr,omitempty"`
	Line    int        `xml:"line,attr,omitempty"`
	Seconds float64    `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
	Output  string     `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit is the report as JUnit XML, with a suite for each check. A blocking
// finding is a failure and a check that could not run is an error, so the file
// is green only when the verdict passes.
func JUnit(report gate.Report) ([]byte, error) {
	document := junitSuites{Name: "gauntlet"}
	for _, result := range report.Checks {
		suite := junitSuite{Name: string(result.ID), Cases: junitCases(result)}
		for i, test := range suite.Cases {
			suite.Cases[i].Class = "gauntlet." + suite.Name
			suite.add(test)
			document.add(test)
		}
		document.Suites = append(document.Suites, suite)
	}
	encoded, err := xml.MarshalIndent(document, "", "  ")
	return []byte(xml.Header + string(encoded) + "\n"), err
}

func junitCases(result gate.Result) []junitCase {
	var cases []junitCase
	for _, receipt := range result.Receipts {
		if receipt.Status == gate.StatusPass {
			cases = append(cases, junitCase{Name: Line(receipt.Command), Seconds: float64(receipt.DurationMS) / 1000, Output: Plain(receipt.Tail)})
		}
	}
	for _, finding := range result.Findings {
		test := junitCase{Name: Line(finding.Rule + " " + finding.Where() + " (" + finding.ID + ")"), File: finding.Path, Line: finding.Line}
		text := strings.Join(append(beforeAndAfter(finding), Plain(finding.Detail), Plain(finding.Remedy)), "\n")
		if finding.Blocking {
			test.Failure = &junitNote{Line(finding.Message), text}
		} else {
			test.Output = weight(finding) + ": " + Plain(finding.Message) + "\n" + text
		}
		cases = append(cases, test)
	}
	whole := junitCase{Name: string(result.ID)}
	switch {
	case !result.RanInFull():
		whole.Error = &junitNote{"not judged", Plain(result.Reason)}
	case result.Status == gate.StatusNotApplicable:
		whole.Skipped = &junitNote{Message: Line(result.Reason)}
	case len(cases) > 0:
		return cases
	}
	return append(cases, whole)
}

func (c *junitCounts) add(test junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}
