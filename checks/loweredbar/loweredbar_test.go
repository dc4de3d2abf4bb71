package loweredbar

import (
	"slices"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan/scantest"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

func TestCases(t *testing.T) { scantest.Run(t, "testdata", scanners...) }

func TestEveryRuleIsDocumented(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range Rules() {
		if seen[rule.ID] || rule.Check != gate.CheckLoweredBar {
			t.Errorf("%s is listed twice, or belongs to another check", rule.ID)
		}
		seen[rule.ID] = true
		if slices.Contains([]string{rule.Summary, rule.Reason, rule.Cure, rule.BlindSpots, rule.Example.Path}, "") {
			t.Errorf("%s lacks a summary, reason, cure, blind spots or example", rule.ID)
		}
	}
}

func TestEveryExampleFiresItsRuleAlone(t *testing.T) {
	cases := []scantest.Case{{Name: "an empty change"}}
	for _, rule := range Rules() {
		side := func(content string) gittest.Files {
			if content == "" {
				return nil
			}
			return gittest.Files{rule.Example.Path: content}
		}
		c := scantest.Case{Name: rule.ID, Base: side(rule.Example.Before), Head: side(rule.Example.After)}
		if finding := []string{rule.ID + " " + rule.Example.Path}; rule.Default == gate.Block {
			c.Want = finding
		} else {
			c.Warn = finding
		}
		cases = append(cases, c)
	}
	scantest.RunCases(t, cases, scanners...)
}
