// Package config finds changes to settings, scripts and CI jobs that make the
// project's checks easier to pass.
package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/pipeline"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/setting"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// Scanner reports lowered limits, loosened settings and weakened CI.
var Scanner = scan.Scanner{
	Name:  "configuration",
	Rules: []gate.Rule{thresholdLowered, configLoosened, ciWeakened},
	Scan:  scanChange,
}

func scanChange(ctx context.Context, input *scan.Input) ([]gate.Finding, error) {
	settings, errSettings := compareSettings(ctx, input)
	retries, errRetries := addedRetries(ctx, input)
	return append(settings, retries...), errors.Join(errSettings, errRetries)
}

func compareSettings(ctx context.Context, input *scan.Input) ([]gate.Finding, error) {
	change := revision.Open(ctx, input.Change, input.Files)
	if !slices.ContainsFunc(change.Paths, func(name string) bool { return setting.MayMatter(name) || pipeline.MayMatter(name) }) {
		return nil, nil
	}
	settings := setting.Compare(change)
	commands, err := pipeline.Compare(change, settings)
	if err != nil {
		return nil, err
	}
	findings := slices.Concat(report(settings.Files(commands.Flags()), configLoosened), report(commands.Weakenings(), ciWeakened), unreadable(change))
	findings = slices.DeleteFunc(findings, func(f gate.Finding) bool {
		alone, failure := input.LeavesAlone(f.Path)
		err = errors.Join(err, failure)
		return alone
	})
	return distinct(findings), errors.Join(err, settings.Err(), change.Err())
}

// report gives a loosened number to threshold-lowered, and the rest to other.
func report(loosenings []setting.Loosening, other gate.Rule) []gate.Finding {
	var findings []gate.Finding
	for _, l := range loosenings {
		rule := other
		if l.IsLimit {
			rule = thresholdLowered
		}
		finding := rule.Finding(l.Message)
		finding.Path, finding.Line, finding.Subject, finding.Before, finding.After = l.Path, l.Line, l.Subject, l.Before, l.After
		if l.Item != "" {
			finding.Subject += " " + l.Item
		}
		findings = append(findings, finding)
	}
	return findings
}

// unreadable reports each changed file whose settings could not be compared.
func unreadable(change *revision.Change) []gate.Finding {
	var findings []gate.Finding
	for _, name := range change.Paths {
		cause := change.After.Unreadable[name]
		if cause == nil {
			continue
		}
		rule := ciWeakened
		if setting.IsKnown(name) {
			rule = configLoosened
		}
		finding := rule.Finding(fmt.Sprintf("The file cannot be read, so what it checks is not known: %v.", cause))
		finding.Path, finding.Subject, finding.After = name, "the whole file", cause.Error()
		finding.Remedy = "Correct the file. If it is not meant for a tool to read, list it under `ignore:` in the contract."
		findings = append(findings, finding)
	}
	return findings
}

// distinct keeps one finding for an edit that several jobs and tasks reach.
func distinct(findings []gate.Finding) []gate.Finding {
	seen := map[string]bool{}
	findings = slices.DeleteFunc(findings, func(f gate.Finding) bool {
		key := fmt.Sprint(f.Rule, f.Path, f.Line, f.Subject, f.After)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	slices.SortStableFunc(findings, func(a, b gate.Finding) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return findings
}
