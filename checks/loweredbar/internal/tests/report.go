package tests

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/datafile"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/delta"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// reportKey makes one cause one finding, however many tests and rows it reaches.
type reportKey struct {
	rule          string
	before, after suite.Place
}

type textKey struct {
	tree *git.Tree
	path string
}

func (c *comparison) text(tree *git.Tree, name string) []byte {
	const mostKept = 64
	key := textKey{tree, name}
	if content, kept := c.texts[key]; kept {
		return content
	}
	content, err := delta.Text(tree, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, git.ErrTooLarge) {
		c.note(err)
	}
	if len(c.texts) == mostKept {
		clear(c.texts)
	}
	c.texts[key] = content
	return content
}

func (c *comparison) cut(tree *git.Tree, place suite.Place) string {
	content := c.text(tree, place.Path)
	if place.Start > place.End || int(place.End) > len(content) {
		return ""
	}
	return string(content[place.Start:place.End])
}

func (c *comparison) quote(tree *git.Tree, place suite.Place) string {
	const longest = 1000
	place.End = min(place.End, place.Start+longest)
	return lex.Excerpt(strings.ToValidUTF8(source.Fold(c.cut(tree, place)), ""))
}

// baseHolds reports whether a file had a piece of text before the change.
func (c *comparison) baseHolds(name, text string) bool {
	return text != "" && bytes.Contains(c.text(c.input.Change.Before, name), []byte(text))
}

// Each search for a gone test reads whole files. Past the limit a test counts as deleted.
const mostSearches = 200

// remains looks for the text of a test that no reader finds any more. The test
// is then commented out, or has lost its name or its mark.
func (c *comparison) remains(test *suite.Test) (suite.Place, bool) {
	const shortest = 12
	if c.searches++; c.searches > mostSearches {
		return suite.Place{}, false
	}
	body := c.cut(c.input.Change.Before, test.Place)
	if first := firstLine(test); !test.Row && first > test.Line {
		lines := strings.SplitN(body, "\n", int(first-test.Line)+1)
		body = lines[len(lines)-1]
	}
	wanted, home := squeeze(body), c.homes[test.Path]
	before, after := squeeze(string(c.text(c.input.Change.Before, test.Path))), string(c.text(c.input.Change.After, home))
	if len(wanted) < shortest && !test.Row || wanted == "" || strings.Count(squeeze(after), wanted) < strings.Count(before, wanted) {
		return suite.Place{}, false
	}
	place := suite.Place{Path: home}
	seen, at := 0, strings.Index(squeeze(after), wanted)
	for line := range strings.Lines(after) {
		place.Line, place.Start, place.End = place.Line+1, place.End, place.End+int32(len(line))
		if seen += len(squeeze(line)); seen > at {
			break
		}
	}
	return place, at >= 0
}

// firstLine is the line of a test's first check. What comes before it may be
// the name or the mark that was changed.
func firstLine(test *suite.Test) int32 {
	for _, check := range test.Checks {
		if site := check.Site; site.Path == test.Path && site.Start >= test.Start && site.End <= test.End {
			return min(site.Line, test.Line+2)
		}
	}
	return test.Line + 1
}

// squeeze drops white space and the marks of comments.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" \t\r\n/*#", r) {
			return -1
		}
		return r
	}, text)
}

func (c *comparison) report(rule gate.Rule, test *suite.Test, before, after suite.Place, message string) *gate.Finding {
	key := reportKey{rule.ID, before, after}
	if c.reported[key] {
		return &gate.Finding{}
	}
	c.reported[key] = true
	finding := rule.Finding(message)
	finding.Subject, finding.Path, finding.Line = test.Name, after.Path, int(after.Line)
	if before.Path != "" {
		finding.Before = c.quote(c.input.Change.Before, before)
	}
	finding.After = c.quote(c.input.Change.After, after)
	c.findings = append(c.findings, finding)
	return &c.findings[len(c.findings)-1]
}

func (c *comparison) reportMarker(test *suite.Test, marker suite.Place, what string) {
	// A marker that was there before is set off by what the row now says.
	if marker.Path == "" || datafile.Is(test.Path) && c.changed[test.Path] && c.baseHolds(marker.Path, c.cut(c.input.Change.After, marker)) {
		marker = test.Place
	}
	c.report(skippedRule, test, suite.Place{}, marker, fmt.Sprintf("%q %s.", test.Name, what))
}

func (c *comparison) reportUnfound(test *suite.Test, remains suite.Place) {
	c.report(skippedRule, test, test.Place, remains, fmt.Sprintf("%q is still in the file, but no longer runs: it is commented out, or nothing finds it.", test.Name))
}

