package crossrun

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/crossrun/internal/scratch"
	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// findSkips reports the tests that ran on the base and that the head still
// holds but does not run, whatever keeps them from it.
func (c *check) findSkips(ctx context.Context, x *crossing) error {
	var files []string
	lost := map[string][]testrun.Case{}
	for _, old := range x.runs[asBase].cases {
		ran := old.Status == testrun.Passed || old.Status == testrun.Failed
		if !ran || c.isReported(old) || !c.isSkipped(x, old) {
			continue
		}
		if repeats, err := c.repeats(ctx, x, asHead, old); err != nil {
			return err
		} else if repeats {
			if lost[old.File] == nil {
				files = append(files, old.File)
			}
			lost[old.File] = append(lost[old.File], old)
		}
	}
	for _, file := range files {
		first, names := lost[file][0], []string{}
		for _, test := range lost[file] {
			names = append(names, title(test))
		}
		finding := c.SkipRule.Finding(fmt.Sprintf("The runner ran %s on the base, and does not on the head.", some(names)))
		finding.Path, finding.Line, finding.Subject = c.changes.renamed(file), first.Line, first.Name
		finding.Detail = x.runs[asHead].of(first).Message
		finding.After = fmt.Sprintf("%s not run", phrase.Count(len(names), "test"))
		finding.Message += hidesNote(x, lost[file])
		c.report(finding, x.runs[asHead].log)
	}
	return nil
}

func (c *check) isSkipped(x *crossing, old testrun.Case) bool {
	head := x.runs[asHead]
	same := old
	same.File = c.changes.renamed(old.File)
	if status := head.of(same).Status; status != testrun.Absent {
		return status == testrun.Skipped
	}
	// A runner may have run more than was chosen on one side only.
	if len(x.selection.Files) > 0 && !slices.ContainsFunc(x.selection.Files, func(file string) bool { return unit(file) == unit(old.File) }) {
		return false
	}
	// A test that was renamed, moved or deleted is for the diff scan to judge.
	if edit, edited := c.changes.editOf(old, scratch.Base); edited && (edit.After == nil || edit.After.Name != edit.Before.Name) {
		return false
	}
	movedAway := slices.ContainsFunc(head.cases, func(t testrun.Case) bool { return t.Name == old.Name && !x.runs[asBase].has(t) })
	return !movedAway && c.stillHolds(same) && !hasRows(head, same)
}

// hasRows reports whether other rows of a test's table run. Rows can be named
// by data, or come from the code, so a missing one is not a skipped one.
func hasRows(head *results, test testrun.Case) bool {
	return slices.ContainsFunc(head.cases, func(t testrun.Case) bool { return t.Status == testrun.Passed && inOneTable(test, t) })
}

// stillHolds reports whether the head's file still spells out a test's name.
func (c *check) stillHolds(test testrun.Case) bool {
	content, err := c.Change.After.Read(test.File)
	name, _, _ := strings.Cut(test.Name, "[")
	parts := strings.Split(name, testrun.Separator)
	if strings.HasSuffix(test.File, ".go") {
		parts = parts[:1]
	}
	return err == nil && !slices.ContainsFunc(parts, func(part string) bool {
		return !slices.ContainsFunc([]string{"(", `"`, "'", "`", ":", " {"}, func(end string) bool { return bytes.Contains(content, []byte(part+end)) })
	})
}

// isReported reports whether a finding already covers a test that does not run.
func (c *check) isReported(test testrun.Case) bool {
	return slices.ContainsFunc(slices.Concat(c.Static, c.result.Findings), func(f gate.Finding) bool {
		covers := f.Rule == ruleMasked.ID || (f.Blocking && strings.HasPrefix(f.Rule, "test-") && f.Rule != ruleTestFailed.ID)
		return covers && f.Path == c.changes.renamed(test.File) && (f.Subject == "" || related(f.Subject, test.Name) || strings.Contains(f.Rule, "focus"))
	})
}
