package secrets

import (
	"context"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Present lists the secrets that were there before a change and that a report may
// quote: those in the base's side of each file that changed or was read, and in findings.
// It returns what it can; Check is what reports a file that cannot be read.
func Present(ctx context.Context, change *git.Change, findings []gate.Finding) []string {
	if len(change.Files)+len(findings) == 0 {
		return nil
	}
	rules, err := loadRules(change.Standing)
	if err != nil {
		return nil
	}
	f := newFinder(rules)
	var values []string
	search := func(name string, text []byte) {
		leaks, _ := f.find(ctx, document{version: version{path: name}, text: text})
		for _, l := range leaks {
			values = append(values, l.secret)
		}
	}
	searched := map[string]bool{"": true}
	searchFile := func(name string) {
		if !searched[name] {
			searched[name] = true
			text, _ := readText(change.Before, name)
			search(name, text)
		}
	}
	for _, file := range change.Files {
		searchFile(file.Old.Path)
	}
	// A quoted constant may come from any file that a check has read.
	for _, name := range slices.Concat(change.Before.Opened(), change.After.Opened()) {
		searchFile(name)
	}
	for _, finding := range findings {
		search(finding.Path, []byte(strings.Join([]string{finding.Message, finding.Subject, finding.Before, finding.After, finding.Detail, ""}, "\n")))
	}
	return values
}
