// Package scan is what the lowered-bar scanners share: their shape, their
// input and the way they are run.
package scan

import (
	"context"
	"fmt"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Scanner looks for one family of ways to lower the bar.
type Scanner struct {
	// Name says what the scanner reads, such as "tests".
	Name  string
	Rules []gate.Rule
	// Scan runs beside the other scanners and must not change its input. An
	// error makes the check not judged; findings returned with it are kept.
	Scan func(context.Context, *Input) ([]gate.Finding, error)
}

// Run runs the scanners side by side over a change.
func Run(ctx context.Context, change *git.Change, settings contract.Settings, scanners []Scanner) gate.Result {
	input, err := NewInput(change, settings)
	if err != nil {
		return gate.NotJudged(gate.CheckLoweredBar, "cannot list the changed files: "+err.Error())
	}
	findings, errs := make([][]gate.Finding, len(scanners)), make([]error, len(scanners))
	var running sync.WaitGroup
	for i, scanner := range scanners {
		running.Go(func() { findings[i], errs[i] = scanner.run(ctx, input) })
	}
	running.Wait()

	result := gate.Result{ID: gate.CheckLoweredBar, Status: gate.StatusPass, Summary: phrase.Count(len(input.Files), "changed file")}
	if skipped := len(change.Files) - len(input.Files); skipped > 0 {
		result.Notes = append(result.Notes, "Left alone as ignored or vendored: "+phrase.Count(skipped, "changed file")+".")
	}
	for i, scanner := range scanners {
		result.Findings = append(result.Findings, findings[i]...)
		if errs[i] != nil {
			result.MarkNotJudged(fmt.Sprintf("the scan of %s is incomplete: %v", scanner.Name, errs[i]))
		}
	}
	return result
}

func (s Scanner) run(ctx context.Context, input *Input) (findings []gate.Finding, err error) {
	defer asError(&err)
	if findings, err = s.Scan(ctx, input); err == nil {
		err = ctx.Err()
	}
	return findings, err
}

// asError, when deferred, keeps one unforeseen file from costing the whole report.
func asError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error, please report it: %v", cause)
	}
}
