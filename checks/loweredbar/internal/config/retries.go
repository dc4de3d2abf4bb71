package config

import (
	"context"
	"slices"
	"strconv"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/signs"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// retryMarks are the ways in which a test asks its runner for further attempts.
var retryMarks = signs.NewSet(func() []signs.Sign {
	const (
		what = "gives a failing test more attempts"
		// The options follow the title, which tells them from those of the code under test.
		title = `^\s*(?:RSpec\.)?(?:it|test|describe|suite|context|scenario)\b[\w.]*[( ]\s*(?:"[^"]*"|'[^']*'|` + "`[^`]*`" + `),\s*\{?[^{}()]*`
	)
	return []signs.Sign{
		{What: what, Words: "retry|retries", Before: title + `|\.describe\.configure\(\{[^{}]*`, Then: `\s*:\s*[^\s0]`},
		{What: what, Words: "retries", Before: `\bthis\.`, Then: `\(\s*[^\s0)]`},
		{What: what, Words: "retryTimes", Before: `\bjest\.`, Then: `\(\s*[^\s0)]`},
		{What: what, Words: "flaky", Before: `\bmark\.|^\s*@(?:flaky\.)?`, Then: `\b`},
		{What: what, Words: "RetryingTest|RepeatedIfExceptionsTest", Before: `@`, Then: `\b`},
		{What: what, Words: "retryAnalyzer", Then: `\s*=`},
		{What: what, Words: "Retry|RetryFact|RetryTheory", Before: `^\s*\[(?:[^\[\]]*,\s*)?`, Then: `[(\]]`},
	}
})

var retryCount = lex.Pattern(`(?i)(?:retr\w+|reruns|max_runs|repeats|flaky)\W+(\d+)`)

// addedRetries reports existing test files that allow more attempts than they did.
func addedRetries(ctx context.Context, in *scan.Input) ([]gate.Finding, error) {
	files := slices.DeleteFunc(slices.Clone(in.Files), func(file git.File) bool {
		return file.Old.Path == "" || !suite.IsNamedAsTest(file.Path())
	})
	hits, err := signs.Added(ctx, in, files, findAttempts)
	return signs.Findings(thresholdLowered, slices.Compact(hits)), err
}

// findAttempts gives a hit for each attempt, so that a higher count is new and a lower one is not.
func findAttempts(ctx context.Context, name string, text []byte) ([]signs.Hit, error) {
	const mostAttempts = 100
	marks, err := retryMarks().Find(ctx, name, text)
	var attempts []signs.Hit
	for _, mark := range marks {
		count := 1
		if match := retryCount().FindStringSubmatch(mark.Text); match != nil {
			count, _ = strconv.Atoi(match[1]) // Too many digits give the largest number.
		}
		mark.Key = mark.What
		attempts = append(attempts, slices.Repeat([]signs.Hit{mark}, min(count, mostAttempts))...)
	}
	return attempts, err
}
