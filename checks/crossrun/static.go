package crossrun

import (
	"regexp"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// testRule matches the ids of the rules that are about what a test checks.
var testRule = regexp.MustCompile(`test|assert|expect|snapshot|tolerance|mock`)

const notKnown = " Whether it hides a failure today is not known: the base's version was not run on the head's code."

// annotated adds to each static finding on a test what the base's version of
// that test does on the head's code.
func (c *check) annotated() []gate.Finding {
	findings := slices.Clone(c.Static)
	for i, finding := range findings {
		if c.changes == nil || !c.changes.isAboutTest(finding) {
			continue
		}
		note := notKnown
		for _, x := range c.crossings {
			if next := hidesNote(x, c.casesOf(x, finding)); next != notKnown && note != hides {
				note = next
			}
		}
		findings[i].Message += note
	}
	return findings
}

func (c *changes) isAboutTest(finding gate.Finding) bool {
	return testRule.MatchString(finding.Rule) && (slices.Contains(c.tests, finding.Path) || len(c.edits[finding.Path]) > 0)
}

// casesOf lists the base's tests that a finding is about. A command that was
// run whole stands for all of them.
func (c *check) casesOf(x *crossing, finding gate.Finding) []testrun.Case {
	names := []string{finding.Subject}
	for _, edit := range c.changes.edits[finding.Path] {
		if edit.Before != nil && edit.After != nil && edit.After.Name == finding.Subject {
			names = append(names, edit.Before.Name, edit.Before.Root)
		}
	}
	for _, name := range names {
		cases := slices.DeleteFunc(slices.Clone(x.runs[oldOnNew].cases), func(test testrun.Case) bool {
			return test.Name != x.proof.Text && (c.changes.renamed(test.File) != finding.Path || (name != "" && !isPartOf(test.Name, name)))
		})
		if len(cases) > 0 {
			return cases
		}
	}
	return nil
}

func isPartOf(name, whole string) bool {
	return shared(segments(name), segments(whole)) == len(segments(whole))
}

const hides = " It hides a failure today: the base's version fails on the head's code."

func hidesNote(x *crossing, tests []testrun.Case) string {
	is := func(status testrun.Status) bool {
		return slices.ContainsFunc(tests, func(test testrun.Case) bool {
			rerun := x.reruns[oldOnNew]
			return x.runs[oldOnNew].of(test).Status == status && (rerun == nil || rerun.of(test).Status == status)
		})
	}
	switch {
	case is(testrun.Failed):
		return hides
	case is(testrun.Passed) && !is(testrun.Broken):
		return " It hides no failure today: the base's version passes on the head's code."
	default:
		return notKnown
	}
}
