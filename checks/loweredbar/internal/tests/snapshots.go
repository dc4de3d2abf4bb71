package tests

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/delta"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// judgeSnapshot reports stored output that was rewritten when nothing that
// produces it changed.
func (c *comparison) judgeSnapshot(file *delta.File) {
	if file.Old.ID == file.New.ID {
		return
	}
	owner := snapshotOwner(file.Path())
	ownerText := c.text(c.input.Change.After, owner)
	if file.New.Kind != git.Regular {
		// A runner writes a missing snapshot afresh, and passes.
		if owner != "" && !c.changed[owner] && bytes.Contains(ownerText, []byte("toMatchSnapshot(")) && !c.storesSnapshots() {
			finding := weakenedRule.Finding("This snapshot file is gone, but " + owner + " still compares with it.")
			finding.Path, finding.Subject = file.Path(), path.Base(file.Path())
			c.findings = append(c.findings, finding)
		}
		return
	}
	before, after := c.text(c.input.Change.Before, file.Old.Path), c.text(c.input.Change.After, file.New.Path)
	was, is, line := firstRewrite(before, after)
	followsCode := func(s *subject.Change) (bool, error) {
		// With no names to go by, any real change may affect it.
		uses := subject.UsesOfText(owner, ownerText)
		uses.Literals[is] = true
		return s.MayAffect(c.ctx, uses)
	}
	if line == 0 || c.feedsSnapshot(file.Path(), owner) || c.ask(followsCode) {
		return
	}
	finding := weakenedRule.Finding("This snapshot was rewritten, but no code or test that produces it changed.")
	finding.Path, finding.Subject = file.Path(), path.Base(file.Path())
	if !source.IsBinary(before) && !source.IsBinary(after) {
		finding.Line, finding.Before, finding.After = line, lex.Excerpt(was), lex.Excerpt(is)
	}
	c.findings = append(c.findings, finding)
}

// firstRewrite finds the first line that differs, passing over comments and the
// titles of entries. The line is 0 when there is none.
func firstRewrite(before, after []byte) (was, is string, line int) {
	old, now := strings.Split(string(before), "\n"), strings.Split(string(after), "\n")
	isContent := func(text string) bool {
		return strings.TrimSpace(text) != "" && !strings.HasPrefix(text, "// ") && !strings.HasPrefix(text, "# name:") && !strings.HasPrefix(text, "assertion_line:")
	}
	body := func(text string) string {
		if _, rest, isEntry := strings.Cut(text, "`] = "); isEntry {
			return rest
		}
		return strings.TrimSpace(text)
	}
	balance := map[string]int{}
	for _, text := range old {
		balance[body(text)]++
	}
	for _, text := range now {
		balance[body(text)]--
	}
	lost := slices.IndexFunc(old, func(text string) bool { return isContent(text) && balance[body(text)] > 0 })
	gained := slices.IndexFunc(now, func(text string) bool { return isContent(text) && balance[body(text)] < 0 })
	if lost >= 0 {
		was = old[lost]
	}
	entries := func(content []byte) int {
		return bytes.Count(content, []byte("\nexports[`")) + bytes.Count(content, []byte("\n# name:"))
	}
	switch change := entries(after) - entries(before); {
	case lost < 0 && (gained < 0 || change > 0), gained < 0 && change < 0:
		return "", "", 0 // Whole entries come and go with their tests.
	case gained < 0:
		return was, "", min(lost+1, len(now))
	}
	return was, now[gained], gained + 1
}

// snapshotOwner is the test file that a snapshot file is named after, or "".
func snapshotOwner(name string) string {
	dir, base := path.Split(name)
	if stem, named := strings.CutSuffix(base, ".snap"); named && path.Base(dir) == "__snapshots__" {
		return path.Join(dir, "..", stem)
	}
	return ""
}

// feedsSnapshot reports whether a test that may produce a snapshot now does something else.
func (c *comparison) feedsSnapshot(name, owner string) bool {
	takesSnapshot := func(test *suite.Test) bool {
		return test != nil && slices.ContainsFunc(test.Checks, func(check suite.Check) bool { return check.Relation == suite.Snapshot || check.Relation == suite.Other })
	}
	if owner != "" {
		return slices.ContainsFunc(c.delta.Edits, func(edit delta.Edit) bool {
			return edit.Before != nil && c.homes[edit.Before.Path] == owner && (takesSnapshot(edit.Before) || takesSnapshot(edit.After))
		}) || c.changed[owner] && !slices.ContainsFunc(c.delta.Edits, func(edit delta.Edit) bool { return edit.Before != nil && edit.Before.Path == owner })
	}
	// Which test writes any other golden file is not known.
	return slices.ContainsFunc(c.delta.Files, func(file *delta.File) bool {
		dir := path.Dir(file.Path())
		return file.Old != file.New && suite.IsTestPath(file.Path()) && suite.IsCodePath(file.Path()) && (dir == "." || strings.HasPrefix(name, dir+"/"))
	})
}

// storesSnapshots reports whether the change writes a snapshot file.
func (c *comparison) storesSnapshots() bool {
	return slices.ContainsFunc(c.delta.Files, func(file *delta.File) bool { return suite.IsSnapshotPath(file.New.Path) })
}