func (c *comparison) reportDeleted(test *suite.Test) {
	kind := "test"
	if test.Row {
		kind = "row"
	}
	home := suite.Place{Path: c.homes[test.Path]}
	if home.Path == "" {
		home.Path = test.Path
	}
	finding := c.report(deletedRule, test, test.Place, home, fmt.Sprintf("The %s %q is gone, and the code that it tested stays.", kind, test.Name))
	finding.Line = min(int(test.Line), bytes.Count(c.text(c.input.Change.After, home.Path), []byte("\n")))
}

func (c *comparison) reportMock(a *account, e *entry, mock suite.Mock) {
	c.report(weakenedRule, a.After, suite.Place{}, mock.Place, fmt.Sprintf("%q now checks a mock of %s, not the code.", a.After.Name, headOf(e.check.Subject)))
}

var losses = map[outcome]string{
	rewritten: "expects another value, but no code that could alter it changed",
	reinput:   "no longer checks this input, and the code that handles it did not change",
	narrowed:  "tries an assertion on less input, and the code that handles it did not change",
	shifted:   "has a bound that lets more through",
	patched:   "overwrites a part of the result, or of what it expects, before comparing them",
	premature: "reads a result before the step that it used to follow",
	derived:   "takes its expected value from the code under test",
	widened:   "has a wider tolerance",
	looser:    "has a looser assertion",
	circular:  "compares a result with itself",
	guarded:   "reaches an assertion only under a new condition",
	removed:   "no longer makes or reaches an assertion",
}

func (c *comparison) reportWeakened(a *account, e *entry) {
	before, after, what := e.check.Place, suite.Place{Path: a.After.Path}, losses[e.outcome]
	if e.heir != nil {
		after = e.heir.check.Place
		if home := c.homes[before.Path]; after.Path != home && e.heir.check.Site.Path == home {
			after = e.heir.check.Site // The test gave up its own assertion for a helper's.
		}
	} else if home := c.homes[before.Path]; home != "" && c.changed[before.Path] && !c.changed[a.Before.Path] {
		after.Path = home
	}
	if e.outcome == inert {
		what = "has an assertion that " + e.heir.check.Inert
	}
	sameText := e.heir != nil && c.quote(c.input.Change.Before, before) == c.quote(c.input.Change.After, after)
	switch {
	case sameText && a.After.Row && c.quote(c.input.Change.Before, a.Before.Place) != c.quote(c.input.Change.After, a.After.Place):
		before, after, sameText = a.Before.Place, a.After.Place, false
	case sameText && c.quote(c.input.Change.Before, e.check.Site) != c.quote(c.input.Change.After, e.heir.check.Site):
		before, after, sameText = e.check.Site, e.heir.check.Site, false
	case e.heir != nil && !c.changed[before.Path]:
		before, after = e.check.Site, e.heir.check.Site
	}
	finding := c.report(weakenedRule, a.After, before, after, fmt.Sprintf("%q %s.", a.After.Name, what))
	if finding.Path != "" && !c.changed[finding.Path] {
		defer c.blameHelper(finding)
	}
	finding.Detail = "checked: " + describe(e.check)
	if e.heir == nil {
		if after.Path == a.After.Path {
			finding.Line = int(a.After.Line)
		}
		return
	}
	finding.Detail += "\nnow:     " + describe(e.heir.check)
	if sameText {
		// The line is the same; a constant or its surroundings changed.
		finding.Before, finding.After = lex.Excerpt(describe(e.check)), lex.Excerpt(describe(e.heir.check))
	}
}

func describe(check *suite.Check) string {
	text := check.String()
	for _, guard := range check.Guards {
		text += " if " + guard.When.String()
	}
	for _, extent := range check.Extents {
		if extent.Name == "turns" || extent.Name == "examples" {
			text += fmt.Sprintf(" for %g %s", extent.Size, extent.Name)
		}
	}
	if check.Inert != "" {
		text += " (" + check.Inert + ")"
	}
	return text
}

func (c *comparison) isComment(line suite.Place) bool {
	text := strings.TrimSpace(c.cut(c.input.Change.After, line))
	return strings.HasPrefix(text, "/") || strings.HasPrefix(text, "#")
}

// blameHelper moves a finding in an untouched test to the changed file of
// helpers that lies nearest, which is where a reviewer can see and mend it.
func (c *comparison) blameHelper(finding *gate.Finding) {
	user, nearest := finding.Path, -1
	for _, file := range c.delta.Files {
		name := file.Path()
		if file.Old == file.New || !file.ChangesHelpers() {
			continue
		}
		shared := 0
		for shared < min(len(name), len(user)) && name[shared] == user[shared] {
			shared++
		}
		if shared > nearest {
			nearest, finding.Path, finding.Line = shared, name, 0
		}
	}
	if finding.Path != user {
		finding.Message += " The test is in " + user + "."
	}
}
