package signs

import (
	"context"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Finder returns the hits in one side of a file.
type Finder func(ctx context.Context, name string, text []byte) ([]Hit, error)

// Added returns the hits that the head has and the base had not, in the same
// file or in one that lost them.
func Added(ctx context.Context, in *scan.Input, files []git.File, find Finder) ([]Hit, error) {
	side := func(name func(git.File) string, read func(git.File) ([]byte, error)) ([][]Hit, error) {
		return scan.Map(ctx, files, func(file git.File) ([]Hit, error) {
			text, err := read(file)
			if err != nil || len(text) == 0 {
				return nil, err
			}
			return find(ctx, name(file), text)
		})
	}
	after, err := side(func(file git.File) string { return file.New.Path }, in.After)
	if len(slices.Concat(after...)) == 0 {
		return nil, err
	}
	// A base that cannot be read only fails to excuse a hit.
	before, _ := side(func(file git.File) string { return file.Old.Path }, in.Before)
	for i := range files {
		after[i], before[i] = cancel(after[i], before[i], sameLine)
		after[i], before[i] = cancel(after[i], before[i], func(h Hit) string { return h.Key })
	}
	added, _ := cancel(slices.Concat(after...), slices.Concat(before...), sameLine)
	return added, err
}

func sameLine(h Hit) string { return h.Key + h.Text }

// cancel takes the pairs with equal keys out of both lists.
func cancel(now, old []Hit, key func(Hit) string) (leftNow, leftOld []Hit) {
	spare := map[string]int{}
	for _, hit := range old {
		spare[key(hit)]++
	}
	for _, hit := range now {
		if spare[key(hit)]--; spare[key(hit)] < 0 {
			leftNow = append(leftNow, hit)
		}
	}
	for _, hit := range old {
		if spare[key(hit)]--; spare[key(hit)] >= 0 {
			leftOld = append(leftOld, hit)
		}
	}
	return leftNow, leftOld
}

// Findings reports hits under a rule.
func Findings(rule gate.Rule, hits []Hit) []gate.Finding {
	var findings []gate.Finding
	for _, hit := range hits {
		finding := rule.Finding("This " + hit.What + ".")
		finding.Path, finding.Line, finding.After = hit.Path, hit.Line, hit.Text
		findings = append(findings, finding)
	}
	return findings
}
