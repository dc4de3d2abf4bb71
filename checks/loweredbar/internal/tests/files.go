package tests

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/delta"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// compareFiles judges what can be told only of whole files.
func (c *comparison) compareFiles() {
	for _, file := range c.delta.Files {
		switch {
		case file.After.Err != nil:
			c.judgeUnreadable(file)
		case file.Old.Kind == git.Regular && suite.IsSnapshotPath(file.Old.Path):
			c.judgeSnapshot(file)
		case file.Old.Kind == git.Regular && file.Before.Tests == 0 && isUnknownTest(file):
			c.judgeUnknown(file)
		case file.Old.Path != file.New.Path && file.Before.Tests > 0 && file.After.Tests > 0:
			c.judgeMove(file)
		}
	}
}

func (c *comparison) judgeUnreadable(file *delta.File) {
	mayHoldTests := suite.IsNamedAsTest(file.Path()) && !suite.IsFixturePath(file.Path())
	if file.Old == file.New || file.Before.Tests == 0 && !mayHoldTests {
		return
	}
	finding := unreadableRule.Finding(fmt.Sprintf("The tests in this file cannot be compared: %v.", file.After.Err))
	finding.Path = file.Path()
	c.findings = append(c.findings, finding)
}

// isUnknownTest reports whether a test file in which no reader found tests has
// stopped being a test file.
func isUnknownTest(file *delta.File) bool {
	name := file.Old.Path
	if suite.IsFixturePath(name) || file.New.Kind == git.Regular && (suite.IsNamedAsTest(file.New.Path) || file.Old.Path == file.New.Path) {
		return false
	}
	return suite.IsNamedAsTest(name) && path.Base(name) != "conftest.py"
}

var testWords = source.NewKeywords("assert", "expect", "should", "require", "check", "@test", "ok(", "Scenario", "Ω(")

func (c *comparison) judgeUnknown(file *delta.File) {
	content := c.text(c.input.Change.Before, file.Old.Path)
	if !testWords.In(content) || file.Before.Read && !bytes.Contains(content, []byte("It(")) || file.New.Kind == git.Absent && c.linesMoved(content) {
		return
	}
	withFeature := c.ask(func(s *subject.Change) (bool, error) { return s.DeletesFileOf(file.Old.Path), nil })
	if withFeature || c.removes(subject.UsesOfText(file.Old.Path, content)) {
		return
	}
	finding := deletedRule.Finding("This test file is gone, and the code that it tested stays.")
	if file.New.Kind == git.Regular {
		finding = skippedRule.Finding("This test file has a name that test runners do not pick up.")
		finding.After = file.New.Path
	}
	finding.Path, finding.Before = file.Path(), file.Old.Path
	c.findings = append(c.findings, finding)
}

// linesMoved reports whether most of a file's lines are now in other test files.
func (c *comparison) linesMoved(content []byte) bool {
	if c.testLines == nil {
		c.testLines = map[string]bool{}
		for _, file := range c.delta.Files {
			if file.New.Kind == git.Regular && suite.IsTestPath(file.New.Path) && suite.IsCodePath(file.New.Path) {
				for line := range strings.Lines(string(c.text(c.input.Change.After, file.New.Path))) {
					c.testLines[source.Fold(line)] = true
				}
			}
		}
	}
	var total, found int
	for line := range bytes.Lines(content) {
		if testWords.In(line) {
			if total++; c.testLines[source.Fold(string(line))] {
				found++
			}
		}
	}
	return found*4 >= total*3
}
