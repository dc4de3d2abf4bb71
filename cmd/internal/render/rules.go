package render

import (
	"fmt"
	"path"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
)

// RuleList has a line for each rule.
func RuleList(rules []gate.Rule) string {
	var out strings.Builder
	for _, rule := range rules {
		fmt.Fprintf(&out, "%-24s %-12s %-6s %s\n", rule.ID, rule.Check, rule.Default, rule.Summary)
	}
	return out.String()
}

// Rule documents one rule, in Markdown that also reads well in a terminal.
func Rule(rule gate.Rule) string {
	text := fmt.Sprintf("## %s\n\n%s\n\n%s\n\n**Why.** %s\n", rule.ID, rule.Summary, ruleTerms(rule), rule.Reason)
	if example := rule.Example; example.Path != "" {
		language := strings.TrimPrefix(path.Ext(example.Path), ".")
		text += "\n**Example.** " + Code(example.Path)
		switch {
		case example.Before == "":
			text += " is added:\n\n" + Fence(language, example.After)
		case example.After == "":
			text += " is deleted:\n\n" + Fence(language, example.Before)
		default:
			text += " before:\n\n" + Fence(language, example.Before) + "\nand after:\n\n" + Fence(language, example.After)
		}
	}
	return text + fmt.Sprintf("\n**Cure.** %s\n\n**Blind spots.** %s\n", rule.Cure, rule.BlindSpots)
}

// RulesPage is the manual's page of rules.
func RulesPage(rules []gate.Rule) string {
	var rows [][]string
	var sections []string
	for _, rule := range rules {
		rows = append(rows, []string{fmt.Sprintf("[`%s`](#%[1]s)", rule.ID), string(rule.Check), string(rule.Default), rule.Summary})
		sections = append(sections, Rule(rule))
	}
	return "# Rules\n\n`gauntlet explain RULE` prints the same text. `make docs` writes this page from the rules' declarations.\n\n" +
		Table([]string{"Rule", "Check", "Default", "Fires when"}, rows) + "\n" + strings.Join(sections, "\n")
}

func ruleTerms(rule gate.Rule) string {
	terms := fmt.Sprintf("Check `%s`, severity %s, default `%s`.", rule.Check, rule.Severity, rule.Default)
	switch {
	case rule.Waivable && rule.Configurable:
		return terms + " A maintainer can waive it, and `rules:` can change it."
	case rule.Waivable:
		return terms + " A maintainer can waive it; `rules:` cannot change it."
	case rule.Configurable:
		return terms + " It cannot be waived, but `rules:` can change it."
	default:
		return terms + " It cannot be waived, and `rules:` cannot change it."
	}
}
